"""What a miss and a false alarm cost in money: numbers, or formulas of a row's columns."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.errors import DataError, InputError, counted, quoted, suggestion
from imbalance_explorer.metrics.parser import Parser, Step

_UNARY: dict[str, np.ufunc] = {"sqrt": np.sqrt, "log": np.log, "exp": np.exp, "abs": np.abs}
_BINARY: dict[str, Callable[[FloatArray, FloatArray], FloatArray]] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide},
    **{"**": np.power, "min": np.minimum, "max": np.maximum},
}
_QUOTED = r"`[^`]+`|\"[^\"]+\"|'[^']+'|\[[^]]+\]"
_PERCENT = r"(?<![\w.])\d*\.?\d+ ?%"


class Stakes(NamedTuple):
    """Each row's two costs."""

    miss: FloatArray
    alarm: FloatArray

    def take(self, rows: IntArray) -> "Stakes":
        return Stakes(self.miss[rows], self.alarm[rows])

    def expected_saving(self, probabilities: FloatArray) -> FloatArray:
        """Of flagging each row."""
        return probabilities * self.miss - (1 - probabilities) * self.alarm

    def saving(self, y: BoolArray) -> FloatArray:
        """What flagging each row turned out to save."""
        return np.where(y, self.miss, -self.alarm)


@dataclass(frozen=True)
class Costs:
    """A column's name may hold spaces, and may be put in quotes or square brackets.

    >>> loans = pd.DataFrame({"Loan amount": [1000, 3000]})
    >>> Costs("60% * Loan amount", 120).stakes(loans).miss.tolist()
    [600.0, 1800.0]
    """

    miss: float | str
    alarm: float | str

    def __post_init__(self) -> None:
        for what, cost in self._both.items():
            if not isinstance(cost, str) and not (isinstance(cost, Real) and 0 <= cost < np.inf):
                raise InputError(f"The cost of {what} must be a formula or a number of 0 or more, not {cost}.")

    def __str__(self) -> str:
        return " and ".join(
            f"{what} costs {cost if isinstance(cost, str) else f'{cost:,.10g}'}" for what, cost in self._both.items()
        )

    @property
    def _both(self) -> dict[str, float | str]:
        return {"a miss": self.miss, "a false alarm": self.alarm}

    def columns(self, known: Iterable[str]) -> list[str]:
        """Those of the `known` columns that the formulas name. Any other name raises `FormulaError`."""
        names = list(known)
        steps = (step for cost in self._both.values() for step in _steps(cost, names))
        return list(dict.fromkeys(names[int(number)] for operation, number in steps if operation == "column"))

    def stakes(self, rows: pd.DataFrame) -> Stakes:
        """The rows' costs. One that is missing, infinite or negative raises `DataError`."""
        return Stakes(*(_evaluated(cost, what, rows) for what, cost in self._both.items()))


class _CostParser(Parser):
    example = "0.6 * amount"

    def __init__(self, text: str, columns: list[str]) -> None:
        super().__init__(text)
        self._columns = columns
        typed = self.text.casefold()
        # The longest first, so that "amount due" is not read as "amount". A name such as "2020" needs its quotes.
        present = sorted((n for n in columns if n.casefold() in typed and re.search(r"[^\d. ]", n)), key=len)[::-1]
        names = [rf"(?<![\w.]){re.escape(name)}(?!\w| ?\()" for name in present]
        pattern = "|".join([*names, _QUOTED, _PERCENT, r"(?<![\w.])[^\W\d]\w*(?!\w| ?\()"])
        self.code = re.sub(pattern, lambda match: "_" * len(match[0]), self.text, flags=re.IGNORECASE)

    def name(self, start: int, stop: int) -> Iterator[Step]:
        typed = self.text[start:stop]
        bare = typed[1:-1] if re.fullmatch(_QUOTED, typed) else typed
        exact = (i for name in (typed, bare) for i, column in enumerate(self._columns) if column == name)
        alike = (i for i, column in enumerate(self._columns) if column.casefold() == bare.casefold())
        if (place := next(exact, next(alike, None))) is not None:
            yield "column", place
        elif re.fullmatch(_PERCENT, typed):
            yield "number", float(typed[:-1]) / 100
        else:
            self.fail(f"There is no column {quoted(bare)}. {suggestion(bare, self._columns)}", start, stop)


def _steps(cost: float | str, columns: list[str]) -> Iterable[Step]:
    return _CostParser(cost, columns).steps() if isinstance(cost, str) else [("number", float(cost))]


def _evaluated(cost: float | str, what: str, rows: pd.DataFrame) -> FloatArray:
    stack: list[FloatArray] = []
    with np.errstate(all="ignore"):
        for operation, number in _steps(cost, list(map(str, rows.columns))):
            if operation in _BINARY:
                stack[-2:] = [_BINARY[operation](*stack[-2:])]
            elif operation in _UNARY:
                stack[-1] = _UNARY[operation](stack[-1])
            else:
                stack.append(np.array(number, float) if operation == "number" else _numbers(rows, int(number), what))
    values = np.broadcast_to(stack[0], len(rows))
    for bad, fault, cure in (
        (~np.isfinite(values), "has no finite value", "Look for a division by zero or a logarithm of zero."),
        (values < 0, "is negative", f"A cost is 0 or more: mend those rows, or write max(0, {cost})."),
    ):
        if bad.any():
            raise DataError(f"The cost of {what} {fault} in {_where(bad)}. {cure}")
    return values


def _numbers(rows: pd.DataFrame, place: int, what: str) -> FloatArray:
    column = rows.iloc[:, place]
    uses = f"The cost of {what} uses column {quoted(column.name)}"
    if (gaps := column.isna().to_numpy()).any():
        raise DataError(f"{uses}, which is empty in {_where(gaps)}. Fill those cells, or leave the rows out.")
    if column.dtype.kind not in "biuf":
        raise DataError(f"{uses}, which does not hold numbers.")
    return column.to_numpy(float)


def _where(rows: BoolArray) -> str:
    return f"{counted(int(rows.sum()), 'row')}, starting with row {rows.argmax() + 1:,}"
