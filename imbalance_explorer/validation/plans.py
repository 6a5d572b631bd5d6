"""Which plan suits some rows. To add one, subclass `Plan` and return it from `plan_for`."""

from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from imbalance_explorer.arrays import IntArray, Rows
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.validation.at_random import AtRandom, ByGroup
from imbalance_explorer.validation.forward import ForwardInTime
from imbalance_explorer.validation.plan import Plan
from imbalance_explorer.validation.stratified import related_rows


def plan_for(
    X: Rows,
    groups: IntArray | None = None,
    time: pd.Series | None = None,
    group_column: str = "group",
    new_people: bool = True,
    copies_together: bool = True,
) -> Plan:
    """Time decides where there is one, then groups. `new_people` says whether groups count under a time too."""
    if time is not None:
        return ForwardInTime.of(time, groups, group_column, new_people)
    units = related_rows(X, groups) if copies_together else groups
    return AtRandom(units) if groups is None else ByGroup(units, group_column)


def plans_of(data: Dataset, copies_together: bool = True) -> Iterator[tuple[Plan, tuple[str, ...]]]:
    """The dataset's plan, and then those that withdraw more and more of its guesses, each with what it withdraws."""
    for count in range(len(data.guessed) + 1):
        for withdrawn in combinations(data.guessed, count):
            groups, time = (None if name in withdrawn else getattr(data, name) for name in ("groups", "time"))
            yield plan_for(data.X, groups, time, data.group_column or "", data.new_people, copies_together), withdrawn
