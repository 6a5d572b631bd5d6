"""A decision and its worth, in words that a committee would not misread."""

import numpy as np

from imbalance_explorer.metrics.calibration import Calibration
from imbalance_explorer.metrics.scorecard import Scorecard
from imbalance_explorer.metrics.table import metric_named
from imbalance_explorer.metrics.thresholds import SAVING, Cut, Threshold


def money(amount: float) -> str:
    """Such as "138,204" or "−3.50". The currency is the user's."""
    return f"{amount:,.{0 if abs(amount) >= 100 or amount == round(amount) else 2}f}".replace("-", "−")


def percent(share: float) -> str:
    return f"{100 * share:.3g}%" if share >= 1e-4 else "0%"


def worth_in_words(card: Scorecard, positive: str) -> str:
    """Such as "Of 240 flagged, 37 are “default”: 29% of the 129 “default” among 2,464 rows."."""
    tp, fp, fn, _ = card.counts.tolist()
    of_all = f"of the {tp + fn:,} “{positive}” among {len(card.y):,} rows"
    if not tp + fp:
        return f"No row is flagged, so none is found {of_all}."
    return f"Of {tp + fp:,} flagged, {tp:,} {'is' if tp == 1 else 'are'} “{positive}”: {card['tpr']:.0%} {of_all}."


def cut_in_words(decision: Threshold, cut: Cut, calibration: Calibration) -> str:
    """The cut as a probability, never as a score, and why it lies there."""
    probability = float(calibration(np.array(min(cut.threshold, 1))))
    room = "" if decision.flag_rate is None else f" There is room to review {percent(decision.flag_rate)} of rows."
    if cut.calibration:
        margin = f" by more than {money(cut.least_saving)}" if cut.least_saving else ""
        return (
            f"A row is flagged when its expected loss from a miss exceeds that from a false alarm{margin}, where "
            f"{decision.costs}: typically from a probability of {percent(probability)}.{room}"
        )
    said = f"A row is flagged from a probability of {percent(probability)}"
    if decision.flag_rate is not None:
        return f"{said}.{room}"
    if decision.max_fpr is not None:
        return f"{said}, which kept false alarms within {percent(decision.max_fpr)} on the out-of-fold rows."
    if isinstance(aim := decision.aim, str) and aim != "prior":
        return f"{said}, which was best for {aim if aim == SAVING else metric_named(aim).label} out of fold."
    odds = (1 - probability) / probability
    dearer, cheaper = ("a miss", "false alarms") if odds >= 1 else ("a false alarm", "misses")
    times = max(odds, 1 / odds)
    return f"{said}. That assumes that {dearer} costs as much as {times:,.{int(times < 10)}f} {cheaper}."
