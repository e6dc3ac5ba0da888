"""The first part of the single-linkage lesson: from single points to one cluster, merge by merge."""

import numpy as np

from lso_viz.core.inputs import Ints
from lso_viz.figures.distance_grid import MOST_NUMBERED
from lso_viz.figures.palette import CHANGE
from lso_viz.figures.panel import Layer
from lso_viz.figures.plane import rings
from lso_viz.lessons._neighbors.clustering import Clustering
from lso_viz.lessons._neighbors.linkage_views import Views
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Question
from lso_viz.story.words import counted, listed, number

MOST_SINGLE_MERGES = 40
# Beyond that, merges come in batches that leave these shares of the clusters, and only the last few come singly.
BATCH_SHARES, LAST_MERGES = (0.8, 0.6, 0.4, 0.2, 0.08, 0.02), 6


class Merging:
    def __init__(self, board: Storyboard, clustering: Clustering, views: Views) -> None:
        self.run, self.board, self.clustering, self.views = clustering.run, board, clustering, views
        self.count, self.heights, self.chart = clustering.count, clustering.tree.lengths, views.chart
        self.edges, self.merged = clustering.tree.edges, clustering.linkage[:, :2].astype(np.int64).tolist()

    def open(self) -> None:
        board, views = self.board, self.views
        board.stage(*views.panels)
        board.keep(views.backdrop)
        board.step(
            f"How many clusters {'does this point' if self.count == 1 else f'do these {self.count:,} points'} form? "
            f"That depends on how near counts as together. Can we try every choice at once, and see which clusters "
            f"last? {self.clustering.caveat}".strip(),
            views.state(0, 0),
        )
        board.chapter("Merge")
        first = float(self.heights[0]) / 2 if self.count > 1 else self.chart.end / 2
        board.step(
            "Each point starts as its own cluster, with a branch in the dendrogram (a tree of merges) and a bar in "
            "the barcode (a list of lifetimes). Now let a distance t grow from 0."
            + " Discs of radius t/2 touch when their points are t apart."
            * self.clustering.has_discs,
            views.state(0, first),
            self.chart.line_at(first, CHANGE).named("the distance t"),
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
            if self.clustering.matrices and count - merge <= MOST_NUMBERED:
                self.find(merge)
                self.shrink_matrix(merge)
            else:
                self.merge_one(merge)

    def changes(self, merges: Ints) -> list[Layer]:
        views = self.views
        ends = views.at[self.edges[merges[0]]]
        lift = 12 if self.count > 300 else 2  # In a crowd, short links would hide under the points.
        return [
            views.edges(merges, CHANGE, 5 if len(merges) < 50 else 4).raised(lift).named("merging now"),
            self.chart.line_at(self.heights[merges[-1]], CHANGE).named("the distance t"),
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
        sizes = [int(self.clustering.linkage[c - self.count, 3]) if c >= self.count else 1 for c in self.merged[merge]]
        self.board.step(
            f"The nearest two points in different clusters are {listed(self.run.names, self.edges[merge])}, "
            f"{self.run.length(distance)} apart. That single link merges their clusters, of sizes {sizes[0]:,} and "
            f"{sizes[1]:,}, and one bar ends. "
            f"{counted(self.count - merge - 1, 'cluster is', 'clusters are')} left.",
            views.state(merge + 1, distance),
            views.grid(merge + 1).bands(self.count - merge - 2, CHANGE) if views.with_matrix else [],
            self.changes(np.array([merge])),
            self.chart.highlight(np.array([merge])),
            line=4,
        )

    def find(self, merge: int) -> None:
        run, views, clustering = self.run, self.views, self.clustering
        distance, (a, b), call = self.heights[merge], self.merged[merge], clustering.call
        told = f"The smallest entry off the diagonal is {run.length(distance)}, between {call(a)} and {call(b)}."
        if b >= self.count:
            told += f" It is the distance from {' to '.join(map(call, self.edges[merge]))}."
        if clustering.has_discs:
            told += f" Their discs touch, at radius {run.length(distance / 2)}."
        if np.count_nonzero(np.triu(clustering.matrices[merge][1] == distance, 1)) > 1:
            told += " It is a tie, and the pair of points listed first wins."
        self.board.step(
            told,
            views.state(merge, distance),
            views.grid(merge).bands(clustering.positions(merge, [a, b]), CHANGE),
            views.entry(merge, [a, b]),
            self.changes(np.array([merge])),
            line=3,
        )

    def shrink_matrix(self, merge: int) -> None:
        views, clustering, distance, (a, b) = self.views, self.clustering, self.heights[merge], self.merged[merge]
        new, (clusters, matrix) = self.count + merge, clustering.matrices[merge]
        told = f"Merge {clustering.call(a)} and {clustering.call(b)} into {clustering.call(new)}. "
        told += f"One bar ends, at {self.run.length(distance)}."
        if others := [cluster for cluster in clusters.tolist() if cluster not in (a, b)]:
            olds = matrix[clustering.positions(merge, [a, b]), clustering.positions(merge, others[0])]
            told += (
                f" Their two rows become one, with the smaller entry in each column: to {clustering.call(others[0])}, "
                f"min({number(olds[0])}, {number(olds[1])}) = {number(olds.min())}."
            )
            if merge == 0 and len(options := dict.fromkeys(map(number, sorted([*olds, olds.mean()])))) == 3:
                prompt = f"After the merge, how far is {clustering.call(others[0])} from the new cluster?"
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
        clustering, distance = self.clustering, self.heights[merge]
        if self.count - merge != 4:
            return
        nearest = self.merged[merge] if clustering.matrices else self.edges[merge]
        ends = " to ".join(map(clustering.call, nearest))
        reason = f"From {ends} is {self.run.length(distance)}. No two clusters are nearer."
        if clustering.matrices:
            pairs = clustering.closest_pairs[merge][np.triu(clustering.matrices[merge][1] == distance, 1)]
            self.board.ask(Question("Click the entry of the next merge.", pairs.tolist(), reason, kind="pair"))
        elif clustering.has_discs and np.count_nonzero(self.heights == distance) == 1:
            prompt = "Click a point whose disc will be the next to touch another cluster's."
            self.board.ask(Question(prompt, self.edges[merge].tolist(), reason, kind="point"))
