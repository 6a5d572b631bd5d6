"""What a column held in training, as shares of rows; the same counts for new rows; and where the two disagree.

A change must be both more than chance, which guards small batches, and large enough to matter, which guards large ones.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import stdtr

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.data.encoding import numbers
from imbalance_explorer.data.schema import Feature
from imbalance_explorer.data.table import Kind
from imbalance_explorer.errors import quoted
from imbalance_explorer.metrics.wording import percent
from imbalance_explorer.model.checking.variation import Clusters, Variation
from imbalance_explorer.model.explaining.usual import value_text

LEAST_SHIFT = 0.1  # in the share of rows up to a value, or in a category
LEAST_NEW = 0.02  # in the share of gaps, of unknown categories, or of values out of range
LEAST_FACTOR = 4  # in the typical size
_EDGES, _CATEGORIES, _FEWEST_ROWS = 15, 15, 5
# Places in a tally, before those of the marks: sums over the rows.
_ROWS, _FILLED, _OUTSIDE, _FAR, _SIZED, _LOG_SIZES, _MARKS = range(7)


@dataclass(frozen=True)
class Size:
    """The decimal logarithms of a column's magnitudes, zeros aside. Another unit moves them all alike."""

    mean: float
    deviation: float
    span: tuple[float, float]
    band: tuple[float, float]  # of the means of training periods
    variation: Variation


@dataclass(frozen=True)
class Profile:
    """`shares` of the filled rows are at most each of the `edges`, or are each of the `categories`."""

    name: str
    kind: Kind
    gaps: float
    gap_variation: Variation
    variation: Variation
    edges: tuple[float, ...] = ()
    categories: tuple[str, ...] = ()
    shares: tuple[float, ...] = ()
    span: tuple[float, float] | None = None  # rounded outwards, so as not to give a row's value
    outside: float = 0.0  # the share of new rows to expect beyond the span, or with unknown categories
    size: Size | None = None

    @classmethod
    def of(cls, column: pd.Series, kind: Kind, clusters: Clusters, gaps_only: bool = False) -> "Profile":
        is_gap = column.isna().to_numpy()
        gap_variation = clusters.variation([is_gap * 1.0], len(column))
        profile = cls(str(column.name), kind, float(is_gap.mean()), gap_variation, Variation(0))
        if gaps_only or is_gap.all():
            return profile
        column, clusters = column[~is_gap], clusters.take(np.flatnonzero(~is_gap))
        if kind == "text":
            counts = column.value_counts()
            common = counts[counts >= _FEWEST_ROWS].index[:_CATEGORIES]
            # Values seen once tell how often a new one comes (Good and Turing).
            profile = replace(profile, categories=tuple(common), outside=float((counts == 1).sum() / len(column)))
        else:
            values = numbers(column)
            edges = _edges(values)
            size = _size(values, clusters) if kind == "number" else None
            profile = replace(profile, edges=edges, span=_span(values), outside=2 / (len(values) + 1), size=size)
        marks = [mark * 1.0 for mark in profile._marks(column)]
        variation = clusters.variation(marks, len(column))
        # Any new period may be the most extreme so far.
        outside = min(profile.outside * variation.design + 2 * variation.between / (clusters.periods + 1), 1)
        return replace(profile, variation=variation, shares=tuple(float(m.mean()) for m in marks), outside=outside)

    @property
    def tests(self) -> int:
        return len(self.shares) + 4

    @property
    def tally_length(self) -> int:
        return _MARKS + len(self.shares)

    def tally(self, column: pd.Series, feature: Feature | None = None) -> FloatArray:
        """Sums over new rows, so that the tallies of a batch's chunks add up."""
        tally, filled = np.zeros(self.tally_length), column.dropna()
        tally[[_ROWS, _FILLED]] = len(column), len(filled)
        if self.kind == "text" and feature:
            tally[_OUTSIDE] = (~filled.isin(feature.categories)).sum()
        elif self.span:
            values, (low, high) = numbers(filled), self.span
            beyond = np.maximum(low - values, values - high)
            tally[[_OUTSIDE, _FAR]] = np.count_nonzero(beyond > 0), np.count_nonzero(beyond > high - low)
            logs = np.log10(np.abs(values[values != 0]))
            tally[[_SIZED, _LOG_SIZES]] = len(logs), logs.sum()
        tally[_MARKS:] = [np.count_nonzero(mark) for mark in self._marks(filled)]
        return tally

    def changes(self, tally: FloatArray, level: float, known_factor: float | None = None) -> Iterator[str]:
        """Each change, in words that follow the column's name. `level` is the chance of a false alarm in each test.

        `known_factor` is a change of unit that other columns have shown.
        """
        rows, filled = tally[_ROWS], tally[_FILLED]
        gaps = 1 - filled / rows
        matters = gaps - self.gaps > LEAST_NEW + self.gaps * (1 - self.gaps) / 4
        if matters and self.gap_variation.chance(rows - filled, rows, self.gaps) < level:
            yield f"is empty in {percent(gaps)} of rows, against {percent(self.gaps)} in training"
        if not (filled and self.variation.rows):
            return
        if factor := self._factor(tally, level) or known_factor:
            rounded = value_text(float(f"{max(factor, 1 / factor):.1g}"))
            times = f"{rounded} times" if factor > 1 else f"1/{rounded} of"
            yield f"is about {times} its size in training, as if in another unit"
        elif self._is_outside(tally, level):
            share = percent(tally[_OUTSIDE] / filled)
            if self.span:
                low, high = map(self._shown, self.span)
                yield f"lies outside its training range, {low} to {high}, in {share} of rows"
            else:
                yield f"has categories that training never saw in {share} of rows"
        elif shift := self.shift(tally, level, LEAST_SHIFT):
            yield shift

    def _marks(self, filled: pd.Series) -> list[BoolArray]:
        if self.kind == "text":
            places = pd.Categorical(filled.where(filled.isin(self.categories)), self.categories).codes
            return [places == place for place in range(len(self.categories))]
        values = numbers(filled)
        return [values <= edge for edge in self.edges]

    def _factor(self, tally: FloatArray, level: float) -> float | None:
        if (size := self.size) is None or not (count := tally[_SIZED]):
            return None
        mean, variation = tally[_LOG_SIZES] / count, size.variation
        # A new period may lie beyond all training periods by about a third of their standard deviation.
        variance = (
            (1 - variation.between) * min(variation.design / count, 1) + variation.shared - 0.9 * variation.between
        )
        beyond = max(size.band[0] - mean, mean - size.band[1]) / (max(size.deviation, 1e-9) * np.sqrt(variance))
        # There is one such test to a column's many shares, so it can have a good part of their allowance.
        is_rare = stdtr(variation.rows - 1, -beyond) < level * self.tests / 4
        # The mean of a few logarithms is far from normal, above all in a column that is mostly zeros.
        is_news = count >= _FEWEST_ROWS or (count == tally[_FILLED] and not size.span[0] <= mean <= size.span[1])
        if is_news and is_rare and abs(mean - size.mean) > np.log10(LEAST_FACTOR):
            return float(10 ** np.clip(mean - size.mean, -30, 30))
        return None

    def _is_outside(self, tally: FloatArray, level: float) -> bool:
        filled, steady = tally[_FILLED], replace(self.variation, between=0.0)
        cases = (
            (tally[_OUTSIDE], self.variation, self.outside),
            (tally[_FAR], steady, steady.design / (steady.rows + 1)),
        )
        return any(
            found / filled > 1.5 * share + LEAST_NEW and variation.chance(found, filled, share) < level
            for found, variation, share in cases
        )

    def shift(self, tally: FloatArray, level: float, least: float) -> str | None:
        """The largest move of a share that is beyond both chance and `least`, in words."""
        filled, counts = tally[_FILLED], tally[_MARKS:]
        moves = np.abs(counts / filled - self.shares)
        for place in np.argsort(-moves)[: np.count_nonzero(moves > least)]:
            if self.variation.chance(counts[place], filled, self.shares[place]) < level:
                what = (
                    quoted(self.categories[place]) if self.categories else f"at most {self._shown(self.edges[place])}"
                )
                now, before = percent(counts[place] / filled), percent(self.shares[place])
                return f"is {what} in {now} of rows, against {before} in training"
        return None

    def _shown(self, value: float) -> str:
        if self.kind == "date":
            return str(np.datetime64(int(np.clip(value, -1e12, 1e12)), "s").astype("datetime64[D]"))
        return value_text(value)


