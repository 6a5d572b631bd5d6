"""One classifier's scores: in words, in figures with intervals, and as curves."""

from collections.abc import Collection, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from bokeh.models import ColumnDataSource, Range1d
from markupsafe import Markup

from imbalance_explorer.ensembles.result import Result, label_of
from imbalance_explorer.ensembles.selection import Selection
from imbalance_explorer.ensembles.summary import Summary
from imbalance_explorer.metrics.calibration import reliability
from imbalance_explorer.metrics.ranking import counts_by_threshold
from imbalance_explorer.metrics.scorecard import LABELS, Scorecard
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.plots.markup import bullets, confusion_matrix, joined, table, tag
from imbalance_explorer.plots.style import MARK, NEUTRAL, POSITIVE, new_figure
from imbalance_explorer.validation.partition import Part

MAIN = ("g_mean", "fnr", "fpr")
FURTHER = ("balanced_accuracy", "f1", "precision", "roc_auc", "average_precision", "brier")
_DRAWN = 300
Points: TypeAlias = list[Mapping[str, Collection[float]]]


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


def main_measures(chosen: Selection) -> tuple[str, ...]:
    """The decision's own aim first."""
    return tuple(dict.fromkeys([chosen.decision.measure or MAIN[0], *MAIN[1:]]))


def tiles(card: Scorecard, names: Sequence[str] = MAIN) -> Markup:
    def tile(name: str) -> Markup:
        value, _, interval = card.text(name).removesuffix(")").partition(" (")
        return tag(
            "div", tag("span.muted", label_of(name)), tag("b", value, data_metric=name), tag("span.muted", interval)
        )

    return tag("div.tiles", *map(tile, names))


def matrix_and_tiles(card: Result) -> Markup:
    brier = f"Giving every row the same probability has a Brier score of {card.constant_brier:.3f}. Lower is better."
    figures = tag("div", tiles(card, (*MAIN, *FURTHER)), tag("p.muted", brier))
    return tag("div.beside", confusion_matrix(card.counts, "Rows", card.class_names), figures)


def rules_table(summary: Summary, chosen: Selection | None, t: float, size: int | None, part: Part) -> Markup:
    """`Summary.table`, with what to know when reading it."""
    method = (
        "These rows were set aside first. Choosing by them makes them validation rows."
        if part == "test"
        else "Each fold is scored by the members and the cut that other folds choose."
        + " Your pick was made on these very rows, which flatters it." * bool(chosen and chosen.validation.flatters)
    )
    return joined(
        tag("h3", f"The rules side by side: {part}"),
        table(summary.table(chosen, t, size, part), "Ensemble", [summary.row_of(chosen)] if chosen else []),
        tag("p.muted", f"Brackets hold 95% intervals. {method}"),
        bullets(f"{name} could not be trained. {reason}" for name, reason in summary.pool.failures.items()),
    )


def curve_points(card: Scorecard) -> Points:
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
        self._empty: Points = [
            {name: [] for name in names}
            for names in (*[("fpr", "tpr", "precision")] * 2, ("stated", "observed", "low", "high", "rows"))
        ]
        self._sources = curve, point, bands = [ColumnDataSource() for _ in range(3)]
        self._reach = Range1d(), Range1d()
        self.show(curve_points(card) if card else None)
        square = {"x_range": (-0.02, 1.02), "y_range": (-0.02, 1.02)}
        roc = new_figure("ROC curve", LABELS["fpr"], LABELS["tpr"], **square)
        recall = new_figure("Precision-recall curve", LABELS["tpr"], LABELS["precision"], **square)
        trust = new_figure(
            "Reliability", "Stated probability", "Share that came true", x_range=self._reach[0], y_range=self._reach[1]
        )
        for plot in roc, trust:
            plot.line([0, 1], [0, 1], color=NEUTRAL, line_dash="dotted")
        for plot, axes in (roc, ("fpr", "tpr")), (recall, ("tpr", "precision")):
            plot.line(*axes, source=curve, color=MARK, line_width=2)
            plot.scatter(*axes, source=point, marker="star", size=16, color=POSITIVE)
        trust.segment("stated", "low", "stated", "high", source=bands, color=MARK)
        trust.scatter("stated", "observed", source=bands, color=MARK, size=7)
        self.figures = [roc, recall, trust]

    def show(self, points: Points | None) -> None:
        for source, data in zip(self._sources, points or self._empty, strict=True):
            source.data = dict(data)
        bands = (points or self._empty)[2]
        top = 1.05 * max([*bands["stated"], *bands["high"]], default=1)  # a rare class's points lie near the corner
        for reach in self._reach:
            reach.update(start=-0.02 * top, end=top)
