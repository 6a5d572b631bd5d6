"""The Ensembles page."""

from collections.abc import Iterator

import panel as pn
import panel_material_ui as pmui
from markupsafe import Markup
from panel.viewable import Viewable

from imbalance_explorer.app.state.ensembles import EnsemblesState
from imbalance_explorer.app.views.components import Html
from imbalance_explorer.app.views.controls import TICKS, button, folded
from imbalance_explorer.app.views.layout import WIDE, drawn, grid
from imbalance_explorer.app.views.page import Page
from imbalance_explorer.ensembles.rules import RULES
from imbalance_explorer.parallel import Stopped
from imbalance_explorer.plots.markup import joined, note, tag
from imbalance_explorer.plots.plane import ParetoPlane, cut_short, member_table
from imbalance_explorer.plots.scorecard import in_words, part_title, rules_table, tiles

_LEAD = (
    "Each point is a cross-validated classifier, and the lower left is best. Start from a rule, then click points "
    "to add or remove them. The star is your ensemble, which the Decide page puts to work."
)


class EnsemblesPage(Page):
    state: EnsemblesState

    def __init__(self, state: EnsemblesState) -> None:
        super().__init__(state, _LEAD)
        self._plane = ParetoPlane()
        self._plane.members.on_change("tags", lambda attr, old, new: state.toggle(new[0]))
        self._scores, self._table, self._legend = Html(min_height=150), Html(), Html()
        self._members = Html(on_toggle=state.toggle, stylesheets=[".ie .scroll {max-height: 300px}"])
        self._rules = Html(on_toggle=state.use_rule)
        self._train = button("Cancel", lambda: state.cancel() if state.training else state.invalidate(), margin=(6, 10))
        self._t, self._size = self.control("t", pmui.FloatSlider), self.control("size", pmui.IntSlider, end=1)
        test = self.control("show_test")
        self.controls.objects = [self._t, self._size, test, folded("Learners and samplings", self._pool_controls)]
        top = pn.Column(self._rules, drawn(self._plane.figure), self._legend, **WIDE)
        self.body.extend(
            [grid(top, pn.Column(self._train, self._scores, self._members, **WIDE), least=460), self._table]
        )

        self.follow(lambda: test.param.update(visible=bool(state.test_size)), "test_size")
        self.follow(self._show_pool, "pool", "training")
        self.follow(self._show_rule, "rule", "picks", "t", "size", "training")
        self.follow(self._show_choice, "chosen", "empty", "remark", "show_test", "t", "size")

    def _pool_controls(self) -> list[Viewable]:
        ticks = [self.control(name, pmui.CheckBoxGroup, **TICKS) for name in ("samplings", "learners")]
        return [*ticks, self.settled("folds"), self.settled("test_size"), self.control("seed")]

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
        in_use = state.rule if state.picks is None else None
        buttons = (
            tag(
                "button",
                rule.label.removesuffix(" member"),
                value=name,
                title=rule.summary,
                aria_pressed=str(name == in_use).lower(),
            )
            for name, rule in RULES.items()
        )
        self._rules.show(joined(*buttons, tag("div.muted", RULES[in_use].summary if in_use else "Picked by hand")))
        self._plane.show_box(state.t if in_use == "TB" else None)
        front = int(state.pool.table["on_front"].sum()) if state.summary else 1
        self._t.visible = in_use == "TB"
        self._size.param.update(visible=in_use == "CD", end=max(front, state.size, 1))

    def _show_choice(self) -> None:
        """The few figures that a click waits for. The table follows from a background job."""
        state, chosen, part = self.state, self.state.chosen, self.state.part
        self._plane.show_choice(chosen)
        self._members.ticked = chosen.members if chosen else []
        if chosen:
            card = getattr(chosen, part)
            title = tag("h3", f"Your ensemble of {len(chosen.members)}: {part_title(card)}")
            words = tag("p", in_words(card)), tag("p.muted", card.how)
            self._scores.show(joined(title, tiles(card), *words, note(state.remark)))
        else:
            waiting = "The scores come when the pool is trained. Cancel keeps what is finished." * state.training
            self._scores.show(joined(note(state.empty or waiting), note(state.remark)))
        state.jobs.cancel(self)
        if (summary := state.summary) and summary.pool.scored:
            t, size = state.t, state.size or None

            def table(_: Stopped) -> Iterator[Markup]:
                yield rules_table(summary.table(chosen, t, size, part), part, summary.pool)

            self._table.fade()
            state.jobs.start(self, table, self._table.show, self._report)
        else:
            self._table.show("")
