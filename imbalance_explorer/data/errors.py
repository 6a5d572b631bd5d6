"""What is raised, or warned of, when the data is at fault."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal


class DataError(ValueError):
    """The data cannot be used. The message names the cause and, where there is one, the way out."""


class ChoiceNeeded(DataError):
    """The data can be used once the user has picked one of `candidates` for `setting`."""

    def __init__(self, message: str, setting: Literal["target", "positive"], candidates: Iterable[str]) -> None:
        super().__init__(message)
        self.setting = setting
        self.candidates = list(candidates)

    def __reduce__(self) -> tuple[Any, ...]:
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
