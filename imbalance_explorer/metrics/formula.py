"""Formulas over the confusion matrix: parsed against a whitelist, never executed as Python."""

import ast
import difflib
import math
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.errors import InputError
from imbalance_explorer.metrics.program import OPERATIONS, run_each

MAX_LENGTH = 300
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
_FUNCTIONS = {"sqrt": 1, "log": 1, "exp": 1, "abs": 1, "min": 2, "max": 2}
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}


class FormulaError(InputError):
    """A formula that cannot be used. Where one place is at fault, the message points at it."""


@dataclass(frozen=True)
class Formula:
    """A function of TP, FP, FN and TN.

    >>> float(Formula("sqrt(TPR * TNR)")([90, 10, 10, 90]))
    0.9
    """

    text: str
    program: FloatArray = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if len(self.text) > MAX_LENGTH:
            raise FormulaError(f"A formula may have {MAX_LENGTH} characters; this one has {len(self.text):,}.")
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


class _Parser:
    def __init__(self, text: str) -> None:
        # People write powers with ^, whose precedence in Python is not a power's.
        self.text = " ".join(text.split()).replace("^", "**").translate(str.maketrans("×·−÷", "**-/"))

    def steps(self) -> Iterator[tuple[str, float]]:
        if not self.text:
            raise FormulaError("The formula is empty. Try sqrt(TPR * TNR).")
        if stray := re.search(r"[^A-Za-z0-9_.,()*/+\- ]", self.text):
            self._fail(f"The character {stray.group()!r} has no meaning in a formula.", *stray.span())
        try:
            with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
                tree = ast.parse(self.text, mode="eval")
        except SyntaxError as error:
            place = error.offset - 1 if error.offset else len(self.text)
            problem = "A bracket has no partner." if "'" in error.msg and re.search(r"'[()]'", error.msg) else ""
            self._fail(problem or "An operator or a value is missing here.", place, place + 1)
        return self._postfix(tree.body)

    def _postfix(self, node: ast.expr) -> Iterator[tuple[str, float]]:
        span = node.col_offset, node.end_col_offset or 0
        match node:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                yield "number", float(number)
            case ast.Name(id=name) if name.upper() in COUNTS:
                yield name.upper(), 0
            case ast.Name(id=name) if name.upper() in SHORTHANDS:
                yield from _Parser(SHORTHANDS[name.upper()]).steps()
            case ast.Name(id=name):
                known = [*COUNTS, *SHORTHANDS]
                near = difflib.get_close_matches(name.upper(), known, n=1)
                hint = f"Did you mean {near[0]}?" if near else f"Use {', '.join(known)}."
                self._fail(f"Unknown name {name}. {hint}", *span)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                yield "number", 0
                yield from self._postfix(node.operand)
                yield "-" if isinstance(node.op, ast.USub) else "+", 0
            case ast.BinOp() if type(node.op) in _OPERATORS:
                yield from self._postfix(node.left)
                yield from self._postfix(node.right)
                yield _OPERATORS[type(node.op)], 0
            case ast.Call(func=ast.Name(id=name), keywords=[]) if name.lower() in _FUNCTIONS:
                if len(node.args) != (wanted := _FUNCTIONS[name.lower()]):
                    self._fail(f"{name} takes {('one value', 'two values')[wanted - 1]}.", *span)
                for argument in node.args:
                    yield from self._postfix(argument)
                yield name.lower(), 0
            case ast.Call():
                self._fail(f"Unknown function, or a missing *. The functions are {', '.join(_FUNCTIONS)}.", *span)
            case ast.Tuple():
                self._fail("A comma belongs only inside min or max. Write decimals with a point.", *span)
            case _:
                self._fail("A formula holds only numbers, names such as TP, + - * / ** and functions.", *span)

    def _fail(self, problem: str, start: int, stop: int) -> NoReturn:
        raise FormulaError(f"{problem}\n{self.text}\n{' ' * start}{'^' * max(stop - start, 1)}") from None
