"""The player's script and styles, joined from their files."""

import json
from functools import cache
from importlib.resources import files
from pathlib import Path

from lso_viz.figures import palette

ASSETS = Path(__file__).parent / "assets"
_CSS_COLORS = ("PAPER", "INK", "STRUCTURE", "FAINT", "SHADE", "CHANGE", "RESULT", "FIRST", "BOUND", "FAULT")


@cache
def script(*host_files: str) -> str:
    """The player's files, then those of a host, in one scope: `import` between them fails both in a
    Streamlit component and on file://."""
    parts = [*sorted(ASSETS.glob("*.js")), *(ASSETS / "hosts" / f"{name}.js" for name in host_files)]
    colors = f"const DARK_COLORS = {json.dumps(palette.DARK)};"
    return "\n".join([colors, *(part.read_text(encoding="utf-8") for part in parts)])


@cache
def styles() -> str:
    colors = {name.lower(): getattr(palette, name) for name in _CSS_COLORS}
    light = "".join(f"--{name}:{color};" for name, color in colors.items())
    dark = "".join(f"--{name}:{palette.DARK[color]};" for name, color in colors.items())
    sheets = [sheet.read_text(encoding="utf-8") for sheet in sorted(ASSETS.glob("*.css"))]
    return "\n".join([f".lso{{{light}font-family:{palette.FONT}}}", f".lso.dark{{{dark}}}", *sheets])


def plotly_script() -> bytes:
    """The copy of plotly.js that ships inside the plotly package."""
    return (files("plotly") / "package_data" / "plotly.min.js").read_bytes()
