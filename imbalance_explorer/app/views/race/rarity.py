"""The Train page's view of one fixed classifier as positives grow rare."""

import panel as pn
import panel_material_ui as pmui

from imbalance_explorer.app.state.train import TrainState
from imbalance_explorer.app.views.components import Html
from imbalance_explorer.app.views.layout import WIDE, grid
from imbalance_explorer.app.views.race.panels import SharedPlots, View, buttons
from imbalance_explorer.plots.race.rarity import RarityFigures, dots, rarity_tiles
from imbalance_explorer.studies.race.frames import Frame
from imbalance_explorer.studies.race.run import LiveRun


class Rarity(View):
    def __init__(self, state: TrainState) -> None:
        super().__init__(state)
        self._choice = Html(on_toggle=self._choose)
        self._tiles, self._dots, self._figures, shared = (
            Html(),
            Html(),
            RarityFigures(),
            SharedPlots(least=250, share=36),
        )
        shared.hold(self._figures.shared, self._figures.legend())
        slider = pmui.DiscreteSlider.from_param(state.param.rarity, size="small", margin=(8, 24, 8, 16), **WIDE)
        upper = grid(pn.Column(self._choice, slider, self._tiles, **WIDE), self._dots, least=340)
        self.layout = pn.Column(upper, shared.layout, **WIDE)

    def show(self, run: LiveRun, frame: Frame) -> None:
        state, prices = self.state, frame.prices or []
        chosen = run.remedies.index(state.classifier) if state.classifier in run.remedies else 0
        labels = {name: method.label for name, method in zip(run.remedies, run.methods, strict=True)}
        counts = frame.reading.counts(state.threshold)[chosen, 1]
        self._choice.show(buttons(labels, run.remedies[chosen]))
        self._tiles.show(rarity_tiles(prices[chosen], counts, state.rarity))
        self._dots.show(dots(counts, state.rarity))
        self._figures.show(prices[chosen], counts, state.rarity)

    def _choose(self, name: str) -> None:
        if self.state.run and name in self.state.run.remedies:
            self.state.classifier = name
