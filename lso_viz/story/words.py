"""Numbers and names, as narration says them."""

import math
from collections.abc import Iterable, Sequence

from lso_viz.figures.plane import shorten

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def superscript(exponent: int) -> str:
    return str(exponent).translate(_SUPERSCRIPT)


def number(value: float, digits: int = 3) -> str:
    """About three significant digits: 0.0421, 17.5, 1,204, 3.1×10⁻⁹."""
    if not math.isfinite(value):
        return "∞"
    if value == 0 or 1e-4 <= abs(value) < 10**digits - 0.5:
        return f"{value:.{digits}g}"
    if 1 <= abs(value) < 1e9:
        return f"{value:,.0f}"
    mantissa, exponent = f"{value:.1e}".split("e")
    return f"{mantissa}×10{superscript(int(exponent))}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], rows: Iterable[int], most: int = 5) -> str:
    """The names of some rows: "a", "a and b", "a, b and c", or "a, b and 40 more"."""
    chosen = list(rows)
    words = [shorten(names[row], 20) for row in chosen[:most]]
    if len(chosen) > most or (len(words) > 3 and sum(map(len, words)) > 36):
        words = [*words[:2], f"{len(chosen) - 2:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
