"""One reader's stay on a lesson's page: the current scene, and the reply that the player shows."""

import secrets
import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from lso_viz.core.inputs import InputError
from lso_viz.data.tables import PointTable
from lso_viz.figures.chart import Plot
from lso_viz.player.wire import walkthrough_json
from lso_viz.scenes.actions import after
from lso_viz.scenes.link import from_link, to_link
from lso_viz.scenes.scene import Scene
from lso_viz.story.lesson import Lesson
from lso_viz.story.walkthrough import Walkthrough

DATA_NOT_HERE = "This address points to data that was loaded in another tab. Here is the lesson's own example."


class Visit:
    scene: Scene
    walkthrough: Walkthrough
    findings: Sequence[Plot] = ()

    def __init__(self, lesson: Lesson, link: Mapping[str, str]) -> None:
        self.lesson = lesson
        self.reply: dict[str, Any] = {"visit": secrets.token_hex(4), "serial": 0}
        carried: Scene | None = st.session_state.get("carried")
        if "tab" in link:
            return  # Only the browser has this data. An empty reply asks it to send the scene.
        if carried and lesson.takes and not {"v", "preset", "data"} & set(link):
            self._show_or_start(lambda: carried.carried_to(lesson), "Your data stays behind. ")
        else:
            self._show_or_start(lambda: from_link(lesson, link), "This link could not be opened. ")

    @property
    def is_open(self) -> bool:
        return "walkthrough" in self.reply

    def answer(self, request: Mapping[str, Any]) -> None:
        """Carries out a request from the player."""
        if request["action"]["verb"] == "lost":
            self.show(Scene.start(self.lesson), DATA_NOT_HERE)
        else:
            self._show_or_start(lambda: after(from_link(self.lesson, request["link"]), request["action"]), "")
        self.reply["to"] = request["id"]

    def show(self, scene: Scene, message: str = "") -> None:
        """Makes `scene` the current one. If it raises `InputError`, nothing has changed."""
        walkthrough = scene.walkthrough()
        if scene.is_readers:
            st.session_state["carried"] = scene
        elif self.is_open and self.scene.is_readers:
            st.session_state["carried"] = None
        self.scene, self.walkthrough = scene, walkthrough
        link = to_link(scene)
        self._reply(
            walkthrough=walkthrough_json(walkthrough),
            editor=_editor_json(scene, walkthrough),
            link=link,
            tab=f"{zlib.crc32(link['data'].encode()):08x}" if "data" in link else None,
            message=message,
        )

    def _show_or_start(self, make: Callable[[], Scene], apology: str) -> None:
        try:
            self.show(make())
        except InputError as error:
            if self.is_open:
                self._reply(message=f"{apology}{error}")
            else:
                self.show(Scene.start(self.lesson), f"{apology}{error} Here is the lesson's own example.")

    def _reply(self, **changes: Any) -> None:
        self.reply = self.reply | changes | {"serial": self.reply["serial"] + 1}


def visit_to(lesson: Lesson) -> Visit:
    """The visit under way, or on arrival a new one, from the address."""
    visit: Visit | None = st.session_state.get("visit")
    if visit is None or visit.lesson is not lesson:
        visit = st.session_state["visit"] = Visit(lesson, st.query_params.to_dict())
    return visit


def _editor_json(scene: Scene, walkthrough: Walkthrough) -> dict[str, Any]:
    lesson = scene.lesson
    return {
        "controls": [
            {"name": s.name, "label": s.label, "help": s.help, "value": s.text(walkthrough.settings[s.name])}
            | s.control
            for s in lesson.settings
        ],
        "presets": [[preset.name, preset.title] for preset in lesson.presets],
        "preset": "" if scene.is_readers else scene.source,
        "dataTitle": "Your edited points" if scene.preset else "Your data",
        "takesData": bool(lesson.takes),
        "hasClasses": isinstance(scene.table, PointTable) and len(set(scene.table.classes or ())) > 1,
    }
