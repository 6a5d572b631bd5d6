"""One visitor's whole state."""

import param

from imbalance_explorer.app.state.comparison import ComparisonState
from imbalance_explorer.app.state.data import DataState
from imbalance_explorer.app.state.decide import DecideState
from imbalance_explorer.app.state.ensembles import EnsemblesState
from imbalance_explorer.app.state.error_ratio import ErrorRatioState
from imbalance_explorer.app.state.jobs import Jobs
from imbalance_explorer.app.state.page import Activity, PageState, choice
from imbalance_explorer.app.state.sweep import SweepState
from imbalance_explorer.app.state.train import TrainState
from imbalance_explorer.workflow.settings_file import SECTIONS

GROUPS = {
    "Learn": {"train": "Train", "error_ratio": "Error ratio", "compare": "Compare"},
    "Build": {"data": "Data", "ensembles": "Ensembles", "decide": "Decide"},
}
PAGES = {name: label for pages in GROUPS.values() for name, label in pages.items()}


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
        self.decide = DecideState(self.jobs, self.ensembles)
        self.sweep = SweepState(self.jobs, self.data)
        self.comparison = ComparisonState(self.jobs, self.data)

    @property
    def sections(self) -> dict[str, PageState]:
        return {name: getattr(self, name) for name in SECTIONS if name != "app"}

    @property
    def watched(self) -> list[param.Parameterized]:
        """All that a view may watch: this state, its sections, and the activities that they hold."""
        sections = self.sections.values()
        inner = (part for section in sections for part in vars(section).values() if isinstance(part, Activity))
        return list(dict.fromkeys([self, *sections, *inner]))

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

    def _show(self, *_: object) -> None:
        if self.page != "train":
            self.train.pause()
        for name, section in self.sections.items():
            section.shown = name == self.section or (name, self.section) == ("ensembles", "decide")
