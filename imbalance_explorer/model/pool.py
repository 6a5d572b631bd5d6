"""The pool that users choose from."""

from collections.abc import Iterable

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.ensembles.scores import PoolScores
from imbalance_explorer.metrics.thresholds import Aim, Threshold
from imbalance_explorer.model.ensemble import Ensemble


class Pool(PoolScores):
    """Cross-validated members. `failures` gives the reason for each one that could not be trained."""

    @property
    def data(self) -> Dataset | None:
        return self.partition.data

    def select(
        self,
        rule: str | Iterable[str] = "auto",
        t: float = 0.4,
        size: int | None = None,
        *,
        weighted: bool | None = None,
        threshold: float | str | Aim | None = None,
        cost_ratio: float | None = None,
        max_fpr: float | None = None,
        flag_rate: float | None = None,
        miss_cost: float | str | None = None,
        alarm_cost: float | str | None = None,
    ) -> Ensemble:
        """Choose an ensemble: the mean of some members' scores, and a threshold on it.

        Parameters
        ----------
        rule : "auto", "best", "FS", "PB", "CD", "TB", or members' names. A built-in member that the pool lacks is
            trained now.
        t : TB keeps the front's members whose FNR and FPR are both at most t.
        size : how many members CD keeps; by default half the front. Its two ends always stay.
        weighted : whether named members are weighed as auto's are, with the average weight for one that it left
            out. By default they are a plain mean, unless they are exactly auto's.
        threshold : a number; a metric or formula to tune it for; or "prior", the score whose calibrated
            probability is the share of positives. By default "prior" for auto, and 0.5 otherwise.
        cost_ratio : instead, tune it for a miss that costs this many false alarms.
        max_fpr : instead, tune it to find the most positives within this rate of false alarms.
        flag_rate : instead, flag the share of rows that can be reviewed.
        miss_cost, alarm_cost : in money, as numbers or formulas of a row's columns. Alone, they flag each row that
            should save money, and with `flag_rate` those that should save most. Beside a threshold, they price it.

        Returns
        -------
        The `Ensemble`, with its `validation` and `test` scores.

        Raises
        ------
        InputError : for an unknown name, a rule that chooses no member, or a decision that makes no sense.
        """
        decision = Threshold.of(threshold, cost_ratio, max_fpr, flag_rate, miss_cost, alarm_cost)
        selection = self.selection(self.choose(rule, t, size, weighted), decision)
        return Ensemble(selection.partition, selection.choice, selection.decision)
