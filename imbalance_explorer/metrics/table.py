"""The named metrics. One table feeds the widgets, the command line, the losses and the report."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.metrics.formula import Formula, FormulaError
from imbalance_explorer.metrics.ranking import average_precision, over_thresholds, roc_auc


@dataclass(frozen=True)
class Metric:
    """A score of the confusion matrix."""

    label: str
    formula: Formula

    def __call__(self, counts: ArrayLike) -> FloatArray:
        return self.formula(counts)

    @property
    def higher_is_better(self) -> bool:
        worst, best = self.formula.extremes(100, 900)
        return best > worst


@dataclass(frozen=True)
class ScoreMetric:
    """A score of the classifier's raw scores, whatever the threshold."""

    label: str
    of_curve: Callable[[np.ndarray, np.ndarray], FloatArray]
    higher_is_better: bool = True

    def measure(self, y: BoolArray, scores: FloatArray) -> float:
        return over_thresholds(self.of_curve, y, scores)


SOFT_ADJUSTED_G_MEAN = "(sqrt(TPR * TNR) + TNR * N / M) / (1 + N / M)"

METRICS = {
    "g_mean": Metric("G-mean", Formula("sqrt(TPR * TNR)")),
    "balanced_accuracy": Metric("Balanced accuracy", Formula("(TPR + TNR) / 2")),
    "f1": Metric("F1", Formula("2 * TP / (2 * TP + FP + FN)")),
    # TP / TP is 1, or 0 when no positive is found: the metric's guard, which the loss lacks.
    "adjusted_g_mean": Metric("Adjusted G-mean", Formula(f"TP / TP * {SOFT_ADJUSTED_G_MEAN}")),
    "mcc": Metric("Matthews correlation", Formula("(TP * TN - FP * FN) / sqrt(P * N * (TP + FP) * (TN + FN))")),
    "accuracy": Metric("Accuracy", Formula("(TP + TN) / M")),
    "precision": Metric("Precision", Formula("PPV")),
    "tpr": Metric("Positives found (TPR)", Formula("TPR")),
    "tnr": Metric("Negatives cleared (TNR)", Formula("TNR")),
    "fnr": Metric("Missed positives (FNR)", Formula("FNR")),
    "fpr": Metric("False alarms (FPR)", Formula("FPR")),
}

SCORE_METRICS = {
    "roc_auc": ScoreMetric("ROC AUC", roc_auc),
    "average_precision": ScoreMetric("Average precision", average_precision),
}


@lru_cache(maxsize=256)
def metric_named(name: str) -> Metric:
    """The metric of that name, or else the formula that it spells."""
    if name in METRICS:
        return METRICS[name]
    return Metric(name, typed_formula(name, "metric", list(METRICS)))


def typed_formula(text: str, kind: str, names: list[str]) -> Formula:
    """Parse what a user gave in place of one of `names`, and check that it can rank classifiers."""
    try:
        formula = Formula(text)
    except FormulaError:
        if not text.isidentifier():
            raise
        raise FormulaError(
            f"Unknown {kind} {text[:40]}. Use one of {', '.join(names)}, or a formula such as sqrt(TPR * TNR)."
        ) from None
    formula.extremes(100, 900)
    return formula


def confusion(y: BoolArray, called: BoolArray) -> IntArray:
    """(TP, FP, FN, TN) along the last axis, for one vector of calls or one in each row of `called`."""
    positives = np.count_nonzero(y)
    tp = np.count_nonzero(called & y, axis=-1)
    fp = np.count_nonzero(called, axis=-1) - tp
    return np.stack([tp, fp, positives - tp, len(y) - positives - fp], axis=-1)
