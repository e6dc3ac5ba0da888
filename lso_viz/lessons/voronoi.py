"""One cell is cut out bisector by bisector; then the whole diagram, its dual, and a query."""

import math

import numpy as np
import shapely

from lso_viz.core.cells import Cube
from lso_viz.core.inputs import Floats, lengths
from lso_viz.core.neighbors import delaunay_edges, nearest_neighbors, voronoi_cells
from lso_viz.data.tables import PointTable
from lso_viz.figures.chart import axis, chart
from lso_viz.figures.palette import BOUND, CHANGE, FAULT, FIRST, RESULT, SECOND, STRUCTURE, wash
from lso_viz.figures.panel import Layer, Panel
from lso_viz.figures.plane import crosses, data_points, in_view, plane, rings, role_mark, squares
from lso_viz.figures.ranking import MOST_BARS
from lso_viz.lessons._examples import CITIES, CLUSTERS, example
from lso_viz.lessons._neighbors.cutting import CHART_WIDTH, EARLY_STOP, Cutting, ranking_from, stage_around
from lso_viz.lessons._neighbors.diagram_check import DiagramCheck
from lso_viz.lessons._neighbors.experiments import diagram_sizes
from lso_viz.story.lesson import Experiment, Lesson, Preset, Run
from lso_viz.story.settings import Number, Pick, Place, Switch
from lso_viz.story.storyboard import Layers, Storyboard
from lso_viz.story.walkthrough import Check, Question, Walkthrough
from lso_viz.story.words import counted, listed, number

MOST_COUNTED_NEIGHBORS = 12
PSEUDOCODE = (
    "cell ← the box",
    "for each other site p′, nearest first:",
    "  if ‖p − p′‖ > 2 · reach: stop",
    "  cut off what is nearer to p′ than to p",
    "join sites whose cells share a side",
    "nearest to q: the site of q's cell",
)


