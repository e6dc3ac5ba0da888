import subprocess
import sys

from tests.browser.driver import CHECKOUT


def test_the_library_its_lessons_and_its_readers_load_neither_streamlit_plotly_nor_pandas():
    script = """
import sys, lso_viz
lso_viz.lesson("quadtree", lso_viz.walecki_paths(4).T)
lso_viz.read_points("lso_viz/data/datasets/cities.csv")
print(sorted({"streamlit", "plotly", "pandas", "playwright"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=CHECKOUT, text=True).strip() == "[]"
