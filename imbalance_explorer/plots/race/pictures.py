"""A picture of each remedy's scores: over the plane of two features, or as histograms."""

from collections.abc import Sequence

import numpy as np
from bokeh.models import (
    BasicTicker,
    ColumnDataSource,
    DataRange1d,
    FixedTicker,
    Image,
    Line,
    LinearColorMapper,
    PlainText,
    Range1d,
    Scatter,
    VBar,
    VSpan,
)
from bokeh.palettes import interp_palette
from markupsafe import Markup
from scipy.special import expit, logit

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.plots.markup import joined, keys
from imbalance_explorer.plots.race.labels import mark
from imbalance_explorer.plots.style import NEGATIVE, NEUTRAL, POSITIVE, new_figure
from imbalance_explorer.studies.race.picture import Picture
from imbalance_explorer.studies.race.run import STEPS, Reading

_BINS = 20
_MADE_UP = "#FFC400"
# The step in the middle is the decision boundary.
_SURFACE = (
    *interp_palette((NEGATIVE + "70", NEGATIVE + "20"), 16),
    *interp_palette((POSITIVE + "40", POSITIVE + "a0"), 16),
)
_POINTS = {
    "removed": {"fill_color": NEUTRAL, "size": 3, "fill_alpha": 0.22, "line_color": None},
    "negative": {"fill_color": NEGATIVE, "size": 3, "fill_alpha": 0.6, "line_color": None},
    "made_up": {"marker": "x", "line_color": _MADE_UP, "size": 4, "line_alpha": 0.85},
    "positive": {"fill_color": POSITIVE, "size": 6, "line_color": "white", "line_width": 0.5},
}


def _class_keys(data: Dataset, symbol: str, rest: str = "") -> Markup:
    classes = ("Positive", data.positive_name, POSITIVE), ("Negative", data.negative_name, NEGATIVE)
    return joined(
        *(
            mark(symbol, colour, f"{role}{f' (“{name}”)' * (name != role.lower())}{rest}")
            for role, name, colour in classes
        )
    )


