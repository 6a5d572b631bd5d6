"""A pool is two matrices of scores: out-of-fold, and on the test rows. No rule retrains anything."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from imbalance_explorer.display import captioned_html
from imbalance_explorer.ensembles.blend import SCALE, Blend
from imbalance_explorer.ensembles.choice import Choice, Mix
from imbalance_explorer.ensembles.fitting.folds import Failure, cross_validate
from imbalance_explorer.ensembles.members import Member, built_in
from imbalance_explorer.ensembles.rules import ALL_RULES, RULES, Standings, pareto_front
from imbalance_explorer.ensembles.scored import Scored
from imbalance_explorer.ensembles.selection import Selection
from imbalance_explorer.ensembles.weights import Weighing, weigh
from imbalance_explorer.errors import InputError, quoted, suggestion
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.metrics.thresholds import Threshold
from imbalance_explorer.validation.partition import Partition


class EmptySelection(InputError):
    """No member was chosen. The message says what would choose one."""


@dataclass(frozen=True, eq=False, repr=False)
class PoolScores:
    """Cross-validated members. `failures` gives the reason for each one that could not be trained."""

    partition: Partition
    scored: list[Scored]
    failures: dict[str, str]
    reference: Scored | None  # class-weighted logistic regression
    planned: int  # how many members were asked for
    n_jobs: int | None = -1  # for members that are trained when they are named
    fraction: float = 1.0  # of the expected work, that is done

    @property
    def members(self) -> list[Member]:
        return [scored.member for scored in self.scored]

    @property
    def finished(self) -> int:
        """How many members are trained, or have failed."""
        return len(self.scored) + len(self.failures)

    @property
    def is_complete(self) -> bool:
        """False while training goes on, or if it was cancelled."""
        return self.finished == self.planned

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each member, by name, with its out-of-fold figures at a threshold of 0.5."""
        standings = self.standings()
        columns = {
            name: METRICS[name](standings.counts) for name in ("fnr", "fpr", "g_mean", "balanced_accuracy", "f1")
        }
        return pd.DataFrame(
            {"label": [member.label for member in self.members], "family": [m.learner.family for m in self.members]}
            | columns
            | {"roc_auc": standings.roc_auc, "on_front": pareto_front(standings.errors)},
            index=pd.Index([member.name for member in self.members], name="member"),
        )

    @property
    def scores(self) -> pd.DataFrame:
        """The out-of-fold scores, by row of the data and by member."""
        return pd.DataFrame({s.member.name: s.out_of_fold / SCALE for s in self.scored}, index=self.partition.rows)

    def standings(self, folds: list[int] | None = None) -> Standings:
        """The members' results on these folds, by default all."""
        folds = folds or list(range(len(self.partition.folds)))
        counts = np.array([scored.counts[folds].sum(axis=0) for scored in self.scored]).reshape(-1, 4)
        return Standings(counts, np.array([scored.roc_auc[folds].mean() for scored in self.scored]))

    @cached_property
    def weighing(self) -> Weighing:
        """What `auto` makes of every member, on all the folds."""
        return self._weighing(list(range(len(self.partition.folds))))

    def choose(
        self, rule: str | Iterable[str] = "auto", t: float = 0.4, size: int | None = None, weighted: bool | None = None
    ) -> Choice:
        """The members that a rule gives, or those named. See `Pool.select`."""
        if not self.scored:
            reasons = "".join(f" {reason}" for reason in list(dict.fromkeys(self.failures.values()))[:3])
            raise EmptySelection(f"No member was trained.{reasons}")
        if size is not None and size < 1:
            raise InputError(f"size must be at least 1, not {size}.")
        if not isinstance(rule, str) or rule not in ALL_RULES:
            return self._by_name(self._named([rule] if isinstance(rule, str) else rule), t, size, weighted)
        if ALL_RULES[rule].choose is None:
            return self._auto
        mix = self._mix(rule, t, size, None)
        others = {k: self._mix(rule, t, size, folds) for k, folds in self.partition.choosers.items()}
        return Choice(mix, {k: mix if other == mix else other for k, other in others.items()}, rule)

    def selection(self, choice: Choice, decision: Threshold | None = None) -> Selection:
        """The chosen members with a decision, by default their rule's own threshold."""
        rule = choice.rule or ("auto" if choice.mix.weighted else "FS")
        return Selection(self.partition, choice, decision or Threshold(ALL_RULES[rule].threshold))

    @cached_property
    def _auto(self) -> Choice:
        def mix(weighing: Weighing) -> Mix:
            return Mix(tuple(self.scored[i] for i in weighing.chosen), weighing.blend(weighing.chosen))

        others = {k: mix(self._weighing(folds)) for k, folds in self.partition.choosers.items()}
        return Choice(mix(self.weighing), others, "auto")

    def _weighing(self, folds: list[int], scored: tuple[Scored, ...] = ()) -> Weighing:
        partition = self.partition
        rows = np.r_[tuple(partition.fold_slices[k] for k in folds)]
        return weigh([s.out_of_fold for s in scored or self.scored], partition.y[partition.rows], rows)

    def _mix(self, rule: str, t: float, size: int | None, folds: list[int] | None) -> Mix:
        standings, choose = self.standings(folds), ALL_RULES[rule].choose
        assert choose is not None
        if rule == "TB" and t < standings.smallest_t:
            if folds is None:
                works = math.ceil(standings.smallest_t * 1000) / 1000
                raise EmptySelection(
                    f"TB is empty: no member has both FNR and FPR at most {t:g}. "
                    f"The smallest t that works is {works:g}."
                )
            t = standings.smallest_t  # what a user would do, had they seen only these folds
        return Mix(tuple(self.scored[i] for i in sorted(choose(standings, t, size))))

    def _by_name(self, named: tuple[Scored, ...], t: float, size: int | None, weighted: bool | None) -> Choice:
        """Members that a rule gives too are weighed and validated as its own, so that they show the same figure."""
        # To name every member is to choose nothing, and one member alone needs no weight.
        may_be_auto = weighted or (weighted is None and 1 < len(named) != len(self.scored))
        if may_be_auto and named == tuple(self.scored[i] for i in self.weighing.chosen):
            return replace(self._auto, rule=None)
        plain = [name for name, rule in RULES.items() if rule.choose and not weighted]
        for name in sorted(plain, key=lambda name: name != "FS"):
            with suppress(EmptySelection):
                if self._mix(name, t, size, None).scored == named:
                    return replace(self.choose(name, t, size), rule=None)
        mix = Mix(named, self._blend(named) if weighted else None)
        return Choice(mix, dict.fromkeys(self.partition.choosers, mix), None, by_hand=True)

    def _blend(self, named: tuple[Scored, ...]) -> Blend:
        """Auto's own members keep their weights, so that one more or one fewer is a small change."""
        weighing, known = self.weighing, self.scored
        if others := tuple(scored for scored in named if scored not in known):
            weighing = weighing.beside(self._weighing(list(range(len(self.partition.folds))), others))
        return weighing.blend(np.array([[*known, *others].index(scored) for scored in named]))

    def _named(self, names: Iterable[str]) -> tuple[Scored, ...]:
        wanted, known = set(names), [member.name for member in self.members]
        if not wanted:
            raise EmptySelection("The ensemble is empty. Choose a rule, or at least one member.")
        absent = []
        for name in sorted(wanted.difference(known), key=str):
            if name in self.failures:
                raise InputError(f"{name} could not be trained. {self.failures[name]}")
            if (member := built_in(str(name))) is None:
                raise InputError(f"{quoted(name)} is neither a rule nor a member. {suggestion(name, [*RULES, *known])}")
            absent.append(member)
        return (*(scored for scored in self.scored if scored.member.name in wanted), *self._on_demand(absent))

    @cached_property
    def _outsiders(self) -> dict[str, Scored]:
        """Members that were trained because they were named. No rule sees them, so naming one changes no other."""
        return {}

    def _on_demand(self, members: list[Member]) -> list[Scored]:
        new = [member for member in members if member.name not in self._outsiders]
        for outcome in cross_validate(self.partition, new, self.n_jobs):
            if isinstance(outcome, Failure):
                raise InputError(f"{outcome.member.name} could not be trained. {outcome.reason}")
            self._outsiders[outcome.member.name] = outcome
        return [self._outsiders[member.name] for member in members]

    def __repr__(self) -> str:
        return f"<Pool of {len(self.scored)} members, {self.table['on_front'].sum()} on the front>"

    def _repr_html_(self) -> str:
        notes = [f"{name} could not be trained. {reason}" for name, reason in self.failures.items()]
        table = self.table.drop(columns=["label", "family"]).sort_values("g_mean", ascending=False).round(3)
        return captioned_html(table, ["Out-of-fold figures at 0.5.", self.partition.how("in_sample"), *notes])
