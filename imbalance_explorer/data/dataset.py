"""A table with its target chosen: what everything else trains on."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from imbalance_explorer.arrays import BoolArray, IntArray
from imbalance_explorer.data.checks.quality import check
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.table import Table
from imbalance_explorer.display import captioned_html
from imbalance_explorer.errors import quoted


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Features `X`, with text and gaps as they came, and labels `y`, True for positive."""

    table: Table
    X: pd.DataFrame
    y: BoolArray
    groups: IntArray | None  # rows that share a number stay on one side of every split
    group_column: str | None
    target: str
    target_guessed: bool
    positive: tuple[str, ...]
    labels: dict[str, int]  # commonest first
    left_out: dict[str, str]
    notes: tuple[Finding, ...]  # the findings that loading gave for free
    lines: pd.Index

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def positive_name(self) -> str:
        return " or ".join(self.positive)

    @property
    def negative_name(self) -> str:
        rest = [label for label in self.labels if label not in self.positive]
        if len(rest) == 1:
            return rest[0]
        return f"not {self.positive_name}" if len(self.positive) == 1 else f"neither {' nor '.join(self.positive)}"

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """What the user should know. The checks that read every row run on first use."""
        return (*self.notes, *check(self.X, self.y, self.lines))

    def summary(self) -> dict[str, str]:
        """The main facts, by caption."""
        positives = int(self.y.sum())
        return {
            "Rows": f"{len(self.y):,}",
            "Features": f"{self.X.shape[1]:,}",
            "Target": quoted(self.target) + (" (guessed)" if self.target_guessed else ""),
            "Positive": f"{positives:,} {quoted(self.positive_name)} ({self.y.mean():.2%})",
            "Negative": f"{len(self.y) - positives:,} {quoted(self.negative_name)}",
        }

    def __repr__(self) -> str:
        facts = ", ".join(f"{caption.lower()} {fact}" for caption, fact in self.summary().items())
        return f"<Dataset {quoted(self.name)}: {facts}>"

    def _repr_html_(self) -> str:
        return captioned_html(pd.DataFrame({self.name: self.summary()}), [finding.message for finding in self.findings])
