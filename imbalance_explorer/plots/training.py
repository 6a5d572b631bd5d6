"""The live figures of a training run. They are built once and then fed."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from bokeh.models import (
    CDSView,
    ColumnDataSource,
    DataRange1d,
    Image,
    Line,
    LinearColorMapper,
    PlainText,
    PrintfTickFormatter,
    Range1d,
    Scatter,
    Span,
)
from bokeh.palettes import interp_palette
from markupsafe import Markup

from imbalance_explorer.metrics.table import METRICS, metric_named
from imbalance_explorer.network.losses import loss_named
from imbalance_explorer.plots.markup import confusion_matrix, joined, keys
from imbalance_explorer.plots.style import NEGATIVE, NEUTRAL, POSITIVE, loss_colour, new_figure
from imbalance_explorer.studies.live import HISTOGRAM_BINS, PARTS, LiveRun, Plane, Reading

_MEASURES = ("loss", "metric", "tpr", "tnr", "error_ratio")
# The step in the middle is the decision boundary.
_SURFACE = (
    *interp_palette((NEGATIVE + "70", NEGATIVE + "20"), 16),
    *interp_palette((POSITIVE + "40", POSITIVE + "a0"), 16),
)


class Curves:
    """Loss, a chosen metric, TPR, TNR and the error ratio, by epoch, for training and validation."""

    def __init__(self, losses: Sequence[str], metric: str = "g_mean", readings: Sequence[Reading] = ()) -> None:
        self._losses, self.source = losses, ColumnDataSource(name="curves")
        titles = "Loss", "", "Found (TPR)", "Cleared (TNR)", "Error ratio"
        epochs = DataRange1d(start=0, range_padding=0, min_interval=10)
        self.figures = [
            new_figure(
                title or " ",
                x="Epoch",
                height=225,
                x_range=epochs,
                y_axis_type="log" if measure == "error_ratio" else "linear",
                y_range={"loss": DataRange1d(start=0), "error_ratio": DataRange1d()}.get(measure, Range1d(-0.03, 1.03)),
            )
            for measure, title in zip(_MEASURES, titles, strict=True)
        ]
        self.figures[-1].yaxis.formatter = PrintfTickFormatter(format="%.2g")
        self.figures[-1].hspan(1, color=NEUTRAL, line_dash="dotted")  # both classes have the same share of the error
        self.reset(metric, readings)
        view = CDSView()
        for measure, plot in zip(_MEASURES, self.figures, strict=True):
            plot.xaxis.ticker.desired_num_ticks = 3
            for (i, loss), part in product(enumerate(losses), PARTS):
                look = {"line_width": 2} if part == "validation" else {"line_width": 1.2, "line_dash": [4, 3]}
                line = Line(x="epoch", y=f"{measure}_{i}_{part}", line_color=loss_colour(loss), **look)
                plot.add_glyph(self.source, line, view=view)  # `plot.line` would add variants for selecting and muting

    def legend(self) -> Markup:
        colours = {loss_named(loss).label: loss_colour(loss) for loss in self._losses}
        return keys(colours, {"Validation": "solid", "Training": "dashed"})

    def reset(self, metric: str, readings: Sequence[Reading]) -> None:
        self._metric = metric_named(metric)
        self.figures[1].title.text = self._metric.label
        self.figures[1].y_range.start = min(self._metric.formula.extremes(1, 1)) - 0.03
        self.source.data = self._columns(readings)

    def add(self, readings: Sequence[Reading]) -> None:
        self.source.stream(self._columns(readings))

    def _columns(self, readings: Sequence[Reading]) -> dict[str, Any]:
        shape = len(readings), len(self._losses), len(PARTS)
        counts = np.reshape([reading.counts for reading in readings], (*shape, 4))
        values = {name: np.reshape([getattr(r, name) for r in readings], shape) for name in ("loss", "error_ratio")}
        values |= {"metric": self._metric(counts), "tpr": METRICS["tpr"](counts), "tnr": METRICS["tnr"](counts)}
        # Lists: for a point or two they travel faster than arrays, which each get a message part of their own.
        return {"epoch": [reading.epoch for reading in readings]} | {
            f"{measure}_{i}_{part}": values[measure][:, i, j].tolist()
            for measure, i, (j, part) in product(_MEASURES, range(shape[1]), enumerate(PARTS))
        }


class Surfaces:
    """For each loss, the network's score over the plane of two features."""

    def __init__(self, count: int) -> None:
        self._images = ColumnDataSource(
            {str(i): [np.full((1, 1), 128, np.uint8)] for i in range(count)}, name="pictures"
        )
        self._points = [ColumnDataSource({"x": [], "y": []}) for _ in range(2)]
        self._lines = [ColumnDataSource({"x": [], "y": []}) for _ in range(2)]
        self._ranges = Range1d(), Range1d()
        colours = LinearColorMapper(palette=_SURFACE, low=0, high=256)
        marks = (
            Scatter(fill_color=NEGATIVE, size=3, fill_alpha=0.45, line_color=None),
            Scatter(fill_color=POSITIVE, size=6, line_color="white", line_width=0.5),
            *(Line(line_color=NEUTRAL, line_width=2, line_dash=dash) for dash in ("solid", "dashed")),
        )
        self.figures, self._glyphs = [], []
        for i in range(count):
            plot = new_figure(x_range=self._ranges[0], y_range=self._ranges[1], height=280)
            plot.grid.visible = False
            self._glyphs.append(Image(image=str(i), x=0, y=0, dw=1, dh=1, color_mapper=colours))
            plot.add_glyph(self._images, self._glyphs[-1])
            for source, glyph in zip((*self._points, *self._lines), marks, strict=True):
                plot.add_glyph(source, glyph)
            self.figures.append(plot)

    def reset(self, plane: Plane, boundaries: Sequence[float] = ()) -> None:
        """`boundaries` are the c of lines x1 + x2 = c: Bayes's for the true priors, then for equal ones."""
        self._bayes = bool(boundaries)
        (left, bottom), (right, top) = plane.low.tolist(), plane.high.tolist()
        for extent, start, end in zip(self._ranges, (left, bottom), (right, top), strict=True):
            extent.update(start=start, end=end)
        for plot, glyph in zip(self.figures, self._glyphs, strict=True):
            glyph.update(x=left, y=bottom, dw=right - left, dh=top - bottom)
            plot.xaxis.axis_label, plot.yaxis.axis_label = map(PlainText, plane.names)
        for source, rows in zip(self._points, (~plane.y, plane.y), strict=True):
            source.data = {"x": plane.points[rows, 0], "y": plane.points[rows, 1]}
        for source, c in zip(self._lines, boundaries or (np.nan, np.nan), strict=True):
            source.data = {"x": [left, right], "y": [c - left, c - right]} if np.isfinite(c) else {"x": [], "y": []}

    def legend(self) -> Markup:
        lines = (
            {"Bayes boundary, true priors": "solid", "Bayes boundary, equal priors": "dashed"} if self._bayes else {}
        )
        return keys({"Positive, and called positive": POSITIVE, "Negative, and called negative": NEGATIVE}, lines)

    def show(self, reading: Reading) -> None:
        levels = np.minimum(reading.pictures * 256, 255).astype(np.uint8)
        self._images.data = {str(i): [image] for i, image in enumerate(levels)}


