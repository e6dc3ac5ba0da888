import base64
import json
import tracemalloc
import zlib
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from lso_viz import InputError
from lso_viz.data.tables import TextTable
from lso_viz.scenes.catalog import all_lessons, find_lesson
from lso_viz.scenes.lecture import Item, Lecture, Passage
from lso_viz.scenes.link import from_link, to_link
from lso_viz.scenes.scene import Scene
from lso_viz.scenes.scene_file import parse_scene_file, read_scene_file, scene_file_bytes
from lso_viz.scenes.stored_json import MOST_BYTES

# Released files. They must go on opening, so never edit them.
VERSION_1 = Path(__file__).parent / "version1"
QUADTREE = find_lesson("quadtree")


def file_with(**scene):
    return json.dumps({"format": "lso-viz", "version": 1, "scenes": [{"lesson": "quadtree"} | scene]}).encode()


def packed(content):
    return base64.urlsafe_b64encode(zlib.compress(content, 1)).decode()


def test_a_link_and_a_file_of_version_1_give_the_scene_they_always_did():
    url = urlsplit((VERSION_1 / "link.txt").read_text().strip())
    linked = from_link(find_lesson(url.path), dict(parse_qsl(url.query) + parse_qsl(url.fragment)))
    for scene in linked, read_scene_file(VERSION_1 / "scene.json").lone_scene:
        run = scene.run()
        assert run.points.tolist() == [[0, 0], [3.5, 0.5], [7, 7]]
        assert (run.names[:2], run.root.bounds, run.table.unit, scene.step) == (["Zürich", "b"], (0, 0, 8, 8), "km", 3)


def test_a_link_of_version_1_to_a_preset_gives_the_points_it_always_did():
    scene = from_link(QUADTREE, dict(parse_qsl("v=1&preset=twelve&edits=m4_5.0_10.0&step=15&utm_source=mail")))
    assert (scene.run().points[4].tolist(), len(scene.table), scene.step) == ([5, 10], 12, 15)


def test_a_lecture_of_version_1_shows_the_steps_it_names():
    talk = read_scene_file(VERSION_1 / "lecture.json").talk()
    whole, (first, second) = Scene.start(QUADTREE).walkthrough(), talk.parts
    assert (talk.title, first.notes, second.walkthrough.settings["n"]) == ("Two scenes", "Ask for a guess first.", 5)
    for position, original in enumerate([0, 1, 4, 9]):
        assert first.walkthrough.steps[position].narration == whole.steps[original].narration
        assert first.walkthrough.figure(position).to_json() == whole.figure(original).to_json()
    assert talk.clicks == 5  # five steps, and one answer


def test_a_label_may_hold_any_whole_character_or_look_like_half_of_one():
    labels = ["😀", "\\ud83d", "\\😀"]
    scene = parse_scene_file(file_with(data={"coords": [[0], [1], [2]], "labels": labels})).lone_scene
    assert scene.table.labels == labels


def test_a_scene_that_its_lesson_does_not_take_is_refused_before_any_is_built():
    unbuildable = Scene.start(replace(QUADTREE, build=None))
    with pytest.raises(InputError, match="Scene 2: This lesson takes points"):
        Lecture([Item(unbuildable), Item(Scene.start(QUADTREE, TextTable(["a"])))]).talk()


def test_a_lecture_outlives_a_shorter_or_a_renamed_chapter():
    scene = Scene.start(QUADTREE)
    whole = scene.walkthrough()
    assert Passage("Split", (99, -99)).positions(whole) == [9, 1]
    part = Item(scene, show=(Passage("Gone"),)).part()
    assert len(part.walkthrough.steps) == len(whole.steps)
    assert "no chapter 'Gone'" in part.warning


def test_every_preset_survives_a_file_as_itself_and_as_the_readers_data():
    for lesson in all_lessons().values():
        items = [Item(Scene.start(lesson, preset.name), "é", (Passage("A", (1, -1)),)) for preset in lesson.presets]
        assert parse_scene_file(scene_file_bytes(Lecture(items, "T"))) == Lecture(items, "T")
        if lesson.takes and (table := items[0].scene.table) is not None:
            own = Scene.start(lesson, table)
            assert to_link(parse_scene_file(scene_file_bytes(Lecture([Item(own)]))).lone_scene) == to_link(own)


@pytest.mark.parametrize(
    ("link", "fault"),
    [
        ({"v": "2"}, "version '2'"),
        ({"step": "0"}, "step must be"),
        ({"step": "²"}, "step must be"),
        ({"root": "0_0_nan"}, "root must be"),
        ({"root": "0_0_-1"}, "root must be"),
        ({"edits": "m0_1_1*q1"}, "Edit 2 is damaged"),
        ({"edits": "m0.5_1_1"}, "Edit 1 is damaged"),
        ({"edits": "m0_inf_1"}, "Edit 1 is damaged"),
        ({"edits": "x0*" * 501}, "at most 500 edits"),
        ({"edits": "m0" + "_1" * 600_000}, "longer than"),
        ({"data": ""}, "cut short"),
        ({"data": "é"}, "cut short"),
        ({"data": packed(b'{"coords": [[1, 2]]}')[:-9]}, "cut short"),
        ({"data": packed(b'{"coords": [[1, 2]], "labels": ["\\ud800"]}')}, "not UTF-8"),
        ({"data": packed(rb'{"lines": ["\\ud83d\ude00"]}')}, "not UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_damaged_link_is_refused_by_name(link, fault):
    with pytest.raises(InputError, match=fault):
        from_link(QUADTREE, link)


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"x,y\n1,2", "not JSON.*line 1"),
        (b"[[1, 2]]", "not a scene file"),
        (b'{"format": "lso-viz", "version": 2}', "version '2'"),
        (b'{"format": "lso-viz", "version": 1}', "no scenes"),
        (json.dumps({"format": "lso-viz", "version": 1, "scenes": [{}] * 41}).encode(), "at most 40"),
        (b"[" * 100_000, "nested too deeply"),
        (b"9" * 5000, "too long a number"),
        (file_with(lesson="nope"), "Scene 1: There is no lesson 'nope'"),
        (file_with(note="typo"), "no field 'note'"),
        (file_with(notes="x" * 2001), "at most 2,000 characters"),
        (file_with(lesson="walecki", settings={"n": 10**6}), "n must be"),
        (file_with(preset="../../etc/passwd"), "no lesson"),
        (file_with(data="points.csv"), "neither points"),
        (file_with(step=True), "step must be"),
        (file_with(show=[{"chapter": "Split", "steps": [0]}]), "show must list"),
        (file_with(edits=[["move", 99, 1, 1]]), "row must be"),
        (file_with(data={"coords": [[0, 0]] * 5001}), "at most 5,000"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_damaged_file_is_refused_by_name(content, fault):
    with pytest.raises(InputError, match=fault):
        parse_scene_file(content).talk()


@pytest.mark.parametrize(
    ("piece", "fault"),
    [(b"    ", "larger than 32 MB"), (b"[],", "more than"), (b"0.1,", "more than"), (b'"a":', "more than")],
)
def test_data_that_unpacks_past_the_limits_is_refused_before_it_is_parsed(piece, fault):
    link = {"data": packed(b"[" + piece * (MOST_BYTES // 4 + (9 if piece.isspace() else -9)))}
    tracemalloc.start()
    with pytest.raises(InputError, match=fault):
        from_link(QUADTREE, link)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * MOST_BYTES
