"""The Compare page's method comparison."""

import panel as pn
from panel.viewable import Viewable

from imbalance_explorer.app.state.comparison import ComparisonState
from imbalance_explorer.app.state.page import Activity
from imbalance_explorer.app.views.components import Download, Html
from imbalance_explorer.app.views.controls import button, folded
from imbalance_explorer.app.views.layout import drawn, grid
from imbalance_explorer.app.views.page import Page
from imbalance_explorer.data.samples import THESIS_SAMPLES
from imbalance_explorer.export import write_csv
from imbalance_explorer.plots.comparison import rank_figures, study_tables
from imbalance_explorer.plots.markup import note
from imbalance_explorer.studies.study import Study

_LEAD = (
    "Every method trains the same network on the same splits, and inner folds choose its size and penalty. "
    "Read the means with their spread, and the rank tests before naming a winner."
)
_OUTDATED = "The settings have changed. Press Run to compare with them."


class ComparisonPage(Page):
    def __init__(self, state: ComparisonState) -> None:
        super().__init__(state, _LEAD)
        self.controls.objects = [
            self.control("preset"),
            self.control("metric"),
            self.control("datasets"),
            button(
                "All thesis samples",
                lambda: state.param.update(datasets=list(THESIS_SAMPLES)),
                variant="text",
                size="small",
            ),
            self.formula("2*FNR + FPR"),
            folded(
                "More settings",
                lambda: [self.control(name) for name in ("methods", "repeats", "folds", "hidden", "l2", "seed")],
            ),
        ]
        run = button("Run", state.run, "play_arrow", variant="contained")
        stop = button("Stop", state.stop, "stop")
        writing = Activity(state.jobs)

        def write() -> None:
            if study := state.study:
                save.make(writing, "Writing…", "runs.csv", lambda: write_csv(study.runs))

        save = Download("Every run as CSV", write, margin=4)
        prompt, tables, ranks = Html(), Html(), self.drawing("study", _rank_figures, grid(least=440))
        self.body.extend(
            [
                pn.Row(run, stop, save, margin=(0, 6), styles={"flex-wrap": "wrap"}, sizing_mode="stretch_width"),
                prompt,
                tables,
                ranks,
            ]
        )

        def show_study() -> None:
            save.is_off = state.study is None or state.study.runs.empty
            tables.show(study_tables(state.study) if state.study else "")

        self.follow(show_study, "study")
        self.follow(lambda: prompt.show(note(_OUTDATED * state.outdated)), "outdated")
        self.follow(lambda: stop.param.update(disabled=not state.status), "status")


def _rank_figures(study: Study) -> list[Viewable]:
    return [drawn(*captioned) for captioned in rank_figures(study)]
