"""The plan that scores later rows than it trains on."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import ClassVar

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, IntArray
from imbalance_explorer.data.calendar import period_name, periods_of
from imbalance_explorer.errors import DataError, quoted
from imbalance_explorer.metrics.intervals import Blocks
from imbalance_explorer.validation.plan import Pair, Plan

_RUNS = 8  # runs of periods that intervals also draw, since a storm or an outbreak outlasts a day
_FEWEST_SETS = 3  # so a pair gives up at most a third of the people that it could train on


@dataclass(frozen=True, eq=False)
class ForwardInTime(Plan):
    """No split cuts through a period. A row without a time has period -1, and only ever trains.

    With `new_people`, a scored row's group is also absent from the training rows.
    """

    looks_back: ClassVar[bool] = True

    period: IntArray
    starts: pd.Index  # of each period
    groups: IntArray | None = None
    group_column: str = "group"
    new_people: bool = False

    @classmethod
    def of(cls, time: pd.Series, groups: IntArray | None, group_column: str, new_people: bool) -> "ForwardInTime":
        return cls(*periods_of(time), groups, group_column, new_people)

    def take(self, rows: IntArray) -> "ForwardInTime":
        return replace(self, period=self.period[rows], groups=None if self.groups is None else self.groups[rows])

    def holdout(self, y: BoolArray, share: float, seed: int) -> Pair:
        return self._pairs(y, np.array([1 - share]), seed)[0]

    def folds(self, y: BoolArray, count: int, seed: int) -> list[Pair]:
        return self._pairs(y, np.arange(1, count + 1) / (count + 1), seed)

    def tested(self, pair: Pair, rows: int) -> str:
        first = self.period[pair.scored].min()
        late = f"the latest {np.mean(self.period >= first):.0%} of rows, from {period_name(self.starts[first])}"
        return late + self._people([pair])

    def validated(self, folds: list[Pair]) -> str:
        periods = self.period[np.concatenate([fold.scored for fold in folds])]
        first, last = (period_name(self.starts[end]) for end in (periods.min(), periods.max()))
        span = f"of {first}" if first == last else f"from {first} to {last}"
        return f"the rows {span}, each by models of earlier rows" + self._people(folds)

    def blocks(self, y: BoolArray) -> tuple[Blocks, ...]:
        period = np.unique(self.period, return_inverse=True)[1]
        runs = [period * _RUNS // (period.max() + 1)] if period.max() >= 2 * _RUNS else []
        people = [] if self.groups is None else [Blocks.of_groups(y, self.groups)]
        return (*people, *(Blocks.of_periods(y, units) for units in (period, *runs)))

    def _people(self, pairs: list[Pair]) -> str:
        if (groups := self.groups) is None:
            return ""
        if self.new_people:
            return f", where {quoted(self.group_column)} was never seen in training"
        seen = np.concatenate([np.isin(groups[pair.scored], groups[pair.training]) for pair in pairs])
        return f" ({seen.mean():.0%} of them have a {quoted(self.group_column)} already seen in training)"

    def _pairs(self, y: BoolArray, shares: np.ndarray, seed: int) -> list[Pair]:
        """Cut at these shares of the rows; or of a class's rows, where a stretch would otherwise lack it."""
        for counted in np.ones(len(y), bool), y, ~y:
            edges = [*_cuts(self.period[counted], shares), len(self.starts)]
            pairs = [
                Pair(np.flatnonzero(self.period < start), np.flatnonzero((self.period >= start) & (self.period < end)))
                for start, end in pairwise(edges)
            ]
            if self.new_people and self.groups is not None:
                pairs = _with_new_people(pairs, y, self.groups, seed)
            if pairs and all(y[rows].any() and not y[rows].all() for pair in pairs for rows in pair):
                return pairs
        raise DataError(
            f"The rows cannot be cut into {len(shares) + 1} stretches of time that each hold both classes. "
            "Use fewer folds, or validate without regard to time."
        )


def _cuts(period: IntArray, shares: np.ndarray) -> list[int]:
    """The distinct periods before which lie, most nearly, these shares of the rows. None if they are too few."""
    present, sizes = np.unique(period, return_counts=True)
    before, cuts, first = (np.cumsum(sizes) - sizes) / max(len(period), 1), [], 1
    if len(present) <= len(shares):
        return []
    for left, share in zip(range(len(shares) - 1, -1, -1), shares, strict=True):
        first += int(np.abs(before[first : len(present) - left] - share).argmin())
        cuts.append(int(present[first]))
        first += 1
    return cuts


def _with_new_people(pairs: list[Pair], y: BoolArray, groups: IntArray, seed: int) -> list[Pair]:
    """Score newcomers. Where those are few, also score some returning people, and train without their past."""
    sets, size = max(len(pairs), _FEWEST_SETS), int(groups.max()) + 1
    shuffled = np.random.default_rng(seed).permutation(size)
    used, narrowed = np.zeros(size, bool), []
    for turn, (training, late) in enumerate(pairs):
        free = (np.bincount(groups[late], minlength=size) > 0) & ~used
        scored = free & (np.bincount(groups[training], minlength=size) == 0)
        if any(scored[groups[rows]].sum() < len(rows) / sets for rows in (late[y[late]], late[~y[late]])):
            positive = np.bincount(groups[late], y[late], size) > 0
            for kind in positive, ~positive:
                scored[shuffled[(free & ~scored & kind)[shuffled]][:: sets - turn]] = True
        used |= scored  # or a person would help to choose the members that score them later
        narrowed.append(Pair(training[~scored[groups[training]]], late[scored[groups[late]]]))
    return narrowed
