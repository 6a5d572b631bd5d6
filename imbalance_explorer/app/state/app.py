"""One visitor's whole state."""

from typing import Any

import param

from imbalance_explorer.app.state.comparison import ComparisonState
from imbalance_explorer.app.state.data import DataState
from imbalance_explorer.app.state.ensembles import EnsemblesState
from imbalance_explorer.app.state.error_ratio import ErrorRatioState
from imbalance_explorer.app.state.jobs import Jobs
from imbalance_explorer.app.state.page import PageState, choice
from imbalance_explorer.app.state.sweep import SweepState
from imbalance_explorer.app.state.train import TrainState

PAGES = {"train": "Train", "error_ratio": "Error ratio", "ensembles": "Ensembles", "compare": "Compare", "data": "Data"}


class AppState(param.Parameterized):
    """Nothing runs until `start`, and then only for the page in view."""

    SAVED = ("page", "study")

    page = choice(PAGES, "train", "Page")
    study = choice({"sweep": "Ratio sweep", "comparison": "Methods"}, "sweep", "The Compare page's view")

    def __init__(self) -> None:
        super().__init__()
        self.jobs = Jobs()
        self.data = DataState(self.jobs)
        self.train = TrainState(self.jobs, self.data)
        self.error_ratio = ErrorRatioState(self.jobs)
        self.ensembles = EnsemblesState(self.jobs, self.data)
        self.sweep = SweepState(self.jobs, self.data)
        self.comparison = ComparisonState(self.jobs, self.data)

    @property
    def sections(self) -> dict[str, PageState]:
        return {
            name: getattr(self, name) for name in ("data", "train", "error_ratio", "ensembles", "sweep", "comparison")
        }

    @property
    def section(self) -> str:
        """The one in view."""
        return self.study if self.page == "compare" else self.page

    def start(self) -> None:
        self.param.watch(self._show, list(self.SAVED))
        self._show()

    def close(self) -> None:
        self.train.pause()
        self.jobs.cancel_all()

    def _show(self, *_: Any) -> None:
        if self.page != "train":
            self.train.pause()
        for name, section in self.sections.items():
            section.shown = name == self.section
