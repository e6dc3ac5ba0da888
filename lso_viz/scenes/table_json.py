"""The reader's own table as JSON, for links and scene files."""

from dataclasses import fields
from typing import Any

import numpy as np

from lso_viz.core.inputs import InputError, as_points
from lso_viz.data.tables import DistanceTable, PointTable, Table, TextTable


def table_to_json(table: Table) -> dict[str, Any]:
    values = {field.name: getattr(table, field.name) for field in fields(table)}
    return {k: v.tolist() if isinstance(v, np.ndarray) else v for k, v in values.items() if v is not None}


def table_from_json(stored: Any) -> Table:
    if not isinstance(stored, dict) or not {"coords", "matrix", "lines"} & set(stored):
        raise InputError("The stored data holds neither points, a matrix nor lines of text.")
    unit, note = stored.get("unit", ""), stored.get("note", "")
    if not isinstance(unit, str) or not isinstance(note, str):
        raise InputError("The stored data's unit and note must be text.")
    if "coords" in stored:
        coords = as_points(stored["coords"], "The stored points")
        labels, classes = (_texts(stored, key, len(coords)) for key in ("labels", "classes"))
        return PointTable(coords, labels, classes, _texts(stored, "columns", coords.shape[1]), unit, note)
    if "matrix" in stored:
        matrix = as_points(stored["matrix"], "The stored matrix")
        if matrix.shape[0] != matrix.shape[1]:
            raise InputError("The stored matrix is not square.")
        return DistanceTable(matrix, _texts(stored, "labels", len(matrix)), note)
    lines = _texts(stored, "lines") or []
    return TextTable(lines, _texts(stored, "labels", len(lines)), note)


def _texts(stored: dict[str, Any], key: str, count: int | None = None) -> list[str] | None:
    texts = stored.get(key)
    if texts is None:
        return None
    if not isinstance(texts, list) or not all(isinstance(t, str) for t in texts) or count not in (None, len(texts)):
        raise InputError(f"The stored data's {key} do not match its size, or are not text.")
    return texts
