"""The Train page's view of what each remedy does to the scores as probabilities."""

import panel as pn
import panel_material_ui as pmui

from imbalance_explorer.app.state.train import TrainState
from imbalance_explorer.app.views.layout import WIDE
from imbalance_explorer.app.views.race.panels import Panels, SharedPlots, View
from imbalance_explorer.plots.race.price import PriceFigures, price_tiles
from imbalance_explorer.studies.race.frames import Frame
from imbalance_explorer.studies.race.price import Profile
from imbalance_explorer.studies.race.run import LiveRun


class Prices(View):
    def __init__(self, state: TrainState) -> None:
        super().__init__(state)
        self._panels, self._shared = Panels(), SharedPlots(least=250)
        switch = pmui.Switch.from_param(state.param.recalibrate, size="small", margin=(4, 16, 0, 16), **WIDE)
        self.layout = pn.Column(switch, self._panels.layout, self._shared.layout, **WIDE)
        self._built: tuple[object, ...] = ()

    def show(self, run: LiveRun, frame: Frame) -> None:
        prices, separation = frame.prices or [], self.state.separation
        profile = Profile.of(run.plane, prices, separation) if run.plane and separation is not None else None
        if self._built != (built := (run.remedies, profile is None)):
            self._built, self._figures = built, PriceFigures(run.remedies, has_truth=profile is not None)
            self._panels.hold(self._figures.figures)
            self._shared.hold(self._figures.shared, self._figures.legend())
        self._figures.show(prices, frame.reading.counts(self.state.threshold)[:, 1], profile)
        self._panels.name(run)
        for pane, price in zip(self._panels.texts, prices, strict=True):
            pane.show(price_tiles(price))
