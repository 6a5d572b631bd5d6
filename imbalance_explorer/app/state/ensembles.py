"""The Ensembles page's state: a pool, and the ensemble that the user builds from it."""

from collections.abc import Iterator
from typing import Any

import param

from imbalance_explorer.app.state.data import DataState
from imbalance_explorer.app.state.jobs import Jobs
from imbalance_explorer.app.state.page import PageState, choice, seed
from imbalance_explorer.ensembles.members import members_from
from imbalance_explorer.ensembles.rules import RULES
from imbalance_explorer.ensembles.scores import EmptySelection
from imbalance_explorer.ensembles.summary import Summary
from imbalance_explorer.errors import InputError
from imbalance_explorer.learners.table import LEARNERS
from imbalance_explorer.learners.trees.kernel import grow
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.model.pool import Pool
from imbalance_explorer.model.training import grow_pool
from imbalance_explorer.parallel import Stopped
from imbalance_explorer.sampling.samplings import SAMPLINGS

_TRAINING = ("learners", "samplings", "folds", "test_size", "seed")
_CHOOSING = ("rule", "t", "size", "picks", "tuning", "threshold", "cost_ratio", "max_fpr")
_COMPILING = " The first pool on a computer also compiles its trees, which takes a few seconds."
_TUNINGS = {
    "rule": "The rule's own",
    "threshold": "By hand",
    "prior": "At the share of positives",
    **{name: f"Tuned for {METRICS[name].label}" for name in ("g_mean", "balanced_accuracy", "f1", "mcc")},
    "cost_ratio": "Tuned for a cost ratio",
    "max_fpr": "Tuned to a cap on FPR",
}


class EnsemblesState(PageState):
    SAVED = (*_TRAINING, *_CHOOSING)

    learners = choice({key: item.label for key, item in LEARNERS.items()}, list(LEARNERS), "Learners", several=True)
    samplings = choice({key: item.label for key, item in SAMPLINGS.items()}, list(SAMPLINGS), "Samplings", several=True)
    folds = param.Integer(3, bounds=(2, 10), label="Folds")
    test_size = param.Number(0.25, bounds=(0, 0.5), step=0.05, label="Share set aside for the test")
    seed = seed()
    rule = choice({key: rule.label for key, rule in RULES.items()}, "auto", "Rule")
    t = param.Number(0.4, bounds=(0, 1), step=0.01, label="TB: largest FNR and FPR, t")
    size = param.Integer(0, bounds=(0, 75), label="CD: size (0 for half the front)")
    picks = param.List(None, item_type=str, allow_None=True, doc="Members' names, once clicks have edited the rule's.")
    tuning = choice(_TUNINGS, "rule", "How the threshold is set")
    threshold = param.Number(0.5, bounds=(0, 1), step=0.005, label="Threshold")
    cost_ratio = param.Number(5.0, bounds=(0.001, 100_000), label="False alarms that cost as much as a miss")
    max_fpr = param.Number(0.05, bounds=(0, 1), step=0.01, label="Highest FPR allowed")
    show_test = param.Boolean(False, label="Show test scores")

    pool = param.Parameter(None, doc="The members finished so far.")
    training = param.Boolean(False)
    chosen = param.Parameter(None, doc="The ensemble on screen, or None.")
    empty = param.String("", doc="Why there is no ensemble.")
    new_rows = param.Bytes(None, allow_None=True, doc="The last file that was scored.")
    scored = param.Parameter(None, doc="The uploaded new rows, with `chosen`'s probability and label.")

    def __init__(self, jobs: Jobs, data: DataState) -> None:
        super().__init__(jobs)
        self.data = data
        self.summary: Summary | None = None
        self.param.watch(self.invalidate, list(_TRAINING))
        self.param.watch(self._choose, list(_CHOOSING))
        data.param.watch(self.invalidate, "dataset")
        data.param.watch(self._forget_handwork, "replaced")

    @property
    def part(self) -> str:
        """Whose scores are on show."""
        return "test" if self.show_test and self.test_size else "validation"

    @property
    def selection(self) -> dict[str, Any]:
        """The arguments of `Pool.select` that give the ensemble on screen."""
        by_rule = {"TB": {"t": self.t}, "CD": {"size": self.size or None}}.get(self.rule, {})
        members = {"rule": self.rule, **by_rule} if self.picks is None else {"rule": self._known(self.picks)}
        if self.tuning in ("threshold", "cost_ratio", "max_fpr"):
            return members | {self.tuning: getattr(self, self.tuning)}
        return members | {"threshold": RULES[self.rule].threshold if self.tuning == "rule" else self.tuning}

    def toggle(self, name: str) -> None:
        """Add a member to the ensemble, or take it out."""
        if self.summary and self._known([name]):
            members = self.chosen.members if self.chosen else []
            self.picks = [other for other in members if other != name] if name in members else [*members, name]

    def use_rule(self, rule: str) -> None:
        self.param.update(rule=rule, picks=None, **({"tuning": "rule"} if rule == "auto" else {}))

    def cancel(self) -> None:
        """Stop training, and go on with the members that are finished."""
        if self.training:
            self.jobs.cancel(self)
            self.param.update(status="", progress=None)
            self._finish()

    def score(self, contents: bytes) -> None:
        chosen = self.chosen

        def work(_: Stopped) -> Iterator[Any]:
            if chosen is None:
                raise InputError("Choose an ensemble first.")
            yield chosen.score_rows(contents)

        def adopt(rows: Any) -> None:
            self.param.update(new_rows=contents, scored=rows)

        self.param.update(new_rows=None, scored=None)
        self._start("Scoring the new rows…", work, adopt, lane="heavy", slot=(self, "score"))

    def clear(self) -> None:
        self.summary = None
        self.jobs.cancel((self, "score"))
        self.param.update(pool=None, chosen=None, scored=None, empty="", training=False, show_test=False)

    def refresh(self) -> None:
        if self.data.awaited:
            return
        data, members = self.data.dataset, members_from(self.learners, self.samplings)
        settings = self.folds, self.test_size, self.seed

        def work(stopped: Stopped) -> Iterator[Pool]:
            return grow_pool(data, members, *settings, -1, stopped)

        def adopt(pool: Pool) -> None:
            status = f"Trained {pool.finished} of {pool.planned} members." + ("" if grow.signatures else _COMPILING)
            self.param.update(pool=pool, status=status, progress=pool.finished / pool.planned)

        self.training = True
        self._start("Training the pool…", work, adopt, self._finish, "heavy")

    @param.depends("fault", watch=True)
    def _stop_on_fault(self) -> None:
        if self.fault:
            self.training = False

    def _forget_handwork(self, _: Any) -> None:
        """What was picked or dragged on other data would only look like a choice on this."""
        self.param.update(new_rows=None, picks=None, tuning="rule" if self.tuning == "threshold" else self.tuning)

    def _finish(self) -> None:
        self.summary = self.pool and Summary(self.pool)
        self.training = False
        self._choose()

    def _known(self, names: list[str]) -> list[str]:
        return [name for name in names if self.pool and name in self.pool.table.index]

    def _choose(self, *events: Any) -> None:
        names = {event.name for event in events}
        if self.picks is not None and "rule" in names and "picks" not in names:
            self.picks = None
        elif self.summary:
            self.jobs.cancel((self, "score"))
            try:
                chosen, empty = self.pool.select(**self.selection), ""
            except EmptySelection as error:
                chosen, empty = None, str(error)
            self.param.update(chosen=chosen, empty=empty, scored=None, status="")
