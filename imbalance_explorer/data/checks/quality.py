"""What could make a score on this data misleading."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from pandas.api import types

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.data.checks.identifiers import repeated_identifier
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.limits import MAX_CATEGORIES
from imbalance_explorer.errors import counted, quoted
from imbalance_explorer.metrics.ranking import over_thresholds, roc_auc

FEW_ROWS = 50  # of a class: its rate is then known to about ±14 points at worst
LEAK_AUC = 0.98
_LEAK_ROWS = 10_000  # of each class, which fixes an AUC to well within the margin


def check(X: pd.DataFrame, y: BoolArray, lines: pd.Index) -> Iterator[Finding]:
    yield from _leaks(X, y)
    for rows, noun in ((int(y.sum()), "positive row"), (int((~y).sum()), "negative row")):
        if rows < FEW_ROWS:
            message = (
                f"With only {counted(rows, noun)}, scores are too uncertain to trust: "
                f"each one moves its class's error rate by {100 / rows:.0f} points or more."
            )
            yield Finding("few positives" if noun == "positive row" else "few negatives", message)
    yield from _repeats(X, y, lines)
    for name, column in X.items():
        if (empty := column.isna().mean()) > 0.5:
            yield Finding("mostly empty", f"Column {quoted(name)} is empty in {int(100 * empty)}% of rows.", name)
        if finding := repeated_identifier(name, column):
            yield finding
        if types.is_string_dtype(column) and (distinct := column.nunique()) > MAX_CATEGORIES:
            message = (
                f"Column {quoted(name)} is text with {distinct:,} different values, "
                f"of which only the {MAX_CATEGORIES} commonest are told apart."
            )
            yield Finding("many categories", message, name)


def _repeats(X: pd.DataFrame, y: BoolArray, lines: pd.Index) -> Iterator[Finding]:
    rows = pd.DataFrame({"features": pd.util.hash_pandas_object(X, index=False).to_numpy(), "y": y}, lines)
    rows = rows[rows["features"].duplicated(keep=False)]
    if (copies := rows.duplicated()).any():
        message = (
            f"Found {counted(copies.sum(), 'duplicate row')}, starting on {lines.name} {copies.idxmax():,}; "
            "copies on both sides of a split flatter the scores."
        )
        yield Finding("duplicates", message)
    if (conflicts := rows.groupby("features")["y"].transform("nunique") > 1).any():
        message = (
            f"Labels conflict in {conflicts.sum():,} rows, starting on {lines.name} {conflicts.idxmax():,}: "
            "each has the same features as a row of the other class."
        )
        yield Finding("conflicts", message)


def _leaks(X: pd.DataFrame, y: BoolArray) -> Iterator[Finding]:
    rng = np.random.default_rng(0)
    classes = [rng.permutation(np.flatnonzero(members))[:_LEAK_ROWS] for members in (y, ~y)]
    if min(map(len, classes)) < 5:  # chance alone would separate so few
        return
    rows = np.concatenate(classes)
    y = y[rows]
    for name, column in X.iloc[rows].items():
        auc = 0.5
        if not types.is_string_dtype(column):
            ranks = column.rank(pct=True)
            auc += abs(over_thresholds(roc_auc, y, ranks.fillna(0.5).to_numpy()) - 0.5)
            if column.nunique() > MAX_CATEGORIES:
                column = (ranks * MAX_CATEGORIES).round()
        auc = max(auc, over_thresholds(roc_auc, y, _held_out_rates(column.factorize()[0] + 1, y)))
        if auc >= LEAK_AUC:
            message = (
                f"Column {quoted(name)} alone nearly decides the label (AUC {auc:.3f}), so it may be a leak; "
                "drop it unless it is known before the outcome."
            )
            yield Finding("leak", message, name)


def _held_out_rates(codes: np.ndarray, y: BoolArray) -> FloatArray:
    """Score each row by its value's share of positives in the other folds, so rare values earn nothing."""
    folds, rates = np.arange(len(y)) % 5, np.empty(len(y))
    for fold in range(5):
        held = folds == fold
        positives, rows = (np.bincount(codes[~held], w[~held], codes.max() + 1) for w in (y, np.ones(len(y))))
        rates[held] = ((positives + y.mean()) / (rows + 1))[codes[held]]
    return rates
