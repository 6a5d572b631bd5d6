"""Chosen members and a decision on their mean score, with what they achieve on rows that they did not see."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from imbalance_explorer.display import captioned_html
from imbalance_explorer.ensembles.choice import Choice
from imbalance_explorer.ensembles.evaluation import Evaluation
from imbalance_explorer.ensembles.result import Result, label_of
from imbalance_explorer.ensembles.scored import Scored
from imbalance_explorer.errors import InputError
from imbalance_explorer.metrics.calibration import Calibration
from imbalance_explorer.metrics.thresholds import SAVING, Cut, Threshold
from imbalance_explorer.metrics.wording import cut_in_words
from imbalance_explorer.validation.partition import Part, Partition


@dataclass(frozen=True, eq=False, repr=False)
class Selection:
    """`validation`, `test` and `in_sample` give any metric by name."""

    partition: Partition
    choice: Choice
    decision: Threshold

    def __post_init__(self) -> None:
        _ = self._evaluation.stakes  # costs that the rows cannot give are refused at once

    @property
    def chosen(self) -> tuple[Scored, ...]:
        return self.choice.mix.scored

    @property
    def members(self) -> list[str]:
        return [scored.member.name for scored in self.chosen]

    @property
    def weights(self) -> pd.Series:
        """By member. They sum to 1, and are equal under the paper's rules."""
        return pd.Series(self.choice.mix.weights, pd.Index(self.members, name="member"), name="weight")

    @property
    def rule(self) -> str | None:
        """None for members picked by name."""
        return self.choice.rule

    @property
    def cut(self) -> Cut:
        return self._evaluation.cut

    @property
    def threshold(self) -> float:
        """The mean score from which a row is flagged. Where costs differ by row, a typical row's."""
        return self.cut.threshold

    @cached_property
    def calibration(self) -> Calibration:
        """From the mean score to a probability, learned on the out-of-fold scores."""
        return Calibration.fit(self.partition.y[self.partition.rows], self.choice.mix.out_of_fold)

    @property
    def cut_in_words(self) -> str:
        """Whom it flags, by probability, and what that assumes."""
        return cut_in_words(self.decision, self.cut, self.calibration)

    @cached_property
    def in_sample(self) -> Result:
        """Chosen and scored on the same folds, as the paper does. It flatters the choice."""
        return self._evaluation.result("in_sample")

    @cached_property
    def test(self) -> Result | None:
        """On the rows that were set aside first, or None if there are none."""
        return self._evaluation.result("test") if len(self.partition.test.scored) else None

    @cached_property
    def validation(self) -> Result:
        """Cross-fitted: each fold is scored with the members, threshold and calibration from its choosers."""
        return self._evaluation.result("validation")

    def savings(self, part: Part = "validation") -> pd.DataFrame:
        """What this decision saves against flagging none, beside the best single cut-off and flagging all.

        Returns
        -------
        A row for each, with `saving`, its 95% interval from `low` to `high`, and `flag_rate`. The single cut-off is
        chosen on out-of-fold rows, like every other.

        Raises
        ------
        InputError : without costs, or for a test part that there is not.
        """
        if (own := getattr(self, part)) is None:
            raise InputError("No rows were set aside for a test.")
        rows = {"This decision": (own[SAVING], *own.interval(SAVING), own.called.mean())}
        aims: dict[str, float | str] = {"Best single cut-off": SAVING, "Flag all": 0}
        for label, aim in aims.items():
            card = replace(self._evaluation, decision=Threshold(aim, costs=self.decision.costs)).result(part)
            rows[label] = card[SAVING], *card.interval(SAVING), card.called.mean()
        rows["Flag none"] = 0.0, 0.0, 0.0, 0.0
        return pd.DataFrame.from_dict(rows, orient="index", columns=["saving", "low", "high", "flag_rate"])

    @cached_property
    def _evaluation(self) -> Evaluation:
        return Evaluation(self.partition, self.choice.mix, self.choice.without, self.decision, self.choice.by_hand)

    def __repr__(self) -> str:
        measure = self.decision.measure or "g_mean"
        return (
            f"<Ensemble of {len(self.chosen)} members: validation {label_of(measure)} {self.validation.text(measure)}. "
            f"{self.validation.how}>"
        )

    def _repr_html_(self) -> str:
        heading = "Picked on these rows" if self.validation.flatters else "Validation"
        table = pd.DataFrame({f"{heading} (95% interval)": self.validation.texts()})
        made = f"{self.cut_in_words} The members are {', '.join(self.members)}."
        return captioned_html(
            table, [self.validation.worth, self.validation.how, made, "The test scores are in .test."]
        )