class Story:
    def __init__(self, run: Run, p: int | None, query: tuple[float, float] | None) -> None:
        self.run, self.board = run, Storyboard(run, *PSEUDOCODE)
        points, root = run.points, run.root
        self.p = int(lengths(points - points.mean(axis=0)).argmin()) if p is None else p
        self.q = np.clip(default_query(run) if query is None else query, root.low, root.high)
        self.board.chosen = {"p": self.p, "query": tuple(self.q.tolist())}
        self.cells, self.edges = voronoi_cells(points, root.bounds), delaunay_edges(points)
        self.distances, self.nearest = (
            row for (row,) in nearest_neighbors(points, [self.q], min(len(points), MOST_BARS))
        )
        # Each cell's corners in turn, the first of them again at its end.
        self.corners, self.owners = shapely.get_coordinates(self.cells, return_index=True)
        self.whole = plane(root)
        self.board.keep(squares(self.whole, root.low, root.side, width=2))
        self.board.keep(data_points(self.whole, points, run.names))

    def outlines(self, panel: Panel) -> Layer:
        """The sides of the cells in view, each drawn once."""
        starts, ends = self.corners[:-1], self.corners[1:]
        low, high = np.transpose([panel.x_range, panel.y_range])
        seen = ((np.minimum(starts, ends) <= high) & (np.maximum(starts, ends) >= low)).all(axis=1)
        (x0, y0), (x1, y1) = starts.T, ends.T
        sides = seen & (np.diff(self.owners) == 0) & ((x0 < x1) | ((x0 == x1) & (y0 < y1)))
        return panel.segments(starts[sides], ends[sides], STRUCTURE, 1.8 if sides.sum() < 400 else 0.8)

    def tinted(self, panel: Panel, site: int, color: str) -> Layer:
        corners = self.corners[self.owners == site]
        return panel.polygons([corners] if len(corners) else [], wash(color, 0.22), color, 2.5).raised(12)

    def diagram(self, cutting: Cutting) -> None:
        run, board, points = self.run, self.board, self.run.points
        sites, edges = np.unique(points, axis=0, return_index=True)[1], self.edges
        degrees = np.bincount(edges.ravel(), minlength=len(points))[sites]
        columns = np.minimum(degrees, MOST_COUNTED_NEIGHBORS)
        heights = np.bincount(columns, minlength=MOST_COUNTED_NEIGHBORS + 1)
        at = np.arange(len(heights))
        ticks = {"tickvals": at.tolist(), "ticktext": [*map(str, at[:-1]), f"{at[-1]}+"], "showgrid": False}
        tally = chart(
            "How many neighbors a cell has",
            axis("neighbors", **ticks),
            axis("cells", **({"dtick": 1} if heights.max() < 8 else {})),
            (-0.6, at[-1] + 0.6),
            (0, 1.1 * heights.max()),
            CHART_WIDTH,
        )
        board.chapter("All cells")
        board.keep(self.outlines(panel) for panel in dict.fromkeys([self.whole, cutting.panel]))
        board.step(
            f"Do the same for every site, and the box is tiled by {counted(len(sites), 'convex cell')}: the Voronoi "
            "diagram. A side is equally far from two sites, and belongs to both cells. Such cells are neighbors."
            + " Identical sites share one cell."
            * (len(sites) < len(points)),
            self.tinted(cutting.panel, self.p, FIRST).named("the cell of p"),
            cutting.frame,
            cutting.cutter_bars(),
        )
        board.cover(self.whole)
        board.ask(
            Question.choose(
                "With a million sites, how many neighbors can a cell have on average?",
                ["under 6", "about 20", "about 1,000"],
                "under 6",
                "Joining neighbors makes a graph without crossings, and that has fewer than 3n edges.",
            )
        )
        lows, highs = np.column_stack([at - 0.4, 0 * at]), np.column_stack([at + 0.4, heights])
        used = heights > 0
        board.names["degree"] = [counted(height, "cell") for height in heights]
        board.chapter("The dual")
        board.stage(self.whole, tally)
        board.step(
            "Join the sites of neighboring cells, even if they meet outside the box: the Delaunay graph. Its edges "
            f"never cross, so n sites have under 3n of them ({len(edges):,} here). Each has two ends, so a cell has "
            f"under 6 neighbors on average ({number(degrees.mean())} here).",
            self.whole.segments(points[edges[:, 0]], points[edges[:, 1]], CHANGE, 2.5 if len(sites) < 100 else 1)
            .raised(2)
            .named("Delaunay edge"),
            self.whole.dots(points[sites]).linked("degree", columns).unseen().raised(),
            tally.boxes(lows[used], highs[used], wash(CHANGE, 0.5), CHANGE).linked("degree", at[used]),
            tally.path([(6, y) for y in tally.y_range], BOUND, 2.5, "dash").named("the average stays below this"),
            line=5,
        )
        board.results["Delaunay edges"] = {"from": edges[:, 0].tolist(), "to": edges[:, 1].tolist()}
        board.results["cells"] = {"site": run.names, "polygon": shapely.to_wkt(self.cells, -1).tolist()}

    def query(self, k: int, threshold: int) -> None:
        run, board, points, q = self.run, self.board, self.run.points, self.q
        distances, rows = self.distances, self.nearest
        k, radius = min(k, len(points)), run.root.side * threshold / 100
        # Until the reader has guessed, the names would give the answer away.
        secret, ranking = (ranking_from(run, q, "q", least=radius, secret=secret) for secret in (True, False))
        panel, frame = stage_around(run, board, self.whole, secret, q, 1.3 * distances[: max(k, 8)][-1], "q")
        if frame:
            board.keep(self.outlines(panel))
        board.names["query"] = ["The query"]
        marker: Layers = [
            frame,
            role_mark(self.whole, q, "q", 17).linked("query").raised(13).named("the query q: drag it"),
            role_mark(panel, q, "q", 17).raised(3).named("") if frame else [],
            panel.text(q, ["q\u2002"], SECOND, 20, "middle left", bold=True, halo=True),
        ]
        board.chapter("A query")
        board.step(
            "Now a query q arrives, anywhere in the box. Can you tell its nearest site without measuring anything?",
            marker,
            secret.bars(secret.rows),
        )
        nearest, name = int(rows[0]), listed(run.names, rows[:1])
        tied = rows[distances <= distances[0] * (1 + 1e-12)]
        reason = f"q lies in the cell of {name}. No distance had to be measured."
        board.ask(Question("Click the site nearest to q.", tied.tolist(), reason, kind="point"))
        board.stage(self.whole, panel if frame else ranking.panel)
        board.keep(ranking.bars())
        board.step(
            f"q lies in the cell of {name}, so that is its nearest site, at distance {run.length(distances[0])}. "
            "With a search structure over the cells, finding the one that holds q takes O(log n) steps, not n."
            + f" On this border, {len(tied)} sites tie."
            * (len(tied) > 1),
            marker,
            self.tinted(panel, nearest, RESULT).named("the cell that holds q"),
            panel.segments(q, points[nearest], RESULT, 3).raised(4),
            ranking.bars(nearest, RESULT),
            line=6,
        )
        board.step(
            f"For its k = {counted(k, 'nearest site')}, grow a circle around q until it has reached that many: "
            f"{listed(run.names, rows[:k])}, within {run.length(distances[k - 1])}. The diagram helps here too, since "
            "each next site's cell touches the cell of an earlier one.",
            marker,
            panel.discs(q, distances[k - 1], wash(RESULT, 0.1), RESULT, 2.5, corners=96),
            panel.dots(points[rows[:k]], RESULT, 16).raised().named("the k nearest"),
            ranking.bars(rows[:k], RESULT),
        )
        matches = rows[:1][distances[:1] <= radius]
        board.step(
            "A nearest site always exists, however far away. Often we want a match instead: a site within a "
            f"threshold, here {run.length(radius)}. Only the nearest need be tested, and it is "
            f"{run.length(distances[0])} "
            + (f"away: a match, {name}." if len(matches) else "away, so nothing matches."),
            marker,
            panel.discs(q, radius, wash(CHANGE, 0.1), CHANGE, 2.5, "dash", corners=96).named("the threshold"),
            panel.dots(points[matches], RESULT, 16).raised().named("the match"),
            ranking.bars(matches, RESULT),
            ranking.limit(radius, CHANGE),
        )

    def check(self, cutting: Cutting) -> None:
        run, points, root = self.run, self.run.points, self.run.root
        measured = DiagramCheck(points, root, self.cells, self.edges, self.p, cutting.cell)
        corners, is_wrong = measured.corners, measured.wrong.any()
        is_answered = np.allclose(self.distances, np.sort(lengths(points - self.q))[:MOST_BARS], 1e-9, 0)
        inner = ((cutting.cell > root.low) & (cutting.cell < root.high)).all(axis=1)
        # With no wrong corner, show the largest of the empty circles around the cell of p.
        worst = (
            corners.to_owner - corners.to_rival if is_wrong else corners.to_owner[: len(cutting.cell)] * inner
        ).argmax()
        corner, owner, radius, rival, nearer = (column[worst] for column in corners)
        name, color = listed(run.names, [owner]), FAULT if is_wrong else BOUND
        ranking = ranking_from(run, corner, "that corner")
        panel, frame = stage_around(run, self.board, self.whole, ranking, corner, 2.5 * radius, "that corner")
        self.board.check(
            Check(
                "No corner of a cell is nearer to another site, and the cells fill the box.",
                "0 wrong corners, area 100%",
                f"{measured.wrong.sum():,} wrong, area {100 * measured.filled:.4g}%"
                + f", {counted(measured.unjoined, 'Delaunay edge')} missing" * (measured.unjoined > 0)
                + ", wrong sites for q" * (not is_answered),
                measured.passed and is_answered,
            ),
            f"This corner of the cell of {name} is {run.length(radius)} from that site, but only "
            f"{run.length(nearer)} from {listed(run.names, [rival])}. Their bisector should have cut it off."
            if is_wrong
            else "Draw a circle around a corner of a cell, through the cell's site. Other sites may lie on it, but one "
            f"inside would be nearer. The circle is empty for this corner of the cell of {name}, and for every corner "
            "of every cell.",
            [frame, self.outlines(panel)] if frame else [],
            cutting.drawn_cell(panel),
            role_mark(panel, points[self.p], "p") if self.p in in_view(panel, points) else [],
            panel.discs(corner, radius, None, color, 2.5, "dash", corners=96).raised(4).named("must be empty"),
            panel.dots(corner, color, 11).raised().named("the corner") if not is_wrong else [],
            rings(panel, points[rival], FAULT) if is_wrong else [],
            ranking.bars(),
            ranking.bars(owner, FIRST),
            ranking.limit(radius),
            guilty=crosses(self.whole, corner).named("a wrong corner") if is_wrong else [],
        )


