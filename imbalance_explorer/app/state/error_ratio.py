"""The Error ratio page's state."""

from typing import Any

import param

from imbalance_explorer.app.state.jobs import Jobs
from imbalance_explorer.app.state.page import PageState, choice, seed
from imbalance_explorer.network.optimizers import OPTIMIZERS
from imbalance_explorer.studies.error_experiment import error_experiment
from imbalance_explorer.studies.error_ratio import MINORITIES


class ErrorRatioState(PageState):
    SAVED = ("minorities", "separation", "optimizer", "seed")

    minorities = param.ListSelector(list(MINORITIES), objects=[2, 5, 10, 20, 50, 100, 150, 200], label="Minority sizes")
    separation = param.Number(2.0, bounds=(0, 6), step=0.1, label="Separation")
    optimizer = choice({key: item.label for key, item in OPTIMIZERS.items()}, "modified_rprop", "Optimiser")
    seed = seed()

    experiment = param.Parameter(None)

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.param.watch(self.invalidate, list(self.SAVED))

    def clear(self) -> None:
        self.experiment = None

    def refresh(self) -> None:
        settings: Any = tuple(sorted(set(self.minorities))), self.separation, self.optimizer, self.seed
        self._start(
            "Training…", lambda _: [error_experiment(*settings)], lambda done: self.param.update(experiment=done)
        )
