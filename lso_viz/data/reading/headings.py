"""What a column's name says about it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

AXES = ("x", "y", "z")
LONGITUDES = ("longitude", "lon", "lng", "long")
LATITUDES = ("latitude", "lat")
NAMES = ("name", "label", "names", "labels")
INDEXES = ("index", "idx", "#", "row", "no.", "rownames")
CLASSES = ("class", "color", "colour", "set", "group")
# These give classes too, but as text they also give the labels.
KINDS = ("category", "cluster", "species", "target", "type", "kind", "digit")
# Our downloads of places have both. The degrees are the data, and the kilometers are one map of them.
_DOWNLOADED_PLACES = {"x (km)", "y (km)", "longitude", "latitude"}

_WITH_UNIT = re.compile(r"(.+?) ?[(\[]([^()\[\]]{1,12})[)\]]")
_ID = re.compile(
    r"(.*[_ .-])?(object|geo|row|node|uu|[fgou])?id(_\d+)?|id[_ .-].*|unnamed: \d+|fips|(zip|post(al)?)[_ ]?code|zip"
)
_KIND = "|".join(CLASSES + KINDS)
_CLASS = re.compile(
    rf"(.*[_ .-])?({_KIND})([_ .-]?(label|id|no|num|number|code|name|index))?|(true|pred\w*)[_ .-]label"
)
# The words for each axis. Columns belong together if their headings differ in this word alone.
_GLOBE_WORDS = [
    re.compile("longitud(?:ine|e)?|long|lon|lng|längengrad|долгота|[经經経]度"),
    re.compile("latitud(?:ine|e)?|lat|breitengrad|широта|[纬緯]度"),
]
# As in lat_n and lon_e. Four such headings are the sides of a box.
_COMPASS = re.compile(r"[_ .-]([nsew]|north|south|east|west)$")
_SPACE_WORDS = [
    re.compile(rf"(?<![a-z])({axis})(?=coord|pos|[^a-z]|$)|(?<=coord)({axis})$|(?<=pos)({axis})$")
    for axis in ("x|easting|utm[_ ]?e", "y|northing|utm[_ ]?n", "z")
]


def name_and_unit(heading: str) -> tuple[str, str]:
    """For "X (km)", "x" and "km"."""
    match = _WITH_UNIT.fullmatch(heading[:200])
    name, unit = match.groups() if match else (heading[:200], "")
    return unicodedata.normalize("NFKC", name).casefold().strip(), unit.strip()


def plain(heading: str) -> str:
    return name_and_unit(heading)[0]


def is_id(heading: str) -> bool:
    return bool(_ID.fullmatch(plain(heading)) or re.fullmatch(r"\w+[a-z]I[Dd]", heading[:200]))


def is_class(heading: str) -> bool:
    return bool(_CLASS.fullmatch(plain(heading)))


def is_never_coordinate(heading: str) -> bool:
    return is_id(heading) or is_class(heading) or plain(heading) in NAMES + INDEXES


def is_known(heading: str) -> bool:
    return is_never_coordinate(heading) or plain(heading) in AXES + LONGITUDES + LATITUDES


def named_axes(headings: Sequence[str]) -> list[list[int]]:
    """For x, y and z, or else for longitude and latitude, the positions of that name. Empty unless two are there."""
    names = list(map(plain, headings))
    in_space, on_globe = (
        [positions for words in axes if (positions := [at for at, name in enumerate(names) if name in words])]
        for axes in (list(zip(AXES)), [LONGITUDES, LATITUDES])
    )
    if len(in_space) > 1 and not set(headings) >= _DOWNLOADED_PLACES:
        return in_space
    return on_globe if len(on_globe) > 1 else []


def axis_groups(headings: Sequence[str], on_globe: bool) -> list[list[int]]:
    """The positions of each set of headings like stop_lon and stop_lat, or else like POINT_X and POINT_Y."""
    groups: dict[str, dict[int, int]] = defaultdict(dict)
    has_compass = on_globe and sum(bool(_COMPASS.search(plain(heading))) for heading in headings) == 2
    for position, heading in enumerate(headings):
        name = plain(re.sub(r"(?<=[a-z])(?=[XYZ]$)", "_", heading)).rstrip(".")
        name = _COMPASS.sub("", name) if has_compass else name
        for axis, words in enumerate(_GLOBE_WORDS if on_globe else _SPACE_WORDS):
            for word in words.finditer(name):
                groups[f"{name[: word.start()]}*{name[word.end() :]}"].setdefault(axis, position)
    return [list(map(group.__getitem__, sorted(group))) for group in groups.values() if 0 in group and 1 in group]
