"""Formulas over the confusion matrix."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.errors import suggestion
from imbalance_explorer.metrics.parser import FormulaError, Parser, Step
from imbalance_explorer.metrics.program import OPERATIONS, run_each

COUNTS = ("TP", "FP", "FN", "TN")
SHORTHANDS = {
    "P": "TP + FN",
    "N": "TN + FP",
    "M": "P + N",
    "TPR": "TP / P",
    "TNR": "TN / N",
    "FPR": "FP / N",
    "FNR": "FN / P",
    "PPV": "TP / (TP + FP)",
    "NPV": "TN / (TN + FN)",
    "RECALL": "TPR",
    "PRECISION": "PPV",
}


@dataclass(frozen=True)
class Formula:
    """A function of TP, FP, FN and TN.

    >>> float(Formula("sqrt(TPR * TNR)")([90, 10, 10, 90]))
    0.9
    """

    text: str
    program: FloatArray = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        steps = [(OPERATIONS.index(name), number) for name, number in _Parser(self.text).steps()]
        object.__setattr__(self, "program", np.array(steps, dtype=float))

    def __call__(self, counts: ArrayLike) -> FloatArray:
        """The value on each (TP, FP, FN, TN) along the last axis. 0/0 is 0."""
        table = np.array(counts, dtype=float, order="C")
        values = np.empty(table.shape[:-1])
        run_each(self.program, np.empty((len(self.program), 3)), table.reshape(-1, 4), values.reshape(-1))
        return values

    def extremes(self, positives: float, negatives: float) -> tuple[float, float]:
        """The values when every row is wrong and when every row is right."""
        worst, best = self([[0, negatives, positives, 0], [positives, 0, 0, negatives]])
        for value, case in (worst, "wrong (TP = TN = 0)"), (best, "right (FP = FN = 0)"):
            if not math.isfinite(value):
                raise FormulaError(
                    f"{self.text} has no finite value when every row is {case}. "
                    "Look for a division by zero or a logarithm of zero."
                )
        if math.isclose(worst, best, rel_tol=1e-9):
            raise FormulaError(
                f"{self.text} is {best:.4g} both when every row is right and when every row is wrong, "
                "so it cannot tell a good classifier from a bad one."
            )
        return float(worst), float(best)


class _Parser(Parser):
    example = "sqrt(TPR * TNR)"

    def name(self, start: int, stop: int) -> Iterator[Step]:
        name = self.text[start:stop]
        if name.upper() in COUNTS:
            yield name.upper(), 0
        elif name.upper() in SHORTHANDS:
            yield from _Parser(SHORTHANDS[name.upper()]).steps()
        else:
            self.fail(f"Unknown name {name}. {suggestion(name, [*COUNTS, *SHORTHANDS])}", start, stop)