class Surfaces:
    """For each remedy, the network's score over the plane, under the points that it was trained on."""

    def __init__(self, count: int) -> None:
        self._images = ColumnDataSource(
            {str(i): [np.full((1, 1), 128, np.uint8)] for i in range(count)}, name="pictures"
        )
        self._points = [
            {kind: ColumnDataSource({"x": [], "y": []}, name=f"{kind}_{i}") for kind in _POINTS} for i in range(count)
        ]
        self._lines = [ColumnDataSource({"x": [], "y": []}) for _ in range(2)]
        self._ranges = Range1d(), Range1d()
        colours = LinearColorMapper(palette=_SURFACE, low=0, high=256)
        marks = {kind: Scatter(**look) for kind, look in _POINTS.items()}
        lines = [Line(line_color=NEUTRAL, line_width=2, line_dash=dash) for dash in ("solid", "dashed")]
        self.figures, self._glyphs = [], []
        for i in range(count):
            plot = new_figure(x_range=self._ranges[0], y_range=self._ranges[1], height=280, name=f"surface_{i}")
            plot.grid.visible = False
            self._glyphs.append(Image(image=str(i), x=0, y=0, dw=1, dh=1, color_mapper=colours))
            plot.add_glyph(self._images, self._glyphs[-1])
            # The overlay is a canvas of its own, so a new surface does not draw thousands of points again.
            for kind, source in self._points[i].items():
                plot.add_glyph(source, marks[kind], level="overlay")
            for source, glyph in zip(self._lines, lines, strict=True):
                plot.add_glyph(source, glyph, level="overlay")
            self.figures.append(plot)

    def reset(self, picture: Picture, boundaries: Sequence[float] = ()) -> None:
        """`boundaries` are the c of lines x1 + x2 = c: Bayes's for the true priors, then for equal ones."""
        self._picture, self._bayes = picture, bool(boundaries)
        across, up = picture.plane.axes
        for extent, axis in zip(self._ranges, (across, up), strict=True):
            extent.update(start=axis.low, end=axis.high)
        for plot, glyph in zip(self.figures, self._glyphs, strict=True):
            glyph.update(x=across.low, y=up.low, dw=across.high - across.low, dh=up.high - up.low)
            for drawn, axis in (plot.xaxis[0], across), (plot.yaxis[0], up):
                names = {i: PlainText(str(name)[:12]) for i, name in enumerate(axis.category_names)}
                if names or drawn.major_label_overrides:
                    drawn.update(ticker=FixedTicker(ticks=list(names)) if names else BasicTicker())
                drawn.update(
                    axis_label=None if axis.name in ("x1", "x2") and picture.plane.is_whole else PlainText(axis.name),
                    major_label_overrides=names,
                )
        for sources, change in zip(self._points, picture.changes, strict=True):
            kinds = {"removed": change.removed, "negative": ~picture.y & ~change.removed}
            kinds["positive"] = picture.y & ~change.removed
            for kind, source in sources.items():
                x, y = (picture.points[kinds[kind]] if kind in kinds else change.made_up).T.astype(np.float32)
                source.data = {"x": x, "y": y}
        for source, c in zip(self._lines, boundaries or (np.nan, np.nan), strict=True):
            left, right = max(across.low, c - up.high), min(across.high, c - up.low)  # the overlay is not clipped
            ends = [left, right] if np.isfinite(c) and left < right else []
            source.data = {"x": ends, "y": [c - x for x in ends]}

    def legend(self, data: Dataset) -> Markup:
        changes = self._picture.changes
        return joined(
            _class_keys(data, "●"),
            mark("×", "#C79500", "Made up") if any(len(change.made_up) for change in changes) else "",
            mark("●", NEUTRAL + "70", "Removed") if any(change.removed.any() for change in changes) else "",
            mark("■", POSITIVE + "90", "Called positive"),
            keys({}, {"Bayes boundary, true priors": "solid", "Bayes boundary, equal priors": "dashed"})
            if self._bayes
            else "",
            "" if self._picture.plane.is_whole else mark("", NEUTRAL, "Other features are as these two predict."),
        )

    def show(self, logits: FloatArray, thresholds: Sequence[float]) -> None:
        levels = np.minimum(expit(logits - logit(thresholds)[:, None, None]) * 256, 255).astype(np.uint8)
        self._images.data = {str(i): [image] for i, image in enumerate(levels)}


class Histograms:
    """For each remedy, how the validation rows' scores are spread in each class."""

    def __init__(self, count: int) -> None:
        self._source = ColumnDataSource(self._columns(np.zeros((count, 2, _BINS))), name="pictures")
        self._cuts = ColumnDataSource({str(i): [0.5] for i in range(count)})
        self.figures = []
        for i in range(count):
            plot = new_figure(
                x="Score", y="Share of the class", height=280, x_range=(0, 1), y_range=DataRange1d(start=0)
            )
            for label, colour in ("negative", NEGATIVE), ("positive", POSITIVE):
                look = {"fill_color": colour, "fill_alpha": 0.55, "line_color": None}
                plot.add_glyph(self._source, VBar(x="x", width=0.95 / _BINS, top=f"{label}_{i}", **look))
            plot.add_glyph(self._cuts, VSpan(x=str(i), line_color=NEUTRAL, line_dash="dashed", line_width=2))
            self.figures.append(plot)

    def legend(self, data: Dataset) -> Markup:
        return joined(_class_keys(data, "■", " validation rows"), keys({}, {"Threshold": "dashed"}))

    def show(self, reading: Reading, thresholds: Sequence[float]) -> None:
        reached = reading.reached[:, 1, :, : STEPS : STEPS // _BINS]
        self._source.data = self._columns(-np.diff(reached, append=0) / reached[..., :1])
        self._cuts.data = {str(i): [threshold] for i, threshold in enumerate(thresholds)}

    @staticmethod
    def _columns(shares: FloatArray) -> dict[str, list[float]]:
        return {"x": ((np.arange(_BINS) + 0.5) / _BINS).tolist()} | {
            f"{label}_{i}": own.round(4).tolist()
            for i, classes in enumerate(shares)
            for label, own in zip(("positive", "negative"), classes, strict=True)
        }
