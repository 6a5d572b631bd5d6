"""A column's values as a few segments, each large enough to say something about."""

from itertools import pairwise

import numpy as np
import pandas as pd

from imbalance_explorer.data.calendar import spells

MISSING, POOLED = "(missing)", "(others)"
_FEWEST_ROWS, _MOST_SEGMENTS = 30, 60
_FEW_NUMBERS, _BANDS = 10, 5


def segments_of(column: pd.Series) -> pd.Categorical:
    """Values, bands of many numbers, or calendar periods. Those with under 30 rows are pooled."""
    if column.dtype.kind == "M":
        found = spells(column)
    elif column.dtype.kind in "iuf" and column.nunique() > _FEW_NUMBERS:
        found = _bands(column.to_numpy(float))
    else:
        found = pd.Categorical(column)
    names = [*found.categories, MISSING]
    codes = found.codes.astype(np.int64) % len(names)
    sizes = np.bincount(codes, minlength=len(names))
    kept = np.sort(np.argsort(-sizes, kind="stable")[: min((sizes >= _FEWEST_ROWS).sum(), _MOST_SEGMENTS)])
    place = np.full(len(names), len(kept))
    place[kept] = np.arange(len(kept))
    labels = pd.Index([*(names[i] for i in kept), POOLED], dtype=object)
    distinct = labels.unique()  # a cell may itself read "(missing)"
    return pd.Categorical.from_codes(distinct.get_indexer(labels)[place[codes]], distinct).remove_unused_categories()


def _bands(values: np.ndarray) -> pd.Categorical:
    """About equal shares of the rows, between round numbers."""
    known = values[~np.isnan(values)]
    edges = np.quantile(known, np.arange(1, _BANDS) / _BANDS, method="lower")
    distinct = len(np.unique(edges))
    rounded = (np.unique([float(f"{edge:.{digits}g}") for edge in edges]) for digits in range(3, 18))
    edges = next(edges for edges in rounded if len(edges) == distinct)
    texts = [f"{edge:,.15g}" for edge in edges]
    names = [f"up to {texts[0]}", *(f"{low} to {high}" for low, high in pairwise(texts)), f"over {texts[-1]}"]
    return pd.Categorical.from_codes(np.where(np.isnan(values), -1, np.searchsorted(edges, values)), names)
