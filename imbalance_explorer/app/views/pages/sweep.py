"""The Compare page's ratio sweep."""

from panel.viewable import Viewable

from imbalance_explorer.app.state.sweep import SweepState
from imbalance_explorer.app.views.components import Html
from imbalance_explorer.app.views.controls import button
from imbalance_explorer.app.views.layout import drawn, grid
from imbalance_explorer.app.views.page import Page
from imbalance_explorer.plots.sweeps import sweep_curves, sweep_legend, sweep_summary
from imbalance_explorer.studies.sweeps import Sweep

_LEAD = (
    "A loss beside plain cross-entropy as the training rows grow more imbalanced: one hidden unit, 5,000 epochs, "
    "and a third of the rows for validation. Look for the ratio at which the two part."
)


class SweepPage(Page):
    def __init__(self, state: SweepState) -> None:
        super().__init__(state, _LEAD)
        self.controls.objects = [
            self.control("source"),
            self.control("loss"),
            self.formula("5*TP / (5*TP + 4*FN + FP)"),
            self.control("ratios", placeholder="1, 10, 50, 100", helper_text="Leave empty to have them chosen"),
            self.settled("seeds"),
        ]
        run = button("Stop", lambda: state.stop() if state.status else state.invalidate(), margin=(6, 10))
        self.body.extend([run, self.drawing("sweep", _figures)])
        self.follow(
            lambda: run.param.update(label="Stop" if state.status else "Run", visible=state.sweep is None),
            "status",
            "sweep",
        )


def _figures(sweep: Sweep) -> list[Viewable]:
    curves, count = [drawn(figure, share=30) for figure in sweep_curves(sweep)], sweep.curves["ratio"].nunique()
    rows = (grid(*curves[start : start + count], least=210) for start in range(0, len(curves), count))
    return [Html(sweep_legend(sweep)), drawn(sweep_summary(sweep), share=40), *rows]
