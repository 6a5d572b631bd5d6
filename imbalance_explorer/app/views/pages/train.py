"""The Train page."""

from collections.abc import Sequence

import panel as pn
import panel_material_ui as pmui

from imbalance_explorer.app.state.train import TrainState
from imbalance_explorer.app.views.components import Html
from imbalance_explorer.app.views.controls import TICKS, compact, folded, move, slider
from imbalance_explorer.app.views.layout import WIDE
from imbalance_explorer.app.views.page import Page
from imbalance_explorer.app.views.race.browser import Pacer
from imbalance_explorer.app.views.race.decisions import Decisions
from imbalance_explorer.app.views.race.lessons import LessonCard
from imbalance_explorer.app.views.race.panels import QUIET, View, buttons
from imbalance_explorer.app.views.race.price import Prices
from imbalance_explorer.app.views.race.rarity import Rarity
from imbalance_explorer.app.views.race.transport import Transport
from imbalance_explorer.plots.dataset import counts_text
from imbalance_explorer.plots.markup import joined, note, tag
from imbalance_explorer.sampling.samplings import minority
from imbalance_explorer.studies.methods import REMEDIES
from imbalance_explorer.workflow.lessons import VIEWS

_VIEWS = {"decisions": Decisions, "price": Prices, "rarity": Rarity}
_USUAL = ("cross_entropy", "weighted_cross_entropy", "g_mean", "undersampling", "smote", "moved_threshold")
_REDRAWING = ("frame", "playing", "epochs", "metric", "threshold", "view", "rarity", "classifier")


class TrainPage(Page):
    state: TrainState

    def __init__(self, state: TrainState) -> None:
        super().__init__(state, "")
        self._ratio = slider("Imbalance ratio 1 ", 1, 100, 1, self._set_ratio, margin=(8, 16, 0, 16))
        self._counts = Html(margin=(0, 16, 6, 16))
        rest = [name for name in REMEDIES if name not in _USUAL]
        self.controls.objects = [
            self._ratio,
            self._counts,
            self._ticks(_USUAL, "Remedies", margin=(4, 10, 0, 10)),
            folded("More remedies", lambda: [self._ticks(rest, "", margin=(0, 10))]),
            self.formula("sqrt(TPR*TNR), or 2*FNR + FPR"),
            self._threshold(),
            self.settled("hidden"),
            folded("More settings", self._more_settings),
        ]
        self._transport = Transport(state)
        self._choice = Html(
            on_toggle=self._set_view, sizing_mode=None, align="center", margin=(2, 4), stylesheets=[QUIET]
        )
        decisions = Decisions(state)
        self._views: dict[str, View] = {"decisions": decisions}
        self._stage, self._notes, self._pacer = (
            pn.Column(decisions.layout, **WIDE),
            Html(margin=(0, 10)),
            Pacer(self._draw),
        )
        bar = pn.Row(
            self._transport, decisions.tools.opener, self._choice, margin=(0, 6), styles={"flex-wrap": "wrap"}, **WIDE
        )
        self.body[0] = LessonCard(state).layout
        self.body.extend([bar, decisions.tools.layout, self._notes, self._stage, self._pacer])

        self.follow(self._show_ratio, "ratio", "run")
        self.follow(lambda: self._choice.show(buttons(VIEWS, state.view)), "view")
        self.follow(self._pacer.ask, *_REDRAWING)

    def _more_settings(self) -> list[pn.viewable.Viewable]:
        return [self.control(name) for name in ("speed", "optimizer", "epochs", "l2", "metric", "seed")]

    def _ticks(self, names: Sequence[str], label: str, **looks: object) -> pmui.CheckBoxGroup:
        """Some of the remedies. A ticked one joins the race as its last panel."""
        state, options = self.state, {REMEDIES[name].label: name for name in names}
        group = pmui.CheckBoxGroup(label=label, options=options, **(compact(pmui.CheckBoxGroup) | dict(TICKS) | looks))

        def take(*_: object) -> None:
            kept = [name for name in state.losses if name in group.value or name not in names]
            state.losses = list(dict.fromkeys([*kept, *group.value]))

        self.follow(lambda: group.param.update(value=[name for name in state.losses if name in names]), "losses")
        group.param.watch(take, "value")
        return group

    def _threshold(self) -> pmui.FloatSlider:
        state, (start, end) = self.state, self.state.param.threshold.bounds
        made = pmui.FloatSlider(label="Threshold", start=start, end=end, step=0.01, **compact(pmui.FloatSlider))
        self.follow(lambda: made.param.update(value=state.threshold), "threshold")
        made.param.watch(lambda event: state.param.update(threshold=round(event.new, 2)), "value")
        return made

    def _own_ratio(self) -> int:
        y = self.state.data.dataset.y
        return round(len(y) / minority(y)[1] - 1)

    def _set_ratio(self, ratio: int) -> None:
        self.state.ratio = 0 if ratio == self._own_ratio() else ratio

    def _show_ratio(self) -> None:
        value = self.state.ratio or self._own_ratio()
        self._ratio.end = max(100, value, self._own_ratio())
        move(self._ratio, value)
        if run := self.state.run:
            parts = zip(("Training", "Validation"), run.sizes, strict=True)
            lines = *(f"{part}: {counts_text(*sizes)}" for part, sizes in parts), run.how
            self._counts.show(joined(*(tag("div.muted", line) for line in lines)))
        else:
            self._counts.fade()

    def _set_view(self, view: str) -> None:
        """An untrained network has nothing to show in the other views, so they start the run."""
        if view in VIEWS:
            self.state.view = view
            if view != "decisions" and not (self.state.epoch or self.state.playing):
                self.state.play()

    def _draw(self) -> None:
        state, run = self.state, self.state.run
        with pn.io.hold():
            self._transport.param.update(epoch=state.epoch, epochs=state.epochs)
            self._stage.styles = {"opacity": "0.25" if run is None else "1"}
            if run is None:
                self._notes.show("")
            elif state.is_current:
                self._show_view()
                self._views[state.view].show(run, state.frame)
                self._notes.show(joined(*map(note, self._remarks())))
        state.jobs.on_start()  # a notebook sends changes to figures only on a tick

    def _remarks(self) -> list[str]:
        state = self.state
        if state.is_finished:
            return state.run.one_class_notes(state.frame.reading)
        is_idle = not (state.epoch or state.playing or state.lesson or state.view == "decisions")
        return ["The networks are still untrained. Press Play."] * is_idle

    def _show_view(self) -> None:
        if (name := self.state.view) not in self._views:
            self._views[name] = _VIEWS[name](self.state)
            self._stage.append(self._views[name].layout)
        for key, view in self._views.items():
            view.layout.visible = key == name
