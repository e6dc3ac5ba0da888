from itertools import groupby

import pytest

from lso_viz.scenes.scene_file import ready_made_lectures

# The lessons that each lecture goes through.
ORDERS = {
    "orderings": "orderings closest-pair quadtree dfs-order shifted-quadtrees eps-quadtree walecki orderings "
    "closest-pair spanner",
    "barcodes-and-voronoi": "single-linkage dimension-reduction voronoi",
    "closest-pairs": "lsh-trie lsh lsh-trie",
    "earth-movers-distance": "emd tree-embedding sample-tree",
}


def test_the_lectures_are_listed_in_the_order_of_the_course():
    assert list(ready_made_lectures()) == list(ORDERS)


@pytest.mark.parametrize("name", ORDERS)
def test_a_lecture_finds_its_chapters_and_takes_about_40_clicks(name):
    talk = ready_made_lectures()[name].talk()
    assert [part.warning for part in talk.parts if part.warning] == []
    assert [lesson for lesson, _ in groupby(p.walkthrough.lesson.name for p in talk.parts)] == ORDERS[name].split()
    assert all(part.notes and part.walkthrough.check.passed for part in talk.parts)
    assert 35 <= talk.clicks <= 45
