"""Checking the arrays of a model that came from a file. The kernels trust every index that they are given."""

import numpy as np

from imbalance_explorer.errors import DataError


def require(holds: object, what: str) -> None:
    if not holds:
        raise DataError(f"The model is damaged: there is a fault in {what}.")


def require_array(array: object, dtype: type, shape: tuple[int | None, ...], what: str) -> None:
    """None in `shape` allows any length. Floats must be finite."""
    require(
        isinstance(array, np.ndarray)
        and array.dtype == dtype
        and array.ndim == len(shape)
        and all(wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True))
        and np.isfinite(array).all(),
        what,
    )


def require_places(places: np.ndarray, count: int | np.ndarray, what: str) -> None:
    require(((places >= 0) & (places < count)).all(), what)


def require_number(number: object, what: str) -> None:
    require(isinstance(number, int | float) and abs(number) < 1e300, what)


def require_all(items: object, kind: type, what: str) -> None:
    require(isinstance(items, tuple) and all(isinstance(item, kind) for item in items), what)
