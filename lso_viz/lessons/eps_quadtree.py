"""A cell splits into g x g children; the ordinary tree pulls apart into log g such trees, and merges back."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from lso_viz.core.eps_quadtree import EpsQuadtree, grid_bits, owning_tree
from lso_viz.core.inputs import Ints
from lso_viz.core.quadtree import Quadtree
from lso_viz.figures.palette import CHANGE, FAULT, PAPER, STRUCTURE, group_color, wash
from lso_viz.figures.panel import Layer
from lso_viz.figures.plane import crosses, data_points, grid_lines, plane, rings, squares, tinted_squares
from lso_viz.figures.sheet import spots
from lso_viz.lessons._examples import CITIES, CLUSTERS, LATTICE, TWELVE
from lso_viz.lessons._orderings.audits import is_nested
from lso_viz.lessons._orderings.cells import QuadtreeDrawing, cell_names, cell_targets, tree_nodes
from lso_viz.lessons._orderings.experiments import flatten_the_tree
from lso_viz.lessons._orderings.pairs import require_two_places
from lso_viz.lessons._orderings.settings import ONE_TREE, grid_setting
from lso_viz.lessons._orderings.words import ORDERINGS_PAPER, tree_levels
from lso_viz.story.lesson import Experiment, Lesson, Run
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check, Question, Walkthrough
from lso_viz.story.words import counted, listed

MOST_SPLIT_STEPS = 12
FINEST_DRAWN, SMALLEST_FILLED = 1 / 128, 1 / 512  # of the root's side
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

    def draw(self, trees: Sequence[Quadtree | EpsQuadtree], title: str, width: int) -> QuadtreeDrawing:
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
        return QuadtreeDrawing(parent, level, start, stop, title, width, rows=self.bottom - self.top, top=self.top)

    def ordinary_nodes(self, tree: EpsQuadtree) -> Ints:
        """For each node of an ε-quadtree, the ordinary node with the same level and points, or -1."""
        count, ordinary = len(self.run.points), self.tree
        keys = ordinary.level * count + ordinary.start
        found = np.minimum(np.searchsorted(keys, tree.level * count + tree.start), len(keys) - 1)
        same = (keys[found] == tree.level * count + tree.start) & (ordinary.stop[found] == tree.stop)
        return np.where(same, found, -1)

    def marks(self, drawing: QuadtreeDrawing, nodes: Ints, cells: Ints, j: int) -> list[Layer]:
        """Nodes in the color and shape of tree `j`, linked to their ordinary `cells`; hollow without one."""
        nodes, cells = nodes[drawing.is_drawn[nodes]], cells[drawing.is_drawn[nodes]]
        color, shared, own = group_color(j), nodes[cells >= 0], nodes[cells < 0]
        size = min(drawing.node_size + 2, 14)
        dots = drawing.panel.dots(drawing.at[shared], color, size, SYMBOLS[j], edge_width=int(size > 6))
        dots = dots.raised(2).linked("cell", cells[cells >= 0])
        if drawing.is_crowded:
            return [drawing.edges(nodes, color).raised().named(f"tree {j}"), dots.unseen()]
        hollow = drawing.panel.dots(drawing.at[own], PAPER, size - 2, SYMBOLS[j], color, 1.5).raised(2)
        return [dots.named(f"tree {j}"), hollow]

    def bands(self, drawing: QuadtreeDrawing, j: int) -> Layer:
        """The rows of a drawing that are tree `j`'s levels."""
        levels, (left, right) = np.arange(-j, self.bottom + 1, self.stride), drawing.panel.x_range
        lows, highs = spots(left, levels - 0.5), spots(right, levels + 0.5)
        return drawing.panel.boxes(lows, highs, wash(group_color(j), 0.1), group_color(j), 0)

    def grid_of(self, tree: EpsQuadtree, nodes: Ints, color: str, width: float = 1) -> list[Layer]:
        """The splits of some nodes. A cell whose lines would run together is filled instead."""
        corners, sides = (each[nodes] for each in tree.boxes())
        seen = sides / self.grid >= self.run.root.side * FINEST_DRAWN
        filled = ~seen & (sides >= self.run.root.side * SMALLEST_FILLED)
        return [
            grid_lines(self.plane, corners[seen], sides[seen], self.grid, color, width / (1 + (len(nodes) > 40))),
            squares(self.plane, corners[filled], sides[filled], wash(color, 0.35), color, 0),
        ]

    def open(self) -> None:
        run, board, tree = self.run, self.board, self.tree
        corners, sides = tree.boxes()
        self.ordinary_lines = grid_lines(
            self.plane, corners[~tree.is_leaf], sides[~tree.is_leaf], width=1.2 if len(tree) < 200 else 0.5
        )
        board.stage(self.plane, self.ordinary.panel)
        board.keep(data_points(self.plane, run.points, run.names), squares(self.plane, run.root.low, run.root.side))
        board.keep(cell_targets(self.plane, corners, sides, np.flatnonzero(self.ordinary.is_drawn)))
        board.step(
            "When a cell's split parts two points, their quarters say only roughly where each one is. Much smaller "
            "children would pin them down. What is lost if every cell splits into a fine grid at once?",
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
                f"Cut the root into g × g = {grid} × {grid} subcells in one go, and keep those with a point: "
                f"{len(children):,} here. That is E = {counted(self.stride, 'halving')} at once, so it lands on level "
                f"{self.stride}. Such a tree is called an ε-quadtree, because each subcell's side is only a small "
                f"fraction, 1/g, of its cell's."
                if batch[0] == 0
                else (
                    f"{listed(run.names, tree.order[tree.start[nodes[0]] : tree.stop[nodes[0]]])} still share a cell "
                    f"on level {batch[0]}, so it splits"
                    if len(nodes) == 1
                    else f"{len(nodes):,} cells on level {batch[0]}{' and below' * (len(batch) > 1)} still hold "
                    f"several points, so they split"
                )
                + f" {grid} × {grid} in turn, down to level {batch[-1] + self.stride}."
                + " The levels in between are skipped." * (self.stride > 1),
                tinted_squares(self.plane, corners[nodes], sides[nodes]).named("splitting now")
                if len(nodes) < 64
                else [],
                [layer.raised(3) for layer in self.grid_of(tree, nodes, CHANGE, 1.5)],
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
            self.marks(self.ordinary, nodes, nodes, j)
            for j in range(len(self.trees))
            for nodes in [np.flatnonzero(owners == j)]
        ]
        board.stage(self.plane, self.ordinary.panel)
        board.chapter("The skipped levels")
        board.keep(
            self.ordinary.edges(np.arange(len(tree))),
            [self.bands(self.ordinary, j) for j in range(len(self.trees))] if stride > 1 else [],
            self.ordinary.nodes(np.arange(len(tree))).raised(-1) if len(self.trees) < stride else [],
        )
        board.step(
            f"That tree has only levels {tree_levels(0, stride)} of the ordinary one. But the small common cell "
            f"of two points may be on any level. So color the levels in turn with {stride} colors, and build a tree "
            f"for each color{', though the switch keeps only the first' * (len(self.trees) == 1)}."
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
            cells = self.ordinary_nodes(tree)
            drawn = self.marks(forest, nodes, cells, j) + [forest.edges(nodes, color)] * (not forest.is_crowded)
            board.keep(layer.arriving(middle - forest.at[nodes[0], 0]) for layer in drawn)
            board.keep(self.bands(forest, j) if self.stride > 1 else [])
            hollow = not j and not forest.is_crowded and bool((cells < 0).any())
            board.step(
                f"Tree {j} has levels {tree_levels(j, self.stride)} "
                + (f"Its root is {2**j} times as wide as the ordinary one, and reaches beyond this picture. " * (j > 0))
                + f"Its first split makes cells of side {run.length(tree.root.side / self.grid)}."
                + " Hollow nodes are cells that the ordinary quadtree has no need for." * hollow,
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
            "Slide the trees over each other, and their levels interleave. So each cell of the ordinary quadtree is "
            "a node of exactly one ε-quadtree. If it splits at all, it splits there into the fine grid."
            if len(self.trees) > 1
            else "Lay tree 0 over the ordinary quadtree. "
            + (
                "They match, level for level."
                if self.stride == 1
                else "Its levels are covered. The nodes on all other levels belong to no ε-quadtree."
            ),
            [[layer.arriving(offset) for layer in layers] for layers, offset in zip(self.owned, offsets, strict=True)],
            line=6,
        )

    def check(self) -> None:
        tree = self.tree
        finds = [self.ordinary_nodes(each) for each in self.trees]
        found = np.concatenate(finds)
        times = np.bincount(found[found >= 0], minlength=len(tree))
        holder = np.full(len(tree), -1)
        for j, cells in enumerate(finds):
            holder[cells[cells >= 0]] = j
        wrong = np.flatnonzero((times != 1) | (holder != owning_tree(tree.level, self.stride)))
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
                not len(wrong) and all(is_nested(each, self.stride) for each in self.trees),
            ),
            f"The check looks for each ordinary cell in the ε-quadtrees, by its level and its points. This one, on "
            f"level {tree.level[cell]} with {listed(self.run.names, tree.rows(cell))}, is "
            + (
                f"in tree {holder[cell]} and in no other."
                if times[cell] == 1
                else f"in {times[cell] or 'none'} of them."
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
        f"remains is to find a few orders of a cell's {grid**2} subcells, such that any two are neighbors in one.",
        story.ordinary_lines,
        code=f"""
for j in range({len(story.trees)}):
    tree = lso_viz.EpsQuadtree(points, grid={grid}, tree=j, bounds=bounds)
    print("tree", j, "has", len(tree), "nodes on levels", np.unique(tree.level))
""",
    )


LESSON = Lesson(
    name="eps-quadtree",
    title="ε-quadtrees",
    summary="Split cells into a fine grid at once. A few staggered trees still contain every level.",
    statement=r"Let $g = 2^E$, in $d$ dimensions. For $j = 0, \ldots, E - 1$, start from a root $2^j$ times as wide "
    r"and split each cell into $g^d$ children. Every level of the ordinary quadtree belongs to exactly one of these "
    r"$E$ trees.",
    paper=ORDERINGS_PAPER,
    build=build,
    presets=[TWELVE, CLUSTERS, LATTICE, CITIES],
    settings=[grid_setting(2, 4, 8, 16, default=8), ONE_TREE],
    least=2,
    experiment=Experiment(
        "finer grids, shallower trees", "Build tree 0 on the points on screen, with ever finer grids.", flatten_the_tree
    ),
)
