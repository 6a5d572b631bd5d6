"""The state of the Compare page's ratio sweep."""

from collections.abc import Iterator

import param

from imbalance_explorer.app.state.data import DataState
from imbalance_explorer.app.state.jobs import Jobs, lane_for
from imbalance_explorer.app.state.page import PageState, choice, numbers
from imbalance_explorer.app.state.shared import is_done, once
from imbalance_explorer.data.loading import load
from imbalance_explorer.data.samples import SAMPLES
from imbalance_explorer.network.losses import LOSSES
from imbalance_explorer.parallel import Stopped
from imbalance_explorer.studies.sweeps import THESIS_RATIOS, Sweep, sweep

CURRENT = {"current": "The dataset on the Data page"}
_QUICK_CELLS = 300_000  # a sweep on less takes a second or two, and need not queue


class SweepState(PageState):
    SAVED = ("source", "loss", "formula", "ratios", "seeds")

    source = choice({name: SAMPLES[name].title for name in THESIS_RATIOS} | CURRENT, "satimage", "Data")
    loss = choice({key: loss.label for key, loss in LOSSES.items() if key != "cross_entropy"}, "g_mean", "Loss")
    formula = param.String("", label="Or your own loss")
    ratios = param.String("", label="Ratios")
    seeds = param.Integer(3, bounds=(1, 20), label="Seeds")

    sweep = param.Parameter(None)

    def __init__(self, jobs: Jobs, data: DataState) -> None:
        super().__init__(jobs)
        self.data = data
        self.param.watch(self.invalidate, list(self.SAVED))
        data.param.watch(lambda _: self.invalidate() if self.source == "current" else None, "dataset")

    def stop(self) -> None:
        if self.status:
            self.dismiss()
            self.notice = "The sweep was stopped."

    def clear(self) -> None:
        self.sweep = None

    def refresh(self) -> None:
        source, current = self.source, self.data.dataset
        settings = self.formula.strip() or self.loss, numbers(self.ratios, "ratios"), self.seeds

        def work(stopped: Stopped) -> Iterator[Sweep]:
            yield sweep(current if source == "current" else load(source), *settings, stopped=stopped)

        is_own = source == "current"
        key = (
            None
            if is_own and not self.data.is_bundled
            else ("sweep", current if is_own else source, *map(str, settings))
        )
        is_long = self.seeds > 5 or (is_own and current.X.size > _QUICK_CELLS)
        lane = (
            lane_for(self.seeds * (current.X.size if is_own else _QUICK_CELLS))
            if is_long and not is_done(key)
            else "light"
        )
        self.start("Sweeping…", once(key, work), lambda done: self.param.update(sweep=done), lane=lane)
