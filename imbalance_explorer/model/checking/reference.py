"""The training rows as a model remembers them: enough to tell when new rows differ, and no row."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logit

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.schema import Schema
from imbalance_explorer.errors import quoted
from imbalance_explorer.metrics.wording import percent
from imbalance_explorer.model.checking.profile import Profile
from imbalance_explorer.model.checking.ties import Ties
from imbalance_explorer.model.checking.variation import Clusters, Variation
from imbalance_explorer.model.explaining.variants import score_variants

CHANGED = "changed"  # the kind of a finding
FALSE_ALARMS = 0.02  # the chance that is shared out among all the tests of a batch
LEAST_SCORE_SHIFT, LEAST_FLAG_FACTOR, LEAST_FLAG_SHIFT = 0.25, 1.5, 0.01
_MOST_ROWS, _SHUFFLED_ROWS = 100_000, 10_000


class Outputs(NamedTuple):
    """What a model said of some training rows."""

    rows: IntArray
    probabilities: FloatArray
    flags: BoolArray


@dataclass(frozen=True)
class Expected:
    """The model's usual probabilities, and the share of rows that it flags."""

    probabilities: Profile
    flag_rate: float
    flag_variation: Variation

    @classmethod
    def of(cls, outputs: Outputs, clusters: Clusters) -> "Expected":
        clusters, flags = clusters.take(outputs.rows), outputs.flags
        profile = Profile.of(pd.Series(outputs.probabilities, name="probability"), "number", clusters)
        return cls(profile, float(flags.mean()), clusters.variation([flags * 1.0], len(flags)))

    def flags_differ(self, flags: BoolArray, level: float) -> bool:
        low, high = sorted([float(flags.mean()), self.flag_rate])
        matters = high > LEAST_FLAG_FACTOR * low + LEAST_FLAG_SHIFT or 1 - high < (1 - low) / 3 - LEAST_FLAG_SHIFT
        return matters and self.flag_variation.chance(flags.sum(), len(flags), self.flag_rate) < level

    def shift(self, probabilities: FloatArray, level: float) -> str | None:
        tally = self.probabilities.tally(pd.Series(probabilities))
        return self.probabilities.shift(tally, level, LEAST_SCORE_SHIFT)


@dataclass(frozen=True)
class Reference:
    """`leaning` is each column's share in how far shuffling moves the model's log-odds.

    New rows' scores lie between those `out_of_fold` and those that the final model gives the rows that it has
    `seen`, so they have changed only when they differ from both.
    """

    columns: tuple[Profile, ...]
    leaning: tuple[float, ...]
    out_of_fold: Expected
    seen: Expected
    ties: Ties = Ties()  # noqa: RUF009 - it is frozen

    @classmethod
    def of(
        cls,
        X: pd.DataFrame,
        schema: Schema,
        time_column: str | None,
        clusters: Clusters,
        outputs: tuple[Outputs, Outputs],
        score: Callable[[pd.DataFrame], FloatArray],
    ) -> "Reference":
        """`outputs` are those out of fold and those of the final model, whose probabilities `score` gives."""
        rows = some_rows(len(X), _MOST_ROWS)
        some, kinds = clusters.take(rows), {feature.name: feature.form.kind for feature in schema.features}
        # The time moves on, and other dates reach the model only as their distance from it.
        exempt = {name for name, kind in kinds.items() if time_column and (name == time_column or kind == "date")}
        columns = tuple(Profile.of(X[name].take(rows), kinds[name], some, name in exempt) for name in kinds)
        leaning = _leaning(X, score)
        by_leaning = [profile.name for _, profile in sorted(zip(leaning, columns, strict=True), key=lambda p: -p[0])]
        tied = [name for name in by_leaning if time_column and kinds[name] == "number" and name not in exempt]
        out_of_fold, seen = (Expected.of(each, clusters) for each in outputs)
        return cls(columns, leaning, out_of_fold, seen, Ties.of(X[tied].take(rows)))

    def tally(self, X: pd.DataFrame, schema: Schema) -> FloatArray:
        """Sums over new rows, so that the tallies of a batch's chunks add up."""
        pairs = zip(self.columns, schema.features, strict=True)
        tallies = [profile.tally(X[feature.name], feature) for profile, feature in pairs]
        return np.concatenate([*tallies, self.ties.tally(X)])

    def changes(self, tally: FloatArray, probabilities: FloatArray, flags: BoolArray) -> Iterator[Finding]:
        """The columns that the model leans on come first, and then its own outputs."""
        level = FALSE_ALARMS / sum(profile.tests for profile in (*self.columns, self.seen.probabilities))
        tallies = np.split(tally, np.cumsum([profile.tally_length for profile in self.columns]))
        factors = self.ties.factors(tallies[-1])
        for place in np.argsort(-np.array(self.leaning), kind="stable"):
            profile = self.columns[place]
            name = quoted(profile.name)
            if changes := list(profile.changes(tallies[place], level, factors.get(profile.name))):
                yield Finding(
                    CHANGED, f"Column {name} {', and '.join(changes)}.", profile.name, f"Column {name} has changed."
                )
        if self.out_of_fold.flags_differ(flags, level) and self.seen.flags_differ(flags, level):
            now, usual = percent(flags.mean()), percent(self.out_of_fold.flag_rate)
            yield Finding(CHANGED, f"The model flags {now} of these rows, where {usual} was expected.")
        elif (shift := self.out_of_fold.shift(probabilities, level)) and self.seen.shift(probabilities, level):
            yield Finding(CHANGED, f"The probability {shift}.")


def some_rows(count: int, most: int) -> IntArray:
    """All the rows, or a fixed draw of `most`, in their order."""
    return np.arange(count) if count <= most else np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def _leaning(X: pd.DataFrame, score: Callable[[pd.DataFrame], FloatArray]) -> tuple[float, ...]:
    X = X.take(some_rows(len(X), int(np.clip(_SHUFFLED_ROWS // X.shape[1], 20, 400))))
    places, donors = np.arange(len(X)), np.random.default_rng(0).permutation(len(X))
    own, shuffled = score(X), score_variants(score, X, ((name, places, X[name].take(donors)) for name in X))
    own, *others = (logit(scores.clip(1e-6, 1 - 1e-6)) for scores in (own, *shuffled))
    moves = np.abs(np.array(others) - own).mean(axis=1)
    return tuple((moves / max(moves.sum(), 1e-12)).tolist())
