"""The Error ratio page."""

from panel.viewable import Viewable

from imbalance_explorer.app.state.error_ratio import ErrorRatioState
from imbalance_explorer.app.views.components import Html
from imbalance_explorer.app.views.layout import drawn, grid
from imbalance_explorer.app.views.page import Page
from imbalance_explorer.plots.error_ratio import error_ratio_figures, error_ratio_legend
from imbalance_explorer.studies.error_experiment import ErrorExperiment

_LEAD = (
    "R is the positives' total error over the negatives', on this page's own two Gaussians with 200 negatives. "
    "Plain cross-entropy drives R to 1 and beyond: a few positives then carry as much error as all the negatives, "
    "so each is fitted far worse. The weighted loss keeps R near the class ratio, where the rows are fitted alike."
)


class ErrorRatioPage(Page):
    def __init__(self, state: ErrorRatioState) -> None:
        super().__init__(state, _LEAD)
        self.controls.objects = [
            self.control("minorities"),
            self.settled("separation"),
            self.control("optimizer"),
            self.control("seed"),
        ]
        self.body.append(self.drawing("experiment", _figures))


def _figures(experiment: ErrorExperiment) -> list[Viewable]:
    figures = [drawn(*captioned) for captioned in error_ratio_figures(experiment).values()]
    return [
        Html(error_ratio_legend(experiment)),
        grid(*figures[:2], least=380),
        grid(*figures[2:4], least=380),
        grid(*figures[4:], least=270),
    ]
