"""The state of a pool, and of the ensemble that the user builds from it and decides with."""

import time
from collections.abc import Hashable, Iterator
from dataclasses import replace

import param

from imbalance_explorer.app.state.data import DataState
from imbalance_explorer.app.state.jobs import Jobs, lane_for
from imbalance_explorer.app.state.page import PageState, parameter
from imbalance_explorer.app.state.shared import is_done, once
from imbalance_explorer.ensembles.rules import RULES
from imbalance_explorer.ensembles.scores import EmptySelection
from imbalance_explorer.ensembles.summary import Summary
from imbalance_explorer.errors import InputError, listed
from imbalance_explorer.learners.table import has_grown_trees
from imbalance_explorer.model.ensemble import Ensemble
from imbalance_explorer.model.pool import Pool
from imbalance_explorer.parallel import Stopped
from imbalance_explorer.validation.partition import Part
from imbalance_explorer.workflow.fields import Values
from imbalance_explorer.workflow.recipe import COSTS, DecisionRecipe, PoolRecipe, Recipe, RuleRecipe
from imbalance_explorer.workflow.running import growing_pool
from imbalance_explorer.workflow.script import as_python

_TRAINING, _CHOOSING = tuple(PoolRecipe.fields()), (*RuleRecipe.fields(), *DecisionRecipe.fields())
_COMPILING = " On a new computer, the first one also takes a while to compile."
_WORDS = ("positive_name", "negative_name")
_SECONDS_BETWEEN_AUTOS = 0.5


