"""The Decide page's state: what is done with the chosen ensemble."""

from collections.abc import Hashable, Iterator

import pandas as pd
import param

from imbalance_explorer.app.state.ensembles import EnsemblesState
from imbalance_explorer.app.state.jobs import Jobs, lane_for, report_progress
from imbalance_explorer.app.state.page import Activity, PageState, parameter
from imbalance_explorer.app.state.shared import once
from imbalance_explorer.data.schema import ALL_UNKNOWN
from imbalance_explorer.model.checking.check import Check
from imbalance_explorer.model.classifier import ParetoEnsembleClassifier, load_model
from imbalance_explorer.parallel import Stopped
from imbalance_explorer.plots.decision.drivers import Drivers
from imbalance_explorer.workflow.data import READING, DataRecipe
from imbalance_explorer.workflow.recipe import ViewRecipe

REASONS = 3
_BYTES_A_CELL = 6


class ScoringState(PageState):
    """New rows stay once they are uploaded, and are scored again whenever the ensemble or the model changes."""

    rows = param.Bytes(None, allow_None=True, doc="The uploaded file.")
    model = param.Parameter(None, doc="An uploaded model, which scores in place of the ensemble on screen.")
    reasons = param.Boolean(True, label="Give each row's top reasons")
    encoding = parameter(DataRecipe, "encoding")
    decimal = parameter(DataRecipe, "decimal")
    date_order = parameter(DataRecipe, "date_order")

    scored = param.Parameter(None, doc="The rows, with their probability and label.")
    check = param.Parameter(None, doc="How they compare with the training rows.")
    held_back = param.Parameter(None, doc="Scores that wait for the user, since a whole column was unknown.")

    def __init__(self, jobs: Jobs, ensembles: EnsemblesState) -> None:
        super().__init__(jobs)
        self.ensembles, self.opening = ensembles, Activity(jobs)
        self._anyway = False
        self.param.watch(self.invalidate, ["rows", "model", "reasons", *READING])
        ensembles.param.watch(lambda _: self.invalidate() if self.model is None else None, "chosen")

    def upload(self, contents: bytes) -> None:
        self._anyway, self.rows = False, None
        self.param.update(rows=contents, **dict.fromkeys(READING, ""))

    def open_model(self, contents: bytes) -> None:
        self.opening.start("Opening the model…", lambda _: [load_model(contents)], lambda m: self.param.update(model=m))

    def score_anyway(self) -> None:
        if self.held_back is not None:
            self._anyway = True
            self.param.update(scored=self.held_back, held_back=None)

    def clear(self) -> None:
        self.param.update(scored=None, held_back=None, check=None)

    def refresh(self) -> None:
        rows, scorer = self.rows, self.ensembles.chosen if self.model is None else self.model
        reading, reasons = {name: getattr(self, name) or None for name in READING}, REASONS * self.reasons
        if rows is None:
            return
        if scorer is None:
            self.notice = "Your rows will be scored as soon as there is an ensemble."
            return
        cells = len(rows) // _BYTES_A_CELL + (self.ensembles.data.dataset.X.size if self.model is None else 0)

        def work(_: Stopped) -> Iterator[tuple[pd.DataFrame, Check]]:
            model = scorer if isinstance(scorer, ParetoEnsembleClassifier) else scorer.estimator()
            yield model.score_rows(rows, reasons, **reading), model.check(rows, **reading)

        self.start("Scoring the new rows…", work, self._adopt, lane=lane_for(cells))

    def _adopt(self, result: tuple[pd.DataFrame, Check]) -> None:
        scored, check = result
        asks = not self._anyway and any(finding.kind == ALL_UNKNOWN for finding in check.notes)
        self.param.update({"held_back" if asks else "scored": scored, "check": check})


class DriversState(PageState):
    """They follow from the members and their weights, so a change of decision leaves them alone."""

    drivers = param.Parameter(None)

    def __init__(self, jobs: Jobs, ensembles: EnsemblesState) -> None:
        super().__init__(jobs)
        self.ensembles = ensembles
        self._mix: Hashable = None
        ensembles.param.watch(self._follow, ["chosen", "pool"])

    def clear(self) -> None:
        self.drivers = None

    def refresh(self) -> None:
        if (chosen := self.ensembles.chosen) is None:
            self._mix = None
            return

        def work(_: Stopped) -> Iterator[Drivers]:
            yield Drivers.of(chosen, report_progress)

        shared = once(self._mix if self.ensembles.data.is_bundled else None, work)
        lane = lane_for(chosen.data.X.size)
        self.start("Measuring what each column is worth…", shared, lambda d: self.param.update(drivers=d), lane=lane)

    def _follow(self, *_: object) -> None:
        chosen = self.ensembles.chosen
        is_only_a_bad_decision = chosen is None and self.ensembles.decision_fault
        if not is_only_a_bad_decision and (mix := chosen and chosen.choice.mix) != self._mix:
            self._mix = mix
            self.invalidate()


class DecideState(PageState):
    """The decision itself is held by `ensembles`, whose `chosen` it is a part of."""

    SAVED = tuple(ViewRecipe.fields())

    segment = parameter(ViewRecipe, "segment")

    def __init__(self, jobs: Jobs, ensembles: EnsemblesState) -> None:
        super().__init__(jobs)
        self.ensembles = ensembles
        self.scoring, self.why = ScoringState(jobs, ensembles), DriversState(jobs, ensembles)
        self.opening = self.scoring.opening

    def refresh(self) -> None:
        """Its parts do the work."""

    @param.depends("shown", watch=True)
    def _show_parts(self) -> None:
        self.scoring.shown = self.why.shown = self.shown
