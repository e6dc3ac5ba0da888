"""What was read from a file, and the controls that change how it is read."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from lso_viz.data.tables import DistanceTable, PointTable, TextTable
from lso_viz.ui.intake import Intake
from lso_viz.ui.markdown import as_plain_text

MOST_LISTED_COORDINATES = 40
_KINDS = {PointTable: "Points", DistanceTable: "A distance matrix", TextTable: "Lines of text"}
_HEADERS = {None: "Automatic", True: "Column names", False: "A point"}
_DECIMALS = {None: "Automatic", ".": "Point: 1.5", ",": "Comma: 1,5"}


def preview(intake: Intake) -> None:
    reading, answers, takes = intake.reading, intake.answers, intake.visit.lesson.takes
    if intake.refusal:
        st.error(as_plain_text(f"{intake.refusal} The lesson still shows its earlier data."))
    else:
        st.success(as_plain_text(intake.summary))
    if intake.sample is not None:
        st.button(f"Use a random sample of {len(intake.sample):,}", type="primary", on_click=intake.use_sample)
    if reading.preview:
        st.dataframe(reading.preview, hide_index=True)
    with st.container(horizontal=True):
        if reading.kind is PointTable and reading.titles:
            _column_controls(intake)
        if len(takes) > 1:
            kinds = {kind: _KINDS[kind] for kind in takes}
            _select(intake, "Read as", kinds, reading.kind, lambda kind: intake.answer(kind=kind))
        if reading.kind is PointTable:
            # Another first row gives the columns other names.
            _select(intake, "First row", _HEADERS, answers.header, lambda to: intake.answer(header=to, columns=None))
        if reading.kind is not TextTable:
            _select(intake, "Decimal mark", _DECIMALS, answers.decimal, lambda to: intake.answer(decimal=to))


def _column_controls(intake: Intake) -> None:
    titles, chosen = intake.reading.titles, intake.reading.columns

    def choose(**changes: Any) -> None:
        intake.answer(columns=intake.reading.columns._replace(**changes))

    if len(chosen.coordinates) <= MOST_LISTED_COORDINATES:
        key = _key(intake, "Coordinates")
        st.multiselect(
            "Coordinates",
            titles,
            chosen.coordinates,
            key=key,
            width=340,
            on_change=lambda: choose(coordinates=tuple(st.session_state[key])),
        )
    # Numbered, since a column may be called "None".
    options = {None: "None"} | {
        title: f"{at}: {title}" if title == "None" else title for at, title in enumerate(titles, 1)
    }
    _select(intake, "Labels", options, chosen.labels, lambda title: choose(labels=title))
    _select(intake, "Classes", options, chosen.classes, lambda title: choose(classes=title))


def _select(intake: Intake, label: str, options: Mapping[Any, str], value: Any, apply: Callable[[Any], None]) -> None:
    key, values, words = _key(intake, label), list(options), list(options.values())
    st.selectbox(
        label,
        words,
        values.index(value) if value in values else 0,
        key=key,
        on_change=lambda: apply(values[words.index(st.session_state[key])]),
    )


def _key(intake: Intake, label: str) -> str:
    """A new file, or a new first row, starts the controls afresh."""
    return f"{label}-{intake.key}-{intake.answers.header if label != 'First row' else ''}"
