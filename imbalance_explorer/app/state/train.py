"""The Train page's state: a live run, and the pace at which it unfolds."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import param

from imbalance_explorer.app.state.data import DataState
from imbalance_explorer.app.state.page import PageState, choice, seed
from imbalance_explorer.data.synthetic import bayes_boundary
from imbalance_explorer.errors import InputError
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.network.epochs import run_epochs
from imbalance_explorer.network.losses import LOSSES
from imbalance_explorer.network.optimizers import OPTIMIZERS
from imbalance_explorer.parallel import Stopped
from imbalance_explorer.studies.live import LiveRun

# How many frames a whole run takes. The live view shows about 25 a second.
_FRAMES = {"slow": 600, "normal": 200, "fast": 60, "full": 60}
_FRAME_SECONDS = 0.02
_RESTARTING = ("losses", "formula", "optimizer", "hidden", "l2", "ratio", "seed")


class TrainState(PageState):
    SAVED = (*_RESTARTING, "epochs", "metric", "speed")

    losses = choice(
        {key: loss.label for key, loss in LOSSES.items()},
        ["cross_entropy", "weighted_cross_entropy"],
        "Losses",
        several=True,
    )
    formula = param.String("", label="Your own loss")
    optimizer = choice({key: item.label for key, item in OPTIMIZERS.items()}, "modified_rprop", "Optimiser")
    hidden = param.Integer(4, bounds=(1, 64), label="Hidden units")
    epochs = param.Integer(300, bounds=(1, 20_000), step=100, label="Epochs")
    l2 = param.Number(0.0, bounds=(0, 1), step=0.001, label="L2 penalty")
    ratio = param.Integer(0, bounds=(0, 1_000_000), doc="Majority rows for each minority row. 0 keeps the data's own.")
    seed = seed()
    metric = choice({key: metric.label for key, metric in METRICS.items()}, "g_mean", "Metric to plot")
    speed = choice({"slow": "Slow", "normal": "Normal", "fast": "Fast", "full": "Full speed"}, "normal", "Speed")

    playing = param.Boolean(False)
    run = param.Parameter(None)
    readings = param.List([], doc="The run so far, from epoch 0. Only the latest keeps its pictures.")

    def __init__(self, jobs: Any, data: DataState) -> None:
        super().__init__(jobs)
        self.data, self._target, self._advancing = data, 0, False
        self.param.watch(self.invalidate, list(_RESTARTING))
        self.param.watch(self._next, "playing")
        data.param.watch(self.invalidate, "dataset")
        data.param.watch(lambda _: self.param.update(ratio=0), "replaced")

    @property
    def epoch(self) -> int:
        return self.readings[-1].epoch if self.readings else 0

    @property
    def boundaries(self) -> list[float]:
        """On the Gaussians: Bayes's lines x1 + x2 = c, for the training rows' priors and for equal ones."""
        made = self.data.made_from
        if made["source"] != "gaussians":
            return []
        share = self.run.sizes[0][0] / sum(self.run.sizes[0])
        share = share if self.data.dataset.positive == ("positive",) else 1 - share
        return [bayes_boundary(made["separation"], prior) for prior in (share, 0.5)]

    def play(self) -> None:
        """Go on, or start again once the run is over."""
        if self.epoch >= self.epochs or self.run is None:
            self.invalidate()
        self.playing = not self.fault

    def pause(self) -> None:
        self.playing = False

    def step(self) -> None:
        self.playing, self._target = False, max(self._target, self.epoch) + 1
        self._next()

    def reset(self) -> None:
        self.playing = False
        self.invalidate()

    def clear(self) -> None:
        self._target, self._advancing = 0, False
        self.param.update(run=None, readings=[])

    def refresh(self) -> None:
        if self.data.awaited:
            return
        losses = [*dict.fromkeys([*self.losses, *filter(None, [self.formula.strip()])])]
        settings = self.data.dataset, losses, self.optimizer, self.hidden, self.l2, self.ratio, self.seed

        def work(_: Stopped) -> Iterator[tuple[Any, ...]]:
            if not losses:
                raise InputError("Choose at least one loss, or type a formula.")
            run = LiveRun(*settings)
            yield run, *run.readings([0])

        self._advance(work, "light")

    def _next(self, *_: Any) -> None:
        if self._advancing or (run := self.run) is None:
            return
        if self.playing and self.epoch >= self.epochs:
            self.playing = False
        if not self.playing and self._target <= self.epoch:
            return
        frames = _FRAMES[self.speed]
        # Epochs grow with the square of the frame, so the start, where most happens, unfolds slowly.
        frame = frames * math.sqrt(self.epoch / self.epochs)
        ahead = range(1, frames + 1 if self.speed == "full" else 2)
        marks = np.unique(
            [min(max(round(self.epochs * ((frame + i) / frames) ** 2), self.epoch + 1), self.epochs) for i in ahead]
        )
        targets = marks.tolist() if self.playing else [self._target]
        self._advance(lambda _: [(run, *run.readings(targets, _FRAME_SECONDS))], "frame")

    def _advance(self, work: Any, lane: Any) -> None:
        def adopt(result: tuple[Any, ...]) -> None:
            run, *readings = result
            earlier = [*self.readings[:-1], *(replace(r, pictures=np.empty(0)) for r in self.readings[-1:])]
            self.param.update(run=run, readings=[*earlier, *readings])

        def end(failure: str) -> None:
            self._advancing = False
            self.param.update(status="", **({"fault": failure, "playing": False} if failure else {}))
            if not failure:
                self._next()

        self._advancing = True
        if lane == "frame" and not run_epochs.signatures:
            self.status = "Compiling the training loop for this computer. This takes a few seconds, once."
        self.jobs.start(self, work, adopt, end, lane)
