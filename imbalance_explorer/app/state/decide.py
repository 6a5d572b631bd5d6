"""The Decide page's state: what is done with the chosen ensemble."""

from collections.abc import Iterator

import pandas as pd
import param

from imbalance_explorer.app.state.ensembles import EnsemblesState
from imbalance_explorer.app.state.jobs import Jobs
from imbalance_explorer.app.state.page import PageState
from imbalance_explorer.parallel import Stopped


class ScoringState(PageState):
    """New rows stay once they are uploaded, and are scored again whenever the ensemble changes."""

    rows = param.Bytes(None, allow_None=True, doc="The uploaded file.")
    scored = param.Parameter(None, doc="Its rows, with the present ensemble's probability and label.")

    def __init__(self, jobs: Jobs, ensembles: EnsemblesState) -> None:
        super().__init__(jobs)
        self.ensembles = ensembles
        self.param.watch(self.invalidate, "rows", onlychanged=False)
        ensembles.param.watch(self.invalidate, "chosen")

    def clear(self) -> None:
        self.scored = None

    def refresh(self) -> None:
        rows, chosen = self.rows, self.ensembles.chosen

        def work(_: Stopped) -> Iterator[pd.DataFrame]:
            yield chosen.score_rows(rows)

        if rows is not None and chosen is None:
            self.notice = "Your rows will be scored as soon as there is an ensemble."
        elif rows is not None:
            self.start("Scoring the new rows…", work, lambda scored: self.param.update(scored=scored), lane="heavy")


class DecideState(PageState):
    def __init__(self, jobs: Jobs, ensembles: EnsemblesState) -> None:
        super().__init__(jobs)
        self.ensembles, self.scoring = ensembles, ScoringState(jobs, ensembles)
        self.param.watch(lambda event: self.scoring.param.update(shown=event.new), "shown")

    def refresh(self) -> None:
        pass
