"""The losses. Each is a function of two sums, one over each class."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.jit import inlined
from imbalance_explorer.metrics.formula import Formula
from imbalance_explorer.metrics.program import run
from imbalance_explorer.metrics.table import METRICS, SOFT_ADJUSTED_G_MEAN, typed_formula

_FLOOR = 1e-15  # keeps the logarithm finite where a typed formula falls to its worst value or below


@dataclass(frozen=True)
class Loss:
    """Cross-entropy, plain or `weighted`; or, given a formula, −log of it on soft counts, scaled to [0, 1].

    `l2` is the penalty that suits the loss. One penalty for all would cripple plain cross-entropy, whose
    gradient shrinks with the share of positives.
    """

    label: str
    l2: float
    formula: Formula | None = None
    weighted: bool = False

    def constants(self, positives: int, negatives: int) -> tuple[float, float]:
        """The weights of the two cross-entropy sums, or else the formula's worst and best values."""
        if self.formula:
            return self.formula.extremes(positives, negatives)
        return (1 / positives, 1 / negatives) if self.weighted else (1 / (positives + negatives),) * 2

    def value(self, positive_logits: FloatArray, negative_logits: FloatArray) -> FloatArray:
        """The loss without its penalty, from each class's outputs before the sigmoid (along the last axis)."""
        a, b = self.constants(positive_logits.shape[-1], negative_logits.shape[-1])
        if not self.formula:
            return a * _cross_entropy_sum(positive_logits) + b * _cross_entropy_sum(-negative_logits)
        margins = positive_logits, negative_logits, -positive_logits, -negative_logits
        counts = np.stack([sigmoid(z.clip(-30, 30)).sum(-1, dtype=float) for z in margins], -1)
        return -np.log(np.fmax((self.formula(counts) - a) / (b - a), _FLOOR))


LOSSES = {
    "cross_entropy": Loss("Cross-entropy", l2=0.0),
    "weighted_cross_entropy": Loss("Weighted cross-entropy", l2=0.01, weighted=True),
    "balanced_accuracy": Loss("Balanced accuracy loss", 0.003, METRICS["balanced_accuracy"].formula),
    "g_mean": Loss("G-mean loss", 0.003, METRICS["g_mean"].formula),
    "f1": Loss("F1 loss", 0.001, METRICS["f1"].formula),
    "adjusted_g_mean": Loss("Adjusted G-mean loss", 0.001, Formula(SOFT_ADJUSTED_G_MEAN)),
}


@lru_cache(maxsize=256)
def loss_named(name: str) -> Loss:
    """The loss of that name, or else the one made from the formula that it spells."""
    return LOSSES.get(name) or Loss(name, 0.001, typed_formula(name, "loss", list(LOSSES)))


def sigmoid(z: FloatArray) -> FloatArray:
    return 1 / (1 + np.exp(np.minimum(-z, 80)))


def _cross_entropy_sum(margins: FloatArray) -> FloatArray:
    """Σ −log σ(margin) along the last axis: S₊ for the positives' logits, S₋ for minus the negatives'."""
    return (np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)).sum(-1, dtype=float)


def ratio_of_errors(positive_logits: FloatArray, negative_logits: FloatArray) -> FloatArray:
    """R = S₊ / S₋. On separable rows both sums can vanish, so each has a floor."""
    return np.fmax(_cross_entropy_sum(positive_logits), 1e-150) / np.fmax(_cross_entropy_sum(-negative_logits), 1e-150)


@inlined
def slopes(
    program: FloatArray, stack: FloatArray, a: float, b: float, tp: float, fp: float, fn: float, tn: float
) -> tuple[float, float]:
    """The loss's derivatives by the two classes' error sums. `a` and `b` are `Loss.constants`."""
    if len(program) == 0:
        return a, b
    value, by_fn, by_fp = run(program, stack, tp, fp, fn, tn)
    share = abs((value - a) / (b - a))
    scale = -1 / ((share if share > _FLOOR else _FLOOR) * (b - a))
    return scale * by_fn, scale * by_fp
