"""Checks of the numbers that users pass to a study."""

from collections.abc import Callable
from math import inf
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np

from imbalance_explorer.errors import InputError

Number = TypeVar("Number")


def whole_number(name: str, value: Any, least: int = 1) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def real(name: str, value: Any, least: float = 0) -> float:
    if not isinstance(value, Real) or not least <= float(value) < inf:
        raise InputError(f"{name} must be a number of at least {least}, not {value!r}.")
    return float(value)


def several(name: str, values: Any, check: Callable[[str, Any], Number]) -> tuple[Number, ...]:
    """One value or many, each checked, without repeats."""
    if not (checked := [check(name, value) for value in (values if np.iterable(values) else [values])]):
        raise InputError(f"{name} needs at least one value.")
    return tuple(dict.fromkeys(checked))
