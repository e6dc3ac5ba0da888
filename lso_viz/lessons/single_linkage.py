"""Discs grow, the matrix shrinks, and the dendrogram and barcode record each merge."""

from collections.abc import Iterable

import numpy as np
from scipy.cluster import hierarchy
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order

from lso_viz.core.inputs import Ints
from lso_viz.core.neighbors.projections import pair_at
from lso_viz.data.shipped import digits
from lso_viz.data.tables import DistanceTable, PointTable
from lso_viz.figures.distance_grid import MOST_NUMBERED
from lso_viz.figures.palette import BOUND, CHANGE, INK
from lso_viz.figures.panel import Layer
from lso_viz.figures.plane import crosses, data_points, rings
from lso_viz.lessons._examples import CITIES, LATTICE, example
from lso_viz.lessons._neighbors.experiments import longest_bars
from lso_viz.lessons._neighbors.linkage_views import SYMBOLS, Views
from lso_viz.story.lesson import Experiment, Lesson, Preset, Run
from lso_viz.story.settings import Choice
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check, Question, Walkthrough
from lso_viz.story.words import counted, listed, number

MOST_SINGLE_MERGES = 40
# Beyond that, merges come in batches that leave these shares of the clusters, and only the last few come singly.
BATCH_SHARES, LAST_MERGES = (0.8, 0.6, 0.4, 0.2, 0.08, 0.02), 6
MOST_CLUSTERS = len(SYMBOLS)

PSEUDOCODE = (
    "each point is a cluster, and starts a bar",
    "while there are two clusters or more:",
    "  find the two nearest clusters",
    "  merge them, and end one bar here",
    "  new row ← the smaller of their rows",
    "the last bar never ends",
)