class EnsemblesState(PageState):
    SAVED = (*_TRAINING, *_CHOOSING)

    preset = parameter(PoolRecipe, "preset")
    learners = parameter(PoolRecipe, "learners")
    samplings = parameter(PoolRecipe, "samplings")
    folds = parameter(PoolRecipe, "folds")
    test_size = parameter(PoolRecipe, "test_size")
    seed = parameter(PoolRecipe, "seed")
    rule = parameter(RuleRecipe, "rule")
    t = parameter(RuleRecipe, "t")
    size = parameter(RuleRecipe, "size")
    picks = parameter(RuleRecipe, "picks")
    tuning = parameter(DecisionRecipe, "tuning")
    threshold = parameter(DecisionRecipe, "threshold")
    cost_ratio = parameter(DecisionRecipe, "cost_ratio")
    max_fpr = parameter(DecisionRecipe, "max_fpr")
    flag_rate = parameter(DecisionRecipe, "flag_rate")
    miss_cost = parameter(DecisionRecipe, "miss_cost")
    alarm_cost = parameter(DecisionRecipe, "alarm_cost")
    positive_name = parameter(DecisionRecipe, "positive_name")
    negative_name = parameter(DecisionRecipe, "negative_name")
    show_test = param.Boolean(False, label="Show test scores")

    pool = param.Parameter(None, doc="The members finished so far.")
    training = param.Boolean(False)
    chosen = param.Parameter(None, doc="The ensemble on screen, or None.")
    so_far = param.Parameter(None, doc="Auto on the members finished so far, while the pool is trained.")
    decision_fault = param.Boolean(False, doc="Whether it is only the decision that keeps `chosen` from being.")
    empty = param.String("", doc="Why there is no ensemble.")
    remark = param.String("", doc="What to know about the members that were picked by hand.")

    def __init__(self, jobs: Jobs, data: DataState) -> None:
        super().__init__(jobs)
        self.data = data
        self.summary: Summary | None = None
        self._trained: Pool | None = None
        self._planned: set[str] = set()
        self._table, self._columns, self._handwork = data.key, data.columns, dict[Hashable, Values]()
        self.param.watch(self.invalidate, list(_TRAINING))
        self.param.watch(self._choose, list(_CHOOSING))
        self.param.watch(lambda *_: data.param.update(pool=self.recipe.pool), list(_TRAINING))
        data.param.watch(self._swap_handwork, "replaced")
        data.param.watch(self._follow_data, "dataset")

    @property
    def recipe(self) -> Recipe:
        saved = self.saved()
        return Recipe(self.data.recipe, PoolRecipe.of(saved), RuleRecipe.of(saved), DecisionRecipe.of(saved))

    @property
    def part(self) -> Part:
        """Whose scores are on show."""
        return "test" if self.show_test and self.test_size else "validation"

    def script(self) -> str:
        return as_python(self._at_hand(), self.pool, self.data.expression, self.part) if self.chosen else ""

    def toggle(self, name: str) -> None:
        """Add a member to the ensemble, or take it out."""
        if self.summary and name in self.pool.table.index:
            members = self.picks if self.picks is not None else self.chosen.members if self.chosen else []
            picks = [other for other in members if other != name] if name in members else [*members, name]
            self.picks = None if set(picks) == self._by_rule() else picks

    def use_rule(self, rule: str) -> None:
        self.param.update(rule=rule, picks=None)

    def use_preset(self, preset: str) -> None:
        """Picks and a threshold that were made by hand go with the pool that they were made on."""
        tuning = "rule" if self.tuning == "threshold" else self.tuning
        if (preset, None, None) != (self.preset, self.learners, self.samplings):
            rule = self.rule if self.rule in RULES else "auto"
            self.param.update(preset=preset, learners=None, samplings=None, rule=rule, picks=None, tuning=tuning)

    def cancel(self) -> None:
        """Stop training, and go on with the members that are finished."""
        if self.training:
            self.dismiss()
            self._finish()

    def clear(self) -> None:
        self.summary, self._trained, self._planned = None, None, set()
        self.param.update(
            pool=None,
            chosen=None,
            so_far=None,
            decision_fault=False,
            empty="",
            remark="",
            training=False,
            show_test=False,
        )

    def refresh(self) -> None:
        if self.data.awaited:
            return
        recipe, data = self.recipe, self.data.dataset
        self._planned = {member.name for member in recipe.members()}

        def work(stopped: Stopped) -> Iterator[tuple[Pool, Ensemble | None]]:
            auto, last = None, 0.0
            for pool in growing_pool(recipe, data, stopped):
                if pool.scored and (pool.is_complete or time.monotonic() - last > _SECONDS_BETWEEN_AUTOS):
                    auto, last = pool.select(), time.monotonic()
                    _ = auto.validation.worth  # here, and not on the page's thread
                yield pool, auto

        def adopt(result: tuple[Pool, Ensemble | None]) -> None:
            pool, auto = result
            self.show_progress(f"Trained {pool.finished} of {pool.planned} members.", pool.fraction)
            self.param.update(pool=pool, so_far=auto)

        key = (data, recipe.pool, *sorted(self._planned)) if self.data.is_bundled else None
        lane = "light" if is_done(key) else lane_for(data.X.size)
        self.training = True
        self.start(
            "Training the pool…" + _COMPILING * (not has_grown_trees()), once(key, work), adopt, self._finish, lane
        )

    @param.depends("fault", watch=True)
    def _stop_on_fault(self) -> None:
        if self.fault and self.training:
            self._finish()

    def _swap_handwork(self, _: object) -> None:
        """What was picked or dragged on one table would only look like a choice on another. It waits for its own."""
        if self.data.key != self._table:
            self._handwork[self._table] = {name: getattr(self, name) for name in _CHOOSING}
            fresh = {"picks": None, "tuning": "rule" if self.tuning == "threshold" else self.tuning}
            fresh["rule"] = self.rule if self.rule in RULES else "auto"
            if self.data.is_bundled or self.data.columns != self._columns:  # next month's file keeps its costs
                fresh |= dict.fromkeys((*COSTS, *_WORDS), "")
            self.summary = self._trained = None
            self.param.update(**self._handwork.get(self.data.key, fresh))
            self.param.update(**self._handwork.get(self.data.key, fresh))  # again: a new rule resets the picks

    def _follow_data(self, _: object) -> None:
        self._table, self._columns = self.data.key, self.data.columns
        self.invalidate()

    def _finish(self) -> None:
        self._trained = self.pool
        self._reword()
        self.param.update(training=False, so_far=None)
        self._choose()

    def _reword(self) -> None:
        """The same scores under other words for the classes, which need no training."""
        if (pool := self._trained) is not None:
            data = self.recipe.decision.worded(self.data.dataset)
            self.pool = pool if data is pool.data else replace(pool, partition=replace(pool.partition, data=data))
            self.summary = Summary(self.pool)

    def _by_rule(self) -> set[str] | None:
        """The members that the rule would choose from the ticked ones."""
        if self._planned != self.recipe.pool.names():
            return None
        try:
            return set(self.pool.select(self.rule, self.t, self.size or None).members)
        except InputError:
            return None

    def _at_hand(self) -> Recipe:
        """The recipe without the picks that failed or that Cancel cut off, and without a cost that awaits the other."""
        recipe = self.recipe
        if len(recipe.decision.costs) == 1:
            recipe = replace(recipe, decision=recipe.decision.changed(**dict.fromkeys(COSTS, "")))
        picks = self.picks and [name for name in self.picks if name in self.pool.table.index]
        return replace(recipe, rule=recipe.rule.changed(picks=picks))

    def _needs_another_pool(self) -> bool:
        if self.picks is not None and self._planned:
            return not self._planned.issuperset(self.picks)
        try:
            return self._planned != {member.name for member in self.recipe.members()}
        except InputError:
            return True

    def _choose(self, *events: param.parameterized.Event) -> None:
        names = {event.name for event in events}
        if self.picks is not None and "rule" in names and "picks" not in names:
            self.picks = None
        elif "picks" in names and self._needs_another_pool():
            self.invalidate()
        elif self.summary:
            if names.intersection(_WORDS):
                self._reword()
            try:
                chosen, error = self.pool.select(**self._at_hand().selection()), None
            except InputError as raised:
                chosen, error = None, raised
            decision_fault = error is not None and not isinstance(error, EmptySelection)
            self.param.update(
                chosen=chosen, empty=str(error or ""), decision_fault=decision_fault, remark=self._remark()
            )

    def _remark(self) -> str:
        if not self.picks:
            return ""
        labels, ticked = self.pool.table["label"], self.recipe.pool.names()
        absent = [name for name in self.picks if name not in labels]
        extra = [labels[name] for name in self.picks if name in labels and name not in ticked]
        kept = f"Kept because you picked them, though no longer ticked: {listed(extra)}. " * bool(extra)
        return kept + f"Picked, but not trained: {listed(absent)}." * bool(absent)
