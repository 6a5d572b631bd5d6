"""The Train page's state: a live run, the pace at which it unfolds, and what is shown of it."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import param

from imbalance_explorer.app.state.data import DataState
from imbalance_explorer.app.state.jobs import Jobs, Lane, Work
from imbalance_explorer.app.state.page import PageState, parameter
from imbalance_explorer.data.synthetic import bayes_boundary
from imbalance_explorer.network.epochs import run_epochs
from imbalance_explorer.parallel import Stopped
from imbalance_explorer.studies.race.edits import MARK_LENGTH, MAX_MARKS, marks
from imbalance_explorer.studies.race.frames import Frame, Outlook
from imbalance_explorer.studies.race.plane import is_flat
from imbalance_explorer.studies.race.run import LiveRun, Reading
from imbalance_explorer.studies.remedies import Remedies
from imbalance_explorer.workflow.lessons import TrainRecipe

# How many frames a whole run takes. The live view shows about 25 a second.
_FRAMES = {"slow": 600, "normal": 200, "fast": 60, "full": 60}
_FRAME_SECONDS = 0.02
RESTARTING = ("losses", "formula", "optimizer", "hidden", "l2", "ratio", "seed", "edits")
_OF_THE_DATA = {"ratio": 0, "edits": "", "across": "", "up": ""}


class _Advance(NamedTuple):
    run: LiveRun
    readings: list[Reading]
    frame: Frame


class TrainState(PageState):
    SAVED = tuple(TrainRecipe.fields())

    losses = parameter(TrainRecipe, "losses")
    formula = parameter(TrainRecipe, "formula")
    optimizer = parameter(TrainRecipe, "optimizer")
    hidden = parameter(TrainRecipe, "hidden")
    epochs = parameter(TrainRecipe, "epochs")
    l2 = parameter(TrainRecipe, "l2")
    ratio = parameter(TrainRecipe, "ratio")
    seed = parameter(TrainRecipe, "seed")
    edits = parameter(TrainRecipe, "edits")
    metric = parameter(TrainRecipe, "metric")
    speed = parameter(TrainRecipe, "speed")
    threshold = parameter(TrainRecipe, "threshold")
    view = parameter(TrainRecipe, "view")
    surface = parameter(TrainRecipe, "surface")
    across = parameter(TrainRecipe, "across")
    up = parameter(TrainRecipe, "up")
    recalibrate = parameter(TrainRecipe, "recalibrate")
    rarity = parameter(TrainRecipe, "rarity")
    classifier = parameter(TrainRecipe, "classifier")
    lesson = parameter(TrainRecipe, "lesson")

    playing = param.Boolean(False)
    run = param.Parameter(None)
    readings = param.List([], doc="The run so far, from epoch 0. Only the latest keeps its networks.")
    frame = param.Parameter(None, doc="What the view needs of the latest reading.")

    def __init__(self, jobs: Jobs, data: DataState) -> None:
        super().__init__(jobs)
        self.data, self._advancing = data, False
        self._target = self._aim = 0  # the epoch that Step has asked for, and the one that the work in hand may reach
        self._strokes: list[tuple[str, str]] = []  # the edits before and after each
        self.param.watch(self.invalidate, list(RESTARTING))
        self.param.watch(self._fit_epochs, "epochs")
        self.param.watch(self._next, ["playing", "view", "surface", "across", "up", "recalibrate"])
        data.param.watch(self.invalidate, "dataset")
        data.param.watch(lambda _: self.param.update(**_OF_THE_DATA), "replaced")

    @property
    def epoch(self) -> int:
        return self.readings[-1].epoch if self.readings else 0

    @property
    def is_finished(self) -> bool:
        return self.epoch >= self.epochs

    @property
    def is_current(self) -> bool:
        """Whether `frame` has what the settings ask to see."""
        return self.frame is not None and self.frame.outlook == self._outlook

    @property
    def result(self) -> Remedies | None:
        """The run so far, once it has begun."""
        return Remedies(self.run, self.readings, self.threshold, self.frame.calibrations) if self.epoch else None

    @property
    def separation(self) -> float | None:
        """On the Gaussians: the distance between their means, which is negative if the classes have been swapped."""
        made, data = self.data.made_from, self.data.dataset
        if made["source"] != "gaussians" or not is_flat(data) or data.target != "class":
            return None
        return made["separation"] * (1 if data.positive == ("positive",) else -1)

    @property
    def boundaries(self) -> list[float]:
        """On the Gaussians: Bayes's lines x1 + x2 = c, for the training rows' priors and for equal ones."""
        separation = self.separation
        return [] if separation is None else [bayes_boundary(separation, prior) for prior in (self.run.prior, 0.5)]

    def play(self) -> None:
        """Go on, or start again once the run is over."""
        if self.is_finished or self.run is None:
            self.invalidate()
        self.playing = not self.fault

    def pause(self) -> None:
        self.playing = False

    def step(self) -> None:
        self.playing, self._target = False, min(max(self._target, self.epoch) + 1, self.epochs)
        self._next()

    def reset(self) -> None:
        self.playing = False
        self.invalidate()

    def draw(self, pen: str, stroke: Iterable[tuple[float, float]]) -> None:
        """Add a stroke of one of the `PENS` to the edits. Its places are shares of the way across and up."""
        before, wanted = self.edits, self.edits + marks(pen, stroke)
        self.edits = wanted[: MAX_MARKS * MARK_LENGTH]
        if self.edits != before:
            self._strokes.append((before, self.edits))

    def undo(self) -> None:
        """Take back the last stroke, or one mark of edits that came from a link."""
        before, after = self._strokes.pop() if self._strokes else ("", None)
        self.edits = before if after == self.edits else self.edits[:-MARK_LENGTH]

    def clear(self) -> None:
        self._target, self._aim, self._advancing = 0, 0, False
        self.param.update(run=None, readings=[], frame=None)

    def refresh(self) -> None:
        if self.data.awaited:
            return
        recipe, data, outlook = TrainRecipe.of(self.saved()), self.data.dataset, self._outlook

        def work(_: Stopped) -> Iterator[_Advance]:
            run = recipe.start(data)
            readings = list(run.readings([0]))
            yield _Advance(run, readings, Frame.of(run, readings[-1], outlook))

        self._advance(work, "light", "Preparing the rows…" * (data.X.size > 100_000))

    @property
    def _outlook(self) -> Outlook:
        axes = (self.across, self.up) if self.surface else None
        return Outlook(axes, priced=self.view != "decisions", recalibrated=self.recalibrate and self.view == "price")

    def _fit_epochs(self, *_: object) -> None:
        """A run never stands beyond its end."""
        self._target = min(self._target, self.epochs)
        if max(self.epoch, self._aim * self._advancing) > self.epochs:
            self.invalidate()

    def _next(self, *_: object) -> None:
        if self._advancing or (run := self.run) is None:
            return
        if self.playing and self.is_finished:
            self.playing = False  # which comes back here
            return
        targets = self._marks() if self.playing else [self._target] if self._target > self.epoch else []
        if not targets and self.is_current:
            return
        outlook, last, self._aim = self._outlook, self.frame, max(targets, default=0)

        def work(_: Stopped) -> Iterator[_Advance]:
            readings = list(run.readings(targets, _FRAME_SECONDS))
            yield _Advance(run, readings, Frame.of(run, readings[-1] if readings else last.reading, outlook, last))

        if outlook.recalibrated and not last.outlook.recalibrated:  # every fold must catch up with the run
            self._advance(work, "light", "Recalibrating…")
        else:
            compiling = "Compiling the training loop for this computer. This takes a few seconds, once."
            self._advance(work, "frame", "" if run_epochs.signatures or not targets else compiling)

    def _marks(self) -> list[int]:
        """The epochs of the next frame, or at full speed of all that are left."""
        frames = _FRAMES[self.speed]
        # Epochs grow with the square of the frame, so the start, where most happens, unfolds slowly.
        ahead = frames * math.sqrt(self.epoch / self.epochs) + np.arange(1, frames + 1 if self.speed == "full" else 2)
        return np.unique(
            (self.epochs * (ahead / frames) ** 2).round().clip(self.epoch + 1, self.epochs).astype(int)
        ).tolist()

    def _advance(self, work: Work[_Advance], lane: Lane, status: str) -> None:
        def adopt(result: _Advance) -> None:
            *earlier, latest = self.readings[-1:] + result.readings
            readings = [*self.readings[:-1], *map(Reading.without_networks, earlier), latest]
            self.param.update(run=result.run, readings=readings, frame=result.frame, notice=result.frame.trouble)

        def end(failure: str) -> None:
            self._advancing = False
            if failure:
                self.clear()
                self.param.update(status="", fault=failure, playing=False)
            else:
                self.status = ""
                self._next()

        self._advancing, self.status = True, status
        self.jobs.start(self, work, adopt, end, lane)