class Story:
    def __init__(self, run: Run) -> None:
        self.run, self.board, self.views = run, Storyboard(run, *PSEUDOCODE), Views(run)
        views = self.views
        self.count, self.heights, self.chart = views.count, views.tree.lengths, views.chart
        self.merged = views.linkage[:, :2].astype(np.int64).tolist()
        ends = zip(views.tree.edges.tolist(), self.heights.tolist(), strict=True)
        self.board.names["merge"] = [*(self.tell_pair(edge, length) for edge, length in ends), "never ends"]
        if views.matrices:
            self.board.names["pair"] = [self.tell_pair(pair, d) for pair, d in np.ndenumerate(views.matrices[0][1])]

    def tell_pair(self, pair: Iterable[int], distance: float) -> str:
        return f"{' to '.join(self.run.names[row] for row in pair)}: {self.run.length(distance)}"

    def open(self) -> None:
        board, views = self.board, self.views
        board.stage(*views.panels)
        board.keep(data_points(views.plane, views.at, self.run.names), self.chart.frame())
        start = views.state(0, 0)
        board.step(
            f"How many clusters {'does this point' if self.count == 1 else f'do these {self.count:,} points'} form? "
            f"That depends on how near counts as together. Can we try every choice at once, and see which clusters "
            f"last? {views.caveat}".strip(),
            start,
        )
        board.chapter("Merge")
        first = float(self.heights[0]) / 2 if self.count > 1 else self.chart.end / 2
        board.step(
            "Each point starts as a cluster of its own, with a branch in the dendrogram, a tree of merges, and a bar "
            "in the barcode, a list of lifetimes. Now let a distance grow from 0"
            + (". Discs of half that radius touch when their points are that far apart." if views.has_discs else "."),
            views.state(0, first),
            self.chart.line_at(first, CHANGE).named("the distance so far"),
            line=1,
        )

    def merge_all(self) -> None:
        count, done = self.count, 0
        if count > MOST_SINGLE_MERGES:
            left = {max(round(count * share), LAST_MERGES + 1) for share in (*BATCH_SHARES, 0)}
            for stop in sorted(count - each for each in left):
                self.merge_batch(done, stop)
                done = stop
        for merge in range(done, count - 1):
            self.ask_what_merges(merge)
            if self.views.matrices and count - merge <= MOST_NUMBERED:
                self.find(merge)
                self.shrink_matrix(merge)
            else:
                self.merge_one(merge)

    def changes(self, merges: Ints) -> list[Layer]:
        views = self.views
        ends = views.at[views.tree.edges[merges[0]]]
        lift = 12 if self.count > 300 else 2  # In a crowd, short links would hide under the points.
        return [
            views.edges(merges, CHANGE, 5 if len(merges) < 50 else 4).raised(lift).named("merging now"),
            self.chart.line_at(self.heights[merges[-1]], CHANGE),
            *([rings(views.plane, ends, size=20)] if len(merges) == 1 and self.count > MOST_NUMBERED else []),
        ]

    def merge_batch(self, start: int, stop: int) -> None:
        merges, distance = np.arange(start, stop), self.heights[stop - 1]
        self.board.step(
            f"With this many points, a step takes a batch: {counted(stop - start, 'merge')}, up to distance "
            f"{self.run.length(distance)}. Each joins the two nearest clusters and ends one bar. "
            f"{self.count - stop:,} clusters are left.",
            self.views.state(stop, distance),
            self.changes(merges),
            self.chart.highlight(merges),
            line=4,
        )

    def merge_one(self, merge: int) -> None:
        views, distance = self.views, self.heights[merge]
        sizes = [int(views.linkage[c - self.count, 3]) if c >= self.count else 1 for c in self.merged[merge]]
        self.board.step(
            f"The nearest two points in different clusters are {listed(self.run.names, views.tree.edges[merge])}, "
            f"{self.run.length(distance)} apart. That single link merges their clusters, of sizes {sizes[0]:,} and "
            f"{sizes[1]:,}, and one bar ends. "
            f"{counted(self.count - merge - 1, 'cluster is', 'clusters are')} left.",
            views.state(merge + 1, distance),
            views.grid(merge + 1).bands(self.count - merge - 2, CHANGE) if views.matrices else [],
            self.changes(np.array([merge])),
            self.chart.highlight(np.array([merge])),
            line=4,
        )

    def find(self, merge: int) -> None:
        run, views, distance, (a, b) = self.run, self.views, self.heights[merge], self.merged[merge]
        told = (
            f"The smallest entry off the diagonal is {run.length(distance)}, between {views.call(a)} and "
            f"{views.call(b)}."
        )
        ends = " and ".join(map(views.call, views.tree.edges[merge]))
        if views.has_discs:
            told += f" The discs of {ends} touch at half that, radius {run.length(distance / 2)}."
        elif b >= self.count:
            told += f" It is the distance between {ends}."
        if np.count_nonzero(np.triu(views.matrices[merge][1] == distance, 1)) > 1:
            told += " It is a tie, and the pair of points listed first wins."
        self.board.step(
            told,
            views.state(merge, distance),
            views.grid(merge).bands(views.positions(merge, [a, b]), CHANGE),
            views.entry(merge, [a, b]),
            self.changes(np.array([merge])),
            line=3,
        )

    def shrink_matrix(self, merge: int) -> None:
        views, distance, (a, b) = self.views, self.heights[merge], self.merged[merge]
        new, (clusters, matrix) = self.count + merge, views.matrices[merge]
        told = f"Merge {views.call(a)} and {views.call(b)} into {views.call(new)}. "
        told += f"One bar ends, at {self.run.length(distance)}."
        if others := [cluster for cluster in clusters.tolist() if cluster not in (a, b)]:
            olds = matrix[views.positions(merge, [a, b]), views.positions(merge, others[0])]
            told += (
                f" Their two rows become one, with the smaller entry in each column: to {views.call(others[0])}, "
                f"min({number(olds[0])}, {number(olds[1])}) = {number(olds.min())}."
            )
            if merge == 0 and len(options := dict.fromkeys(map(number, sorted([*olds, olds.mean()])))) == 3:
                prompt = f"After the merge, how far is {views.call(others[0])} from the new cluster?"
                reason = "In single linkage, two clusters are as near as their nearest two points."
                self.board.ask(Question.choose(prompt, list(options), number(olds.min()), reason))
        self.board.step(
            told,
            views.state(merge + 1, distance),
            views.grid(merge + 1).bands(len(others), CHANGE).named("the new cluster's row"),
            self.changes(np.array([merge])),
            self.chart.highlight(np.array([merge])),
            line=5 if others else 4,
        )

    def ask_what_merges(self, merge: int) -> None:
        """Asks once, when four clusters are left."""
        views, distance = self.views, self.heights[merge]
        if self.count - merge != 4:
            return
        reason = f"{self.tell_pair(views.tree.edges[merge], distance)}. No two clusters are nearer."
        if views.matrices:
            pairs = views.closest_pairs(merge)[np.triu(views.matrices[merge][1] == distance, 1)]
            self.board.ask(Question("Click the entry of the next merge.", pairs.tolist(), reason, kind="pair"))
        elif views.has_discs and np.count_nonzero(self.heights == distance) == 1:
            prompt = "Click a point whose disc will be the next to touch another cluster's."
            self.board.ask(Question(prompt, views.tree.edges[merge].tolist(), reason, kind="point"))

    def read(self, clusters: int) -> int:
        run, board, views, chart, count = self.run, self.board, self.views, self.chart, self.count
        self.finished = [*views.state(count - 1, chart.end, discs=False), chart.forever()]
        # With one cluster left, the first matrix says more than the last.
        self.finished = [layer for layer in self.finished if layer.panel is not views.grid_panel]
        self.finished += [layer for layer in views.state(0, 0) if layer.panel is views.grid_panel]
        board.chapter("The barcode")
        board.step(
            f"One cluster is left, and its bar never ends: {counted(count, 'bar')} in all. The links that we used, "
            f"of total length {run.length(self.heights.sum())}, are the minimum spanning tree: the "
            "shortest way to connect all the points. Each finite bar is as long as one link.",
            self.finished,
            [views.entry(0, edge, CHANGE) for edge in views.tree.edges] if count <= MOST_NUMBERED else [],
            line=6,
        )
        board.cover(views.plane)
        if count < 2:
            return 1
        # Exactly k clusters exist from limits[count - k] up to limits[count - k + 1].
        limits = np.concatenate([[0], self.heights, [chart.end]])
        lifetimes = {k: limits[count - k + 1] - limits[count - k] for k in range(2, min(count, MOST_CLUSTERS) + 1)}
        k = min(clusters, count) or max(lifetimes, key=lambda k: (k < count, lifetimes[k]))
        low, high = limits[count - k : count - k + 2]
        if number(low) != number(middle := (low + high) / 2) != number(high):
            prompt = f"How many clusters are there at distance {run.length(middle)}?"
            options = [str(option) for option in range(max(k - 2, 1), max(k - 2, 1) + 4)]
            board.ask(Question.choose(prompt, options, str(k), "Count the bars that are still going there."))
        told = (
            f"Cut at any distance from {run.length(low)} {'up' if k == 1 else f'to just under {run.length(high)}'}: "
            f"the line crosses {counted(k, 'bar')}, which means {counted(k, 'cluster')}, told apart by color. "
            if number(low) != number(high)
            else f"No distance clearly gives {counted(k, 'cluster')}: merges tie at about {run.length(low)}, and "
            "this split is only an accident of their order. "
        )
        board.chapter("Clusters")
        board.step(
            told + "Bars that far outlast the others mark real clusters; short ones, only gaps between neighbors.",
            [layer for layer in self.finished if layer.panel is chart.panel],
            [layer for layer in views.state(count - k, low, discs=False) if layer.panel is not chart.panel],
            views.colored(count - k),
            chart.line_at(middle, CHANGE).named("the cut"),
        )
        return k

    def path(self, i: int, j: int) -> Ints:
        """The merges whose links lead from one point to another."""
        edges = self.views.tree.edges
        graph = coo_array((np.ones(len(edges)), tuple(edges.T)), shape=(self.count, self.count)).tocsr()
        parents, on_path = breadth_first_order(graph, i, directed=False)[1], [j]
        while on_path[-1] != i:
            on_path.append(int(parents[on_path[-1]]))
        return np.flatnonzero(np.isin(edges, on_path).all(axis=1))

    def chain(self) -> None:
        run, views = self.run, self.views
        if self.count < 3 or not (savings := views.distances - views.merged_at).max() > 0:
            return
        pair = np.array([savings.argmax()])
        ends = np.ravel(pair_at(pair, self.count)).tolist()
        path = self.path(*ends)
        self.board.chapter("Chaining")
        self.board.step(
            f"From {views.call(ends[0])} to {views.call(ends[1])} is {run.length(views.distances[pair[0]])}, yet they "
            f"share a cluster from distance {run.length(views.merged_at[pair[0]])} on, through a chain of "
            f"{len(path):,} links. So single linkage follows any shape, but a thin trail of points is enough to fuse "
            "two clusters.",
            self.finished,
            views.edges(path, CHANGE, 5).raised(2).named("the chain"),
            views.plane.segments(views.at[ends[0]], views.at[ends[1]], INK, 1.5, "dot").named("the direct distance"),
            rings(views.plane, views.at[ends]),
            views.entry(0, ends),
            self.chart.highlight(path[-1:]),
        )

    def check(self) -> None:
        """Ties can reorder merges, but not change the distance at which a given pair is first together."""
        run, views = self.run, self.views
        wrong, told = 0, "A single point has no pairs, and one bar that never ends."
        worst: list[Layer] = []
        guilty: list[Layer] = []
        if self.count > 1:
            expected = hierarchy.cophenet(hierarchy.linkage(views.distances, "single"))
            errors = np.abs(views.merged_at - expected) - 1e-9 * expected
            wrong = int((errors > 0).sum())
            pair = np.array([errors.argmax()])
            ends = np.ravel(pair_at(pair, self.count)).tolist() if wrong else views.tree.edges[-1].tolist()
            ours, theirs = (
                (views.merged_at[pair[0]], expected[pair[0]]) if wrong else (self.heights[-1], expected.max())
            )
            told = (
                f"SciPy clusters the full matrix on its own, and we compare all {counted(len(expected), 'pair')}. "
                f"{'The worst' if wrong else 'The last to merge'}: {' and '.join(map(views.call, ends))} come "
                f"together at {run.length(ours)} here, and at {run.length(theirs)} there."
            )
            worst = [
                rings(views.plane, views.at[ends], BOUND).named("this pair"),
                *views.entry(0, ends, BOUND),
                self.chart.line_at(theirs, BOUND).named("SciPy's distance"),
            ]
            guilty = [crosses(views.plane, views.at[ends])]
        self.board.check(
            Check(
                "Each pair comes together at the distance that a search of all pairs gives.",
                "0 pairs differ",
                f"{wrong:,} of {len(views.distances):,} differ",
                not wrong,
            ),
            told,
            self.finished,
            worst,
            guilty=guilty,
        )


