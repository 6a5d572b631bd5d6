"""The result of comparing new rows with a model's training rows."""

from dataclasses import asdict, dataclass

import pandas as pd

from imbalance_explorer.data.findings import Finding
from imbalance_explorer.display import captioned_html
from imbalance_explorer.errors import counted
from imbalance_explorer.metrics.wording import percent
from imbalance_explorer.model.card import Figure, caption_of


@dataclass(frozen=True, repr=False)
class Check:
    """True if the rows pass. Where they carry labels, `scores` are their true scores, to set beside `card_scores`."""

    rows: int
    changes: tuple[Finding, ...]  # in the columns that the model leans on first, and then in its outputs
    notes: tuple[Finding, ...]  # about how the rows were read
    flag_rate: float
    expected_flag_rate: float
    labelled: int
    scores: dict[str, Figure]
    card_scores: dict[str, Figure]

    @property
    def passed(self) -> bool:
        return not self.changes

    @property
    def columns(self) -> list[str]:
        """Those that have changed."""
        return list(dict.fromkeys(change.column for change in self.changes if change.column))

    @property
    def verdict(self) -> str:
        if self.passed:
            return f"No change from the training rows shows in {counted(self.rows, 'row')}."
        return "These rows differ from the training rows, so the scores on the model's card may not hold for them."

    @property
    def table(self) -> pd.DataFrame:
        """The flag rate and any true scores, beside the card's."""
        lines = {"Flagged": (percent(self.flag_rate), percent(self.expected_flag_rate))}
        for name, figure in self.scores.items():
            lines[caption_of(name)] = (
                figure.text(name),
                before.text(name) if (before := self.card_scores.get(name)) else "",
            )
        return pd.DataFrame.from_dict(lines, "index", columns=["These rows", "Expected"])

    def as_json(self) -> dict[str, object]:
        return {"passed": self.passed, "columns": self.columns} | asdict(self)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        findings = [f"  {finding}" for finding in (*self.changes, *self.notes)]
        return "\n".join([self.verdict, *findings, "", self.table.to_string()])

    def _repr_html_(self) -> str:
        return captioned_html(self.table, [self.verdict, *map(str, (*self.changes, *self.notes))])
