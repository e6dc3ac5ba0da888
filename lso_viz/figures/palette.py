"""The one palette. Each color has one meaning in every lesson, and a shape or dash backs it up.

Layers are written in the light colors; `DARK` gives each one's twin. Hues follow Okabe and Ito's set.
"""

DARK: dict[str, str] = {}


def _color(light: str, dark: str) -> str:
    DARK[light] = dark
    return light


PAPER = _color("#ffffff", "#14171c")
INK = _color("#1d2430", "#eceff4")  # data and text
STRUCTURE = _color("#6b7686", "#939eae")  # cells, tree edges
FAINT = _color("#d3d8e0", "#3a424e")  # grids, and what is not in play
SHADE = _color("#f3f5f8", "#1e232b")  # backgrounds
CHANGE = _color("#d97a00", "#ffb238")  # what this step does
RESULT = _color("#00866b", "#2fd0a6")  # the answer so far
FIRST = _color("#0b6bcb", "#62b0ff")  # p, blue points, set B; a square
SECOND = _color("#c2255c", "#ff7fa8")  # q, red points, set A; a diamond
BOUND = _color("#7048c4", "#b69cff")  # what theory promises; dashed
FAULT = _color("#e01b00", "#ff5c47")  # a broken promise; a cross

# For things that only need telling apart, such as trees or paths. Always label them too.
GROUPS = (
    _color("#2a7fb8", "#6db8e8"),
    _color("#a8641c", "#e0a262"),
    _color("#9a4a9e", "#d995dd"),
    _color("#5c8a1e", "#a3d15e"),
    _color("#3d3f99", "#9c9ef5"),
    _color("#18898f", "#5fd3d9"),
    _color("#8c7a00", "#dcca4e"),
    _color("#8a4a52", "#d99aa2"),
)

FONT = '"Source Sans", "Source Sans 3", "Segoe UI", Helvetica, Arial, sans-serif'


def wash(color: str, opacity: float = 0.16) -> str:
    """A see-through form of a palette color."""
    return f"{color}{round(255 * opacity):02x}"


def group_color(number: int) -> str:
    return GROUPS[number % len(GROUPS)]