def build(run: Run, clusters: int) -> Walkthrough:
    story = Story(run)
    story.open()
    story.merge_all()
    k = story.read(clusters)
    story.chain()
    story.check()
    board, views = story.board, story.views
    first, second, distance, size = views.linkage.T
    board.results["linkage"] = {
        "first": first.astype(int).tolist(),
        "second": second.astype(int).tolist(),
        "distance": distance.tolist(),
        "size": size.astype(int).tolist(),
    }
    board.results["barcode"] = {"birth": [0] * views.count, "death": [*distance.tolist(), np.inf]}
    given = "distances=distances" if isinstance(run.table, DistanceTable) else "points"
    return board.finish(
        "Single linkage, the minimum spanning tree and the barcode are one thing seen three ways. The barcode needs "
        "no choice of scale, and it is stable: change every distance by at most δ, and no bar's end moves by more.",
        story.finished,
        views.colored(views.count - k),
        code=f"""
print(lso_viz.single_linkage({given}))  # clusters are numbered from 0, as in SciPy
print(lso_viz.barcode({given}))
""",
    )


def five_by_five() -> DistanceTable:
    rows = [[0, 11, 10, 14, 22], [11, 0, 3, 13, 21], [10, 3, 0, 12, 20], [14, 13, 12, 0, 16], [22, 21, 20, 16, 0]]
    return DistanceTable(np.array(rows, dtype=np.float64), list("12345"))


