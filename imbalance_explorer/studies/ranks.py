"""Rank tests of several methods over several datasets: Friedman, Nemenyi and Bonferroni-Dunn."""

import math
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd
from scipy import stats

from imbalance_explorer.arrays import IntArray
from imbalance_explorer.display import captioned_html
from imbalance_explorer.errors import InputError, counted

# With fewer, even a method that wins on every dataset fails a sign test at α = 0.1 (2 / 2⁴ = 0.125).
MIN_DATASETS = 5
_MOST_COUNTED = 500_000  # arrangements of rank sums, for an exact p


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """`ranks` holds each method's mean rank, where 1 is the best.

    `chi_square` is Friedman's statistic and `f_statistic` Iman and Davenport's form of it, both corrected for
    ties; `uncorrected_f` is the thesis's. `p_value` counts every shuffle of the ranks if `p_is_exact`, and comes
    from F otherwise. `nemenyi` and `bonferroni_dunn` are the
    critical distances between two mean ranks: for any pair, and for the control against each other method.
    """

    ranks: pd.Series
    datasets: int
    control: str | None
    alpha: float
    chi_square: float
    f_statistic: float
    uncorrected_f: float
    critical_f: float
    p_value: float
    p_is_exact: bool
    nemenyi: float
    bonferroni_dunn: float

    @property
    def enough_datasets(self) -> bool:
        return self.datasets >= MIN_DATASETS

    @property
    def significant(self) -> bool:
        """Whether Friedman's test finds a difference. Without one, no pair may be told apart."""
        return self.enough_datasets and self.p_value < self.alpha

    @property
    def cliques(self) -> list[tuple[str, ...]]:
        """The bars of a critical-difference diagram: the longest runs of methods not told apart."""
        ordered = self.ranks.sort_values(kind="stable")
        reach = self.nemenyi if self.significant else np.inf
        ends = np.searchsorted(ordered, ordered + reach)
        return [
            tuple(ordered.index[start:end])
            for start, end in enumerate(ends)
            if end > start + 1 and (start == 0 or end > ends[start - 1])
        ]

    @property
    def conclusion(self) -> str:
        """One sentence on what may be concluded."""
        over = counted(self.datasets, "dataset")
        if not self.enough_datasets:
            return f"Too few datasets for a rank test: it needs at least {MIN_DATASETS}, and this has {over}."
        by_f = not self.p_is_exact and math.isfinite(self.f_statistic)
        statistic = f"F = {self.f_statistic:.2f}" if by_f else f"χ² = {self.chi_square:.2f}"
        p = f"{'exact ' * self.p_is_exact}p = {self.p_value:.3g}" if self.p_value > 0 else "p < 1e-300"
        friedman = f"Friedman {statistic}, {p}, α = {self.alpha:g}"
        if not self.significant:
            return (
                f"Over {over} no difference between the methods is shown ({friedman}), which does not prove them equal."
            )
        if self.control is None:
            subject, test, distance = self.ranks.idxmin(), "Nemenyi", self.nemenyi
        else:
            subject, test, distance = self.control, "Bonferroni-Dunn", self.bonferroni_dunn
        behind = self.ranks.drop(subject) - self.ranks[subject]
        verdicts = {
            "ranks better than": behind >= distance,
            "ranks worse than": behind <= -distance,
            "cannot be told apart from": behind.abs() < distance,
        }
        found = [
            f"{verdict} {', '.join(map(str, behind.index[holds]))}"
            for verdict, holds in verdicts.items()
            if holds.any()
        ]
        lead = f"{subject}, which leads," if self.control is None else subject
        return f"Over {over} the methods differ ({friedman}): by the {test} test, {lead} {'; it '.join(found)}."

    def __repr__(self) -> str:
        return f"{self._table().to_string()}\n{self.conclusion}"

    def _repr_html_(self) -> str:
        return captioned_html(self._table(), [self.conclusion])

    def _table(self) -> pd.DataFrame:
        return self.ranks.sort_values(kind="stable").round(2).to_frame("mean rank")


