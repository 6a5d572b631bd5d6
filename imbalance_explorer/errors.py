"""What is raised, or warned of, when the input is at fault, and the words for it."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Literal, TypeVar

Item = TypeVar("Item")


class InputError(ValueError):
    """The user's own mistake, which the app and the command line show as it is. Any other error is a bug."""


class DataError(InputError):
    """The data cannot be used. The message names the cause and, where there is one, the way out."""


class ChoiceNeeded(DataError):
    """The data can be used once the user has picked one of `candidates` for `setting`."""

    def __init__(self, message: str, setting: Literal["target", "positive"], candidates: Iterable[str]) -> None:
        super().__init__(message)
        self.setting = setting
        self.candidates = list(candidates)

    def __reduce__(self) -> tuple[object, ...]:
        # Worker processes send their exceptions back pickled.
        return type(self), (str(self), self.setting, self.candidates)


class DataWarning(UserWarning):
    """New rows were read, but not all of them as they were written."""


def quoted(text: object) -> str:
    """Quote a name or a cell on one line, cut short if it is long."""
    line = " ".join(str(text).split())
    return f'"{line}"' if len(line) <= 60 else f'"{line[:57]}..."'


def listed(items: Sequence[object], most: int = 12) -> str:
    """Join the first few items, and count the rest."""
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def counted(number: int, noun: str) -> str:
    """Write "1 row" or "1,200 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def suggestion(name: object, known: Iterable[str]) -> str:
    """The sentences that follow an unknown name: the nearest known one, if any is near, and the choices."""
    by_lower = {choice.lower(): choice for choice in known}
    matches = get_close_matches(str(name).lower(), by_lower, 1)
    near = f"Did you mean {quoted(by_lower[matches[0]])}? " if matches else ""
    return f"{near}Use one of {listed(list(by_lower.values()), 30)}."


def look_up(table: Mapping[str, Item], name: str, kind: str) -> Item:
    """The table's item of that name. An unknown name raises `InputError`."""
    if name not in table:
        raise InputError(f"Unknown {kind} {quoted(name)}. {suggestion(name, table)}")
    return table[name]
