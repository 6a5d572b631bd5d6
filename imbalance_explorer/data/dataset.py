"""A table with its target chosen: what everything else trains on."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from imbalance_explorer.arrays import BoolArray, IntArray
from imbalance_explorer.data.checks.quality import check
from imbalance_explorer.data.checks.roles import LEAK, withdrawal
from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.schema import Schema
from imbalance_explorer.data.table import Table
from imbalance_explorer.display import captioned_html
from imbalance_explorer.errors import listed, quoted


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Features `X`, with text and gaps as they came, and labels `y`, True for positive.

    `groups` and `time` say how models are validated, and are None where the rows have none.
    """

    table: Table
    choices: Choices  # `load` gives this dataset again from them and its table
    frame: pd.DataFrame  # the labelled rows with all their columns, indexed as `X`
    X: pd.DataFrame
    y: BoolArray
    groups: IntArray | None  # rows that share a number stay on one side of every split
    group_column: str | None
    time_column: str | None
    new_people: bool  # whether a scored row's group must be absent from training, under a time too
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

    @property
    def time(self) -> pd.Series | None:
        return None if self.time_column is None else self.frame[self.time_column]

    @property
    def time_feature(self) -> str | None:
        """The time's column, if `X` has it for the encoder to derive features from."""
        return self.time_column if self.time_column in self.X else None

    @property
    def guessed(self) -> dict[str, str]:
        """The columns that were guessed as "time" and as "groups"."""
        columns = {"time": self.time_column, "groups": self.group_column}
        return {name: column for name, column in columns.items() if column and getattr(self.choices, name) is None}

    @property
    def leaks(self) -> list[str]:
        """The columns that are left out as leaks."""
        return [name for name, reason in self.left_out.items() if reason == LEAK]

    @property
    def without_leaks(self) -> str:
        """The end of the sentence that says how a score was got."""
        return f", without {listed(list(map(quoted, self.leaks)), 5)}" if self.leaks else ""

    def remarks(self, withdrawn: tuple[str, ...] = ()) -> list[str]:
        """Why a score on this data may flatter. `withdrawn` names further guesses that a split could not follow."""
        kept = dict.fromkeys(
            quoted(note.column) for note in self.notes if note.kind == "leak" and note.column in self.X
        )
        leak = f"It learns from {listed(list(kept), 5)}, which may be a leak: if so, this score will not hold in use."
        return [
            *([leak] if kept else []),
            *(note.message for note in self.notes if note.kind == "withdrawn"),
            *(withdrawal(name, self.guessed[name]) for name in withdrawn),
        ]

    @cached_property
    def schema(self) -> Schema:
        """What types later rows as `X` is typed."""
        return Schema.of(self.table, self.X, self.target)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """What the user should know. The checks that read every row run on first use."""
        return (*self.notes, *check(self.X, self.y, self.lines))

    def summary(self) -> dict[str, str]:
        """The main facts, by caption."""
        positives = int(self.y.sum())
        roles = {"time": self.time_column, "groups": self.group_column}
        return {
            "Rows": f"{len(self.y):,}",
            "Features": f"{self.X.shape[1]:,}",
            "Target": quoted(self.target) + (" (guessed)" if self.target_guessed else ""),
            "Positive": f"{positives:,} {quoted(self.positive_name)} ({self.y.mean():.2%})",
            "Negative": f"{len(self.y) - positives:,} {quoted(self.negative_name)}",
            **{
                role.capitalize(): quoted(column) + " (guessed)" * (role in self.guessed)
                for role, column in roles.items()
                if column
            },
            **({"Leaks": f"{listed(list(map(quoted, self.leaks)))} (left out)"} if self.leaks else {}),
        }

    def __repr__(self) -> str:
        facts = ", ".join(f"{caption.lower()} {fact}" for caption, fact in self.summary().items())
        return f"<Dataset {quoted(self.name)}: {facts}>"

    def _repr_html_(self) -> str:
        return captioned_html(pd.DataFrame({self.name: self.summary()}), [finding.message for finding in self.findings])
