"""A pool is two matrices of scores: out-of-fold, and on the test rows. Choosing from it never retrains."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

import numpy as np
import pandas as pd

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.display import captioned_html
from imbalance_explorer.ensembles.folds import Split
from imbalance_explorer.ensembles.members import Member
from imbalance_explorer.ensembles.rules import RULES, Standings, pareto_front
from imbalance_explorer.ensembles.scored import SCALE, Scored
from imbalance_explorer.errors import InputError
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.metrics.thresholds import Threshold
from imbalance_explorer.model.ensemble import Ensemble


class EmptySelection(InputError):
    """No member was chosen. The message says what would choose one."""


@dataclass(frozen=True, eq=False, repr=False)
class Pool:
    """Cross-validated members. `failures` gives the reason for each one that could not be trained."""

    split: Split
    scored: list[Scored]
    failures: dict[str, str]
    reference: Scored | None  # class-weighted logistic regression
    planned: int  # how many members were asked for
    data: Dataset | None = None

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
        return pd.DataFrame({s.member.name: s.out_of_fold / SCALE for s in self.scored}, index=self.split.rows)

    def standings(self, without: int | None = None) -> Standings:
        """The members' results on all folds, or on all but one."""
        folds = [k for k in range(self.split.folds) if k != without]
        counts = np.array([scored.counts[folds].sum(axis=0) for scored in self.scored]).reshape(-1, 4)
        return Standings(counts, np.array([scored.roc_auc[folds].mean() for scored in self.scored]))

    def select(
        self,
        rule: str | Iterable[str] = "auto",
        t: float = 0.4,
        size: int | None = None,
        *,
        threshold: float | str | None = None,
        cost_ratio: float | None = None,
        max_fpr: float | None = None,
    ) -> Ensemble:
        """Choose an ensemble: the mean of some members' scores, and a threshold on it.

        Parameters
        ----------
        rule : "auto", "best", "FS", "PB", "CD", "TB", or members' names.
        t : TB keeps the front's members whose FNR and FPR are both at most t.
        size : how many members CD keeps; by default half the front. Its two ends always stay.
        threshold : a number; a metric or formula to tune it for; or "prior", the score whose calibrated
            probability is the share of positives. By default "prior" for auto, and 0.5 otherwise.
        cost_ratio : instead, tune it for a miss that costs this many false alarms.
        max_fpr : instead, tune it to find the most positives within this rate of false alarms.
        """
        if not self.scored:
            reasons = "".join(f" {reason}" for reason in list(dict.fromkeys(self.failures.values()))[:3])
            raise EmptySelection(f"No member was trained.{reasons}")
        if size is not None and size < 1:
            raise InputError(f"size must be at least 1, not {size}.")
        if isinstance(rule, str) and rule in RULES:
            cut = Threshold.of(RULES[rule].threshold, threshold, cost_ratio, max_fpr)
            choices = [self._choose(rule, t, size, without) for without in (None, *range(self.split.folds))]
            return Ensemble(self.split, choices[0], choices[1:], cut, rule, self.data)
        picked = self._named([rule] if isinstance(rule, str) else rule)
        cut = Threshold.of(0.5, threshold, cost_ratio, max_fpr)
        return Ensemble(self.split, picked, [picked] * self.split.folds, cut, None, self.data)

    def _choose(self, rule: str, t: float, size: int | None, without: int | None) -> list[Scored]:
        standings = self.standings(without)
        if rule == "TB" and t < standings.smallest_t:
            if without is None:
                works = math.ceil(standings.smallest_t * 1000) / 1000
                raise EmptySelection(
                    f"TB is empty: no member has both FNR and FPR at most {t:g}. "
                    f"The smallest t that works is {works:g}."
                )
            t = standings.smallest_t  # what a user would do, had they seen only these folds
        return [self.scored[i] for i in sorted(RULES[rule].choose(standings, t, size))]

    def _named(self, names: Iterable[str]) -> list[Scored]:
        wanted, known = set(names), [member.name for member in self.members]
        if not wanted:
            raise EmptySelection("The ensemble is empty. Choose a rule, or at least one member.")
        for name in wanted.difference(known):
            if name in self.failures:
                raise InputError(f"{name} could not be trained. {self.failures[name]}")
            hint = "".join(f" Did you mean {near!r}?" for near in get_close_matches(str(name), [*RULES, *known], 1))
            raise InputError(f"{name!r} is neither a rule ({', '.join(RULES)}) nor a member of the pool.{hint}")
        return [scored for scored in self.scored if scored.member.name in wanted]

    def __repr__(self) -> str:
        return f"<Pool of {len(self.scored)} members, {self.table['on_front'].sum()} on the front>"

    def _repr_html_(self) -> str:
        notes = [f"{name} could not be trained. {reason}" for name, reason in self.failures.items()]
        table = self.table.drop(columns=["label", "family"]).sort_values("g_mean", ascending=False).round(3)
        return captioned_html(table, [f"Out-of-fold figures from {self.split.folds} folds, at 0.5.", *notes])
