"""The price of each remedy: how far its scores are from probabilities, and whether it ranks the rows any better."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import ColumnDataSource, Line, MultiLine, Plot, Scatter, Segment
from markupsafe import Markup

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.plots.markup import joined, table, tag
from imbalance_explorer.plots.race.curves import add_live
from imbalance_explorer.plots.race.labels import mark, remedy_colour, remedy_keys
from imbalance_explorer.plots.style import NEUTRAL, new_figure
from imbalance_explorer.studies.race.price import Price, Profile
from imbalance_explorer.studies.remedies import Remedies

SQUARE = {"x_range": (-0.02, 1.02), "y_range": (-0.02, 1.02)}
RATES = ("fpr", "tpr", "precision")
_HEADINGS = {
    "tpr": "Found (TPR)",
    "fpr": "False alarms (FPR)",
    "precision": "Precision",
    "g_mean": "G-mean",
    "roc_auc": "ROC AUC",
    "brier": "Brier score",
    "mean_score": "Mean score",
}


def rates(counts: IntArray | FloatArray) -> dict[str, list[float]]:
    return {name: METRICS[name](counts).round(4).tolist() for name in RATES}


def diagonal(plot: Plot) -> Plot:
    plot.add_glyph(ColumnDataSource({"x": [0, 1], "y": [0, 1]}), Line(line_color=NEUTRAL, line_dash="dotted"))
    return plot


def ranking_figures(curves: ColumnDataSource, points: ColumnDataSource) -> list[Plot]:
    """The ROC and precision-recall plots. Each source has the `RATES` and a colour, for curves or for points."""
    roc = diagonal(new_figure("ROC curve", "False alarms (FPR)", "Found (TPR)", height=225, **SQUARE))
    recall = new_figure("Precision-recall curve", "Found (TPR)", "Precision", height=225, **SQUARE)
    for plot, (x, y) in (roc, ("fpr", "tpr")), (recall, ("tpr", "precision")):
        add_live(plot, curves, MultiLine(xs=x, ys=y, line_color="colour", line_width=2))
        add_live(plot, points, Scatter(x=x, y=y, size=10, fill_color="colour", line_color="white"))
    return [roc, recall]


def blank(name: str, columns: Sequence[str] = (*RATES, "colour")) -> ColumnDataSource:
    return ColumnDataSource({column: [] for column in columns}, name=name)


def tile(label: str, value: str, note: str = "") -> Markup:
    return tag("div", tag("span.muted", label), tag("b", value, data_figure=label), tag("span.muted", note))


def price_tiles(price: Price) -> Markup:
    return tag(
        "div.tiles",
        tile("Mean score", f"{price.mean_score:.1%}", f"true rate {price.true_rate:.1%}"),
        tile("Brier score", f"{price.brier:.3f}", "lower is better"),
        tile("ROC AUC", f"{price.roc_auc:.3f}"),
    )


def remedies_table(result: Remedies) -> Markup:
    labels = [method.label for method in result.run.methods]
    texts = result.table.map("{:.3f}".format).set_axis(labels).rename(columns=_HEADINGS)
    return joined(table(texts, "Remedy"), *(tag("p.muted", note) for note in result.notes))


class PriceFigures:
    """`figures` has each remedy's reliability curve. `shared` has the plots that hold every remedy."""

    def __init__(self, remedies: Sequence[str], has_truth: bool = False) -> None:
        self._remedies, self._colours = remedies, [remedy_colour(name) for name in remedies]
        self._bands = [blank(f"bands_{i}", ("stated", "observed", "low", "high")) for i in range(len(remedies))]
        self._curves, self._points = blank("ranking"), blank("operating")
        self._profiles, self._truth = blank("profiles", ("x", "y", "colour")), blank("truth", ("x", "y"))
        self.figures = []
        for bands, colour in zip(self._bands, self._colours, strict=True):
            plot = diagonal(new_figure("", "Score", "Share truly positive", height=280, **SQUARE))
            add_live(plot, bands, Segment(x0="stated", x1="stated", y0="low", y1="high", line_color=colour))
            add_live(plot, bands, Line(x="stated", y="observed", line_color=colour, line_width=2))
            add_live(plot, bands, Scatter(x="stated", y="observed", fill_color=colour, line_color=None, size=7))
            self.figures.append(plot)
        self.shared, self._has_truth = ranking_figures(self._curves, self._points), has_truth
        if has_truth:
            plot = new_figure(
                "Score and true probability",
                "Along the diagonal, x1 = x2",
                "Score",
                height=225,
                y_range=SQUARE["y_range"],
            )
            add_live(plot, self._truth, Line(line_color=NEUTRAL, line_width=8, line_alpha=0.3))
            add_live(plot, self._profiles, MultiLine(xs="x", ys="y", line_color="colour", line_width=2))
            self.shared.insert(0, plot)

    def legend(self) -> Markup:
        truth = mark("▬", NEUTRAL + "60", "True probability") if self._has_truth else ""
        return joined(remedy_keys(self._remedies), truth, mark("●", NEUTRAL, "At the threshold"))

    def show(self, prices: Sequence[Price], counts: IntArray, profile: Profile | None = None) -> None:
        """`counts` are each remedy's on the validation rows, at its threshold."""
        for bands, price in zip(self._bands, prices, strict=True):
            bands.data = {name: price.reliability[name].round(4).tolist() for name in bands.data}
        curves = [rates(price.curve) for price in prices]
        self._curves.data = {name: [curve[name] for curve in curves] for name in RATES} | {"colour": self._colours}
        self._points.data = rates(counts) | {"colour": self._colours}
        if profile:
            places = profile.places.round(3).tolist()
            self._truth.data = {"x": places, "y": profile.truth.round(4).tolist()}
            stated = np.round(profile.stated, 4).tolist()
            self._profiles.data = {"x": [places] * len(prices), "y": stated, "colour": self._colours}
