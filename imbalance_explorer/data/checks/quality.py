"""What could make a score on this data misleading."""

from collections.abc import Iterator

import pandas as pd
from pandas.api import types

from imbalance_explorer.arrays import BoolArray
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.limits import MAX_CATEGORIES
from imbalance_explorer.errors import counted, quoted

FEW_ROWS = 50  # of a class: its rate is then known to about ±14 points at worst


def check(X: pd.DataFrame, y: BoolArray, lines: pd.Index) -> Iterator[Finding]:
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
