"""A scene as the parameters of a link. docs/formats.md describes them."""

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from lso_viz.core.cells import Cube
from lso_viz.core.inputs import LARGEST_COORDINATE, InputError
from lso_viz.data.tables import Table
from lso_viz.scenes.edits import MOST_EDITS, Edit
from lso_viz.scenes.scene import Scene
from lso_viz.scenes.stored_json import MOST_BYTES, parse_json
from lso_viz.scenes.table_json import table_from_json, table_to_json
from lso_viz.story.lesson import Lesson

VERSION = "1"
LAST_STEP = 9999
LONGEST_SETTING = 2000
LONGEST_PARAMETER = 1 << 20  # of any but `data`
VERBS = {"m": "move", "a": "add", "x": "remove", "c": "recolor", "e": "entry"}
_LETTERS = {verb: letter for letter, verb in VERBS.items()}


def to_link(scene: Scene) -> dict[str, str]:
    """Every setting is spelled out, so that a later change of defaults leaves the link's picture alone."""
    source = {"preset": scene.source} if isinstance(scene.source, str) else {"data": _pack(scene.source)}
    link = {"v": VERSION, **source}
    link |= {setting.name: setting.text(scene.settings[setting.name]) for setting in scene.lesson.settings}
    if scene.edits:
        link["edits"] = "*".join(_LETTERS[e.verb] + "_".join(map(repr, (e.row, *e.values))) for e in scene.edits)
    if scene.root:
        link["root"] = "_".join(map(repr, (*scene.root.corner, scene.root.side)))
    return link | {"step": str(scene.step)}


def from_link(lesson: Lesson, link: Mapping[str, str]) -> Scene:
    """The scene in a link. Parameters that are not the course's, such as a mail tracker's, are ignored."""
    settings = {s.name: link[s.name] for s in lesson.settings if s.name in link}
    for name, value in link.items():
        longest = MOST_BYTES if name == "data" else LONGEST_SETTING if name in settings else LONGEST_PARAMETER
        if len(value) > longest:
            raise InputError(f"Its parameter {name[:20]!r} is longer than {longest:,} characters.")
    if link.get("v", VERSION) != VERSION:
        raise InputError(f"It is of version {link['v'][:20]!r}, and this lso-viz reads version {VERSION}.")
    scene = Scene.start(lesson, _unpack(link["data"]) if "data" in link else link.get("preset"))
    step = link.get("step", "1")
    return completed(
        scene.with_settings(settings),
        [[VERBS.get(text[0]), *_numbers(text[1:])] for text in link.get("edits", "").split("*", MOST_EDITS) if text],
        _numbers(link["root"]) if "root" in link else None,
        int(step) if step.isascii() and step.isdigit() and len(step) < 9 else step,
    )


def completed(scene: Scene, edits: Sequence[Any], root: Any, step: Any) -> Scene:
    """A scene with the edits, root cell and step that a link or a scene file gives it, once they are checked."""
    if len(edits) > MOST_EDITS:
        raise InputError(f"A scene holds at most {MOST_EDITS} edits.")
    if type(step) is not int or not 1 <= step <= LAST_STEP:
        raise InputError(f"step must be a whole number from 1 to {LAST_STEP:,}, not {str(step)[:20]!r}.")
    if root is not None and not (are_coordinates(root) and len(root) > 1 and root[-1] > 0):
        raise InputError("root must be a corner and a side above 0, all finite.")
    cube = root and Cube(tuple(map(float, root[:-1])), float(root[-1]))
    return replace(scene, edits=tuple(_edit(*each) for each in enumerate(edits, 1)), root=cube, step=step)


def are_coordinates(values: Any) -> bool:
    return isinstance(values, list) and all(type(v) in (int, float) and abs(v) <= LARGEST_COORDINATE for v in values)


def _edit(number: int, parts: Any) -> Edit:
    match parts:
        case [str(verb), row, *values] if verb in _LETTERS and are_coordinates([row, *values]) and row == int(row):
            return Edit(verb, int(row), tuple(map(float, values)))
    raise InputError(f"Edit {number} is damaged: it must be a verb, a row and finite numbers.")


def _numbers(text: str) -> list[float]:
    """Damage comes back as a number that is not finite."""
    try:
        return [float(part) for part in text.split("_")]
    except ValueError:
        return [float("nan")]


@lru_cache(maxsize=8)
def _pack(table: Table) -> str:
    text = json.dumps(table_to_json(table), separators=(",", ":"))
    return base64.urlsafe_b64encode(zlib.compress(text.encode(), 3)).decode().rstrip("=")


# Cached because a drag sends the same table many times a second.
@lru_cache(maxsize=8)
def _unpack(text: str) -> Table:
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(base64.urlsafe_b64decode(text + "=="), MOST_BYTES + 1)
    except (ValueError, zlib.error):
        content = b""
    if not inflater.eof and len(content) <= MOST_BYTES:
        raise InputError("Its data is cut short or damaged.")
    return table_from_json(parse_json(content, "Its data"))