class Histograms:
    """For each loss, how the validation rows' scores are spread in each class."""

    def __init__(self, count: int) -> None:
        self._source = ColumnDataSource(self._columns(np.zeros((count, 2, HISTOGRAM_BINS))), name="pictures")
        self.figures = []
        for i in range(count):
            plot = new_figure(
                x="Score", y="Share of the class", height=280, x_range=(0, 1), y_range=DataRange1d(start=0)
            )
            for label, colour in ("negative", NEGATIVE), ("positive", POSITIVE):
                plot.vbar(
                    "x",
                    0.95 / HISTOGRAM_BINS,
                    f"{label}_{i}",
                    source=self._source,
                    color=colour,
                    alpha=0.55,
                    line_width=0,
                )
            plot.add_layout(Span(location=0.5, dimension="height", line_color=NEUTRAL, line_dash="dashed"))
            self.figures.append(plot)

    def legend(self) -> Markup:
        return keys(
            {"Positive validation rows": POSITIVE, "Negative validation rows": NEGATIVE}, {"Threshold": "dashed"}
        )

    def show(self, reading: Reading) -> None:
        self._source.data = self._columns(reading.pictures)

    @staticmethod
    def _columns(pictures: Any) -> Mapping[str, Any]:
        return {"x": (np.arange(HISTOGRAM_BINS) + 0.5) / HISTOGRAM_BINS} | {
            f"{label}_{i}": shares
            for i, picture in enumerate(pictures)
            for label, shares in zip(("positive", "negative"), picture, strict=True)
        }


def confusion_matrices(reading: Reading, loss: int) -> Markup:
    pairs = reversed(list(zip(PARTS, reading.counts[loss], strict=True)))
    return joined(*(confusion_matrix(counts, part.capitalize()) for part, counts in pairs))


def last_pictures(run: LiveRun, reading: Reading, boundaries: Sequence[float] = ()) -> list[Any]:
    """Each loss's decision surface, or its score histograms where there are more than two features."""
    pictures: Any = (Surfaces if run.plane else Histograms)(len(run.losses))
    if run.plane:
        pictures.reset(run.plane, boundaries)
    pictures.show(reading)
    return list(pictures.figures)
