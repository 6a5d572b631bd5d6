"""What the user has said about a table."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

Column: TypeAlias = str | int  # a name, or a position from 0
Columns: TypeAlias = Column | Iterable[Column] | None
Guessable: TypeAlias = Column | Literal[False] | None  # None guesses, and False declines


@dataclass(frozen=True)
class Choices:
    """The arguments of `load`. What is None or empty is guessed."""

    target: Column | None = None
    positive: tuple[object, ...] = ()
    drop: tuple[Column, ...] = ()
    keep: tuple[Column, ...] = ()
    groups: Guessable = None
    time: Guessable = None
    encoding: str | None = None
    decimal: str | None = None  # "point" or "comma"
    date_order: str | None = None  # "day_first" or "month_first"
    class_names: tuple[str, str] | None = None  # for the positive and the negative class in sentences


def several(given: object) -> tuple[Any, ...]:
    """None, one value or many, as a tuple."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(given)
    return () if given is None else (given,)
