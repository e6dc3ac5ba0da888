"""Tables in JSON: arrays, records, JSON Lines, and the layouts of pandas' `to_json`."""

import json
import re
from collections import Counter
from itertools import chain
from typing import Any

from lso_viz.core.inputs import InputError
from lso_viz.data.limits import check_size
from lso_viz.data.reading.grid import Grid, Rows
from lso_viz.data.reading.headings import names_coordinates
from lso_viz.data.reading.labels import quoted
from lso_viz.data.reading.numerals import is_word

_OPENING = re.compile(r'(\s*//.*\n)?\s*(\[\s*([\[\]{"]|-?[\d.]+\s*[,\]e]|null|NaN)|\{\s*["\'}])')
_FLAT = {str, bool, type(None)}


def is_json(text: str) -> bool:
    return bool(_OPENING.match(text))


def json_grid(text: str) -> Grid:
    check_size(rows=max(text.count("[") - 1, text.count("{") - text.startswith("{")), cells=text.count(","))
    value = _parsed(text)
    if isinstance(value, dict) and {"columns", "data"} <= set(value):  # pandas' "split"
        if not isinstance(value["columns"], list) or not isinstance(value["data"], list):
            raise InputError("In the JSON, columns and data must be arrays.")
        return _from_arrays([value["columns"], *value["data"]], has_header=True)
    if isinstance(value, dict):
        tables = [
            each for each in value.values() if isinstance(each, list) and each and isinstance(each[0], list | dict)
        ]
        if len(tables) > 1:
            raise InputError("The JSON holds several tables. Keep one, as an array of points.")
        value = tables[0] if tables else _records(value)
    check_size(rows=len(value))
    if value and isinstance(value[0], dict):
        return _from_records(value)
    arrays = [each if isinstance(each, list) else [each] for each in value]
    first = arrays[0] if arrays else []
    return _from_arrays(arrays, has_header=bool(first) and all(isinstance(c, str) and is_word(c) for c in first))


def _parsed(text: str) -> Any:
    """Numbers stay text, as in every other format. Several values in a row are JSON Lines."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_without_repeats)
    values, end, filled = [], 0, re.compile(r"\S")
    try:
        while start := filled.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(f"The JSON is damaged at line {error.lineno}, column {error.colno}: {error.msg}.") from None
    except RecursionError:
        raise InputError("The JSON is nested too deeply to be a table.") from None
    return values[0] if len(values) == 1 else values


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"A JSON object has the key {quoted(key)} twice.")
    return record


def _records(table: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of an object that holds one record, records by name, or columns by name."""
    parts = list(table.values())
    if not all(isinstance(part, list | dict) for part in parts):
        return [table]
    by_row = [part if isinstance(part, dict) else dict(enumerate(part)) for part in parts]
    if not names_coordinates(list(table)):
        if all(isinstance(part, dict) and names_coordinates(list(part)) for part in parts):
            return [{"": name} | part for name, part in table.items()]
        if len(parts) > 1 and all(isinstance(part, list) and len(part) in (2, 3) for part in parts):
            raise InputError(
                'The JSON could hold points by name or columns by name. Write records: [{"name": "a", "x": 1, "y": 2}].'
            )
    keys = list(dict.fromkeys(key for part in by_row for key in part))
    check_size(len(keys), len(parts), len(keys) * len(parts))
    return [{"": str(key)} | {name: part.get(key) for name, part in zip(table, by_row, strict=True)} for key in keys]


def _from_records(records: list[Any]) -> Grid:
    flat = []
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise InputError(f"Row {number} of the JSON is not a record, as the first row is.")
        flat.append(record if _FLAT.issuperset(map(type, record.values())) else _flattened(record))
    names = list(dict.fromkeys(chain.from_iterable(flat)))
    check_size(columns=len(names), cells=len(names) * len(flat))
    return _from_arrays([names, *([*map(record.get, names)] for record in flat)], has_header=True)


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """{"at": [1, 2]} gives the columns at.1 and at.2, and {"at": {"x": 1}} gives x."""
    flat: dict[str, Any] = {}
    for name, value in record.items():
        if isinstance(value, list):
            check_size(columns=len(value))
            flat |= {f"{name}.{position}": each for position, each in enumerate(value, 1)}
        elif isinstance(value, dict):
            flat |= {f"{name}.{key}" if key in record or key in flat else key: each for key, each in value.items()}
        else:
            flat[name] = value
    return flat


def _from_arrays(arrays: list[Any], has_header: bool) -> Grid:
    rows = (_row(number, array) for number, array in enumerate(arrays, 1 - has_header))
    return Grid(Rows.of(rows), has_header=has_header)


def _row(number: int, array: Any) -> tuple[int, list[str]]:
    if not isinstance(array, list) or not _FLAT.issuperset(map(type, array)):
        raise InputError(f"Row {number} of the JSON is not a flat list of numbers and text.")
    return number, ["" if value is None else str(value) for value in array]
