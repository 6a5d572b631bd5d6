"""A formula as a postfix program, and the compiled machine that runs it with its two derivatives."""

import math

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.jit import compiled, inlined

# A program has one row, (operation, number), for each step. An operation is its place in this tuple.
OPERATIONS = ("TP", "FP", "FN", "TN", "number", "sqrt", "log", "exp", "abs", "+", "-", "*", "/", "**", "min", "max")
_TP, _FP, _FN, _TN, _NUMBER, _SQRT, _LOG, _EXP, _ABS, _ADD, _SUB, _MUL, _DIV, _POW, _MIN, _MAX = range(16)


@inlined
def _apply(operation: int, a: float, b: float) -> tuple[float, float, float]:
    """The result of one operation, and its derivatives by the two operands."""
    if operation == _ADD:
        return a + b, 1.0, 1.0
    if operation == _SUB:
        return a - b, 1.0, -1.0
    if operation == _MUL:
        return a * b, b, a
    if operation == _DIV:
        return (0.0, 0.0, 0.0) if a == 0 and b == 0 else (a / b, 1 / b, -a / (b * b))
    if operation == _SQRT:
        return math.sqrt(a), 0.5 / math.sqrt(a), 0.0
    if operation == _POW:
        return a**b, b * a ** (b - 1), a**b * math.log(a) if a > 0 else 0.0
    if operation == _LOG:
        return math.log(a), 1 / a, 0.0
    if operation == _EXP:
        return math.exp(a), math.exp(a), 0.0
    if operation == _ABS:
        return abs(a), math.copysign(1.0, a), 0.0
    return (a, 1.0, 0.0) if (a < b) == (operation == _MIN) else (b, 0.0, 1.0)


@inlined
def run(
    program: FloatArray, stack: FloatArray, tp: float, fp: float, fn: float, tn: float
) -> tuple[float, float, float]:
    """The formula's value and its derivatives by FN and by FP, the class sizes staying fixed.

    `stack` is scratch space with three columns and as many rows as the program.
    """
    top = -1
    for step in range(len(program)):
        operation = int(program[step, 0])
        if operation <= _NUMBER:
            top += 1
            value = (tp, fp, fn, tn, program[step, 1])[operation]
            by_fn = (-1.0, 0.0, 1.0, 0.0, 0.0)[operation]
            by_fp = (0.0, 1.0, 0.0, -1.0, 0.0)[operation]
        else:
            second = top
            top -= operation >= _ADD
            value, by_a, by_b = _apply(operation, stack[top, 0], stack[second, 0])
            by_fn = by_a * stack[top, 1] + by_b * stack[second, 1]
            by_fp = by_a * stack[top, 2] + by_b * stack[second, 2]
        stack[top, 0] = value
        # A kink such as sqrt(0) has no slope to follow, and must not spoil the other terms.
        stack[top, 1] = by_fn if math.isfinite(by_fn) else 0.0
        stack[top, 2] = by_fp if math.isfinite(by_fp) else 0.0
    return stack[0, 0], stack[0, 1], stack[0, 2]


@compiled
def run_each(program: FloatArray, stack: FloatArray, counts: FloatArray, values: FloatArray) -> None:
    """Fill `values` with the formula's value on each row of (TP, FP, FN, TN)."""
    for i in range(len(counts)):
        values[i] = run(program, stack, counts[i, 0], counts[i, 1], counts[i, 2], counts[i, 3])[0]