def _edges(values: FloatArray) -> tuple[float, ...]:
    """Quantiles, each moved halfway to the next value, since another format may round the values themselves."""
    edges = np.quantile(values, np.arange(1, _EDGES + 1) / (_EDGES + 1), method="inverted_cdf")
    distinct = np.unique(values)
    places = np.unique(np.minimum(np.searchsorted(distinct, edges), len(distinct) - 2))
    return tuple((distinct[places] / 2 + distinct[places + 1] / 2).tolist()) if len(distinct) > 1 else ()


def _span(values: FloatArray) -> tuple[float, float]:
    low, high = np.clip([values.min(), values.max()], -1e300, 1e300)
    step = 10.0 ** (np.floor(np.log10(max((high - low) or abs(high), 1e-30))) - 1)
    return float(min(np.floor(low / step) * step, low)), float(max(np.ceil(high / step) * step, high))


def _size(values: FloatArray, clusters: Clusters) -> Size | None:
    rows = np.flatnonzero(values)
    if len(rows) < 2 * _FEWEST_ROWS:
        return None
    logs, clusters = np.log10(np.abs(values[rows])), clusters.take(rows)
    ends = float(np.floor(10 * logs.min()) / 10), float(np.ceil(10 * logs.max()) / 10)
    return Size(float(logs.mean()), float(logs.std()), ends, clusters.band(logs), clusters.variation([logs], len(rows)))
