"""The losses. Each is a function of two sums, one over each class."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import logsumexp

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.jit import inlined
from imbalance_explorer.metrics.formula import Formula
from imbalance_explorer.metrics.program import run
from imbalance_explorer.metrics.table import METRICS, SOFT_ADJUSTED_G_MEAN, typed_formula

WARM_UP = 200  # epochs of cross-entropy before a typed formula takes over
_MOST_ODDS = 1e6  # of one error's cost to the other's, for a formula that ignores one of them
_VANISHING = 1e-16
_FLOOR = 1e-15  # keeps the logarithm finite where a typed formula falls to its worst value or below


@dataclass(frozen=True)
class Loss:
    """Cross-entropy, plain or `weighted`; or, given a formula, −log of it on soft counts, scaled to [0, 1].

    `l2` is the penalty that suits the loss. One penalty for all would cripple plain cross-entropy, whose
    gradient shrinks with the share of positives. For its first `warm_up` epochs, the network trains on
    cross-entropy and is cut at the formula's `log_cost_ratio`.
    """

    label: str
    l2: float | None
    formula: Formula | None = None
    weighted: bool = False
    warm_up: int = 0

    def penalty(self, features: int, rows: int) -> float:
        """`l2`, or without one, next to nothing unless the rows are few enough to be learned by heart."""
        return min(0.1 * (features / rows) ** 2, 0.02) if self.l2 is None else self.l2

    def constants(self, positives: int, negatives: int) -> tuple[float, float]:
        """The weights of the two cross-entropy sums, or else the formula's worst and best values."""
        if self.formula:
            return self.formula.extremes(positives, negatives)
        return (1 / positives, 1 / negatives) if self.weighted else (1 / (positives + negatives),) * 2

    def log_cost_ratio(self, positives: int, negatives: int) -> float:
        """The logarithm of how many false alarms this loss would accept to avoid one miss."""
        if not self.formula:
            return math.log(negatives / positives) if self.weighted else 0.0
        # Differences over many errors, since a formula such as min(TPR, TNR) has no slope at a single point.
        errors = 0, min(positives, negatives) / 2
        values = self.formula([[[positives - fn, fp, fn, negatives - fp] for fp in errors] for fn in errors])
        miss, alarm = (abs(float(np.diff(values, axis=axis).sum())) for axis in (0, 1))
        if not 0 < miss + alarm < math.inf:
            return 0.0
        return math.log(max(miss, alarm / _MOST_ODDS) / max(alarm, miss / _MOST_ODDS))

    def value(
        self, positive_logits: FloatArray, negative_logits: FloatArray, sizes: tuple[int, int] | None = None
    ) -> FloatArray:
        """The loss without its penalty, from each class's outputs before the sigmoid (along the last axis).

        With `sizes`, each class counts as if it had that many rows.
        """
        given = positive_logits.shape[-1], negative_logits.shape[-1]
        (a, b), scales = self.constants(*sizes or given), np.divide(sizes or given, given)
        if not self.formula:
            return a * scales[0] * _cross_entropy_sum(positive_logits) + b * scales[1] * _cross_entropy_sum(
                -negative_logits
            )
        margins = positive_logits, negative_logits, -positive_logits, -negative_logits
        counts = np.stack([sigmoid(z.clip(-30, 30)).sum(-1, dtype=float) for z in margins], -1) * np.tile(scales, 2)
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
    return LOSSES.get(name) or Loss(name, None, typed_formula(name, "loss", list(LOSSES)), warm_up=WARM_UP)


def sigmoid(z: FloatArray) -> FloatArray:
    return 1 / (1 + np.exp(np.minimum(-z, 80)))


def _cross_entropy_sum(margins: FloatArray) -> FloatArray:
    """Σ −log σ(margin) along the last axis: S₊ for the positives' logits, S₋ for minus the negatives'."""
    return (np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)).sum(-1, dtype=float)


def _log_cross_entropy_sum(margins: FloatArray) -> FloatArray:
    sums = _cross_entropy_sum(margins)
    if (sums > _VANISHING).all():
        return np.log(sums)
    # Where the sum all but vanishes, each of its terms is exp(−margin) to full precision.
    return np.where(sums > _VANISHING, np.log(np.fmax(sums, _VANISHING)), logsumexp(-margins.astype(float), axis=-1))


def log_error_ratio(positive_logits: FloatArray, negative_logits: FloatArray) -> FloatArray:
    """log R = log S₊ − log S₋. It stays exact on separable rows, where both sums fall below any float."""
    return _log_cross_entropy_sum(positive_logits) - _log_cross_entropy_sum(-negative_logits)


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
