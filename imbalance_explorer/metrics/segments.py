"""A scorecard's rates in each of some segments of its rows."""

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, IntArray
from imbalance_explorer.metrics.intervals import wilson
from imbalance_explorer.metrics.scorecard import Scorecard


def segment_table(card: Scorecard, segments: pd.Categorical) -> pd.DataFrame:
    """A row for each category, with its counts, its rates and their 95% intervals. A rate of no rows is NaN."""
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
    ends = {}
    with np.errstate(invalid="ignore", divide="ignore"):
        for name, (among, hit) in rates.items():
            trials = np.bincount(codes[among], minlength=size)
            table[name] = rate = np.bincount(codes[among], hit[among], size) / trials
            effective = trials / _design_effect(card, codes, among, hit, rate)
            ends[f"{name}_low"], ends[f"{name}_high"] = wilson(rate * effective, effective)
    table["g_mean"] = np.sqrt(table["tpr"] * (1 - table["fpr"]))
    return pd.DataFrame(table | ends, index=segments.categories)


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
