"""What the Train page's views share: a panel for each remedy, a row of plots for all of them, and small buttons."""

from collections.abc import Mapping, Sequence

import panel as pn
from bokeh.models import Plot
from markupsafe import Markup
from panel.viewable import Viewable

from imbalance_explorer.app.state.train import TrainState
from imbalance_explorer.app.views.components import Html
from imbalance_explorer.app.views.layout import WIDE, columns, drawn, grid
from imbalance_explorer.plots.markup import joined, tag
from imbalance_explorer.plots.race.labels import heading
from imbalance_explorer.studies.race.frames import Frame
from imbalance_explorer.studies.race.run import LiveRun

# Buttons that must not compete with Play: bare words, with the chosen one underlined.
QUIET = """
.ie button {margin: 0; padding: 6px 10px; border: 0; border-radius: 0; border-bottom: 2px solid transparent}
.ie button[aria-pressed=true] {color: var(--accent); background: none; border-color: var(--accent)}
"""
_UNDERNEATH = """
.ie {display: flex}
.ie .confusion th {font-size: 10px; padding: 0; overflow-wrap: normal}
.ie .confusion td {padding: 3px 0}
"""
_SMALL_TILES = ".ie .tiles {gap: 2px 14px; margin: 0 8px} .ie .tiles b {font-size: 19px}"


def buttons(labels: Mapping[str, str], pressed: str | None = None) -> Markup:
    """An `Html` pane hands on the key of the one that is pressed. With `pressed`, they show a choice."""
    return joined(
        *(
            tag(
                "button", label, value=key, **({} if pressed is None else {"aria_pressed": str(key == pressed).lower()})
            )
            for key, label in labels.items()
        )
    )


class View:
    """One way to look at the run. `layout` is built once, and `show` feeds it."""

    layout: pn.Column

    def __init__(self, state: TrainState) -> None:
        self.state = state

    def show(self, run: LiveRun, frame: Frame) -> None:
        raise NotImplementedError


class Panels:
    """Each remedy's heading, figure and `texts`: side by side for up to two remedies, and else one under the other."""

    def __init__(self) -> None:
        self.layout = grid(least=390)
        self.texts: list[Html] = []
        self._headings: list[Html] = []

    def hold(self, figures: Sequence[Plot]) -> None:
        narrow = len(figures) > 2
        looks = {"stylesheets": [_UNDERNEATH, _SMALL_TILES]} if narrow else {"sizing_mode": None, "width": 172}
        self.texts = [Html(margin=(0, 4), **looks) for _ in figures]
        self._headings = [Html(margin=(0, 12, 4, 4)) for _ in figures]
        cells: list[Viewable] = []
        for figure, title, text in zip(figures, self._headings, self.texts, strict=True):
            figure.height = 195 if narrow else 250
            parts = [drawn(figure, share=24), text] if narrow else [pn.Row(text, drawn(figure, share=37), **WIDE)]
            cells.append(pn.Column(title, *parts, margin=(0, 6), **WIDE))
        self.layout.param.update(objects=cells, styles=columns(290 if narrow else 390))

    def name(self, run: LiveRun) -> None:
        for i, pane in enumerate(self._headings):
            pane.show(heading(run, i))


class SharedPlots:
    """A legend over plots that hold every remedy."""

    def __init__(self, least: int, share: int = 26) -> None:
        self._legend, self._grid, self._share = Html(), grid(least=least), share
        self.layout = pn.Column(self._legend, self._grid, **WIDE)

    def hold(self, figures: Sequence[Plot], legend: Markup) -> None:
        for figure in figures:
            figure.height = 190
        self._legend.show(legend)
        self._grid.objects = [drawn(figure, share=self._share) for figure in figures]
