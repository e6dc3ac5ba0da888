"""A cell splits into g x g children; the ordinary tree pulls apart into log g such trees, and merges back."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from lso_viz.core.eps_quadtree import EpsQuadtree, grid_bits, owning_tree
from lso_viz.core.inputs import Ints
from lso_viz.core.quadtree import Quadtree
from lso_viz.figures.chart import Plot, Series, axis
from lso_viz.figures.palette import CHANGE, FAULT, STRUCTURE, group_color
from lso_viz.figures.panel import Layer
from lso_viz.figures.plane import crosses, data_points, grid_lines, plane, rings, squares, tinted_squares
from lso_viz.figures.tree import TreeDrawing
from lso_viz.lessons._examples import CITIES, CLUSTERS, LATTICE, TWELVE
from lso_viz.lessons._orderings.cells import cell_names, tree_nodes
from lso_viz.lessons._orderings.pairs import require_two_places
from lso_viz.lessons._orderings.settings import ONE_TREE, grid_setting
from lso_viz.lessons._orderings.words import ORDERINGS_PAPER
from lso_viz.story.lesson import Experiment, Lesson, Progress, Run
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check, Question, Walkthrough
from lso_viz.story.words import counted, listed

MOST_SPLIT_STEPS = 12
SYMBOLS = ("square", "diamond", "circle", "triangle-up")

PSEUDOCODE = (
    "ε-quadtree, with g = 2ᴱ cells per axis:",
    "  cut each crowded cell into g × g",
    "for each j = 0 … E − 1:",
    "  build one from a root 2ʲ times as wide",
    "  it has levels −j, E − j, 2E − j, …",
    "together they have each level once",
)


class Story:
    def __init__(self, run: Run, grid: int, one_tree: bool) -> None:
        self.run, self.board, self.grid, self.stride = run, Storyboard(run, *PSEUDOCODE), grid, grid_bits(grid)
        self.tree = tree = Quadtree(run.points, run.root)
        self.trees = [EpsQuadtree(run.points, grid, j, run.root) for j in range(1 if one_tree else self.stride)]
        self.board.names["cell"] = cell_names(run, tree)
        self.plane = plane(run.root)
        # All drawings share their rows, so that a level is at one height throughout.
        self.top, self.bottom = 1 - len(self.trees), max(tree.depth, *(int(each.level.max()) for each in self.trees))
        self.ordinary = self.draw([tree], "The ordinary quadtree", 500)
        title = f"The {len(self.trees)} ε-quadtrees, side by side" if len(self.trees) > 1 else "The only ε-quadtree"
        self.forest = self.draw(self.trees, title, 500)
        firsts = np.cumsum([0, *map(len, self.trees)])
        self.forest_nodes = [np.arange(first, stop) for first, stop in pairwise(firsts)]

    def draw(self, trees: Sequence[Quadtree | EpsQuadtree], title: str, width: int) -> TreeDrawing:
        count, firsts = len(self.run.points), np.cumsum([0, *map(len, trees)])
        columns = [
            (
                np.where(tree.parent < 0, -1, tree.parent + first),
                tree.level,
                tree.start + n * count,
                tree.stop + n * count,
            )
            for n, (tree, first) in enumerate(zip(trees, firsts, strict=False))
        ]
        parent, level, start, stop = map(np.concatenate, zip(*columns, strict=True))
        return TreeDrawing(parent, level, start, stop, title, width, rows=self.bottom - self.top, top=self.top)

    def ordinary_nodes(self, tree: EpsQuadtree) -> Ints:
        """For each node of an ε-quadtree, the ordinary node with the same level and points, or -1."""
        count, ordinary = len(self.run.points), self.tree
        keys = ordinary.level * count + ordinary.start
        found = np.minimum(np.searchsorted(keys, tree.level * count + tree.start), len(keys) - 1)
        same = (keys[found] == tree.level * count + tree.start) & (ordinary.stop[found] == tree.stop)
        return np.where(same, found, -1)

    def marks(self, drawing: TreeDrawing, nodes: Ints, cells: Ints, j: int) -> list[Layer]:
        """Nodes in the color and shape of tree `j`, linked to their ordinary `cells`."""
        size = 3 if drawing.is_crowded else min(drawing.node_size + 2, 14)
        dots = drawing.panel.dots(drawing.at[nodes], group_color(j), size, SYMBOLS[j], edge_width=int(size > 6)).raised(
            2
        )
        links = drawing.panel.dots(drawing.at[nodes[cells >= 0]]).linked("cell", cells[cells >= 0]).unseen()
        return [links, drawing.edges(nodes, group_color(j)).raised() if drawing.is_crowded else dots]

    def grid_of(self, tree: EpsQuadtree, nodes: Ints, color: str, width: float = 1) -> Layer:
        corners, sides = tree.boxes()
        return grid_lines(self.plane, corners[nodes], sides[nodes], self.grid, color, width / (1 + (len(nodes) > 40)))

    def open(self) -> None:
        run, board, tree = self.run, self.board, self.tree
        corners, sides = tree.boxes()
        self.ordinary_lines = grid_lines(
            self.plane, corners[~tree.is_leaf], sides[~tree.is_leaf], width=1.2 if len(tree) < 200 else 0.5
        )
        self.cells = squares(self.plane, corners, sides).linked("cell").unseen()
        board.stage(self.plane, self.ordinary.panel)
        board.keep(data_points(self.plane, run.points, run.names), squares(self.plane, run.root.low, run.root.side))
        board.keep(self.cells)
        board.step(
            "When a cell parts two points, its four quarters say only roughly where each one is. To be accurate we "
            "want much finer children. What is lost if every cell splits into a fine grid at once?",
            self.ordinary_lines,
            tree_nodes(run, tree, self.ordinary, np.arange(len(tree))),
        )

    def split_finely(self) -> None:
        run, board, tree, grid = self.run, self.board, self.trees[0], self.grid
        drawing = self.draw([tree], f"An ε-quadtree: {grid} × {grid} children", 500)
        cells, (corners, sides) = self.ordinary_nodes(tree), tree.boxes()
        inner = np.flatnonzero(~drawing.is_leaf)
        board.stage(self.plane, drawing.panel)
        board.chapter("Split finely")
        board.keep(drawing.nodes(0).linked("cell", 0))
        levels, lines = np.unique(tree.level[inner]), []
        for batch in np.array_split(levels, min(len(levels), MOST_SPLIT_STEPS)):
            nodes = inner[np.isin(tree.level[inner], batch)]
            children = np.flatnonzero(np.isin(tree.parent, nodes))
            lines.append(self.grid_of(tree, nodes, STRUCTURE))
            board.keep(lines[-1], tree_nodes(run, tree, drawing, children, cells))
            board.step(
                f"Cut the root into g × g = {grid} × {grid} cells in one go, and keep those with a point: "
                f"{len(children):,} here. That is E = {counted(self.stride, 'halving')} at once, so it lands on level "
                f"{self.stride}. Such a tree is an ε-quadtree: its children are a small fraction of their parent, and "
                f"ε stands for a small error."
                if batch[0] == 0
                else (
                    f"{listed(run.names, tree.order[tree.start[nodes[0]] : tree.stop[nodes[0]]])} still share a cell "
                    f"on level {batch[0]}, so it splits"
                    if len(nodes) == 1
                    else f"{len(nodes):,} cells from level {batch[0]} on still hold several points, so they split"
                )
                + f" {grid} × {grid} in turn, down to level {batch[-1] + self.stride}."
                + " The levels in between are skipped." * (self.stride > 1),
                tinted_squares(self.plane, corners[nodes], sides[nodes]).named("splitting now")
                if len(nodes) < 64
                else [],
                self.grid_of(tree, nodes, CHANGE, 1.5).raised(3),
                drawing.edges(children, CHANGE, 3).raised(),
                line=2,
            )
        board.drop(lines)

    def color_levels(self) -> None:
        board, tree, stride = self.board, self.tree, self.stride
        level = stride + 1
        if stride > 1:
            owner = owning_tree(level, stride)
            prompt = f"Call this tree 0, and let tree j start j levels higher. Which tree has level {level}?"
            reason = f"It starts at level −{owner}, and steps of {stride} lead to level {level}."
            board.ask(Question(prompt, [owner], reason, choices=[f"Tree {j}" for j in range(stride)]))
        owners = owning_tree(tree.level, stride)
        self.owned = [
            [layer.named(f"tree {j}") for layer in self.marks(self.ordinary, nodes, nodes, j)]
            for j in range(len(self.trees))
            for nodes in [np.flatnonzero(owners == j)]
        ]
        board.stage(self.plane, self.ordinary.panel)
        board.chapter("The skipped levels")
        board.keep(
            self.ordinary.edges(np.arange(len(tree))),
            self.ordinary.nodes(np.arange(len(tree))).raised(-1) if len(self.trees) < stride else [],
        )
        board.step(
            f"That tree has only levels 0, {stride}, {2 * stride}, … of the ordinary one. But the small common cell "
            f"of two points may be on any level. So color the levels in turn with {stride} colors, and build a tree "
            f"for each color."
            if stride > 1
            else "With 2 × 2 children nothing is skipped: the ε-quadtree is the ordinary quadtree. Choose a finer "
            "grid to see it come apart.",
            self.ordinary_lines,
            self.owned,
            line=3,
        )

    def pull_apart(self) -> None:
        run, board, forest = self.run, self.board, self.forest
        board.stage(self.plane, forest.panel)
        board.chapter("Pull apart")
        middle = float(np.mean(forest.panel.x_range))
        for j, (tree, nodes) in enumerate(zip(self.trees, self.forest_nodes, strict=True)):
            color, inner = group_color(j), np.flatnonzero(~forest.is_leaf[nodes])
            drawn = [forest.edges(nodes, color), *self.marks(forest, nodes, self.ordinary_nodes(tree), j)]
            board.keep(
                layer.named(f"tree {j}" * (n == 2)).arriving(middle - forest.at[nodes[0], 0])
                for n, layer in enumerate(drawn)
            )
            levels = ", ".join(str(step * self.stride - j) for step in range(3)).replace("-", "−")
            board.step(
                f"Tree {j} has levels {levels}, … "
                + (f"Its root is {2**j} times as wide as the ordinary one, and reaches beyond this picture. " * (j > 0))
                + f"Its first split makes cells of side {run.length(tree.root.side / self.grid)}.",
                self.grid_of(tree, inner[:1], color, 2.5),
                self.grid_of(tree, inner[1:], color),
                line=4 + (j > 0),
            )
        board.cover(forest.panel)

    def merge_back(self) -> None:
        across = float(np.diff(self.ordinary.panel.x_range)[0])
        offsets = [across * ((j + 0.5) / len(self.trees) - 0.5) for j in range(len(self.trees))]
        self.board.stage(self.forest.panel, self.ordinary.panel)
        self.board.chapter("Merge back")
        self.board.step(
            "Slide the trees over each other, and their levels interleave into the ordinary quadtree. So each of its "
            "cells is a node of exactly one ε-quadtree, where it has a fine grid of children."
            if len(self.trees) > 1
            else "Lay tree 0 over the ordinary quadtree. "
            + ("They match, level for level." if self.stride == 1 else "The gray nodes belong to no ε-quadtree."),
            [[layer.arriving(offset) for layer in layers] for layers, offset in zip(self.owned, offsets, strict=True)],
            line=6,
        )

    def check(self) -> None:
        tree = self.tree
        found = np.concatenate([self.ordinary_nodes(each) for each in self.trees])
        times = np.bincount(found[found >= 0], minlength=len(tree))
        wrong = np.flatnonzero(times != 1)
        cell = (
            int(wrong[0]) if len(wrong) else int(np.flatnonzero(tree.stop - tree.start >= min(2, len(tree.order)))[-1])
        )
        color = FAULT if len(wrong) else CHANGE
        corners, sides = tree.boxes()
        self.board.stage(self.plane, self.ordinary.panel)
        self.board.check(
            Check(
                "Each cell of the ordinary quadtree is a node of exactly one ε-quadtree.",
                f"all {counted(len(tree), 'cell')}",
                f"{len(tree) - len(wrong):,} of {counted(len(tree), 'cell')}",
                not len(wrong),
            ),
            f"The check looks for each ordinary cell in the ε-quadtrees, by its level and its points. This one, on "
            f"level {tree.level[cell]} with {listed(self.run.names, tree.rows(cell))}, is "
            + (
                f"in {times[cell] or 'none'} of them."
                if len(wrong)
                else f"in tree {owning_tree(int(tree.level[cell]), self.stride)} and in no other."
            ),
            self.ordinary_lines,
            self.owned,
            tinted_squares(self.plane, corners[cell], sides[cell], color).named("this cell"),
            rings(self.ordinary.panel, self.ordinary.at[cell], color, 30),
            guilty=crosses(self.ordinary.panel, self.ordinary.at[wrong[:40]], 14).named("in no ε-quadtree"),
        )


def build(run: Run, grid: int, one_tree: bool) -> Walkthrough:
    require_two_places(run.points)
    story = Story(run, grid, one_tree)
    story.open()
    story.split_finely()
    story.color_levels()
    story.pull_apart()
    story.merge_back()
    story.check()
    story.board.stage(story.plane, story.forest.panel)
    return story.board.finish(
        f"A finer split skips levels, but log₂ g staggered trees ({story.stride} for g = {grid}) have them all. What "
        f"remains is to order a cell's {grid**2} children so that any two of them can be neighbors.",
        story.ordinary_lines,
        code=f"""
