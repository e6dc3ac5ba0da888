"""The map of the course, as the JSON that the gallery reads."""

from functools import cache
from typing import Any

from lso_viz.player.wire import cover_json
from lso_viz.scenes.catalog import CHAPTERS, LESSONS, find_lesson
from lso_viz.scenes.scene import Scene
from lso_viz.story.lesson import Lesson

COURSE_TITLE = "What is close to what?"
COURSE_INTRO = (
    "Comparing every pair of n points takes n² steps. This course is about the algorithms that do better, and "
    "why they can be trusted. It assumes big-O notation and nothing else."
)


@cache
def gallery_json() -> list[dict[str, Any]]:
    return [
        {"title": title, "about": about, "lessons": [_card(find_lesson(name)) for name in names]}
        for title, about, names in CHAPTERS
    ]


def _card(lesson: Lesson) -> dict[str, Any]:
    cover = cover_json(Scene.start(lesson).walkthrough())
    return {
        "name": lesson.name,
        "number": LESSONS.index(lesson.name) + 1,
        "title": lesson.title,
        "summary": lesson.summary,
        "cover": cover,
    }
