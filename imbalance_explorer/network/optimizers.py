"""The weight updates."""

import math
from dataclasses import dataclass

import numpy as np

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.errors import look_up
from imbalance_explorer.jit import inlined

_GRADIENT_DESCENT, _RPROP, _MODIFIED_RPROP, _ADAM = range(4)
_single = np.float32  # a float64 anywhere in these loops would halve their vector width


@dataclass(frozen=True)
class Optimizer:
    label: str
    code: int
    learning_rate: float  # for Rprop, each weight's first step


OPTIMIZERS = {
    "modified_rprop": Optimizer("Modified Rprop", _MODIFIED_RPROP, 0.1),
    "rprop": Optimizer("Rprop", _RPROP, 0.1),
    "gradient_descent": Optimizer("Gradient descent", _GRADIENT_DESCENT, 0.5),
    "adam": Optimizer("Adam", _ADAM, 0.03),
}


def optimizer_named(name: str) -> Optimizer:
    return look_up(OPTIMIZERS, name, "optimizer")


def fresh_memory(optimizer: Optimizer, learning_rate: float, weights: int) -> FloatArray:
    """Two numbers for each weight: Rprop's last gradient and step, or Adam's two moments."""
    memory = np.zeros((2, weights), np.float32)
    memory[1] = 0 if optimizer.code == _ADAM else learning_rate
    return memory


@inlined
def _bounded(value: np.float32, limit: float) -> np.float32:
    """Within ±limit, with NaN and the tiny values that would decay into slow denormals made zero."""
    return max(min(value, _single(limit)), _single(-limit)) if abs(value) > _single(1e-18) else _single(0)


@inlined
def update(code: int, rate: float, epoch: int, weights: FloatArray, gradient: FloatArray, memory: FloatArray) -> None:
    """Move the weights one step against the gradient. `epoch` counts from 1."""
    if code == _ADAM:
        rate *= math.sqrt(1 - 0.999 ** float(epoch)) / (1 - 0.9 ** float(epoch))
    for i in range(len(weights)):
        g = _bounded(gradient[i], 1e12)
        if code == _GRADIENT_DESCENT:
            move = _single(rate) * g
        elif code == _ADAM:
            memory[0, i] = _bounded(_single(0.9) * memory[0, i] + _single(0.1) * g, 1e12)
            memory[1, i] = max(_single(0.999) * memory[1, i] + _single(0.001) * g * g, _single(1e-30))
            move = _single(rate) * memory[0, i] / (math.sqrt(memory[1, i]) + _single(1e-8))
        else:
            turn = g * memory[0, i]
            factor = _single(1.2) if turn > 0 else _single(0.5) if turn < 0 else _single(1)
            step = min(max(memory[1, i] * factor, _single(1e-6)), _single(50))
            g = _single(0) if turn < 0 else g  # after a flip, the weight sits out one update
            memory[0, i], memory[1, i] = g, step
            move = step * (g if code == _MODIFIED_RPROP else _single(g > 0) - _single(g < 0))
        weights[i] = _bounded(weights[i] - move, 1e6)
