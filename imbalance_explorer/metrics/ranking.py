"""What a classifier's scores give at every threshold, and the metrics that sum this up."""

from collections.abc import Callable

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


def over_thresholds(
    of_curve: Callable[[np.ndarray, np.ndarray], FloatArray], y: BoolArray, scores: FloatArray
) -> float:
    """`roc_auc` or `average_precision` of these scores."""
    counts = counts_by_threshold(y, scores)[1]
    return float(of_curve(counts[:, 0], counts[:, 1]))


def roc_auc(tp: np.ndarray, fp: np.ndarray) -> FloatArray:
    """From the counts at each threshold, the highest first, along the last axis."""
    area = np.diff(fp, prepend=0) * (tp - np.diff(tp, prepend=0) / 2)
    return area.sum(axis=-1) / (tp[..., -1] * fp[..., -1])


def average_precision(tp: np.ndarray, fp: np.ndarray) -> FloatArray:
    """From the counts at each threshold, the highest first, along the last axis."""
    return (np.diff(tp, prepend=0) * tp / np.maximum(tp + fp, 1e-300)).sum(axis=-1) / tp[..., -1]
