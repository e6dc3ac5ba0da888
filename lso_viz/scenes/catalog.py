"""The lessons, in the order of the course."""

import importlib
import pkgutil
from functools import cache

from lso_viz import lessons
from lso_viz.core.inputs import InputError
from lso_viz.story.lesson import Lesson

# Each chapter's title, the number of its first lesson, and what it is about.
CHAPTERS = (
    ("Quadtrees and orderings", 1, "From one split square to a few sorted lists that keep every pair close."),
    (
        "What orderings solve",
        7,
        "Closest pairs, nearest neighbors and sparse networks, from sorted lists alone.",
    ),
    ("Neighbors and clusters", 10, "Who is nearest, what fewer dimensions cost, and how clusters merge."),
    ("Hashing", 13, "Near neighbors in high dimension, by making them collide."),
    ("Earth Mover's Distance", 15, "Comparing whole sets of points, and searching among them."),
)


@cache
def all_lessons() -> dict[str, Lesson]:
    names = [module.name for module in pkgutil.iter_modules(lessons.__path__) if module.name[0] != "_"]
    found = [importlib.import_module(f"{lessons.__name__}.{name}").LESSON for name in names]
    return {lesson.name: lesson for lesson in sorted(found, key=lambda lesson: lesson.number)}


def find_lesson(name: str) -> Lesson:
    if name not in all_lessons():
        raise InputError(f"There is no lesson {str(name)[:40]!r}. The lessons are: {', '.join(all_lessons())}.")
    return all_lessons()[name]


def next_lesson(lesson: Lesson) -> Lesson | None:
    return next((later for later in all_lessons().values() if later.number > lesson.number), None)


def chapters() -> list[tuple[str, str, list[Lesson]]]:
    """The title, description and lessons of each chapter that has any."""
    stops = [first for _, first, _ in CHAPTERS[1:]] + [float("inf")]
    grouped = [
        (title, about, [lesson for lesson in all_lessons().values() if first <= lesson.number < stop])
        for (title, first, about), stop in zip(CHAPTERS, stops, strict=True)
    ]
    return [chapter for chapter in grouped if chapter[2]]
