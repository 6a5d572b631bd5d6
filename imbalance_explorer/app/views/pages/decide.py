"""The Decide page."""

from collections.abc import Iterator

import panel as pn
import panel_material_ui as pmui
import param
from markupsafe import Markup
from panel.viewable import Viewable

from imbalance_explorer.app.state.decide import DecideState
from imbalance_explorer.app.views.components import Html, PythonScript, Upload, messages
from imbalance_explorer.app.views.controls import compact, download
from imbalance_explorer.app.views.layout import WIDE, drawn, grid
from imbalance_explorer.app.views.page import Page
from imbalance_explorer.export import write_csv
from imbalance_explorer.parallel import Stopped
from imbalance_explorer.plots.dataset import preview
from imbalance_explorer.plots.markup import bullets, joined, note, tag
from imbalance_explorer.plots.scorecard import ScoreCurves, curve_points, in_words, matrix_and_tiles, part_title, tiles

_LEAD = "Say what you aim for, see whom the ensemble then flags, and take it away."
_CAP = "The cut meets the cap on the rows that set it. Other rows differ by chance, so their FPR can exceed it."


class DecidePage(Page):
    state: DecideState

    def __init__(self, state: DecideState) -> None:
        super().__init__(state, _LEAD)
        ensembles, self._curves = state.ensembles, ScoreCurves()
        self._scores, self._further = Html(), Html()
        self._script = PythonScript(margin=(2, 10), **WIDE)
        self._fill_controls()
        self._results = pn.Column(self._further, grid(*map(drawn, self._curves.figures), least=250), **WIDE)
        self.body.extend([messages(ensembles), self._scores, self._results, self._take_away()])
        self.follow(self._show_choice, "chosen", "empty", "show_test", owner=ensembles)

    def _fill_controls(self) -> None:
        state = self.state.ensembles
        threshold = pmui.FloatSlider(
            label="Threshold", start=0, end=1, step=0.005, format="0.000", **compact(pmui.FloatSlider)
        )
        aims = {
            "cost_ratio": self.control("cost_ratio", owner=state),
            "max_fpr": self.control("max_fpr", owner=state, helper_text=_CAP),
        }

        def show_threshold() -> None:
            for name, widget in aims.items():
                widget.visible = state.tuning == name
            if state.tuning == "threshold" or state.chosen:
                self._shown_threshold = (
                    state.threshold if state.tuning == "threshold" else min(state.chosen.threshold, 1)
                )
                threshold.value = self._shown_threshold

        def drag(event: param.parameterized.Event) -> None:
            if event.new != self._shown_threshold:
                state.param.update(tuning="threshold", threshold=event.new)

        self._shown_threshold = 0.5
        self.follow(show_threshold, "chosen", "tuning", "threshold", owner=state)
        threshold.param.watch(drag, "value")
        self.controls.objects = [
            self.control("tuning", owner=state),
            *aims.values(),
            threshold,
            self.control("show_test", owner=state),
        ]

    def _take_away(self) -> Viewable:
        scoring, rows = self.state.scoring, Html()
        save = download("Download scores", "scores.csv", lambda: write_csv(scoring.scored), variant="contained")

        def show_scored() -> None:
            save.disabled = (scored := scoring.scored) is None
            if scored is None:
                rows.show(
                    tag("p.muted", "Upload rows with the same columns. They come back with a probability and a label.")
                )
            else:
                done = tag("p", f"{len(scored):,} rows are scored.")
                rows.show(joined(done, bullets(scored.attrs["findings"]), preview(scored.iloc[:, -2:])))

        self.follow(show_scored, "scored", owner=scoring)
        upload = Upload(scoring, lambda contents, _: scoring.param.update(rows=contents), label="Upload new rows")
        return grid(
            pn.Column(Html(tag("h3", "Score new rows")), pn.Row(upload, save, **WIDE), messages(scoring), rows, **WIDE),
            pn.Column(Html(tag("h3", "Rebuild it in Python")), self._script, **WIDE),
            least=460,
        )

    def _show_choice(self) -> None:
        state = self.state.ensembles
        self._results.visible, self._script.text = state.chosen is not None, state.script()
        state.jobs.cancel(self)
        if state.chosen is None:
            self._scores.show(note(state.empty))
            return
        card = getattr(state.chosen, state.part)
        title = tag("h3", f"Your ensemble of {len(state.chosen.members)}: {part_title(card)}")
        self._scores.show(joined(title, tiles(card), tag("p", in_words(card)), tag("p.muted", card.how)))

        def details(_: Stopped) -> Iterator[tuple[Markup, list]]:
            yield matrix_and_tiles(card, "Rows"), curve_points(card)

        def show(made: tuple[Markup, list]) -> None:
            self._further.show(made[0])
            self._curves.show(made[1])

        state.jobs.start(self, details, show, self._report)
