"""The state of a pool, and of the ensemble that the user builds from it and decides with."""

from collections.abc import Hashable

import param

from imbalance_explorer.app.state.data import DataState
from imbalance_explorer.app.state.jobs import Jobs
from imbalance_explorer.app.state.page import PageState, parameter
from imbalance_explorer.ensembles.summary import Summary
from imbalance_explorer.errors import InputError, listed
from imbalance_explorer.learners.trees.kernel import grow
from imbalance_explorer.model.pool import Pool
from imbalance_explorer.validation.partition import Part
from imbalance_explorer.workflow.fields import Values
from imbalance_explorer.workflow.recipe import DecisionRecipe, PoolRecipe, Recipe, RuleRecipe
from imbalance_explorer.workflow.running import growing_pool
from imbalance_explorer.workflow.script import as_python

_TRAINING, _CHOOSING = tuple(PoolRecipe.fields()), (*RuleRecipe.fields(), *DecisionRecipe.fields())
_COMPILING = " The first pool on a computer also compiles its trees, which takes a few seconds."
_BY_HAND = ("threshold",)  # the tunings whose figure means nothing on another table


class EnsemblesState(PageState):
    SAVED = (*_TRAINING, *_CHOOSING)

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
    show_test = param.Boolean(False, label="Show test scores")

    pool = param.Parameter(None, doc="The members finished so far.")
    training = param.Boolean(False)
    chosen = param.Parameter(None, doc="The ensemble on screen, or None.")
    empty = param.String("", doc="Why there is no ensemble.")
    remark = param.String("", doc="What to know about the members that were picked by hand.")

    def __init__(self, jobs: Jobs, data: DataState) -> None:
        super().__init__(jobs)
        self.data = data
        self.summary: Summary | None = None
        self._planned: set[str] = set()
        self._table, self._handwork = data.key, dict[Hashable, Values]()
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

    def cancel(self) -> None:
        """Stop training, and go on with the members that are finished."""
        if self.training:
            self.dismiss()
            self._finish()

    def clear(self) -> None:
        self.summary, self._planned = None, set()
        self.param.update(pool=None, chosen=None, empty="", remark="", training=False, show_test=False)

    def refresh(self) -> None:
        if self.data.awaited:
            return
        recipe, data = self.recipe, self.data.dataset
        self._planned = {member.name for member in recipe.members()}

        def adopt(pool: Pool) -> None:
            status = f"Trained {pool.finished} of {pool.planned} members." + ("" if grow.signatures else _COMPILING)
            self.param.update(pool=pool, status=status, progress=pool.finished / pool.planned)

        self.training = True
        self.start("Training the pool…", lambda stop: growing_pool(recipe, data, stop), adopt, self._finish, "heavy")

    @param.depends("fault", watch=True)
    def _stop_on_fault(self) -> None:
        if self.fault and self.training:
            self._finish()

    def _swap_handwork(self, _: object) -> None:
        """What was picked or dragged on one table would only look like a choice on another. It waits for its own."""
        if self.data.key != self._table:
            self._handwork[self._table] = {name: getattr(self, name) for name in _CHOOSING}
            fresh = {"picks": None, "tuning": "rule" if self.tuning in _BY_HAND else self.tuning}
            self.summary = None
            self.param.update(**self._handwork.get(self.data.key, fresh))
            self.param.update(**self._handwork.get(self.data.key, fresh))  # again: a new rule resets the picks

    def _follow_data(self, _: object) -> None:
        self._table = self.data.key
        self.invalidate()

    def _finish(self) -> None:
        self.summary = self.pool and Summary(self.pool)
        self.training = False
        self._choose()

    def _by_rule(self) -> set[str] | None:
        """The members that the rule would choose from the ticked ones."""
        if self._planned != self.recipe.pool.names():
            return None
        try:
            return set(self.pool.select(self.rule, self.t, self.size or None).members)
        except InputError:
            return None

    def _at_hand(self) -> Recipe:
        """The recipe without the picks that have failed, or that Cancel has cut off."""
        recipe = self.recipe
        if self.picks is None:
            return recipe
        rule = recipe.rule.changed(picks=[name for name in self.picks if name in self.pool.table.index])
        return Recipe(recipe.data, recipe.pool, rule, recipe.decision)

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
            try:
                chosen, empty = self.pool.select(**self._at_hand().selection()), ""
            except InputError as error:
                chosen, empty = None, str(error)
            self.param.update(chosen=chosen, empty=empty, remark=self._remark())

    def _remark(self) -> str:
        if not self.picks:
            return ""
        labels, ticked = self.pool.table["label"], self.recipe.pool.names()
        absent = [name for name in self.picks if name not in labels]
        extra = [labels[name] for name in self.picks if name in labels and name not in ticked]
        kept = f"Kept because you picked them, though no longer ticked: {listed(extra)}. " * bool(extra)
        return kept + f"Picked, but not trained: {listed(absent)}." * bool(absent)
