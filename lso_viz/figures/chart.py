"""Panels with axes, and the plots that experiments return."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from lso_viz.figures.palette import FAINT
from lso_viz.figures.panel import STAGE_HEIGHT, Panel, as_plain_text


def axis(title: str, **options: Any) -> dict[str, Any]:
    """Plotly settings for a visible axis. `options` are more of them, such as `type="log"`."""
    label = {"text": as_plain_text(title), "standoff": 6}
    # On a logarithmic axis Plotly would label 20 and 50 as "2" and "5".
    return {"title": label, "gridcolor": FAINT + "80", "minorloglabels": "complete", **options}


def chart(
    title: str,
    x_axis: dict[str, Any],
    y_axis: dict[str, Any],
    x_range: tuple[float, float],
    y_range: tuple[float, float],
    width: int,
    height: int = STAGE_HEIGHT,
) -> Panel:
    return Panel(title, width, height, x_range, y_range, (72, 14, 8, 52), x_axis, y_axis)


@dataclass(frozen=True)
class Series:
    """A curve in an experiment's plot: measured, or with `theory` what was promised."""

    name: str
    x: ArrayLike
    y: ArrayLike
    theory: bool = False
    color: str | None = None  # from the palette, where the lesson has given this thing one


@dataclass(frozen=True)
class Plot:
    """What an experiment found. The caption says what to see in it, with this run's numbers."""

    caption: str
    x_axis: dict[str, Any]
    y_axis: dict[str, Any]
    series: list[Series]