for j in range({len(story.trees)}):
    tree = lso_viz.EpsQuadtree(points, grid={grid}, tree=j, bounds=bounds)
    print("tree", j, "has", len(tree), "nodes on levels", np.unique(tree.level))
""",
    )


def refine_the_grid(run: Run, progress: Progress) -> list[Plot]:
    strides, depths, fullest = np.arange(1, 9), [], []
    for stride in strides.tolist():
        tree = EpsQuadtree(run.points, 2**stride, 0, run.root)
        depths.append(int(tree.level.max()) // stride)
        fullest.append(int(np.bincount(tree.parent[1:], minlength=1).max()))
        progress(stride / len(strides))
    grids, depth = 2**strides, Quadtree(run.points, run.root).depth
    across = axis("subcells per axis, g", type="log", tickvals=grids.tolist())
    return [
        Plot(
            f"The ordinary tree has depth {depth}. Each split of an ε-quadtree goes down log₂ g of its levels.",
            across,
            axis("splits to the deepest leaf", rangemode="tozero"),
            [Series("tree 0", grids, depths), Series("⌈depth / log₂ g⌉", grids, np.ceil(depth / strides), True)],
        ),
        Plot(
            f"A cell has room for g² children, but only occupied ones are stored: never more than {max(fullest):,} "
            f"here.",
            across,
            axis("children of one node", type="log", dtick=1),
            [Series("most children stored", grids, np.maximum(fullest, 1)), Series("g²", grids, grids**2, True)],
        ),
    ]


LESSON = Lesson(
    name="eps-quadtree",
    number=4,
    title="ε-quadtrees",
    summary="Split cells into a fine grid at once. A few staggered trees still contain every level.",
    statement=r"Let $g = 2^E$. For $j = 0, \ldots, E - 1$, start from a root $2^j$ times as wide and split each "
    r"cell into $g^d$ children. Every level of the ordinary quadtree belongs to exactly one of these $E$ trees.",
    paper=ORDERINGS_PAPER,
    build=build,
    presets=[TWELVE, CLUSTERS, LATTICE, CITIES],
    settings=[grid_setting(2, 4, 8, 16, default=8), ONE_TREE],
    least=2,
    experiment=Experiment(
        "finer grids, shallower trees", "Build tree 0 on the points on screen, with ever finer grids.", refine_the_grid
    ),
)
