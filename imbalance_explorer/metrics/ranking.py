"""What a classifier's scores give at every threshold, and the metrics that sum this up."""

import numpy as np

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray


def counts_by_threshold(y: BoolArray, scores: FloatArray) -> tuple[FloatArray, IntArray]:
    """Each distinct score from the highest down, and (TP, FP, FN, TN) with it as the threshold."""
    # Sorting values is several times faster than sorting indices, as scikit-learn's curves do.
    ordered, positive = np.sort(scores), np.sort(scores[y])
    below = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1]])[::-1]
    thresholds = ordered[below]
    fn = np.searchsorted(positive, thresholds)
    tp, tn = len(positive) - fn, below - fn
    return thresholds, np.stack([tp, len(y) - len(positive) - tn, fn, tn], axis=-1)


def roc_curve(counts: IntArray) -> tuple[FloatArray, FloatArray]:
    """(FPR, TPR) from `counts_by_threshold`, starting at the origin."""
    return np.r_[0, counts[:, 1] / counts[-1, 1]], np.r_[0, counts[:, 0] / counts[-1, 0]]


def precision_recall_curve(counts: IntArray) -> tuple[FloatArray, FloatArray]:
    """(recall, precision) from `counts_by_threshold`."""
    return counts[:, 0] / counts[-1, 0], counts[:, 0] / (counts[:, 0] + counts[:, 1])


def roc_auc(y: BoolArray, scores: FloatArray) -> float:
    fpr, tpr = roc_curve(counts_by_threshold(y, scores)[1])
    return float(np.trapezoid(tpr, fpr))


def average_precision(y: BoolArray, scores: FloatArray) -> float:
    recall, precision = precision_recall_curve(counts_by_threshold(y, scores)[1])
    return float(np.sum(np.diff(recall, prepend=0) * precision))