def default_query(run: Run) -> Floats:
    """A place among the sites, so that it has some near it even on a map that is mostly sea."""
    anchor = run.points[lengths(run.points - run.root.low - run.root.side * np.array([0.75, 0.4])).argmin()]
    spacing = run.root.side / math.sqrt(len(run.points) + 8)
    return np.array(
        [round(x, 2 - math.floor(math.log10(spacing))) for x in (anchor - spacing * np.array([0.33, 0.21])).tolist()]
    )


def build(
    run: Run, p: int | None, query: tuple[float, float] | None, k: int, threshold: int, stop_early: bool
) -> Walkthrough:
    story = Story(run, p, query)
    cutting = Cutting(run, story.board, story.whole, story.p, stop_early)
    cutting.open()
    cutting.cut()
    story.diagram(cutting)
    story.query(k, threshold)
    story.check(cutting)
    story.board.stage(story.whole, cutting.ranking.panel)
    tried = [story.p, *(cut.other for cut in cutting.cuts)]
    cell = f"lso_viz.voronoi_cells(points[{tried}], bounds)[0]" if stop_early else f"cells[{story.p}]"
    return story.board.finish(
        "The Voronoi diagram answers every nearest-neighbor question in advance, and in the plane its size is only "
        "O(n). In d dimensions it can grow as n to the power ⌈d/2⌉, so for images we must first shed dimensions.",
        cutting.drawn_cell(story.whole),
        cutting.cutter_bars(),
        code=f"""
cells = lso_viz.voronoi_cells(points, bounds)
print("the cell of p:", {cell}.wkt)
print(len(lso_viz.delaunay_edges(points)), "Delaunay edges")
distances, rows = lso_viz.nearest_neighbors(points, [{story.q.tolist()}], k={min(k, len(run.points))})
print("nearest to q:", rows[0], distances[0])
""",
    )


