"""The steps in which A and B are dragged away from the sample, and the two cases of the theorem."""

import numpy as np

from lso_viz.core.inputs import Floats
from lso_viz.core.transport import chamfer
from lso_viz.core.transport.matching import nearest_in
from lso_viz.figures.chart import axis, chart
from lso_viz.figures.matchings import set_marks
from lso_viz.figures.palette import BOUND, CHANGE, FAINT, INK, RESULT, STRUCTURE, wash
from lso_viz.figures.panel import Layer, Panel
from lso_viz.figures.plane import plane, squares
from lso_viz.lessons._transport.distortion import REACH, ManyShifts, wide_view
from lso_viz.lessons._transport.two_sets import SIDE_WIDTH, TwoSets
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Question
from lso_viz.story.words import number

LEFT = 0.8  # of the plot, whose values start at 1


def omega_marks(panel: Panel, at: Floats, size: float, around: bool = False) -> Layer:
    """Triangles. They can be drawn `around` the marks of points that are in A or B as well."""
    marks = panel.dots(at, RESULT, size * (1 + around), "triangle-up" + "-open" * around, edge_width=1 + 1.5 * around)
    return marks.raised(1).named("the sample Ω")


class Journey:
    def __init__(self, board: Storyboard, sets: TwoSets, omega: Floats, place: tuple[float, float] | None) -> None:
        self.board, self.sets, self.omega, root = board, sets, omega, sets.run.root
        # The handle sits on the top edge of the square that moves.
        self.home = root.low + root.side * np.array([0.5, 1])
        wanted = root.side * np.array([1.3, 1.3]) if place is None else place - self.home
        self.offset = np.clip(wanted, -REACH * root.side, REACH * root.side)
        shifts = ManyShifts(sets, omega, 16 if sets.size <= 6 else 10)
        self.before, self.after = (shifts.measure(offset) for offset in (np.zeros(2), self.offset))
        self.trend = shifts.trend(4)
        self.wide = plane(wide_view(root), "Zoomed out", editable=False)
        self.right, self.top = 1.15 * np.max([self.before, self.after, *self.trend], axis=0)
        axes = axis("log₂(2 + Chamfer ÷ EMD)"), axis("distortion")
        self.plot = chart(f"Mean of {shifts.count} shifts", *axes, (LEFT, self.right), (0, self.top), SIDE_WIDTH)
        self.emd = shifts.emd
        handle = self.wide.dots(self.home + self.offset, CHANGE, 20, "circle-cross", INK, 1.5)
        self.away = [
            *self.moved(self.offset, self.after),
            squares(self.wide, root.low + self.offset, root.side, color=CHANGE, dash="dot"),
            handle.raised(5).linked("handle").named("drag me"),
        ]

    def to_omega(self, panel: Panel, a: Floats, color: str, width: float, dash: str) -> Layer:
        return panel.segments(a, self.omega[nearest_in(a, self.omega)[1]], color, width, dash).raised(4).named("to Ω")

    def moved(self, offset: Floats, measured: tuple[float, float]) -> list[Layer]:
        a, b = self.sets.a + offset, self.sets.b + offset
        return [
            set_marks(self.wide, a, "A", 10),
            set_marks(self.wide, b, "B", 7),
            self.to_omega(self.wide, a, STRUCTURE, 1.2, "dot"),
            self.plot.dots(measured, CHANGE, 18).raised().named("now"),
        ]

    def travel(self, near: Panel) -> None:
        """`near` is the plane as it has been shown so far."""
        board, wide, run, a = self.board, self.wide, self.sets.run, self.sets.a
        before, after = self.before[1], self.after[1]
        board.chapter("Away from Ω")
        board.stage(near, self.plot)
        board.step(
            "Add up the distances from each point of A to its nearest point of Ω: this is the Chamfer distance, "
            f"{run.length(chamfer(a, self.omega))}. EMD is {run.length(self.emd)}. Priced in the tree, its "
            f"matching costs {number(before)} times that, on average over many shifts. Call this its distortion.",
            self.to_omega(near, a, CHANGE, 3, "solid"),
            self.plot.dots(self.before, CHANGE, 18).named("now"),
        )
        change = "Rises" if after > 1.05 * before else "Falls" if after < before / 1.05 else "Stays"
        is_farther = self.after[0] > self.before[0]
        why = " Farther from Ω, more edges lie in between." * (is_farther and change == "Rises")
        board.ask(
            Question.choose(
                f"A and B now move together, {'away from' if is_farther else 'toward'} Ω. What does the distortion do?",
                ["Falls", "Stays", "Rises"],
                change,
                f"It goes from {number(before)} to {number(after)}.{why}",
            )
        )
        board.stage(wide, self.plot)
        board.keep(
            squares(wide, run.root.low, run.root.side, color=FAINT),
            omega_marks(wide, self.omega, 10),
            self.plot.dots(self.before, STRUCTURE, 14).named("at the start"),
            self.plot.path(self.trend, STRUCTURE, 2.5).named("mean of all directions"),
        )
        board.step(
            "Drag the handle to move A and B together. Chamfer is now "
            f"{run.length(chamfer(a + self.offset, self.omega))}, and the distortion {number(after)}. The paper's "
            "extension lemma says that distortion grows at most with the logarithm of Chamfer ÷ EMD. Its constants "
            "are hidden, so look for a trend.",
            self.away,
        )

    def two_cases(self) -> None:
        middle = (1 + self.right) / 2
        self.board.chapter("Two cases")
        self.board.step(
            "Say B is the nearest set to a query A. If A is very much farther from Ω than from B, then it is that far "
            "from most sets too, since Ω is random. Even AIK's stretch of log² s cannot mix B up with those. (The "
            "border drawn is only a sketch.)",
            self.away,
            self.region(middle, self.right, "far from Ω"),
        )
        self.board.step(
            "Otherwise Chamfer ÷ EMD is at most a power of log s, and the lemma adds only a factor of log log s to "
            "CJLW's stretch. Together the two cases give the theorem: a fast search finds a set within about log s "
            "times the least EMD.",
            self.moved(np.zeros(2), self.before),
            self.region(LEFT, middle, "near Ω"),
        )

    def region(self, left: float, right: float, label: str) -> list[Layer]:
        return [
            self.plot.boxes([left, 0], [right, self.top], wash(BOUND, 0.1), BOUND, 1.5, "dash"),
            self.plot.text([(left + right) / 2, 0.08 * self.top], [label], BOUND, 19, bold=True),
        ]
