"""The Train page."""

from functools import partial
from typing import Any

import panel as pn
import panel_material_ui as pmui

from imbalance_explorer.app.state.train import TrainState
from imbalance_explorer.app.views.components import Html
from imbalance_explorer.app.views.controls import TICKS, button, folded
from imbalance_explorer.app.views.layout import WIDE, columns, drawn, grid
from imbalance_explorer.app.views.page import Page
from imbalance_explorer.network.losses import loss_named
from imbalance_explorer.plots.dataset import counts_text
from imbalance_explorer.plots.markup import joined, tag
from imbalance_explorer.plots.style import loss_colour
from imbalance_explorer.plots.training import Curves, Histograms, Surfaces, confusion_matrices
from imbalance_explorer.sampling.samplings import minority

_LEAD = (
    "Press Play. Each loss trains the same network from the same start. Watch how many positives each one finds, "
    "then change the ratio and play again."
)


class TrainPage(Page):
    def __init__(self, state: TrainState) -> None:
        super().__init__(state, _LEAD)
        self._layout: object = None
        self._drawn = 0
        self._ratio = pmui.IntSlider(
            label="Imbalance ratio 1 ", start=1, end=100, size="small", margin=(8, 16, 0, 16), **WIDE
        )
        self._ratio.param.watch(self._set_ratio, "value_throttled")
        self._counts = Html(margin=(0, 16, 6, 16))
        self.controls.objects = [
            self._ratio,
            self._counts,
            self.control("losses", pmui.CheckBoxGroup, **TICKS),
            self.formula("sqrt(TPR*TNR), or 2*FNR + FPR"),
            self.settled("hidden"),
            folded("More settings", lambda: [self.control(n) for n in ("optimizer", "epochs", "l2", "metric", "seed")]),
        ]
        self._play = button(
            "Play",
            lambda: state.pause() if state.playing else state.play(),
            "play_arrow",
            variant="contained",
            width=110,
        )
        self._epoch = Html(align="center")
        speed = self.control("speed", sizing_mode=None, width=130, margin=(6, 8))
        transport = self._play, button("Step", state.step, "skip_next"), button("Reset", state.reset, "replay"), speed
        self._panels, self._figures, self._legends = grid(least=390), grid(least=175), (Html(), Html())
        self._upper = pn.Column(self._panels, self._legends[0], margin=(0, 0, 6, 0), **WIDE)
        lower = pn.Column(self._legends[1], self._figures, **WIDE)
        self.body.extend(
            [pn.Row(*transport, self._epoch, margin=(0, 6), styles={"flex-wrap": "wrap"}, **WIDE), self._upper, lower]
        )

        self.follow(self._show_playing, "playing")
        self.follow(self._show_ratio, "ratio", "run")
        self.follow(self._show_run, "run", "readings", "epochs")
        state.param.watch(lambda _: self._layout and self._curves.reset(state.metric, state.readings), "metric")

    def _own_ratio(self) -> int:
        y = self.state.data.dataset.y
        return round(len(y) / minority(y)[1] - 1)

    def _set_ratio(self, event: Any) -> None:
        self.state.ratio = 0 if event.new == self._own_ratio() else event.new

    def _show_ratio(self) -> None:
        value = self.state.ratio or self._own_ratio()
        self._ratio.param.update(end=max(100, value, self._own_ratio()), value=value)
        if run := self.state.run:
            lines = (
                tag("div.muted", f"{part}: {counts_text(*sizes)}")
                for part, sizes in zip(("Training", "Validation"), run.sizes, strict=True)
            )
            self._counts.show(joined(*lines))

    def _show_playing(self) -> None:
        self._play.param.update(
            **({"label": "Pause", "icon": "pause"} if self.state.playing else {"label": "Play", "icon": "play_arrow"})
        )

    def _show_run(self) -> None:
        state, run = self.state, self.state.run
        self._epoch.show(tag("span", "Epoch ", tag("b", f"{state.epoch:,}", id="epoch"), f" of {state.epochs:,}"))
        if run is None:
            self._panels.styles = self._panels.styles | {"opacity": "0.25"}
            self._drawn = 0
            if self._layout:
                self._curves.reset(state.metric, [])
            return
        if not self._drawn:
            self._begin(run)
        self._curves.add(state.readings[self._drawn :])
        self._drawn = len(state.readings)
        self._pictures.show(state.readings[-1])
        for i, pane in enumerate(self._matrices):
            pane.show(confusion_matrices(state.readings[-1], i))

    def _begin(self, run: Any) -> None:
        narrow = len(run.losses) > 2  # three fit abreast with their matrices underneath
        self._panels.styles = columns(290 if narrow else 390) | {"opacity": "1"}
        self._upper.styles = {"order": "1" if len(run.losses) > 3 else "0"}  # two rows would hide the curves
        if self._layout != (layout := (run.losses, run.plane is None)):
            self._layout, self._curves = layout, Curves(run.losses, self.state.metric)
            self._pictures: Any = (Histograms if run.plane is None else Surfaces)(len(run.losses))
            size = (
                {"stylesheets": [".ie {display: flex} .ie .confusion th {font-size: 10px}"]}
                if narrow
                else {"sizing_mode": None, "width": 172}
            )
            self._matrices = [Html(margin=(0, 4), **size) for _ in run.losses]
            self._panels.objects = list(
                map(partial(_panel, narrow), run.losses, self._matrices, self._pictures.figures)
            )
            self._figures.objects = [drawn(figure, share=28) for figure in self._curves.figures]
        if run.plane:
            self._pictures.reset(run.plane, self.state.boundaries)
        for pane, plots in zip(self._legends, (self._pictures, self._curves), strict=True):
            pane.show(plots.legend())


def _panel(narrow: bool, loss: str, matrices: Html, figure: Any) -> Any:
    title = tag("h3", loss_named(loss).label, style=f"border-bottom:3px solid {loss_colour(loss)}")
    figure.height = 215 if narrow else 280
    parts = [drawn(figure, share=28), matrices] if narrow else [pn.Row(matrices, drawn(figure, share=39), **WIDE)]
    return pn.Column(Html(title, margin=(0, 12, 4, 4)), *parts, margin=(0, 6), **WIDE)
