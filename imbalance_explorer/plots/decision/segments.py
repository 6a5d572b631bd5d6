"""A result by segment and by period."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from imbalance_explorer.data.segments import MISSING, POOLED
from imbalance_explorer.ensembles.result import Result
from imbalance_explorer.metrics.wording import percent
from imbalance_explorer.plots.decision.sketch import Line, sketch
from imbalance_explorer.plots.markup import bullets, joined, keys, table, tag
from imbalance_explorer.plots.style import NEGATIVE, POSITIVE

_IN_WORDS = {POOLED: "one of its rare values", MISSING: "empty"}
_MARKS = "Brackets hold 95% intervals. A star marks what differs from the rest by more than chance."


def weak_segments(card: Result) -> Markup:
    positive, negative = card.class_names
    doing = {"tpr": f"of “{positive}” are found", "fpr": f"of “{negative}” are flagged"}
    found = [
        f"Where {row.column} is {_IN_WORDS.get(row.value, row.value)} ({row.rows:,} rows), "
        f"{percent(row.here)} {doing[row.rate]}, against {percent(row.overall)} overall."
        for row in card.weak_segments().itertuples()
    ]
    return bullets(found) if found else tag("p", "In no feature's segment does it do worse by more than chance.")


def segments(card: Result, column: str) -> Markup:
    return _table(card, card.by(column))


def periods(card: Result) -> Markup:
    """A plot of the two rates over time, and its table."""
    rows = card.by_period()
    places, rates = np.arange(len(rows)), {"tpr": POSITIVE, "fpr": NEGATIVE}
    lines = [Line(places, rows[r], colour, band=(rows[f"{r}_low"], rows[f"{r}_high"])) for r, colour in rates.items()]
    ends = np.unique(np.linspace(0, len(rows) - 1, 3).round().astype(int))
    plot = sketch("Period by period", lines, [(i, str(rows.index[i])) for i in ends], percent, size=(420, 140))
    return joined(plot, keys({_headings(card)[rate]: colour for rate, colour in rates.items()}), _table(card, rows))


def _headings(card: Result) -> dict[str, str]:
    positive, negative = card.class_names
    return {
        "flag_rate": "Flagged",
        "tpr": f"“{positive}” found",
        "fpr": f"“{negative}” flagged",
        "precision": "Flags that are right",
    }


def _table(card: Result, rows: pd.DataFrame) -> Markup:
    def rate(name: str) -> list[str]:
        ranges = rows[[name, f"{name}_low", f"{name}_high"]].to_numpy(float) * 100
        return ["–" if np.isnan(value) else f"{value:.0f}% ({low:.0f}–{high:.0f})" for value, low, high in ranges]

    counts = {"Rows": rows["rows"], f"“{card.class_names[0]}”": rows["positives"]}
    shown = pd.DataFrame(
        {heading: column.map("{:,}".format).tolist() for heading, column in counts.items()}
        | {heading: rate(name) for name, heading in _headings(card).items()},
        [f"{value}{' *' * differs}" for value, differs in rows["differs"].items()],
    )
    marked = shown.index[rows["differs"].to_numpy(bool)].tolist()
    return joined(table(shown, rows.index.name, marked), tag("p.muted", _MARKS))
