"""What a column's name says about it."""

import re
import unicodedata
from collections.abc import Sequence

AXES = ("x", "y", "z")
LONGITUDES = ("longitude", "lon", "lng", "long")
LATITUDES = ("latitude", "lat")
NAMES = ("name", "label", "names", "labels")
INDEXES = ("index", "idx", "#", "row", "no.", "rownames")
CLASSES = ("class", "color", "colour", "set", "group")
# These give classes too, but as text they also give the labels.
KINDS = ("category", "cluster", "species", "target", "type", "kind")

_WITH_UNIT = re.compile(r"(.+?) ?[(\[]([^()\[\]]{1,12})[)\]]")
_ID = re.compile(r"(.*[_ .-])?id|unnamed: \d+")


def name_and_unit(heading: str) -> tuple[str, str]:
    """For "X (km)", "x" and "km"."""
    match = _WITH_UNIT.fullmatch(heading[:200])
    name, unit = match.groups() if match else (heading[:200], "")
    return unicodedata.normalize("NFKC", name).casefold().strip(), unit.strip()


def plain(heading: str) -> str:
    return name_and_unit(heading)[0]


def is_id(heading: str) -> bool:
    return bool(_ID.fullmatch(plain(heading)) or re.fullmatch(r"\w+[a-z]I[Dd]", heading[:200]))


def is_never_coordinate(heading: str) -> bool:
    return is_id(heading) or plain(heading) in NAMES + INDEXES + CLASSES + KINDS


def is_known(heading: str) -> bool:
    return is_never_coordinate(heading) or plain(heading) in AXES + LONGITUDES + LATITUDES


def names_coordinates(headings: Sequence[str]) -> bool:
    names = set(map(plain, headings))
    return len(names & set(AXES)) > 1 or bool(names & set(LONGITUDES) and names & set(LATITUDES))
