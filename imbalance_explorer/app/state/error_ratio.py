"""The Error ratio page's state."""

import param

from imbalance_explorer.app.state.jobs import Jobs
from imbalance_explorer.app.state.page import PageState, parameter
from imbalance_explorer.workflow.lessons import ErrorRatioRecipe


class ErrorRatioState(PageState):
    SAVED = tuple(ErrorRatioRecipe.fields())

    minorities = parameter(ErrorRatioRecipe, "minorities")
    separation = parameter(ErrorRatioRecipe, "separation")
    optimizer = parameter(ErrorRatioRecipe, "optimizer")
    seed = parameter(ErrorRatioRecipe, "seed")

    experiment = param.Parameter(None)

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.param.watch(self.invalidate, list(self.SAVED))

    def clear(self) -> None:
        self.experiment = None

    def refresh(self) -> None:
        recipe = ErrorRatioRecipe.of(self.saved())
        self.start("Training…", lambda _: [recipe.run()], lambda done: self.param.update(experiment=done))
