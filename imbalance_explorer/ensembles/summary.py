"""The paper's table: the rules side by side, with intervals, reference rows and a verdict."""

from contextlib import suppress
from functools import cached_property

import numpy as np
import pandas as pd

from imbalance_explorer.ensembles.choice import Choice, Mix
from imbalance_explorer.ensembles.rules import RULES
from imbalance_explorer.ensembles.scores import EmptySelection, PoolScores
from imbalance_explorer.ensembles.selection import Selection
from imbalance_explorer.metrics.scorecard import LABELS, Scorecard
from imbalance_explorer.metrics.thresholds import Threshold

SHOWN = ("g_mean", "balanced_accuracy", "fnr", "fpr")
VERDICT = "G-mean against the best member"


class Summary:
    """Rows are kept once worked out, so a click adds only its own."""

    def __init__(self, pool: PoolScores) -> None:
        self.pool = pool
        self._rows: dict[tuple[object, ...], dict[str, str]] = {}

    def table(
        self, pick: Selection | None = None, t: float = 0.4, size: int | None = None, part: str = "validation"
    ) -> pd.DataFrame:
        """Text for the `part` "validation", "test" or "in_sample". Each rule has its own default threshold."""
        rows = {} if pick is None else {"Your pick": self._row(pick, part)}
        for name, rule in RULES.items():
            key = name, part, {"TB": t, "CD": size}.get(name)
            if key not in self._rows:
                self._rows[key] = {"Members": "0"}
                with suppress(EmptySelection):
                    self._rows[key] = self._row(self.pool.selection(self.pool.choose(name, t, size)), part)
            rows[rule.label] = self._rows[key]
        for label, cut in ("Class-weighted logistic regression", 0.5), ("Always negative", np.inf):
            if (reference := self.pool.reference) and (label, part) not in self._rows:
                mix, partition = Mix((reference,)), self.pool.partition
                alone = Selection(partition, Choice(mix, dict.fromkeys(partition.choosers, mix), None), Threshold(cut))
                self._rows[label, part] = self._row(alone, part) | ({"Members": "", "Threshold": ""} if cut > 1 else {})
            rows[label] = self._rows.get((label, part), {})
        return pd.DataFrame.from_dict(rows, orient="index").reindex(list(rows)).fillna("")

    def verdict(self, chosen: Selection, part: str) -> str:
        """From the paired 95% interval: overlapping intervals prove nothing on shared rows."""
        low, high = getattr(chosen, part).lead_over(getattr(self._best, part))
        return "better" if low > 0 else "worse" if high < 0 else "not distinguishable"

    @cached_property
    def _best(self) -> Selection:
        return self.pool.selection(self.pool.choose("best"))

    def _row(self, chosen: Selection, part: str) -> dict[str, str]:
        card: Scorecard = getattr(chosen, part)
        return (
            {"Members": str(len(chosen.chosen)), "Threshold": f"{chosen.threshold:.3f}"}
            | {LABELS[name]: card.text(name) for name in SHOWN}
            | {VERDICT: "" if chosen.rule == "best" and not chosen.decision.tuned else self.verdict(chosen, part)}
        )
