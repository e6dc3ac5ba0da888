"""Discs grow, the matrix shrinks, and the dendrogram and barcode record each merge."""

from collections.abc import Iterable

import numpy as np
from scipy.cluster import hierarchy

from lso_viz.core.neighbors.projections import pair_at
from lso_viz.data.shipped import digits
from lso_viz.data.tables import DistanceTable, PointTable
from lso_viz.figures.palette import BOUND, CHANGE, INK
from lso_viz.figures.panel import Layer
from lso_viz.figures.plane import crosses, rings
from lso_viz.lessons._examples import CITIES, LATTICE, example
from lso_viz.lessons._neighbors.clustering import Clustering
from lso_viz.lessons._neighbors.experiments import longest_bars
from lso_viz.lessons._neighbors.linkage_views import SYMBOLS, Views
from lso_viz.lessons._neighbors.merging import Merging
from lso_viz.story.lesson import Experiment, Lesson, Preset, Run
from lso_viz.story.settings import Choice
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check, Question, Walkthrough
from lso_viz.story.words import counted, listed, number

MOST_CLUSTERS = len(SYMBOLS)
ROUNDING = 1e-9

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
        self.run, self.board, self.clustering = run, Storyboard(run, *PSEUDOCODE), Clustering(run)
        clustering, self.views = self.clustering, Views(self.clustering, with_matrix=False)
        self.count, self.heights, self.chart = clustering.count, clustering.tree.lengths, self.views.chart
        ends = zip(clustering.tree.edges.tolist(), self.heights.tolist(), strict=True)
        self.board.names["merge"] = [*(self.tell_pair(edge, length) for edge, length in ends), "never ends"]
        if clustering.matrices:
            entries = np.ndenumerate(clustering.matrices[0][1])
            self.board.names["pair"] = [self.tell_pair(pair, distance) for pair, distance in entries]
        self.all_links = self.views.links(self.count - 1)

    def tell_pair(self, pair: Iterable[int], distance: float) -> str:
        return f"{' to '.join(self.run.names[row] for row in pair)}: {self.run.length(distance)}"

    def merge(self) -> None:
        """Once the matrix is used up, the dendrogram and the barcode take its place."""
        views = Views(self.clustering, with_matrix=True) if self.clustering.matrices else self.views
        merging = Merging(self.board, self.clustering, views)
        merging.open()
        merging.merge_all()
        self.board.stage(*self.views.panels)
        self.board.keep(self.views.backdrop, self.views.history(self.count - 1, self.chart.end), self.chart.forever())

    def read(self, clusters: int) -> int:
        run, board, views, chart, count = self.run, self.board, self.views, self.chart, self.count
        board.chapter("The barcode")
        board.step(
            f"One cluster is left, and its bar never ends: {counted(count, 'bar')} in all. Every other bar is as long "
            f"as one link. The links total {run.length(self.heights.sum())}, and no other links between these points "
            "connect them with less: they are a minimum spanning tree.",
            self.all_links,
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
        sizes = listed([f"{len(rows):,}" for rows in views.clusters(count - k)], range(k), MOST_CLUSTERS)
        alone = [rows[0] for rows in views.clusters(count - k) if len(rows) == 1]
        sizes += f" ({listed(run.names, alone)})" * (len(alone) == 1)
        told = (
            f"Cut at any distance from {run.length(low)} {'up' if k == 1 else f'to just under {run.length(high)}'}: "
            f"the line crosses {counted(k, 'bar')}, which means {counted(k, 'cluster')}, of size {sizes}. "
            if number(low) != number(high)
            else f"No distance clearly gives {counted(k, 'cluster')}: merges tie at about {run.length(low)}, and "
            "this split is only an accident of their order. "
        )
        board.chapter("Clusters")
        board.step(
            told + "Bars that far outlast the rest mark real clusters; short ones are noise.",
            views.links(count - k),
            views.colored(count - k),
            chart.line_at(middle, CHANGE).named("the cut"),
        )
        return k

    def chain(self) -> None:
        run, views, clustering = self.run, self.views, self.clustering
        if self.count < 3:
            return
        pair = np.array([(clustering.distances - clustering.merged_at).argmax()])
        direct, merged_at = clustering.distances[pair[0]], clustering.merged_at[pair[0]]
        if direct <= merged_at:
            return
        ends = np.ravel(pair_at(pair, self.count)).tolist()
        path = clustering.path(*ends)
        told = f"From {clustering.call(ends[0])} to {clustering.call(ends[1])} is {run.length(direct)}"
        if direct > merged_at * (1 + ROUNDING):
            told += (
                f", yet they share a cluster from distance {run.length(merged_at)} on, through a chain of "
                f"{len(path):,} links. So single linkage follows any shape, but a"
            )
        else:
            told += ", and here no chain of links joins a pair sooner than that. On other points, a"
        self.board.chapter("Chaining")
        self.board.step(
            f"{told} thin trail of points is enough to fuse two clusters.",
            self.all_links,
            views.edges(path, CHANGE, 5).raised(2).named("the chain"),
            views.plane.segments(views.at[ends[0]], views.at[ends[1]], INK, 1.5, "dot").named("the direct distance"),
            rings(views.plane, views.at[ends]),
            self.chart.highlight(path[-1:]),
        )

    def check(self) -> None:
        """Ties can reorder merges, but not change the distance at which a given pair is first together."""
        run, views, clustering = self.run, self.views, self.clustering
        wrong, told = 0, "A single point has no pairs, and one bar that never ends."
        worst: list[Layer] = []
        guilty: list[Layer] = []
        if self.count > 1:
            expected = hierarchy.cophenet(hierarchy.linkage(clustering.distances, "single"))
            errors = np.abs(clustering.merged_at - expected) - ROUNDING * expected
            wrong = int((errors > 0).sum())
            pair = np.array([errors.argmax()])
            ends = np.ravel(pair_at(pair, self.count)).tolist() if wrong else clustering.tree.edges[-1].tolist()
            ours, theirs = (
                (clustering.merged_at[pair[0]], expected[pair[0]]) if wrong else (self.heights[-1], expected.max())
            )
            told = (
                f"SciPy clusters the full matrix on its own, and we compare {counted(len(expected), 'pair')}. "
                f"{'The worst' if wrong else 'The last to merge'}: {' and '.join(map(clustering.call, ends))} come "
                f"together at {run.length(ours)} here, and at {run.length(theirs)} there."
            )
            worst = [
                rings(views.plane, views.at[ends], BOUND).named("this pair"),
                self.chart.line_at(theirs, BOUND).named("SciPy's distance"),
            ]
            guilty = [crosses(views.plane, views.at[ends])]
        entries = clustering.wrong_entries()
        self.board.check(
            Check(
                "Every two points first share a cluster at the distance that SciPy finds.",
                "0 pairs differ",
                f"{wrong:,} of {len(clustering.distances):,} differ"
                + f", {counted(entries, 'wrong entry', 'wrong entries')}" * (entries > 0),
                not wrong and not entries,
            ),
            told,
            self.all_links,
            worst,
            guilty=guilty,
        )


def build(run: Run, clusters: int) -> Walkthrough:
    story = Story(run)
    story.merge()
    k = story.read(clusters)
    story.chain()
    story.check()
    board, clustering = story.board, story.clustering
    first, second, distance, size = clustering.linkage.T
    board.results["linkage"] = {
        "first": first.astype(int).tolist(),
        "second": second.astype(int).tolist(),
        "distance": distance.tolist(),
        "size": size.astype(int).tolist(),
    }
    board.results["barcode"] = {"birth": [0] * story.count, "death": [*distance.tolist(), np.inf]}
    given = "distances=distances" if isinstance(run.table, DistanceTable) else "points"
    return board.finish(
        "Single linkage, the minimum spanning tree and the barcode are one thing seen three ways. The barcode needs "
        "no choice of scale, and it is stable: change every distance by at most δ, and no bar's end moves by more.",
        story.all_links,
        story.views.colored(story.count - k),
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
