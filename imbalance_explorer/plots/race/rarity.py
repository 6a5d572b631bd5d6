"""One fixed classifier as positives grow rare: as 1,000 dots, and as the curves that do and do not notice."""

import numpy as np
from bokeh.models import FixedTicker, Line
from markupsafe import Markup

from imbalance_explorer.arrays import IntArray
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.plots.markup import joined, keys, tag
from imbalance_explorer.plots.race.curves import add_live
from imbalance_explorer.plots.race.labels import mark
from imbalance_explorer.plots.race.price import SQUARE, blank, ranking_figures, rates, tile
from imbalance_explorer.plots.style import MARK, NEGATIVE, NEUTRAL, POSITIVE, new_figure
from imbalance_explorer.studies.race.price import RAREST, Price, at_rarity, whole_rows

_COLUMNS, _ROWS = 50, 20
_KINDS = (("found", POSITIVE), ("false alarms", NEGATIVE), ("missed", POSITIVE + "70"), ("cleared", NEUTRAL + "40"))
_TRENDS = {"accuracy": "#009E73", "precision": "#E0457B", "roc_auc": NEUTRAL}


def dots(counts: IntArray, one_in: int) -> Markup:
    """A thousand rows, of which the flagged ones come first."""
    rows = whole_rows(at_rarity(counts, one_in), _COLUMNS * _ROWS)
    places = np.split(np.arange(_COLUMNS * _ROWS), np.cumsum(rows)[:-1])
    paths = (
        tag("path", d="".join(f"M{i // _ROWS} {i % _ROWS}h0" for i in own), stroke=colour, data_kind=kind)
        for own, (kind, colour) in zip(places, _KINDS, strict=True)
    )
    named = [(f"{count:,} {kind}", colour) for count, (kind, colour) in zip(rows, _KINDS, strict=True)]
    look = {"stroke_width": 0.78, "stroke_linecap": "round", "style": "display:block;width:100%;max-height:32vh"}
    said = f"Of 1,000 rows: {', '.join(text for text, _ in named)}"
    return joined(
        tag("svg", *paths, viewBox=f"-0.5 -0.5 {_COLUMNS} {_ROWS}", role="img", aria_label=said, **look),
        tag("div", *(mark("●", colour, text) for text, colour in named), style="text-align:center"),
    )


def rarity_tiles(price: Price, counts: IntArray, one_in: int) -> Markup:
    shares = at_rarity(counts, one_in)
    tpr, fpr, accuracy, precision = (float(METRICS[name](shares)) for name in ("tpr", "fpr", "accuracy", "precision"))
    return joined(
        tag("p", f"At any rarity it finds {tpr:.1%} of the positives, and flags {fpr:.1%} of the negatives."),
        tag(
            "div.tiles",
            tile("ROC AUC", f"{price.roc_auc:.3f}", "never moves"),
            tile("Accuracy", f"{accuracy:.1%}", f"flagging none: {1 - 1 / one_in:.1%}"),
            tile("Precision", f"{precision:.1%}" if shares[:2].any() else "–", "of the flagged"),
        ),
    )


class RarityFigures:
    def __init__(self) -> None:
        self._curves, self._points = blank("rarity_curves"), blank("rarity_points")
        self._trends, self._now = blank("trends", ("one_in", *_TRENDS)), blank("now", ("x", "y"))
        trend = new_figure(
            "As positives grow rare",
            "One positive in",
            height=225,
            x_axis_type="log",
            x_range=(2, RAREST),
            y_range=SQUARE["y_range"],
        )
        ticks = [2, 10, 100, RAREST]
        trend.xaxis.update(ticker=FixedTicker(ticks=ticks), major_label_overrides={n: f"{n:,}" for n in ticks})
        for name, colour in _TRENDS.items():
            add_live(trend, self._trends, Line(x="one_in", y=name, line_color=colour, line_width=2))
        add_live(trend, self._now, Line(line_color=MARK, line_dash="dashed", line_width=2))
        self.shared = [trend, *ranking_figures(self._curves, self._points)]

    def legend(self) -> Markup:
        labels = dict(zip(("Accuracy", "Precision", "ROC AUC"), _TRENDS.values(), strict=True))
        return keys(labels | {"At this rarity": MARK, "With equal classes": NEUTRAL + "60"})

    def show(self, price: Price, counts: IntArray, one_in: int) -> None:
        even, now = (rates(at_rarity(price.curve, rarity)) for rarity in (2, one_in))
        self._curves.data = {name: [even[name], now[name]] for name in now} | {"colour": [NEUTRAL + "60", MARK]}
        self._points.data = rates(at_rarity(counts, [one_in])) | {"colour": [MARK]}
        rarities = np.geomspace(2, RAREST, 40)
        trends = {name: METRICS[name](at_rarity(counts, rarities)).tolist() for name in ("accuracy", "precision")}
        self._trends.data = {"one_in": rarities.tolist(), "roc_auc": [price.roc_auc] * len(rarities), **trends}
        self._now.data = {"x": [one_in] * 2, "y": [0, 1]}