def integer_lattice() -> PointTable:
    coords = np.indices((7, 7)).reshape(2, -1).T - 3
    return PointTable(coords.astype(np.float64), [f"{x},{y}".replace("-", "−") for x, y in coords])


def hub() -> PointTable:
    angles = np.arange(14) * 2 * np.pi / 14
    return PointTable(np.vstack([[0, 0], 6 * np.column_stack([np.cos(angles), np.sin(angles)])]).round(12))


LESSON = Lesson(
    name="voronoi",
    title="Voronoi cells",
    summary="Give every place to its nearest site. Cut out one cell, tile the plane, and answer a query.",
    statement=r"The cell of a site $p$ is all $q$ with $\|q - p\| \le \|q - p′\|$ for every site $p′$. The cells are "
    r"convex and cover the plane. Among $n \ge 3$ sites, at most $3n - 6$ pairs of cells share a side.",
    paper="Shamos and Hoey, Closest-Point Problems, 1975.",
    build=build,
    presets=[
        example("twenty", "Twenty sites", "twenty_sites"),
        Preset("lattice", "The lattice ℤ × ℤ", integer_lattice, {"threshold": 5}, Cube((-3.5, -3.5), 7.0)),
        Preset("hub", "Bad case: one cell touches all", hub, root=Cube((-8.0, -8.0), 16.0)),
        CLUSTERS,
        Preset(CITIES.name, CITIES.title, CITIES.load, {"threshold": 2}),
    ],
    settings=[
        Pick("p", "Site p", "The site whose cell is cut out."),
        Place("query", "Query q at", "The query. Drag it, or type x and y."),
        Number("k", "Neighbors, k", "How many of the nearest sites to find.", 3, low=1, high=12),
        Number(
            "threshold", "Threshold, %", "A site this near to q is a match; in percent of the box.", 14, low=1, high=40
        ),
        Switch(
            "stop_early",
            f"Stop after {EARLY_STOP} bisectors",
            "Trust the nearest few sites to bound the cell.",
            breaks=True,
        ),
    ],
    experiment=Experiment(
        "how large does the diagram get?",
        "Count neighboring cells as sites are added, and corners as dimensions are.",
        diagram_sizes,
    ),
)
