"""A pool is two matrices of scores: out-of-fold, and on the test rows. Choosing from it never retrains."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from imbalance_explorer.display import captioned_html
from imbalance_explorer.ensembles.choice import Choice, Mix
from imbalance_explorer.ensembles.members import Member
from imbalance_explorer.ensembles.rules import RULES, Standings, pareto_front
from imbalance_explorer.ensembles.scored import SCALE, Scored
from imbalance_explorer.ensembles.selection import Selection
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

    def choose(self, rule: str | Iterable[str] = "auto", t: float = 0.4, size: int | None = None) -> Choice:
        """The members that a rule gives, or those named. Named ones that a rule gives too are validated as its own."""
        if not self.scored:
            reasons = "".join(f" {reason}" for reason in list(dict.fromkeys(self.failures.values()))[:3])
            raise EmptySelection(f"No member was trained.{reasons}")
        if size is not None and size < 1:
            raise InputError(f"size must be at least 1, not {size}.")
        if isinstance(rule, str) and rule in RULES:
            mix = self._mix(rule, t, size, None)
            others = {k: self._mix(rule, t, size, folds) for k, folds in self.partition.choosers.items()}
            return Choice(mix, {k: mix if other == mix else other for k, other in others.items()}, rule)
        mix = Mix(tuple(self._named([rule] if isinstance(rule, str) else rule)))
        for name in sorted(RULES, key=lambda name: name != "FS"):  # to name every member is to choose nothing
            with suppress(EmptySelection):
                if self._mix(name, t, size, None) == mix:
                    return replace(self.choose(name, t, size), rule=None)
        return Choice(mix, dict.fromkeys(self.partition.choosers, mix), None, by_hand=True)

    def selection(self, choice: Choice, decision: Threshold | None = None) -> Selection:
        """The chosen members with a decision, by default their rule's own threshold."""
        return Selection(
            self.partition, choice, decision or Threshold(RULES[choice.rule].threshold if choice.rule else 0.5)
        )

    def _mix(self, rule: str, t: float, size: int | None, folds: list[int] | None) -> Mix:
        standings = self.standings(folds)
        if rule == "TB" and t < standings.smallest_t:
            if folds is None:
                works = math.ceil(standings.smallest_t * 1000) / 1000
                raise EmptySelection(
                    f"TB is empty: no member has both FNR and FPR at most {t:g}. "
                    f"The smallest t that works is {works:g}."
                )
            t = standings.smallest_t  # what a user would do, had they seen only these folds
        return Mix(tuple(self.scored[i] for i in sorted(RULES[rule].choose(standings, t, size))))

    def _named(self, names: Iterable[str]) -> list[Scored]:
        wanted, known = set(names), [member.name for member in self.members]
        if not wanted:
            raise EmptySelection("The ensemble is empty. Choose a rule, or at least one member.")
        for name in wanted.difference(known):
            if name in self.failures:
                raise InputError(f"{name} could not be trained. {self.failures[name]}")
            raise InputError(f"{quoted(name)} is neither a rule nor a member. {suggestion(name, [*RULES, *known])}")
        return [scored for scored in self.scored if scored.member.name in wanted]

    def __repr__(self) -> str:
        return f"<Pool of {len(self.scored)} members, {self.table['on_front'].sum()} on the front>"

    def _repr_html_(self) -> str:
        notes = [f"{name} could not be trained. {reason}" for name, reason in self.failures.items()]
        table = self.table.drop(columns=["label", "family"]).sort_values("g_mean", ascending=False).round(3)
        return captioned_html(table, ["Out-of-fold figures at 0.5.", self.partition.how("in_sample"), *notes])
