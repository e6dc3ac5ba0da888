"""The lectures' page. The browser keeps the reader's own lecture, and sends it as a scene file with each request."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from lso_viz.core.inputs import InputError
from lso_viz.player.deck import deck_json
from lso_viz.scenes.catalog import all_lessons
from lso_viz.scenes.lecture import Item, Lecture
from lso_viz.scenes.scene_file import lecture_to_json, ready_made_lectures
from lso_viz.ui.component import Errand, mount
from lso_viz.ui.export_dialog import export_dialog
from lso_viz.ui.visit import go_to, sent_lecture


def show_lectures() -> None:
    st.session_state.pop("visit", None)
    # Sent once: the browser keeps what it is told.
    reply = st.session_state.pop("desk-reply", {})
    if arriving := st.session_state.pop("arriving-lecture", None):
        reply = {"opened": lecture_to_json(arriving)}
    shelf = {
        "readyMade": {name: lecture_to_json(lecture) for name, lecture in ready_made_lectures().items()},
        "titles": {name: lesson.title for name, lesson in all_lessons().items()},
    }
    mount("desk", shelf | reply, _answer)


def _answer(request: Mapping[str, Any]) -> Errand | None:
    reply = st.session_state["desk-reply"] = {"to": request["id"]}
    try:
        lecture = sent_lecture(request["action"])
        match request["action"]:
            case {"verb": "play"}:
                reply["deck"] = deck_json(lecture.talk())
            case {"verb": "visit", "at": int(position)}:
                return partial(go_to, Lecture([Item(lecture.items[0].scene_at(position))]))
            case {"verb": "export"}:
                return partial(export_dialog, lecture.talk())
            case _ if lecture.lone_scene:
                return partial(go_to, lecture)
            case _:
                reply["opened"] = lecture_to_json(lecture)
    except InputError as error:
        reply["message"] = str(error)
    return None
