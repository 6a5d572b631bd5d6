"""A scorecard's rates in each of some segments of its rows."""

import numpy as np
import pandas as pd
from scipy.special import gammaln

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.metrics.intervals import wilson
from imbalance_explorer.metrics.scorecard import Scorecard

ALPHA = 0.05
TESTED = ("tpr", "fpr")


def segment_table(card: Scorecard, segments: pd.Categorical) -> pd.DataFrame:
    """A row for each category, with its counts, its rates and their 95% intervals. A rate of no rows is NaN.

    `tpr_p` and `fpr_p` test the segment against the other rows, and `differs` allows for all these tests.
    """
    codes, size = segments.codes.astype(np.int64), len(segments.categories)
    known = codes >= 0
    table: dict[str, np.ndarray] = {"rows": np.bincount(codes[known], minlength=size)}
    table["positives"] = np.bincount(codes[known & card.y], minlength=size)
    rates = {
        "flag_rate": (known, card.called),
        "tpr": (known & card.y, card.called),
        "fpr": (known & ~card.y, card.called),
        "precision": (known & card.called, card.y),
    }
    more = {}
    with np.errstate(invalid="ignore", divide="ignore"):
        for name, (among, hit) in rates.items():
            trials, hits = (np.bincount(codes[among], weights, size) for weights in (None, hit[among]))
            table[name] = rate = hits / trials
            effect = _design_effect(card, codes, among, hit, rate)
            more[f"{name}_low"], more[f"{name}_high"] = wilson(hits / effect, trials / effect)
            if name in TESTED:
                more[f"{name}_p"] = _fisher(np.rint(hits / effect), np.rint(trials / effect))
    table["g_mean"] = np.sqrt(table["tpr"] * (1 - table["fpr"]))
    table["differs"] = np.minimum(*(more[f"{name}_p"] for name in TESTED)) < ALPHA / (len(TESTED) * size)
    return pd.DataFrame(table | more, index=segments.categories)


def _fisher(hits: FloatArray, trials: FloatArray) -> FloatArray:
    """Fisher's exact p for each segment against the rest: twice the smaller tail."""

    def log_ways(n: float, k: FloatArray) -> FloatArray:
        return -gammaln(k + 1) - gammaln(n - k + 1)

    found, missed, p = hits.sum(), (trials - hits).sum(), np.ones(len(hits))
    for i, (k, n) in enumerate(zip(hits, trials, strict=True)):
        possible = np.arange(max(0, n - missed), min(n, found) + 1)
        logs = log_ways(found, possible) + log_ways(missed, n - possible)
        chances = np.exp(logs - logs.max())
        p[i] = min(2 * min(chances[possible <= k].sum(), chances[possible >= k].sum()) / chances.sum(), 1)
    return p


def _design_effect(card: Scorecard, codes: IntArray, among: BoolArray, hit: BoolArray, rate: np.ndarray) -> float:
    """How many rows say no more than one, since those of a block fare alike within their segment."""
    codes, effect = codes[among], 1.0
    residuals = hit[among] - rate[codes]
    for blocks in card.blocks:
        cells = blocks.block[among] * len(rate) + codes
        sizes = np.bincount(cells)
        # Residuals are from a segment's own rate, which takes up more of their spread the fewer blocks it has.
        share = sizes[cells] / np.bincount(codes)[codes]
        if (expected := (residuals**2 * (1 - share)).sum()) > 0:
            effect = max(effect, (np.bincount(cells, residuals) ** 2).sum() / expected)
    return effect
