"""How far a batch's share or mean may stray from the training rows' by chance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import betaln, logsumexp

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.data.calendar import periods_of

_RUN = 50  # rows in a row: a batch may be shorter than a period
_MOST_ROWS = 2000  # a larger batch is judged as if it had this many, by when chance is far below any floor


@dataclass(frozen=True)
class Variation:
    """Of some measure of rows, in parts of its variance from row to row."""

    rows: int  # that it was learned from
    between: float = 0.0  # the part that rows of one period share
    design: float = 1.0  # how many rows say as much as one would alone, where groups' rows are alike

    @property
    def shared(self) -> float:
        """What the mean of a batch varies by however large it is: its period, and the training rows' own error."""
        return self.between + self.design / max(self.rows, 1)

    def chance(self, found: float, rows: float, share: float) -> float:
        """Of a count as far from the training `share` as this one, on its side: a beta-binomial tail."""
        n = max(round(min(rows / self.design, _MOST_ROWS)), 1)
        weight = max(1 / self.shared - 1, 0.05)
        share = float(np.clip(share, least := 0.5 / (self.rows / self.design + 1), 1 - least))
        a, b, k = share * weight, (1 - share) * weight, np.arange(n + 1)
        masses = betaln(k + a, n - k + b) - betaln(a, b) - betaln(k + 1, n - k + 1) - np.log(n + 1)
        count = found * n / rows
        return float(np.exp(logsumexp(masses[k > count - 1] if count > share * n else masses[k < count + 1])))


@dataclass(frozen=True, eq=False)
class Clusters:
    """Which training rows belong together, as numbers from 0: in time, at two lengths, and in groups."""

    stretches: tuple[IntArray, ...] = ()
    groups: IntArray | None = None

    @classmethod
    def of(cls, time: pd.Series | None, groups: IntArray | None) -> "Clusters":
        if time is None:
            return cls((), groups)
        runs = time.rank(method="first", na_option="top").to_numpy(int) // _RUN
        return cls((periods_of(time)[0] + 1, runs), groups)

    @property
    def periods(self) -> int:
        return len(np.unique(self.stretches[0])) if self.stretches else 0

    def take(self, rows: IntArray) -> "Clusters":
        return Clusters(
            tuple(codes[rows] for codes in self.stretches), None if self.groups is None else self.groups[rows]
        )

    def variation(self, measures: list[FloatArray], rows: int) -> Variation:
        """The most that any of the measures varies. Each has a value for every row."""
        between = max((_alikeness(values, codes) for codes in self.stretches for values in measures), default=0.0)
        if self.groups is None or not rows:
            return Variation(rows, between)
        sizes = np.bincount(self.groups)
        alike = max((_alikeness(values, self.groups) for values in measures), default=0.0)
        return Variation(rows, between, float(1 + alike * (sizes @ sizes / sizes.sum() - 1)))

    def band(self, values: FloatArray) -> tuple[float, float]:
        """The least and the greatest mean of a stretch of time, each shrunk by what its own few rows explain."""
        offsets = [0.0]
        for codes in self.stretches:
            sizes, alike = np.bincount(codes), min(_alikeness(values, codes), 0.999)
            shrunk = np.bincount(codes, values - values.mean()) * alike / (sizes * alike + 1 - alike)
            offsets += [shrunk.min(), shrunk.max()]
        return float(values.mean() + min(offsets)), float(values.mean() + max(offsets))


def _alikeness(values: FloatArray, codes: IntArray) -> float:
    """The intraclass correlation, by one-way analysis of variance."""
    sizes, totals = np.bincount(codes), np.bincount(codes, values - values.mean() if len(values) else values)
    sizes, totals, n = sizes[sizes > 0], totals[sizes > 0], len(values)
    if not 1 < len(sizes) < n or not (total := n * values.var()):
        return 0.0
    among = totals**2 @ (1 / sizes)
    within, size = (total - among) / (n - len(sizes)), (n - sizes @ sizes / n) / (len(sizes) - 1)
    shared = max((among / (len(sizes) - 1) - within) / size, 0)
    return float(np.clip(shared / (shared + within), 0, 1))