def three_digits() -> PointTable:
    table = digits()
    return table.take(np.flatnonzero(np.isin(table.classes or [], ["0", "4", "6"]))[:90])


LESSON = Lesson(
    name="single-linkage",
    number=12,
    title="Single linkage and barcodes",
    summary="Merge the two nearest clusters until one is left, and read the clusters off the longest bars.",
    statement=r"Join all pairs of $n$ points that are at most $t$ apart. The connected parts are the single-linkage "
    r"clusters at $t$. They merge at the $n - 1$ edge lengths of a minimum spanning tree, which are the finite bars.",
    paper="Gower and Ross, Minimum Spanning Trees and Single Linkage Cluster Analysis, 1969.",
    build=build,
    presets=[
        Preset("matrix", "A 5 × 5 matrix", five_by_five),
        example("eight", "Eight points to drag"),
        example("islands", "Three islands"),
        example("bridge", "Bad case: a thin bridge"),
        LATTICE,
        CITIES,
        Preset("digits", "Handwritten 0, 4 and 6", three_digits),
    ],
    settings=[
        Choice(
            "clusters",
            "Cut into",
            "How many clusters to color. By default, the number that lasts over the widest range of distances.",
            0,
            options={0: "the widest gap"} | {k: counted(k, "cluster") for k in range(1, MOST_CLUSTERS + 1)},
        )
    ],
    experiment=Experiment(
        "noise or a real gap?",
        "Sample more and more random points, from one square and from two separate halves. Watch the longest bar.",
        longest_bars,
    ),
    takes=(PointTable, DistanceTable),
    planar=False,
    most=3500,
)
