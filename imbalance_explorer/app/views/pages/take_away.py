"""The foot of the Decide page: the model's file, new rows and the script."""

import panel as pn
import panel_material_ui as pmui
from markupsafe import Markup

from imbalance_explorer.app.state.decide import DecideState
from imbalance_explorer.app.state.jobs import lane_for
from imbalance_explorer.app.state.page import Activity
from imbalance_explorer.app.views.components import Download, Html, PythonScript, Upload, messages
from imbalance_explorer.app.views.controls import folded
from imbalance_explorer.app.views.layout import WIDE, grid
from imbalance_explorer.app.views.page import Page
from imbalance_explorer.export import write_csv
from imbalance_explorer.model.checking.check import Check
from imbalance_explorer.model.saving.file import keeps_rows
from imbalance_explorer.plots.dataset import preview
from imbalance_explorer.plots.findings import finding_note, in_order
from imbalance_explorer.plots.markup import bullets, joined, note, table, tag
from imbalance_explorer.workflow.data import READING, reading_options

_MODEL = "The model learns once more from all the rows. Score with it here, or by imbalance-explorer predict."
_ROWS = "Upload rows with the same columns. They come back with a probability and a label."


class TakeAway:
    def __init__(self, page: Page) -> None:
        state: DecideState = page.state
        self._page, self._ensembles, self._scoring = page, state.ensembles, state.scoring
        self._saving, self._writing = Activity(state.jobs), Activity(state.jobs)
        self._model, self._script = (
            Download("Download the model", self._save_model),
            PythonScript(margin=(2, 10), **WIDE),
        )
        left = pn.Column(
            Html(tag("h2", "Take it away")),
            self._model,
            messages(self._saving),
            Html(tag("p.muted", _MODEL)),
            self._script,
            **WIDE,
        )
        self.layout = grid(left, self._new_rows(), least=420)
        page.follow_in_view(self._show_choice, "chosen", "show_test", owner=state.ensembles)
        state.ensembles.param.watch(self._give_up_saving, "chosen")

    def _new_rows(self) -> pn.Column:
        page, scoring = self._page, self._scoring
        actions = {"anyway": scoring.score_anyway, "ensemble": lambda: scoring.param.update(model=None)}
        self._rows, self._card = (Html(on_toggle=lambda action: actions[action]()) for _ in range(2))
        self._scores = Download("Download scores", self._save_scores)
        self._reasons = page.control("reasons", owner=scoring)
        self._reading = folded(
            "Were the rows misread?",
            lambda: [page.control(name, pmui.Select, scoring, options=reading_options(name)) for name in READING],
        )
        uploads = (
            Upload(scoring, lambda contents, _: scoring.upload(contents), label="Upload new rows"),
            Upload(
                scoring.opening,
                lambda contents, _: scoring.open_model(contents),
                label="Use a saved model",
                variant="text",
            ),
        )
        page.follow(self._show_scored, "rows", "scored", "held_back", owner=scoring)
        page.follow(self._show_model, "model", owner=scoring)
        return pn.Column(
            Html(tag("h2", "Score new rows")),
            grid(*uploads, least=190),
            messages(scoring.opening),
            self._card,
            messages(scoring),
            self._rows,
            self._scores,
            messages(self._writing),
            self._reasons,
            self._reading,
            **WIDE,
        )

    def _show_choice(self) -> None:
        self._model.is_off, self._script.text = self._ensembles.chosen is None, self._ensembles.script()

    def _save_model(self) -> None:
        if chosen := self._ensembles.chosen:

            def warn() -> None:
                self._saving.notice = keeps_rows(chosen.fitted) or ""

            lane = lane_for(chosen.data.X.size)
            self._model.make(
                self._saving,
                "Training on all the rows…",
                "model.iem",
                lambda: chosen.estimator().to_bytes(),
                lane,
                warn,
            )

    def _give_up_saving(self, _: object) -> None:
        was_saving = bool(self._saving.status)
        self._saving.dismiss()
        self._saving.notice = "The ensemble changed before its model was ready. Download it again." * was_saving

    def _save_scores(self) -> None:
        if (scored := self._scoring.scored) is not None:
            self._scores.make(self._writing, "Writing…", "scores.csv", lambda: write_csv(scored))

    def _show_model(self) -> None:
        if (model := self._scoring.model) is None:
            self._card.show("")
            return
        facts = bullets(joined(tag("b", f"{caption}: "), text) for caption, text in model.card.facts.items())
        said = tag("span", "Your saved model scores the rows.", tag("details", tag("summary", "Its card"), facts))
        self._card.show(tag("div.note", said, tag("button", "Use the ensemble instead", value="ensemble")))

    def _show_scored(self) -> None:
        scoring = self._scoring
        self._scores.visible = scoring.scored is not None
        self._reasons.visible = self._reading.visible = scoring.rows is not None
        if scoring.held_back is not None:
            self._rows.show(joined(_checked(scoring.check), tag("button", "Score anyway", value="anyway")))
        elif (scored := scoring.scored) is not None:
            added = scored.iloc[
                :, [i for i, name in enumerate(scored) if str(name).endswith(("probability", "label", "reason_1"))]
            ]
            self._rows.show(
                joined(tag("p", f"{len(scored):,} rows are scored."), _checked(scoring.check), preview(added[:5], 70))
            )
        else:
            self._rows.show(tag("p.muted", _ROWS))


def _checked(check: Check) -> Markup:
    """With labels, the rows' true scores stand beside the model's own."""
    findings = map(finding_note, in_order([*check.changes, *check.notes]))
    return joined(note(check.verdict, fault=not check.passed), *findings, table(check.table) if check.labelled else "")
