"""Checks of the numbers that users pass to a study."""

from collections.abc import Callable, Iterable
from math import inf
from numbers import Integral, Real
from typing import TypeVar

from imbalance_explorer.errors import InputError

Number = TypeVar("Number")
# The same in the app, in Python and on the command line. Beyond them a study takes days, or gigabytes.
MAX_REPEATS, MAX_FOLDS, MAX_UNITS, MAX_EPOCHS = 50, 10, 64, 20_000
MAX_CANDIDATES = 8  # hidden sizes, and penalties


def whole_number(name: str, value: object, least: int = 1, most: float = inf) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        allowed = f"of at least {least}" if most == inf else f"from {least} to {most:,}"
        raise InputError(f"{name} must be a whole number {allowed}, not {value!r}.")
    return int(value)


def real(name: str, value: object, least: float = 0) -> float:
    if not isinstance(value, Real) or not least <= float(value) < inf:
        raise InputError(f"{name} must be a number of at least {least}, not {value!r}.")
    return float(value)


def several(name: str, values: object, check: Callable[[str, object], Number], most: float = inf) -> tuple[Number, ...]:
    """One value or many, each checked, without repeats."""
    if not (checked := [check(name, value) for value in (values if isinstance(values, Iterable) else [values])]):
        raise InputError(f"{name} needs at least one value.")
    if len(distinct := tuple(dict.fromkeys(checked))) > most:
        raise InputError(f"{name} can have at most {most} values, and has {len(distinct):,}.")
    return distinct
