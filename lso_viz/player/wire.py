"""A walkthrough as the JSON that the player reads."""

import base64
import html
import re
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np
from latex2mathml.converter import convert
from numpy.typing import NDArray

from lso_viz.figures.layout import panel_corners, panel_layout
from lso_viz.figures.panel import Layer, Panel
from lso_viz.scenes.catalog import lesson_beside
from lso_viz.story.walkthrough import Question, Walkthrough


def walkthrough_json(walkthrough: Walkthrough) -> dict[str, Any]:
    lesson, steps = walkthrough.lesson, walkthrough.steps
    panels = list(dict.fromkeys(panel for step in steps for panel in step.panels))
    numbers = {panel: number for number, panel in enumerate(panels)}
    before, after = lesson_beside(lesson, -1), lesson_beside(lesson, 1)
    return {
        "name": lesson.name,
        "title": lesson.title,
        "statement": formulas_html(lesson.statement),
        "paper": lesson.paper,
        "next": after and {"name": after.name, "title": after.title},
        "previous": before and {"name": before.name, "title": before.title},
        "panels": [_panel(panel) for panel in panels],
        "layers": [_layer(layer, numbers[layer.panel]) for layer in walkthrough.layers],
        "steps": [
            {
                "narration": step.narration,
                "line": step.line,
                "chapter": step.chapter,
                "panels": [[numbers[p], *at] for p, at in zip(step.panels, panel_corners(step.panels), strict=True)],
                "layers": step.layers,
                "question": step.question and _question(step.question),
            }
            for step in steps
        ],
        "pseudocode": walkthrough.pseudocode,
        "check": asdict(walkthrough.check) | {"passed": bool(walkthrough.check.passed), "step": walkthrough.check_step},
        "code": walkthrough.code,
        "names": walkthrough.names,
        "note": walkthrough.note,
    }


def cover_json(walkthrough: Walkthrough) -> dict[str, Any]:
    """The one panel that stands for a lesson."""
    step, panel = walkthrough.cover
    layers = [walkthrough.layers[number] for number in walkthrough.steps[step].layers]
    drawn = [_layer(layer, 0) | {"targets": None} for layer in layers if layer.panel is panel and layer.trace]
    return {"panel": _panel(panel), "layers": drawn}


@cache
def formulas_html(text: str) -> str:
    """A lesson's own text as HTML, with the LaTeX between dollar signs as MathML."""
    return "".join(_mathml(part) if odd % 2 else html.escape(part) for odd, part in enumerate(text.split("$")))


def _mathml(latex: str) -> str:
    """With the thin spaces that TeX puts around a logarithm. MathML would run `d \\log s` together."""
    latex = re.sub(r"(?<=[\w)}]) *(?=\\(log|ln)(?![a-z]))", r"\\,", latex)
    return convert(re.sub(r"(\\(?:log|ln)(?:[_^]\w)?) +(?=[\w\\])", r"\1\\,", latex))


def _panel(panel: Panel) -> dict[str, Any]:
    return {
        "title": panel.title,
        "layout": panel_layout(panel),
        "area": panel.plot_area,
        "editable": panel.editable,
        "strip": panel.is_strip,
    }


def _question(question: Question) -> dict[str, Any]:
    return asdict(question) | {"answers": [int(answer) for answer in question.answers]}


def _layer(layer: Layer, panel: int) -> dict[str, Any]:
    targets = layer.targets
    return {
        "panel": panel,
        "z": layer.z,
        "trace": layer.trace and _trace(layer.trace, layer.panel),
        "legend": layer.legend,
        "arrival": layer.arrival,
        "targets": targets
        and {
            "kind": targets.kind,
            "shape": targets.shape,
            "ids": _packed(targets.ids, "i4"),
            "pixels": _packed(np.clip(targets.pixels, -1e6, 1e6), "f4"),
        },
    }


def _trace(trace: dict[str, Any], panel: Panel) -> dict[str, Any]:
    spans = {"x": panel.x_range, "y": panel.y_range}
    return {
        key: {"dtype": (kind := _precision(spans[key], value)), "bdata": _packed(value, kind)}
        if key in spans and isinstance(value, np.ndarray) and len(value) > 8
        else _plain(value)
        for key, value in trace.items()
    }


def _precision(span: Sequence[float], values: NDArray[Any]) -> str:
    """Single precision where it is good to a small fraction of a pixel."""
    width, reach = abs(span[1] - span[0]), max(map(abs, span))
    return "f4" if 1e-25 < width < 1e25 and reach < 100 * width and not (np.abs(values) > 1e30).any() else "f8"


def _packed(values: NDArray[Any], kind: str) -> str:
    return base64.b64encode(values.astype(f"<{kind}").tobytes()).decode()


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return np.where(np.isfinite(value), value.astype(object), np.array(None)).tolist()
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