def rank_methods(
    means: pd.DataFrame, control: str | None = None, higher_is_better: bool = True, alpha: float = 0.1
) -> Ranking:
    """Rank the methods (columns) on each dataset (row), and test whether their mean ranks differ.

    Name as `control` only a method that was singled out before the results were seen. Without one, the
    conclusion is Nemenyi's about the leader. For times and costs, set `higher_is_better=False`.

    Returns
    -------
    A `Ranking`, with the mean ranks, the tests and their conclusion.

    Raises
    ------
    InputError : if there are fewer than two methods, a mean is missing, or `control` is not among them.

    Examples
    --------
    >>> means = pd.DataFrame({"old": [0.7, 0.8, 0.6], "new": [0.8, 0.9, 0.5]})
    >>> rank_methods(means).conclusion
    'Too few datasets for a rank test: it needs at least 5, and this has 3 datasets.'
    """
    means = _checked(means, control)
    if not 0 < alpha < 1:
        raise InputError(f"alpha must lie between 0 and 1, not {alpha}.")
    n, k = means.shape
    # Means that differ only by the order of their sums are ties.
    tied = means.map(lambda mean: float(f"{mean:.12g}"))
    ranks = tied.rank(axis=1, ascending=not higher_is_better)
    centred = (2 * ranks.to_numpy() - (k + 1)).astype(int)  # doubled, so that shared ranks are whole too
    between = np.square(centred.sum(axis=0)).sum()
    # The ranks' own spread in place of that of 1 to k is the correction for ties.
    chi_square = (k - 1) * between / max(np.square(centred).sum(), 1)
    f = _iman_davenport(chi_square, n, k)
    null, error = stats.f(k - 1, (k - 1) * (n - 1)), np.sqrt(k * (k + 1) / (6 * n))
    exact_p = _exact_p(centred)
    return Ranking(
        ranks.mean().rename("rank"),
        n,
        control,
        alpha,
        chi_square=float(chi_square),
        f_statistic=f,
        uncorrected_f=_iman_davenport(3 * between / (n * k * (k + 1)), n, k),
        critical_f=float(null.isf(alpha)),
        p_value=max(float(null.sf(f)), _least_p(centred)) if exact_p is None else exact_p,
        p_is_exact=exact_p is not None,
        nemenyi=float(stats.studentized_range.isf(alpha, k, np.inf) / np.sqrt(2) * error),
        bonferroni_dunn=float(stats.norm.isf(alpha / (2 * (k - 1))) * error),
    )


def _iman_davenport(chi_square: float, n: int, k: int) -> float:
    disagreement = n * (k - 1) - chi_square
    return math.nan if n == 1 else float((n - 1) * chi_square / disagreement) if disagreement > 1e-9 else math.inf


def _exact_p(centred: IntArray) -> float | None:
    """The chance of rank sums at least this uneven if each row's ranks were shuffled; None if too many to count."""
    k = centred.shape[1]
    sums, chances, work = np.zeros((1, k), int), np.ones(1), 0
    for row in centred[centred.any(axis=1)]:
        if (work := work + len(sums) * math.factorial(k)) > _MOST_COUNTED:
            return None
        orders = np.unique(list(permutations(row)), axis=0)
        # The statistic ignores which method has which sum, so sums in another order are the same case.
        reached = pd.DataFrame(np.sort(sums[:, None] + orders).reshape(-1, k))
        cases = pd.Series(np.repeat(chances / len(orders), len(orders))).groupby([reached[i] for i in range(k)]).sum()
        sums, chances = cases.index.to_frame().to_numpy(), cases.to_numpy()
    return min(float(chances[np.square(sums).sum(axis=1) >= np.square(centred.sum(axis=0)).sum()].sum()), 1.0)


def _least_p(centred: IntArray) -> float:
    """The chance that shuffled rows all agree. No p can be less, though F's is 0 when they do."""
    shares = [
        math.prod(map(math.factorial, np.unique(row, return_counts=True)[1])) / math.factorial(len(row))
        for row in centred
    ]
    return math.prod(sorted(shares)[1:])


def _checked(means: pd.DataFrame, control: str | None) -> pd.DataFrame:
    means = pd.DataFrame(means)
    if len(means) < 1 or means.shape[1] < 2 or not means.columns.is_unique:
        raise InputError("Ranking needs a row for each dataset, and two or more distinctly named methods.")
    for name, column in means.items():
        if column.dtype.kind not in "iuf" or column.isna().any():
            raise InputError(f"Every method needs a number for every dataset, and {name!r} lacks some.")
    if control is not None and control not in means:
        raise InputError(f"The control {control!r} is not one of {', '.join(map(str, means))}.")
    return means
