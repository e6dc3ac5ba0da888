"""A lesson's settings. Each is declared once, and yields its control, its link parameter and its validation."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lso_viz.core.inputs import LARGEST_COORDINATE, InputError
from lso_viz.data.tables import Table

MOST_SELECTED = 200


@dataclass(frozen=True)
class Setting(ABC):
    name: str
    label: str
    help: str
    default: Any = None

    def parse(self, value: Any) -> Any:
        """The checked value, from a Python value or from its text in a link."""
        try:
            return self._parse(value)
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{self.title} must be {self.allowed}, not {str(value)[:40]!r}.") from None

    @property
    def title(self) -> str:
        """How a message begins: with the label on screen, and the name that links and programs use."""
        return f"The setting {self.name}" if self.label == self.name else f"The setting “{self.label}” ({self.name})"

    def text(self, value: Any) -> str:
        """A value as `parse` reads it from a link."""
        return "" if value is None else "_".join(map(str, value)) if isinstance(value, tuple) else str(value)

    @abstractmethod
    def _parse(self, value: Any) -> Any: ...

    @property
    @abstractmethod
    def allowed(self) -> str:
        """The range, in words."""

    @property
    @abstractmethod
    def control(self) -> dict[str, Any]:
        """What the player needs to draw the control."""


@dataclass(frozen=True, kw_only=True)
class Number(Setting):
    """A slider. Its values are integers if `step` is one."""

    low: float
    high: float
    step: float = 1

    def _parse(self, value: Any) -> float:
        number = _whole(value) if isinstance(self.step, int) else float(value)
        if "_" in str(value) or not self.low <= number <= self.high:
            raise ValueError
        return number

    def text(self, value: Any) -> str:
        """The same for a default written 35 as for the 35.0 that a link gives."""
        return super().text(value if value is None or isinstance(self.step, int) else float(value))

    @property
    def allowed(self) -> str:
        kind = "whole number" if isinstance(self.step, int) else "number"
        return f"a {kind} from {self.low:g} to {self.high:g}"

    @property
    def control(self) -> dict[str, Any]:
        return {"type": "number", "low": self.low, "high": self.high, "step": self.step}


@dataclass(frozen=True, kw_only=True)
class Choice(Setting):
    """One of a few values, optionally each with the words to show for it."""

    options: Sequence[Any] | Mapping[Any, str]

    def _parse(self, value: Any) -> Any:
        texts = [str(option) for option in self.options]
        return list(self.options)[texts.index(str(value))]

    @property
    def allowed(self) -> str:
        return f"one of {', '.join(map(str, self.options))}"

    @property
    def control(self) -> dict[str, Any]:
        words = self.options.values() if isinstance(self.options, Mapping) else self.options
        return {
            "type": "choice",
            "options": [[str(o), str(w)] for o, w in zip(self.options, words, strict=True)],
        }


@dataclass(frozen=True, kw_only=True)
class Switch(Setting):
    """On or off. One that `breaks` takes a part of the proof away, and the claim then `fails_on` the preset named."""

    default: bool = field(default=False, kw_only=False)
    breaks: bool = False
    fails_on: str = ""

    def _parse(self, value: Any) -> bool:
        return bool(["0", "1", "false", "true"].index(str(value).lower()) % 2)

    def text(self, value: Any) -> str:
        return str(int(value))

    @property
    def allowed(self) -> str:
        return "true or false"

    @property
    def control(self) -> dict[str, Any]:
        return {"type": "switch", "breaks": self.breaks}


@dataclass(frozen=True, kw_only=True)
class Pick(Setting):
    """One thing of a `kind`, chosen in the picture or typed. With `None` the lesson chooses."""

    kind: str = "point"

    def _parse(self, value: Any) -> int | None:
        return None if value is None or value == "" else _index(value)

    @property
    def allowed(self) -> str:
        return "a whole number from 0 up"

    @property
    def control(self) -> dict[str, Any]:
        return {"type": "pick", "kind": self.kind}


@dataclass(frozen=True, kw_only=True)
class Selection(Setting):
    """Things of a `kind`, in the order in which they were clicked. A second click takes one out."""

    default: tuple[int, ...] = field(default=(), kw_only=False)
    kind: str = "point"
    # For rows that stand or fall together, such as the ends of a pair: the groups that a selection makes in a table.
    groups: Callable[[Table | None, tuple[int, ...]], list[tuple[int, ...]]] | None = None

    def without(self, thing: int, chosen: tuple[int, ...], table: Table | None) -> tuple[int, ...]:
        """The selection less one thing, and less the rest of its group."""
        groups = self.groups(table, chosen) if self.groups else []
        dropped = next((group for group in groups if thing in group), (thing,))
        return tuple(each for each in chosen if each not in dropped)

    def _parse(self, value: Any) -> tuple[int, ...]:
        chosen = tuple(map(_index, _parts(value)))
        if len(set(chosen)) < len(chosen) or len(chosen) > MOST_SELECTED:
            raise ValueError
        return chosen

    @property
    def allowed(self) -> str:
        return f"a list of up to {MOST_SELECTED} whole numbers from 0 up, none of them twice"

    @property
    def control(self) -> dict[str, Any]:
        return {"type": "selection", "kind": self.kind}


@dataclass(frozen=True)
class Place(Setting):
    """A spot in the plane, dragged by a mark linked with this setting's name as its kind.

    With `None` the lesson chooses.
    """

    def _parse(self, value: Any) -> tuple[float, float] | None:
        if value is None or not (parts := _parts(value)):
            return None
        x, y = map(float, parts)
        if not (abs(x) <= LARGEST_COORDINATE and abs(y) <= LARGEST_COORDINATE):
            raise ValueError
        return x, y

    @property
    def allowed(self) -> str:
        return "two numbers that give a place"

    @property
    def control(self) -> dict[str, Any]:
        return {"type": "place", "kind": self.name}


SEED = Number("seed", "Seed", "Another seed makes other random choices.", 0, low=0, high=99)


def _parts(value: Any) -> list[Any]:
    return value.replace("_", " ").replace(",", " ").split() if isinstance(value, str) else list(value)


def _whole(value: Any) -> int:
    # Python reads "1_2" as 12, but in a link that is two numbers.
    if "_" in value if isinstance(value, str) else int(value) != value:
        raise ValueError
    return int(value)


def _index(value: Any) -> int:
    if (number := _whole(value)) < 0:
        raise ValueError
    return number
