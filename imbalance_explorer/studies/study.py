"""The results of a comparison."""

from dataclasses import dataclass, field

import pandas as pd

from imbalance_explorer.display import captioned_html
from imbalance_explorer.studies.protocol import Protocol
from imbalance_explorer.studies.trials import any_metric

RUN_COLUMNS = ["dataset", "method", "repeat", "metric", "score", "hidden", "l2", "seconds", "tp", "fp", "fn", "tn"]


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """`runs` has a row for each dataset, method and repeat, with its score and counts on the test part.

    `skipped` gives the reason for each dataset that has no runs: it could not be split, say, or the study
    was stopped first.
    """

    metric: str
    protocol: Protocol
    runs: pd.DataFrame
    skipped: dict[str, str] = field(default_factory=dict)
    stopped: bool = False
    how: dict[str, str] = field(default_factory=dict)  # by dataset, where it was not simply split at random

    @property
    def metric_label(self) -> str:
        return any_metric(self.metric).label

    @property
    def higher_is_better(self) -> bool:
        return any_metric(self.metric).higher_is_better

    @property
    def means(self) -> pd.DataFrame:
        """The mean test score, datasets × methods."""
        return self._over_repeats("score", "mean")

    @property
    def spreads(self) -> pd.DataFrame:
        """The test score's standard deviation over the repeats."""
        return self._over_repeats("score", "std")

    @property
    def times(self) -> pd.DataFrame:
        """The mean processor seconds to sample, train and score with the chosen settings."""
        return self._over_repeats("seconds", "mean")

    @property
    def best(self) -> pd.DataFrame:
        """True for each dataset's best mean, and for all that tie with it."""
        means = (self.means if self.higher_is_better else -self.means).round(12)
        return means.eq(means.max(axis=1), axis=0)

    @property
    def table(self) -> pd.DataFrame:
        """Text such as "0.912 ± 0.034", with a star after each dataset's best."""
        if self.runs.empty:
            return self.means
        spreads = self.spreads.map(lambda spread: "" if pd.isna(spread) else f" ± {spread:.3f}")
        return self.means.map("{:.3f}".format) + spreads + self.best.map(lambda best: " *" if best else "")

    @property
    def notes(self) -> list[str]:
        """What to read beside `table`."""
        direction = "highest" if self.higher_is_better else "lowest"
        return [
            f"{self.metric_label} on the test part: mean ± standard deviation, repeats = "
            f"{self.protocol.repeats}. A star marks the {direction} mean.",
            *(f"{name}: {how}" for name, how in self.how.items() if name not in self.skipped),
            *self.omissions,
        ]

    @property
    def omissions(self) -> list[str]:
        return [f"{name} was left out. {reason}" for name, reason in self.skipped.items()]

    def __repr__(self) -> str:
        return "\n".join([*([] if self.runs.empty else [self.table.to_string()]), *self.notes])

    def _repr_html_(self) -> str:
        return captioned_html(self.table, self.notes)

    def _over_repeats(self, column: str, statistic: str) -> pd.DataFrame:
        keys = ["dataset", "method"]
        rows, columns = (pd.Index(self.runs[key].unique(), name=key) for key in keys)
        values = self.runs[column].astype(float).groupby([self.runs[key] for key in keys]).agg(statistic)
        return values.unstack().reindex(index=rows, columns=columns)
