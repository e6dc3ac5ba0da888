"""Scene files: one scene, or a lecture of several, as versioned JSON. docs/formats.md describes them."""

import json
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from lso_viz.core.inputs import InputError
from lso_viz.data.files import read_content
from lso_viz.scenes.catalog import LESSONS, find_lesson
from lso_viz.scenes.lecture import Item, Lecture, Passage
from lso_viz.scenes.scene import Scene
from lso_viz.scenes.stored_json import MOST_BYTES, parse_json
from lso_viz.scenes.stored_scene import LONGEST_SETTING, completed
from lso_viz.scenes.table_json import table_from_json, table_to_json

FORMAT, VERSION = "lso-viz", 1
MOST_SCENES = 40
MOST_PASSAGES = 320
LONGEST_NOTES = 2000
LONGEST_TITLE = 120
READY_MADE = {path.stem: path for path in sorted(Path(__file__).with_name("lectures").glob("*.json"))}
_SCENE_KEYS = ("lesson", "preset", "data", "settings", "edits", "root", "step", "notes", "show")
_KINDS = {str: "text", list: "a list", dict: "an object"}

Kind = TypeVar("Kind", str, list[Any], dict[str, Any])


def lecture_to_json(lecture: Lecture) -> dict[str, Any]:
    title = {"title": lecture.title} if lecture.title else {}
    return {"format": FORMAT, "version": VERSION, **title, "scenes": [_item_to_json(item) for item in lecture.items]}


def scene_file_bytes(lecture: Lecture) -> bytes:
    content = json.dumps(lecture_to_json(lecture), ensure_ascii=False, separators=(",", ":")).encode()
    parse_json(content, "The scene file")  # A file past the limits would save, and then never open.
    return content


def parse_scene_file(content: bytes) -> Lecture:
    stored = parse_json(content, "The file")
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise InputError(f'This is not a scene file: it lacks "format": "{FORMAT}".')
    if stored.get("version") not in (VERSION, str(VERSION)):
        found = str(stored.get("version"))[:20]
        raise InputError(f"The file is of version {found!r}, and this lso-viz reads version {VERSION}.")
    scenes: list[Any] = _field(stored, "scenes", [], MOST_SCENES)
    if not scenes:
        raise InputError("The file lists no scenes.")
    items = []
    for number, scene in enumerate(scenes, 1):
        try:
            items.append(_item_from_json(scene))
        except InputError as error:
            raise InputError(f"Scene {number}: {error}") from None
    return Lecture(items, _field(stored, "title", "", LONGEST_TITLE))


def read_scene_file(path: Path) -> Lecture:
    return parse_scene_file(read_content(path, MOST_BYTES))


@cache
def ready_made_lectures() -> dict[str, Lecture]:
    """By name, in the order of the course."""
    found = {name: read_scene_file(path) for name, path in READY_MADE.items()}
    return dict(sorted(found.items(), key=lambda pair: LESSONS.index(pair[1].items[-1].scene.lesson.name)))


def _item_to_json(item: Item) -> dict[str, Any]:
    scene = item.scene
    optional = {
        "edits": [[edit.verb, edit.row, *edit.values] for edit in scene.edits],
        "root": scene.root and [*scene.root.corner, scene.root.side],
        "notes": item.notes,
        "show": [{"chapter": chapter, "steps": list(steps)} if steps else chapter for chapter, steps in item.show],
    }
    return {
        "lesson": scene.lesson.name,
        "settings": {setting.name: setting.text(scene.settings[setting.name]) for setting in scene.lesson.settings},
        "step": scene.step,
        **{key: value for key, value in optional.items() if value},
        **({"preset": scene.source} if isinstance(scene.source, str) else {"data": table_to_json(scene.source)}),
    }


def _item_from_json(stored: Any) -> Item:
    if not isinstance(stored, dict):
        raise InputError("It must be an object that names a lesson.")
    if unknown := [key for key in stored if key not in _SCENE_KEYS]:
        raise InputError(f"It has no field {unknown[0][:20]!r}. The fields are: {', '.join(_SCENE_KEYS)}.")
    if "data" in stored and "preset" in stored:
        raise InputError("It must give data or a preset, not both.")
    lesson = find_lesson(_field(stored, "lesson", "", LONGEST_TITLE))
    source = (
        table_from_json(stored["data"]) if "data" in stored else _field(stored, "preset", "", LONGEST_TITLE) or None
    )
    settings: dict[str, Any] = _field(stored, "settings", {})
    if len(str(settings)) > LONGEST_SETTING * max(len(lesson.settings), 1):
        raise InputError("Its settings are too long.")
    scene = Scene.start(lesson, source).with_settings(settings)
    return Item(
        completed(scene, _field(stored, "edits", []), stored.get("root"), stored.get("step", 1)),
        _field(stored, "notes", "", LONGEST_NOTES),
        tuple(map(_passage, _field(stored, "show", [], MOST_PASSAGES))),
    )


def _passage(stored: Any) -> Passage:
    match stored:
        case str(chapter) if len(chapter) <= LONGEST_TITLE:
            return Passage(chapter)
        case {"chapter": str(chapter), "steps": list(steps)} if len(steps) <= MOST_PASSAGES:
            if all(type(step) is int and step for step in steps):
                return _passage(chapter)._replace(steps=tuple(steps))
    raise InputError('show must list chapter titles, or objects such as {"chapter": "Split", "steps": [1, 2, -1]}.')


def _field(stored: dict[str, Any], key: str, default: Kind, longest: int = MOST_BYTES) -> Kind:
    """A field of its default's type."""
    value = stored.get(key, default)
    if not isinstance(value, type(default)):
        raise InputError(f"{key} must be {_KINDS[type(default)]}.")
    if len(value) > longest:
        raise InputError(f"{key} may have at most {longest:,} {'characters' if default == '' else 'entries'}.")
    return value
