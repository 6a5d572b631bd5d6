"""What a model is for and how good it was found to be, for whoever is handed it."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from imbalance_explorer.display import captioned_html
from imbalance_explorer.errors import listed, quoted
from imbalance_explorer.metrics.scorecard import LABELS, Scorecard
from imbalance_explorer.metrics.thresholds import SAVING
from imbalance_explorer.metrics.wording import money

SHOWN = ("tpr", "fpr", "precision", "g_mean", "roc_auc", "average_precision", "brier")


@dataclass(frozen=True)
class Figure:
    """A metric with its 95% interval."""

    value: float
    low: float
    high: float

    def text(self, name: str) -> str:
        if name == SAVING:
            return "{} ({} to {})".format(*map(money, (self.value, self.low, self.high)))
        return f"{self.value:.3f} ({self.low:.3f}–{self.high:.3f})"


def figures_of(card: Scorecard, names: tuple[str, ...] = SHOWN) -> dict[str, Figure]:
    """Those of the metrics that the card's rows can give."""
    found = {name: (card[name], *card.interval(name)) for name in names}
    return {name: Figure(*map(float, numbers)) for name, numbers in found.items() if np.isfinite(numbers).all()}


def caption_of(metric: str) -> str:
    return LABELS.get(metric, metric.capitalize())


@dataclass(frozen=True, repr=False)
class Card:
    """Print it, or read its fields. `scores` are those of the validated ensemble, before it learned from all rows."""

    data: str
    rows: int
    positives: int
    target: str
    classes: tuple[str, str]  # the positive one first
    columns: dict[str, str]  # their types
    left_out: dict[str, str]  # and why
    validation: str
    worth: str
    scores: dict[str, Figure]
    decision: str
    members: dict[str, float]  # their weights
    date: str
    versions: dict[str, str]

    @property
    def facts(self) -> dict[str, str]:
        """The main facts, by caption."""
        return {
            "Data": f"{quoted(self.data)}, {self.rows:,} rows",
            "Target": quoted(self.target),
            "Positive": f"{self.positives:,} {quoted(self.classes[0])}",
            "Negative": f"{self.rows - self.positives:,} {quoted(self.classes[1])}",
            "Decision": self.decision,
            "Validation": self.validation,
            "Worth": self.worth,
            "Trained": self.date,
            "Versions": listed([f"{name} {version}" for name, version in self.versions.items()]),
        }

    @property
    def headline(self) -> str:
        """The two rates with their intervals, in a sentence."""

        def per_100(name: str) -> str:
            shares = asdict(self.scores[name]).values()
            return "{} ({} to {})".format(*(f"{100 * s:.{0 if 0.1 <= s <= 0.99 else 1}f}" for s in shares))

        if not {"tpr", "fpr"} <= self.scores.keys():
            return self.worth
        return f"Of 100 positives this catches {per_100('tpr')}, at {per_100('fpr')} false alarms in 100 negatives."

    def as_json(self) -> dict[str, object]:
        return asdict(self)

    @property
    def _sections(self) -> dict[str, dict[str, str]]:
        return {
            "Model": self.facts,
            "Scores (95% intervals)": {caption_of(name): figure.text(name) for name, figure in self.scores.items()},
            "Columns": {quoted(name): kind for name, kind in self.columns.items()},
            "Left out": {quoted(name): reason for name, reason in self.left_out.items()},
            "Members": {name: f"{weight:.3f}" for name, weight in self.members.items()},
        }

    def __repr__(self) -> str:
        parts = []
        for heading, lines in self._sections.items():
            if width := max(map(len, lines), default=0):
                parts.append(
                    "\n".join([heading, *(f"  {caption:<{width}}  {text}" for caption, text in lines.items())])
                )
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        with pd.option_context("display.max_colwidth", None):
            tables = (pd.DataFrame({heading: lines}) for heading, lines in self._sections.items() if lines)
            return "".join(captioned_html(table, []) for table in tables)
