"""The Ensembles page."""

import panel as pn
import panel_material_ui as pmui
from panel.viewable import Viewable

from imbalance_explorer.app.state.ensembles import EnsemblesState
from imbalance_explorer.app.views.components import Html
from imbalance_explorer.app.views.controls import button, folded
from imbalance_explorer.app.views.layout import WIDE, drawn, grid
from imbalance_explorer.app.views.page import Page
from imbalance_explorer.ensembles.rules import ALL_RULES, RULES
from imbalance_explorer.learners.table import LEARNERS
from imbalance_explorer.plots.markup import joined, note, tag, toggles
from imbalance_explorer.plots.plane import ParetoPlane, cut_short, member_table
from imbalance_explorer.plots.scorecard import main_measures, part_title, rules_table, tiles
from imbalance_explorer.sampling.samplings import SAMPLINGS
from imbalance_explorer.workflow.recipe import POOLS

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
        self._presets = Html(on_toggle=state.use_preset, margin=(4, 10, 10, 10))
        self.controls.objects = [
            self._presets,
            self._t,
            self._size,
            test,
            folded("Learners and samplings", self._pool_controls),
        ]
        top = pn.Column(self._rules, drawn(self._plane.figure), self._legend, **WIDE)
        self.body.extend(
            [grid(top, pn.Column(self._train, self._scores, self._members, **WIDE), least=460), self._table]
        )

        self.follow(lambda: test.param.update(visible=bool(state.test_size)), "test_size")
        self.follow(self._show_preset, "preset", "learners", "samplings")
        self.follow_in_view(self._show_pool, "pool", "training")
        self.follow_in_view(self._show_rule, "rule", "picks", "t", "size", "training")
        self.follow_in_view(self._show_choice, "chosen", "so_far", "empty", "remark", "show_test", "t", "size")

    def _pool_controls(self) -> list[Viewable]:
        ticks = [self._ticks(name) for name in ("samplings", "learners")]
        return [self.control("folds"), self.settled("test_size"), self.control("seed"), *ticks]

    def _ticks(self, name: str) -> Html:
        """Until one is changed, they show what the preset holds."""
        state = self.state

        def ticked() -> list[str]:
            pool = state.recipe.pool
            if name == "learners":
                return pool.ticked
            used = {sampling for learner in pool.ticked for sampling in LEARNERS[learner].samplings}
            return [key for key in SAMPLINGS if key in used] if pool.samplings is None else list(pool.samplings)

        def toggle(key: str) -> None:
            now = set(ticked()) ^ {key}
            setattr(state, name, [other for other in labels.values() if other in now])

        labels = state.param[name].get_range()
        boxes = (tag("label", tag("input", type="checkbox", value=key), label) for label, key in labels.items())
        pane = Html(joined(tag("h3", state.param[name].label), *boxes), on_toggle=toggle)
        self.follow(lambda: pane.param.update(ticked=ticked()), "preset", "learners", "samplings")
        return pane

    def _show_pool(self) -> None:
        state = self.state
        self._plane.show_pool(state.pool)
        self._legend.show(self._plane.legend())
        whole = state.pool is not None and state.pool.is_complete
        self._train.param.update(
            label="Cancel" if state.training else "Train the pool", visible=state.training or not whole
        )

    def _show_preset(self) -> None:
        state = self.state
        in_use = state.preset if state.learners is None and state.samplings is None else None
        self._presets.show(
            joined(tag("div.muted", "Pool" if in_use else "Pool: your own ticks"), toggles(POOLS, in_use))
        )

    def _show_rule(self) -> None:
        state = self.state
        in_use = state.rule if state.picks is None else None
        labels = {name: rule.label.removesuffix(" member") for name, rule in RULES.items()}
        said = ALL_RULES[in_use].summary if in_use else "Picked by hand"
        self._rules.show(joined(toggles(labels, in_use), tag("div.muted", said)))
        self._plane.show_box(state.t if in_use == "TB" else None)
        front = int(state.pool.table["on_front"].sum()) if state.summary else 1
        self._t.visible = in_use == "TB"
        self._size.param.update(visible=in_use == "CD", end=max(front, state.size, 1))

    def _show_choice(self) -> None:
        """The few figures that a click waits for. The tables follow from background jobs."""
        state, chosen, part = self.state, self.state.chosen, self.state.part
        shown = chosen or state.so_far
        self._plane.show_choice(shown)
        self._members.ticked = chosen.members if chosen else []
        if shown:
            card = getattr(shown, part if chosen else "validation")
            title = f"Your ensemble of {len(shown.members)}" if chosen else "Auto so far"
            words = tag("p", card.worth), tag("p.muted", card.how)
            figures = tiles(card, main_measures(shown))
            self._scores.show(joined(tag("h3", f"{title}: {part_title(card)}"), figures, *words, note(state.remark)))
        else:
            where = " Change the decision on the Decide page." * state.decision_fault
            self._scores.show(joined(note(state.empty + where), note(state.remark)))
        if (summary := state.summary) and summary.pool.scored:
            t, size, pool = state.t, state.size or None, state.pool
            self.fill(self._members, lambda: joined(cut_short(pool), member_table(pool, chosen)), after=0.06)
            self.fill(self._table, lambda: rules_table(summary, chosen, t, size, part), after=0.1)
        else:
            self.put(self._table, "")
            self.put(self._members, cut_short(state.pool) if summary else "")
