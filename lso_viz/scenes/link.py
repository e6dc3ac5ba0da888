"""A scene as the parameters of a link. docs/formats.md describes them."""

import base64
import json
import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from lso_viz.core.cells import Cube
from lso_viz.core.inputs import InputError, as_points
from lso_viz.data.tables import Table
from lso_viz.scenes.edits import Edit
from lso_viz.scenes.scene import Scene
from lso_viz.scenes.table_json import table_from_json, table_to_json
from lso_viz.story.lesson import Lesson

VERSION = "1"
MOST_UNPACKED_BYTES = 32 << 20
_VERBS = {"m": "move", "a": "add", "x": "remove", "c": "recolor", "e": "entry"}
_LETTERS = {verb: letter for letter, verb in _VERBS.items()}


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
    if link.get("v", VERSION) != VERSION:
        raise InputError(f"It is of version {link['v'][:20]!r}, and this lso-viz reads version {VERSION}.")
    scene = Scene.start(lesson, _unpack(link["data"]) if "data" in link else link.get("preset"))
    scene = scene.with_settings({s.name: link[s.name] for s in lesson.settings if s.name in link})
    edits = tuple(_edit(text) for text in link.get("edits", "").split("*") if text)
    step = link.get("step", "1")
    if not (step.isascii() and step.isdigit() and len(step) < 9 and int(step) > 0):
        raise InputError(f"step must be a whole number from 1 up, not {step[:20]!r}.")
    return replace(scene, edits=edits, root=_root(link["root"]) if "root" in link else None, step=int(step))


def _edit(text: str) -> Edit:
    try:
        row, *values = text[1:].split("_")
        return Edit(_VERBS[text[0]], int(row), tuple(map(float, values)))
    except (KeyError, ValueError):
        raise InputError(f"The edit {text[:40]!r} is damaged.") from None


def _root(text: str) -> Cube:
    try:
        *corner, side = as_points([[float(part) for part in text.split("_")]])[0].tolist()
        if not corner or side <= 0:
            raise ValueError
    except ValueError:
        raise InputError(f"root must be a corner and a side above 0, not {text[:40]!r}.") from None
    return Cube(tuple(corner), side)


@lru_cache(maxsize=8)
def _pack(table: Table) -> str:
    text = json.dumps(table_to_json(table), separators=(",", ":"))
    return base64.urlsafe_b64encode(zlib.compress(text.encode(), 3)).decode().rstrip("=")


# Cached because a drag sends the same table many times a second.
@lru_cache(maxsize=8)
def _unpack(text: str) -> Table:
    try:
        inflater = zlib.decompressobj()
        content = inflater.decompress(base64.urlsafe_b64decode(text + "=="), MOST_UNPACKED_BYTES)
        stored = json.loads(content) if inflater.eof else None
    except (ValueError, zlib.error, RecursionError):
        stored = None
    if stored is None:
        raise InputError(f"Its data is cut short, damaged, or larger than {MOST_UNPACKED_BYTES >> 20} MB.")
    return table_from_json(stored)
