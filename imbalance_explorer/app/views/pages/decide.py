"""The Decide page."""

from threading import Lock

import panel as pn
import panel_material_ui as pmui
import param
from markupsafe import Markup
from panel.viewable import Viewable

from imbalance_explorer.app.state.decide import DecideState
from imbalance_explorer.app.views.components import Html, messages
from imbalance_explorer.app.views.controls import compact, folded, offer
from imbalance_explorer.app.views.layout import WIDE, drawn, grid
from imbalance_explorer.app.views.page import Page
from imbalance_explorer.app.views.pages.take_away import TakeAway
from imbalance_explorer.ensembles.result import Result
from imbalance_explorer.plots.decision.drivers import effect_plots, importance_bars
from imbalance_explorer.plots.decision.segments import periods, segments, weak_segments
from imbalance_explorer.plots.decision.worth import against_others, gains_curve, gains_table, headline
from imbalance_explorer.plots.markup import joined, note, tag
from imbalance_explorer.plots.scorecard import ScoreCurves, curve_points, matrix_and_tiles, part_title

_LEAD = (
    "Say what the two errors cost, or how many rows you can review. See what that is worth and why, and take it away."
)
_HINTS = {
    "flag_rate": "Such as 12%, or 300 of 2500",
    "cost_ratio": "",
    "max_fpr": "The cut meets the cap on the rows that set it. Others differ by chance, so their FPR can exceed it.",
}
_DRIVERS = 8


class DecidePage(Page):
    state: DecideState

    def __init__(self, state: DecideState) -> None:
        super().__init__(state, _LEAD)
        self._listing = False
        self._ensembles = ensembles = state.ensembles
        self._headline, self._worth, self._weak, self._segments, self._why = (Html() for _ in range(5))
        self._segment = pmui.Select(label="Results by", **(compact(pmui.Select) | {"max_width": 320}))
        self._segment.param.watch(self._choose_segment, "value")
        self._fill_controls()
        self._results = pn.Column(
            self._worth,
            Html(tag("h2", "Why")),
            messages(state.why),
            self._why,
            self._weak,
            self._segment,
            self._segments,
            folded("Detailed scores and curves", self._details),
            **WIDE,
        )
        self.body.extend([messages(ensembles), self._headline, self._results, TakeAway(self).layout])
        self.follow_in_view(self._show_choice, "chosen", "so_far", "empty", "show_test", owner=ensembles)
        self.follow_in_view(self._show_segments, "segment")
        self.follow(self._show_drivers, "drivers", owner=state.why)

    @property
    def _card(self) -> Result | None:
        return self._ensembles.chosen and getattr(self._ensembles.chosen, self._ensembles.part)

    def _fill_controls(self) -> None:
        state = self._ensembles
        costs = [
            self.control(name, owner=state, placeholder="120, or 0.6 * amount") for name in ("miss_cost", "alarm_cost")
        ]
        aims = {name: self.control(name, owner=state, helper_text=hint) for name, hint in _HINTS.items()}
        test = self.control("show_test", owner=state)

        def show() -> None:
            for name, widget in aims.items():
                widget.visible = state.tuning == name
            for widget, own, other in zip(
                costs, (state.miss_cost, state.alarm_cost), (state.alarm_cost, state.miss_cost), strict=True
            ):
                widget.helper_text = "Give this cost too" if other.strip() and not own.strip() else ""
            test.visible = bool(state.test_size)

        def names() -> list[Viewable]:
            return [self.control(name, owner=state) for name in ("positive_name", "negative_name")]

        self.follow(show, "tuning", "miss_cost", "alarm_cost", "test_size", owner=state)
        tuning = self.control("tuning", owner=state)
        self.controls.objects = [*costs, tuning, *aims.values(), self._cut(), test, folded("Reword the classes", names)]

    def _cut(self) -> pmui.FloatSlider:
        """It shows a probability, and sets the score that has it."""
        state = self._ensembles
        looks = {"label": "Flag from a probability of", "start": 0, "end": 1, "step": 0.001, "format": "0.0%"}
        slider = pmui.FloatSlider(**looks, **compact(pmui.FloatSlider))
        moving = Lock()  # held while one of the slider and the state moves the other

        def show() -> None:
            slider.disabled = state.chosen is None
            if state.chosen and not moving.locked():
                with moving:
                    slider.value = round(float(state.chosen.calibration(min(state.chosen.threshold, 1))), 3)

        def drag(event: param.parameterized.Event) -> None:
            if state.chosen and not moving.locked():
                with moving:
                    score = round(state.chosen.calibration.score_at(event.new), 6) if event.new else 0.0
                    state.param.update(tuning="threshold", threshold=score)

        self.follow(show, "chosen", owner=state)
        slider.param.watch(drag, "value")
        return slider

    def _details(self) -> list[Viewable]:
        curves, figures = ScoreCurves(), Html()

        def show() -> None:
            self.state.jobs.cancel(curves)
            if card := self._card:
                self.fill(figures, lambda: matrix_and_tiles(card), after=0.15)
                self.state.jobs.start(curves, lambda _: [curve_points(card)], curves.show, self._report)

        self.follow_in_view(show, "chosen", "show_test", owner=self._ensembles)
        return [figures, grid(*map(drawn, curves.figures), least=250)]

    def _show_choice(self) -> None:
        """A change waits only for the headline. The rest follows from background jobs."""
        state, card = self._ensembles, self._card
        chosen, summary = state.chosen, state.summary
        self._results.visible = card is not None
        if card is None or summary is None:
            so_far = state.so_far and tag("p", "So far: ", state.so_far.validation.worth)
            self._headline.show(joined(note(state.empty, fault=True), so_far or ""))
            return

        def worth() -> Markup:
            beside = tag("div.abreast", against_others(summary, chosen, card), gains_curve(card), style="--least:380px")
            return joined(beside, tag("details", tag("summary", "The curve as a table"), gains_table(card)))

        self._headline.show(
            joined(tag("h3", f"Your ensemble of {len(chosen.members)}: {part_title(card)}"), headline(chosen, card))
        )
        self.fill(self._worth, worth, after=0.06)
        self.fill(self._weak, lambda: joined(tag("h2", "Where it does worse"), weak_segments(card)), after=0.3)
        self._show_segments()
        self._show_drivers()

    def _choose_segment(self, event: param.parameterized.Event) -> None:
        if not self._listing:
            self.state.segment = event.new

    def _show_segments(self) -> None:
        if (card := self._card) is None:
            return
        data = self._ensembles.data.dataset
        columns = [name for name in data.frame if name != data.target]
        column = self.state.segment if self.state.segment in columns else ""
        self._listing = True
        try:
            options = {"Period" if card.is_dated else "Choose a column": ""} | {name: name for name in columns}
            offer(self._segment, options, column)
        finally:
            self._listing = False
        self.fill(
            self._segments, lambda: segments(card, column) if column else periods(card) if card.is_dated else Markup()
        )

    def _show_drivers(self) -> None:
        drivers, card = self.state.why.drivers, self._card
        if drivers and card:
            positive = card.class_names[0]
            self.fill(
                self._why, lambda: joined(importance_bars(drivers, _DRIVERS), effect_plots(drivers, positive)), 0.06
            )
        else:
            self.put(self._why, "")
