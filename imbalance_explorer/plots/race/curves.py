"""The learning curves."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from bokeh.models import CDSView, ColumnDataSource, DataRange1d, Glyph, Line, Plot, PrintfTickFormatter, Range1d
from markupsafe import Markup

from imbalance_explorer.metrics.table import METRICS, metric_named
from imbalance_explorer.plots.race.labels import remedy_colour, remedy_keys
from imbalance_explorer.plots.style import NEUTRAL, new_figure
from imbalance_explorer.studies.race.run import PARTS, Reading

_MEASURES = ("loss", "metric", "tpr", "tnr", "error_ratio")


def add_live(plot: Plot, source: ColumnDataSource, glyph: Glyph, **options: object) -> None:
    """Add a glyph that changes with every frame. On the overlay, a change does not draw the axes again.

    Methods such as `plot.line` would also add variants for selecting and muting.
    """
    plot.add_glyph(source, glyph, level="overlay", **options)


class Curves:
    """Loss, a chosen metric, TPR, TNR and the error ratio, by epoch, for training and validation."""

    def __init__(
        self, remedies: Sequence[str], metric: str = "g_mean", readings: Sequence[Reading] = (), threshold: float = 0.5
    ) -> None:
        self._remedies, self.source = remedies, ColumnDataSource(name="curves")
        titles = "Loss", "", "Found (TPR)", "Cleared (TNR)", "Error ratio"
        self.epochs = Range1d(0, max(readings[-1].epoch if readings else 0, 1))
        self.figures = [
            new_figure(
                title or " ",
                x="Epoch",
                height=225,
                x_range=self.epochs,
                y_axis_type="log" if measure == "error_ratio" else "linear",
                y_range={"loss": DataRange1d(start=0), "error_ratio": DataRange1d()}.get(measure, Range1d(-0.03, 1.03)),
            )
            for measure, title in zip(_MEASURES, titles, strict=True)
        ]
        self.figures[-1].yaxis.formatter = PrintfTickFormatter(format="%.2g")
        self.figures[-1].hspan(1, color=NEUTRAL, line_dash="dotted")  # both classes have the same share of the error
        self.reset(metric, readings, threshold)
        view = CDSView()
        for measure, plot in zip(_MEASURES, self.figures, strict=True):
            plot.xaxis.ticker.desired_num_ticks = 3
            for (i, name), part in product(enumerate(remedies), PARTS):
                look = {"line_width": 2} if part == "validation" else {"line_width": 1.2, "line_dash": [4, 3]}
                line = Line(x="epoch", y=f"{measure}_{i}_{part}", line_color=remedy_colour(name), **look)
                add_live(plot, self.source, line, view=view)

    def legend(self) -> Markup:
        return remedy_keys(self._remedies, {"Validation": "solid", "Training": "dashed"})

    def reset(self, metric: str, readings: Sequence[Reading], threshold: float = 0.5) -> None:
        self._metric, self._threshold = metric_named(metric), threshold
        self.figures[1].title.text = self._metric.label
        self.figures[1].y_range.start = min(self._metric.formula.extremes(1, 1)) - 0.03
        self.source.data = self._columns(readings)

    def add(self, readings: Sequence[Reading]) -> None:
        self.source.stream(self._columns(readings))

    def _columns(self, readings: Sequence[Reading]) -> dict[str, Sequence[float]]:
        shape = len(readings), len(self._remedies), len(PARTS)
        counts = np.reshape([reading.counts(self._threshold) for reading in readings], (*shape, 4))
        values = {name: np.reshape([getattr(r, name) for r in readings], shape) for name in ("loss", "error_ratio")}
        values |= {"metric": self._metric(counts), "tpr": METRICS["tpr"](counts), "tnr": METRICS["tnr"](counts)}
        # Lists: for a point or two they travel faster than arrays, which each get a message part of their own.
        return {"epoch": [reading.epoch for reading in readings]} | {
            f"{measure}_{i}_{part}": values[measure][:, i, j].tolist()
            for measure, i, (j, part) in product(_MEASURES, range(shape[1]), enumerate(PARTS))
        }
