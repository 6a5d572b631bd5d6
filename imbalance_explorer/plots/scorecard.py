"""One classifier's scores: in words, in figures with intervals, and as curves."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from bokeh.models import ColumnDataSource
from markupsafe import Markup

from imbalance_explorer.ensembles.result import Result
from imbalance_explorer.ensembles.scores import PoolScores
from imbalance_explorer.metrics.calibration import reliability
from imbalance_explorer.metrics.ranking import counts_by_threshold
from imbalance_explorer.metrics.scorecard import LABELS, Scorecard
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.plots.markup import bullets, confusion_matrix, joined, table, tag
from imbalance_explorer.plots.style import MARK, NEUTRAL, POSITIVE, new_figure

MAIN = ("g_mean", "fnr", "fpr")
FURTHER = ("balanced_accuracy", "f1", "precision", "roc_auc", "average_precision", "brier")
_DRAWN = 300


def in_words(card: Scorecard) -> str:
    def per_100(name: str) -> str:
        value, low, high = (
            f"{100 * share:.{0 if 0.1 <= share <= 0.99 else 1}f}" for share in (card[name], *card.interval(name))
        )
        return f"{value} ({low} to {high})"

    return f"Of 100 positives this catches {per_100('tpr')}, at {per_100('fpr')} false alarms in 100 negatives."


def part_title(card: Result) -> str:
    if card.part == "test":
        return "TEST scores: report them, do not tune on them"
    return "picked on these rows, which flatters" if card.flatters else "cross-fitted scores"


def tiles(card: Scorecard, names: Sequence[str] = MAIN) -> Markup:
    def tile(name: str) -> Markup:
        interval = "{:.3f}–{:.3f}".format(*card.interval(name))
        return tag(
            "div",
            tag("span.muted", LABELS[name]),
            tag("b", f"{card[name]:.3f}", data_metric=name),
            tag("span.muted", interval),
        )

    return tag("div.tiles", *map(tile, names))


def matrix_and_tiles(card: Scorecard, title: str, names: Sequence[str] = FURTHER) -> Markup:
    return tag("div.beside", confusion_matrix(card.counts, title), tiles(card, names))


def rules_table(summary: pd.DataFrame, part: str, pool: PoolScores) -> Markup:
    """`Summary.table`, with what to know when reading it."""
    title, method = {
        "validation": (
            "The rules side by side: validation",
            "Each fold is scored by the members and threshold that the other folds choose. "
            "Members picked by hand were picked on these very rows, which flatters them.",
        ),
        "test": (
            "The rules side by side: test",
            "These rows were set aside first. Choosing by them makes them validation rows.",
        ),
    }[part]
    return joined(
        tag("h3", title),
        table(summary, "Ensemble", marked="Your pick"),
        tag("p.muted", f"Brackets hold 95% intervals. {method}"),
        bullets(f"{name} could not be trained. {reason}" for name, reason in pool.failures.items()),
    )


def curve_points(card: Scorecard) -> list[dict[str, Any]]:
    """What `ScoreCurves` draws. Long curves are thinned for drawing only."""
    counts = counts_by_threshold(card.y, card.scores)[1]
    # Evenly along the ROC curve, so that the few positives keep their steps.
    along = counts[:, 0] / counts[-1, 0] + counts[:, 1] / counts[-1, 1]
    counts = counts[np.unique(np.searchsorted(along, np.linspace(0, 2, _DRAWN)))]
    shown = ("fpr", "tpr", "precision")
    curve = {name: METRICS[name](counts) for name in shown}
    curve = {name: np.r_[values[0] if name == "precision" else 0, values] for name, values in curve.items()}
    return [curve, {name: [card[name]] for name in shown}, reliability(card.y, card.probabilities).to_dict("list")]


class ScoreCurves:
    """The ROC curve, the precision-recall curve and the reliability plot."""

    def __init__(self, card: Scorecard | None = None) -> None:
        self._empty: list[dict[str, Any]] = [
            {name: [] for name in names}
            for names in (*[("fpr", "tpr", "precision")] * 2, ("stated", "observed", "low", "high", "rows"))
        ]
        self._sources = curve, point, bands = [ColumnDataSource() for _ in range(3)]
        self.show(curve_points(card) if card else None)
        square = {"x_range": (-0.02, 1.02), "y_range": (-0.02, 1.02)}
        roc = new_figure("ROC curve", LABELS["fpr"], LABELS["tpr"], **square)
        recall = new_figure("Precision-recall curve", LABELS["tpr"], LABELS["precision"], **square)
        trust = new_figure("Reliability", "Stated probability", "Share that was positive", **square)
        for plot in roc, trust:
            plot.line([0, 1], [0, 1], color=NEUTRAL, line_dash="dotted")
        for plot, axes in (roc, ("fpr", "tpr")), (recall, ("tpr", "precision")):
            plot.line(*axes, source=curve, color=MARK, line_width=2)
            plot.scatter(*axes, source=point, marker="star", size=16, color=POSITIVE)
        trust.segment("stated", "low", "stated", "high", source=bands, color=MARK)
        trust.scatter("stated", "observed", source=bands, color=MARK, size=7)
        self.figures = [roc, recall, trust]

    def show(self, points: list[dict[str, Any]] | None) -> None:
        for source, data in zip(self._sources, points or self._empty, strict=True):
            source.data = dict(data)
