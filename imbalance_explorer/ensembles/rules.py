"""The Pareto front, and the rules that choose an ensemble from a pool (Zelenkov and Volodarskiy)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.metrics.table import METRICS

TOP_SIZE = 10


def pareto_front(errors: FloatArray) -> BoolArray:
    """Mark the rows of (FNR, FPR) that no other row dominates."""
    no_worse = (errors[:, None] <= errors).all(axis=2)
    better = (errors[:, None] < errors).any(axis=2)
    return (no_worse & better).sum(axis=0) == 0


@dataclass(frozen=True)
class Standings:
    """What a rule may know of the members: their (TP, FP, FN, TN) at 0.5, and their ROC AUC."""

    counts: IntArray
    roc_auc: FloatArray

    @property
    def errors(self) -> FloatArray:
        return np.column_stack([METRICS["fnr"](self.counts), METRICS["fpr"](self.counts)])

    @property
    def g_mean(self) -> FloatArray:
        return METRICS["g_mean"](self.counts)

    @property
    def front(self) -> IntArray:
        return np.flatnonzero(pareto_front(self.errors))

    @property
    def smallest_t(self) -> float:
        """The smallest t for which TB is not empty."""
        return float(self.errors.max(axis=1).min())


def _crowding(standings: Standings, t: float, size: int | None) -> IntArray:
    """Drop the most crowded point of the front, by NSGA-II's distance, until `size` remain."""
    front, errors = standings.front, standings.errors
    kept = front[np.argsort(errors[front, 0], kind="stable")]  # on a front, that sorts both objectives
    extent = np.maximum(np.ptp(errors[front], axis=0), 1e-12)
    while len(kept) > max(size or -(-len(front) // 2), 2):
        distance = (np.abs(errors[kept[2:]] - errors[kept[:-2]]) / extent).sum(axis=1)
        kept = np.delete(kept, 1 + distance.argmin())
    return kept


def _box(standings: Standings, t: float, size: int | None) -> IntArray:
    front = standings.front
    return front[(standings.errors[front] <= t).all(axis=1)]


def _best_ranking(standings: Standings, t: float, size: int | None) -> IntArray:
    # With a tuned threshold only a member's ranking of the rows matters, not where its own 0.5 falls.
    count = min(TOP_SIZE, -(-len(standings.counts) // 3))
    return np.lexsort((-standings.g_mean, -standings.roc_auc))[:count]


@dataclass(frozen=True)
class Rule:
    label: str
    summary: str
    # Also given TB's t and CD's size. None for the rule that weighs members, which needs their scores.
    choose: Callable[[Standings, float, int | None], IntArray] | None
    threshold: float | str = 0.5


RULES = {
    "auto": Rule("Auto", "The members that predict best together, weighted, with a tuned threshold", None, "prior"),
    "best": Rule("Best member", "The member with the highest G-mean", lambda s, *_: s.g_mean.argmax(keepdims=True)),
    "FS": Rule("FS", "The full set: every member", lambda s, *_: np.arange(len(s.counts))),
    "PB": Rule("PB", "Pareto based: the whole front", lambda s, *_: s.front),
    "CD": Rule("CD", "The front, thinned by crowding distance", _crowding),
    "TB": Rule("TB", "Threshold based: the front's members with FNR ≤ t and FPR ≤ t", _box),
}
# Stored choices may also name the rule that "auto" was when its threshold applied to a plain mean.
ALL_RULES = RULES | {"top_ten": Rule("Top ten", "The ten members that rank rows best", _best_ranking, "prior")}
