"""The paper's table: the rules side by side, with intervals, baselines and a verdict."""

from contextlib import suppress
from functools import cached_property

import numpy as np
import pandas as pd

from imbalance_explorer.ensembles.best_column import ColumnScores, best_column
from imbalance_explorer.ensembles.choice import Mix
from imbalance_explorer.ensembles.evaluation import Evaluation, HeldOutScores
from imbalance_explorer.ensembles.result import Result, label_of
from imbalance_explorer.ensembles.rules import RULES
from imbalance_explorer.ensembles.scores import EmptySelection, PoolScores
from imbalance_explorer.ensembles.selection import Selection
from imbalance_explorer.metrics.table import metric_named
from imbalance_explorer.metrics.thresholds import SAVING, Threshold
from imbalance_explorer.validation.partition import Part

PICK, VERDICT, CONSTANT = "Your pick", "Against the best member", "Always negative"
_SHOWN = ("g_mean", "fnr", "fpr")
_Key = tuple[object, ...]


class Summary:
    """Under a decision with an aim, every row takes that decision and is judged by that aim.

    Otherwise each has its own threshold, and G-mean judges. Rows are kept, so a click adds only its own.
    """

    def __init__(self, pool: PoolScores) -> None:
        self.pool = pool
        self._kept: tuple[Threshold | None, dict[_Key, Result]] = None, {}

    def table(
        self, pick: Selection | None = None, t: float = 0.4, size: int | None = None, part: Part = "validation"
    ) -> pd.DataFrame:
        """As text. `pick` gets a row of its own only where it is not simply one of the rules."""
        aim = _aim(pick)
        best, rows = self._rule("best", aim, part), {}
        if pick is not None and self.row_of(pick) == PICK:
            rows[PICK] = {"Members": str(len(pick.members))} | _texts(getattr(pick, part), best, aim)
        for name, rule in RULES.items():
            rows[rule.label] = {"Members": "0"}
            with suppress(EmptySelection):
                members = str(len(self.pool.choose(name, t, size).mix.scored))
                rows[rule.label] = {"Members": members} | _texts(self._rule(name, aim, part, t, size), best, aim)
        rows |= {label: _texts(card, best, aim) for label, card in self._baselines(aim, part).items()}
        return _with_bare_constant(pd.DataFrame.from_dict(rows, orient="index").reindex(list(rows)).fillna(""))

    def row_of(self, pick: Selection) -> str:
        """The label of the row that is this ensemble."""
        rule = RULES.get(pick.rule or "")
        return rule.label if rule and pick.decision in (_aim(pick), Threshold(rule.threshold)) else PICK

    def against_baselines(self, pick: Selection, part: Part = "validation") -> pd.DataFrame:
        """As text: the pick and each baseline by its aim, and how the pick fares against each."""
        aim, card = _aim(pick), getattr(pick, part)
        measure = _measure(aim)
        rows = {"This ensemble": [card.text(measure), ""]}
        for label, other in self._baselines(aim, part).items():
            rows[label] = [other.text(measure), _verdict(card, other, measure)]
        columns = [label_of(measure), "The ensemble is"]
        return _with_bare_constant(pd.DataFrame.from_dict(rows, orient="index", columns=columns))

    @cached_property
    def _best_column(self) -> tuple[ColumnScores, dict[int, ColumnScores]]:
        return best_column(self.pool.partition)

    def _cards(self, aim: Threshold | None) -> dict[_Key, Result]:
        kept = self._kept = self._kept if self._kept[0] == aim else (aim, {})
        return kept[1]

    def _rule(self, name: str, aim: Threshold | None, part: Part, t: float = 0.4, size: int | None = None) -> Result:
        cards, key = self._cards(aim), (name, part, {"TB": t, "CD": size}.get(name))
        if key not in cards:
            cards[key] = getattr(self.pool.selection(self.pool.choose(name, t, size), aim), part)
        return cards[key]

    def _baselines(self, aim: Threshold | None, part: Part) -> dict[str, Result]:
        partition, cards, (column, by_fold) = self.pool.partition, self._cards(aim), self._best_column

        def fixed(scores: HeldOutScores, decision: Threshold) -> Evaluation:
            return Evaluation(partition, scores, dict.fromkeys(partition.choosers, scores), decision)

        baselines = {}
        if reference := self.pool.reference:
            baselines[reference.member.label] = fixed(Mix((reference,)), aim or Threshold(0.5))
        baselines[f"Best single column: {column.name}"] = Evaluation(
            partition, column, by_fold, aim or Threshold("prior")
        )
        baselines[CONSTANT] = fixed(column, Threshold(np.inf, costs=aim.costs if aim else None))
        for label, evaluation in baselines.items():
            if (label, part) not in cards:
                cards[label, part] = evaluation.result(part)
        return {label: cards[label, part] for label in baselines}


def _with_bare_constant(table: pd.DataFrame) -> pd.DataFrame:
    """A constant answer finds nothing on any rows, so its figures need no interval."""
    table.loc[CONSTANT] = [text.partition(" (")[0] for text in table.loc[CONSTANT]]
    return table


def _aim(pick: Selection | None) -> Threshold | None:
    return pick.decision if pick and pick.decision.measure else None


def _measure(aim: Threshold | None) -> str:
    return (aim and aim.measure) or "g_mean"


def _texts(card: Result, best: Result, aim: Threshold | None) -> dict[str, str]:
    measure = _measure(aim)
    figures = {label_of(name): card.text(name) for name in (measure, *_SHOWN[measure != "g_mean" :])}
    return figures | {VERDICT: "" if card is best else _verdict(card, best, measure)}


def _verdict(card: Result, other: Result, measure: str) -> str:
    """From the paired 95% interval: overlapping intervals prove nothing on shared rows."""
    low, high = card.lead_over(other, measure)
    if low <= 0 <= high:
        return "not distinguishable"
    return "better" if (low > 0) == (measure == SAVING or metric_named(measure).higher_is_better) else "worse"
