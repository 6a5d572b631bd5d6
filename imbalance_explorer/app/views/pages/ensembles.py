"""The Ensembles page."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import panel as pn
import panel_material_ui as pmui

from imbalance_explorer.app.state.ensembles import EnsemblesState
from imbalance_explorer.app.state.script import as_python
from imbalance_explorer.app.views.components import Html, Upload
from imbalance_explorer.app.views.controls import TICKS, button, download, folded
from imbalance_explorer.app.views.layout import WIDE, drawn, grid
from imbalance_explorer.app.views.page import Page
from imbalance_explorer.ensembles.rules import RULES
from imbalance_explorer.export import write_csv
from imbalance_explorer.parallel import Stopped
from imbalance_explorer.plots.dataset import preview
from imbalance_explorer.plots.markup import bullets, joined, note, tag
from imbalance_explorer.plots.plane import ParetoPlane, cut_short, member_table
from imbalance_explorer.plots.scorecard import ScoreCurves, curve_points, in_words, matrix_and_tiles, rules_table, tiles

_LEAD = (
    "Each point is a cross-validated classifier, and the lower left is best. Start from a rule, then click points "
    "to add or remove them. The star is your ensemble."
)
_PARTS = {"validation": "out-of-fold scores", "test": "TEST scores: report them, do not tune on them"}


class EnsemblesPage(Page):
    def __init__(self, state: EnsemblesState) -> None:
        super().__init__(state, _LEAD)
        self._plane, self._curves = ParetoPlane(), ScoreCurves()
        self._plane.members.on_change("tags", lambda attr, old, new: state.toggle(new[0]))
        self._scores, self._further, self._table = Html(min_height=150), Html(), Html()
        self._members = Html(on_toggle=state.toggle, stylesheets=[".ie .scroll {max-height: 330px}"])
        self._rules = {
            name: button(
                rule.label.removesuffix(" member"),
                partial(state.use_rule, name),
                description=rule.summary,
                margin=(6, 3),
            )
            for name, rule in RULES.items()
        }
        self._train = button("Cancel", lambda: state.cancel() if state.training else state.invalidate(), margin=(6, 10))
        self._legend = Html()
        self._fill_controls()
        top = pn.Column(pn.Row(*self._rules.values(), margin=(0, 7)), drawn(self._plane.figure), self._legend, **WIDE)
        self._results = pn.Column(
            self._table, self._further, grid(*map(drawn, self._curves.figures), least=250), self._take_away(), **WIDE
        )
        self.body.extend(
            [grid(top, pn.Column(self._train, self._scores, self._members, **WIDE), least=460), self._results]
        )

        self.follow(self._show_pool, "pool", "training")
        self.follow(self._show_rule, "rule", "t", "training")
        self.follow(self._show_choice, "chosen", "empty", "show_test", "t", "size")

    def _fill_controls(self) -> None:
        state = self.state
        threshold = pmui.FloatSlider(
            label="Threshold", start=0, end=1, step=0.005, format="0.000", size="small", margin=(2, 16), **WIDE
        )
        aims = {"cost_ratio": self.control("cost_ratio"), "max_fpr": self.control("max_fpr")}

        def show_threshold() -> None:
            for name, widget in aims.items():
                widget.visible = state.tuning == name
            if state.tuning == "threshold" or state.chosen:
                self._shown_threshold = (
                    state.threshold if state.tuning == "threshold" else min(state.chosen.threshold, 1)
                )
                threshold.value = self._shown_threshold

        def drag(event: Any) -> None:
            if event.new != self._shown_threshold:
                state.param.update(tuning="threshold", threshold=event.new)

        self._shown_threshold = 0.5
        self.follow(show_threshold, "chosen", "tuning", "threshold")
        threshold.param.watch(drag, "value")
        test = self.control("show_test")
        self.follow(lambda: test.param.update(disabled=not state.test_size), "test_size")

        def pool_controls() -> list[Any]:
            ticks = [self.control(name, pmui.CheckBoxGroup, **TICKS) for name in ("samplings", "learners")]
            return [*ticks, self.settled("folds"), self.settled("test_size"), self.control("seed")]

        self.controls.objects = [
            self.control("tuning"),
            *aims.values(),
            threshold,
            self.control("t", pmui.FloatSlider),
            self.control("size", pmui.IntSlider, end=30),
            test,
            folded("Learners and samplings", pool_controls),
        ]

    def _take_away(self) -> Any:
        state, self._script, rows = self.state, Html(), Html()
        save = download("Download scores", "scores.csv", lambda: write_csv(state.scored), variant="contained")
        again = button("Score the same rows with this ensemble", lambda: state.score(state.new_rows), margin=10)
        copy = pmui.Button(label="Copy as Python", icon="content_copy", variant="outlined")
        self._script_text = pn.widgets.TextAreaInput(visible=False)
        copy.js_on_click(args={"script": self._script_text}, code="navigator.clipboard?.writeText(script.value)")

        def show_scored() -> None:
            save.disabled = (scored := state.scored) is None
            again.visible = scored is None and state.new_rows is not None
            hint = tag("p.muted", "Upload rows with the same columns. They come back with a probability and a label.")
            if scored is None:
                rows.show(joined(note(state.fault, fault=True), hint))
            else:
                done = tag("p", f"{len(scored):,} rows are scored. {_cut_in_words(state.chosen)}")
                rows.show(joined(done, bullets(scored.attrs["findings"]), preview(scored.iloc[:, -2:])))

        self.follow(show_scored, "scored", "new_rows", "fault")
        upload = Upload(state, lambda contents, _: state.score(contents), label="Upload new rows")
        return grid(
            pn.Column(Html(tag("h3", "Score new rows")), pn.Row(upload, save, **WIDE), again, rows, **WIDE),
            pn.Column(Html(tag("h3", "Rebuild it in Python")), copy, self._script, self._script_text, **WIDE),
            least=460,
        )

    def _show_pool(self) -> None:
        state = self.state
        self._plane.show_pool(state.pool)
        self._legend.show(self._plane.legend())
        whole = state.pool is not None and state.pool.is_complete
        self._train.param.update(
            label="Cancel" if state.training else "Train the pool", visible=state.training or not whole
        )
        self._members.show(joined(cut_short(state.pool), member_table(state.pool)) if state.summary else "")

    def _show_rule(self) -> None:
        state = self.state
        for name, widget in self._rules.items():
            widget.variant = "contained" if name == state.rule and state.picks is None else "outlined"
        self._plane.show_box(state.t if state.rule == "TB" else None)

    def _show_choice(self) -> None:
        """The few figures that a click waits for. The rest follow from a background job."""
        state, chosen, part = self.state, self.state.chosen, self.state.part
        self._plane.show_choice(chosen)
        self._members.ticked = chosen.members if chosen else []
        if chosen:
            card = getattr(chosen, part)
            title = tag("h3", f"Your ensemble of {len(chosen.members)}: {_PARTS[part]}")
            self._scores.show(joined(title, tiles(card), tag("p", in_words(card))))
        else:
            self._scores.show(
                note(state.empty or "The scores come when the pool is trained. Cancel keeps what is finished.")
            )
        self._results.visible = state.summary is not None
        state.jobs.cancel(self)
        if state.summary:
            script = self._script_text.value = as_python(state) if chosen else ""
            self._script.show(tag("pre", script, style="white-space:pre-wrap"))
            work = partial(_details, state.summary, chosen, state.t, state.size or None, part)
            state.jobs.start(self, work, self._show_details, self._report)

    def _show_details(self, details: tuple[Any, ...]) -> None:
        for show, content in zip((self._table.show, self._further.show, self._curves.show), details, strict=True):
            show(content)
        self._show_rule()  # not with the click itself: restyling a button makes the browser lay out the page


def _cut_in_words(chosen: Any) -> str:
    probability = chosen.calibration(min(chosen.threshold, 1))
    return (
        f"A row is labelled positive from a probability of {probability:.3g}, "
        f"which is where the members' mean score reaches your threshold of {chosen.threshold:.3f}."
    )


def _details(
    summary: Any, chosen: Any, t: float, size: int | None, part: str, stopped: Stopped
) -> Iterator[tuple[Any, ...]]:
    table = rules_table(summary.table(chosen, t, size, part), part, summary.pool) if summary.pool.scored else ""
    if chosen is None:
        yield table, "", None
    elif not stopped():
        card = getattr(chosen, part)
        beside = matrix_and_tiles(card, part.capitalize())
        yield table, joined(tag("h3", f"Your ensemble in detail: {_PARTS[part]}"), beside), curve_points(card)
