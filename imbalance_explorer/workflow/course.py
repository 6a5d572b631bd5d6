"""The guided lessons. Each sets a scene, asks for a prediction, and takes its answer from the run."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.studies.race.picture import Picture
from imbalance_explorer.studies.race.price import at_rarity
from imbalance_explorer.studies.remedies import Remedies
from imbalance_explorer.workflow.fields import Values

_ALIKE = 0.08  # in G-mean, which moves this much between seeds when fifty positives validate
_LOW_THRESHOLD = 0.15  # where the plain network has both finds and false alarms to count
_PLAIN, _WEIGHTED = "cross_entropy", "weighted_cross_entropy"
Finding = tuple[int, str]  # the option that came true, and the figures that show it


@dataclass(frozen=True)
class Lesson:
    """`data` and `scene` are the settings that differ from the defaults, and `then` those set by the prediction.

    `usual` is the option that comes true on nearly every seed, and `moral` says why it does.
    """

    title: str
    question: str
    options: tuple[str, ...]
    usual: int
    find: Callable[[Remedies], Finding]
    moral: str
    scene: Values
    then: Values = field(default_factory=dict)
    data: Values = field(default_factory=dict)


def _counts(result: Remedies, threshold: float = 0.5) -> list[list[int]]:
    return result.readings[-1].counts(threshold)[:, 1].tolist()


def _found(result: Remedies) -> Finding:
    ((tp, fp, fn, tn),) = _counts(result)
    rows = tp + fp + fn + tn
    return int(tp < fn), (
        f"It finds {tp} of {tp + fn}, and is right on {(tp + tn) / rows:.1%} of all rows. "
        f"Never flagging anything is right on {(fp + tn) / rows:.1%}."
    )


def _weighed(result: Remedies) -> Finding:
    (tp, fp, *_), (new_tp, new_fp, *_) = _counts(result)
    option = 0 if new_tp <= tp else 1 if new_fp - fp < new_tp - tp else 2
    return option, f"The positives found go from {tp} to {new_tp}, and the false alarms from {fp} to {new_fp}."


def _beside(result: Remedies, rival: str, *names: str) -> Finding:
    g_means = result.table["g_mean"]
    lead = g_means[list(names)].mean() - g_means[rival]
    figures = ", ".join(f"{g:.2f} ({m.label})" for m, g in zip(result.run.methods, g_means, strict=True))
    return int(lead > -_ALIKE) + int(lead > _ALIKE), f"The G-means are {figures}."


def _strayed(result: Remedies) -> Finding:
    picture = Picture.of(result.run, result.run.plane_of(["x1", "x2"]))
    made = picture.changes[-1].made_up
    across = int(np.count_nonzero(made.sum(axis=1) < 0))
    return int(
        across >= 3
    ), f"{across} of the {len(made):,} made-up points lie on the negatives' side of the dashed line."


def _inflated(result: Remedies) -> Finding:
    plain, smote = result.prices
    option = int(smote.mean_score > smote.true_rate / 2) + int(smote.mean_score > 2 * smote.true_rate)
    return option, (
        f"SMOTE's mean score is {smote.mean_score:.0%} and plain cross-entropy's {plain.mean_score:.0%}, where "
        f"{plain.true_rate:.0%} are positive. Their Brier scores are {smote.brier:.3f} and {plain.brier:.3f}."
    )


def _recalibrated(result: Remedies) -> Finding:
    (plain, smote), raw = result.prices, Remedies(result.run, result.readings).prices[1]
    option = int(smote.brier < 1.2 * plain.brier) + int(smote.brier < 0.8 * plain.brier)
    return option, (
        f"SMOTE's Brier score goes from {raw.brier:.3f} to {smote.brier:.3f}, beside {plain.brier:.3f} without it. "
        f"Their ROC AUCs are {smote.roc_auc:.2f} and {plain.roc_auc:.2f}, as before."
    )


def _rarefied(result: Remedies) -> Finding:
    shares, auc = at_rarity(np.array(_counts(result, _LOW_THRESHOLD)[0]), [2, 1000]), result.prices[0].roc_auc
    accuracy, precision = METRICS["accuracy"](shares), METRICS["precision"](shares)
    return int(np.argmin([0, *np.diff(accuracy), *np.diff(precision)])), (
        f"ROC AUC stays at {auc:.2f}. Accuracy goes from {accuracy[0]:.0%} to {accuracy[1]:.0%}, and precision from "
        f"{precision[0]:.0%} to {precision[1]:.1%}."
    )


_COMPARED = ("Clearly worse", "About the same", "Clearly better")
LESSONS = (
    Lesson(
        "Accuracy hides failure",
        "One row in 21 is positive, and a network learns from them in the usual way. How many of the positives among "
        "new rows will it find?",
        ("Half or more", "Fewer than half"),
        1,
        _found,
        "Cross-entropy counts every row alike, so a positive is worth flagging only where positives outnumber "
        "negatives. That is seldom so, and accuracy does not notice.",
        {"losses": [_PLAIN]},
    ),
    Lesson(
        "Weights",
        "Now each class gets half of the loss, so that one positive weighs as much as twenty negatives. What changes?",
        ("No more positives found", "More found, at little cost", "More found, and far more false alarms"),
        2,
        _weighed,
        "The classes overlap, so each further positive costs several false alarms. The weights choose that trade.",
        {"losses": [_PLAIN, _WEIGHTED]},
    ),
    Lesson(
        "Resampling",
        "Undersampling throws negatives away, and SMOTE makes positives up. How will their G-means compare with that "
        "of the weights?",
        _COMPARED,
        1,
        lambda result: _beside(result, _WEIGHTED, "undersampling", "smote"),
        "All three make the classes count alike, so all aim at the dashed line. Made-up points bring no new knowledge.",
        {"losses": [_WEIGHTED, "undersampling", "smote"]},
    ),
    Lesson(
        "One stray point",
        "These classes lie well apart. We add one mislabelled positive, far behind the negatives. Where will SMOTE's "
        "made-up points be?",
        ("Still among the positives", "Also across the negatives"),
        1,
        _strayed,
        "SMOTE draws points between each positive and its nearest positives, however far those are. Add strays of "
        "your own with “Edit points”.",
        {"losses": [_PLAIN, "smote"]},
        then={"edits": "p1515"},
        data={"separation": 4.0, "rows": 1500, "ratio": 50},
    ),
    Lesson(
        "The moved threshold",
        "Train with no remedy at all, and flag each row whose score is above the share of positives. How will that "
        "compare with SMOTE?",
        _COMPARED,
        1,
        lambda result: _beside(result, "smote", "moved_threshold"),
        "The plain network had learned to rank the rows; only its cut at 0.5 was wrong. Drag the threshold to 0.05, "
        "and the first panel does the same.",
        {"losses": [_PLAIN, "smote", "moved_threshold"]},
    ),
    Lesson(
        "The price",
        "About 5% of the rows are positive. Read SMOTE's scores as probabilities: what will their mean be?",
        ("Well under 5%", "About 5%", "Well over 5%"),
        2,
        _inflated,
        "It was trained in a world where half the rows are positive, and states that world's risks. Weights and "
        "undersampling do too. The moved threshold does not.",
        {"losses": [_PLAIN, "smote"], "view": "price"},
    ),
    Lesson(
        "Recalibration",
        "Recalibrating maps scores back to probabilities, by rows that the network has not seen. How will SMOTE's "
        "Brier score then compare with that of no remedy?",
        _COMPARED,
        1,
        _recalibrated,
        "SMOTE mostly shifted the scores, and recalibration takes that back. It ranks the rows no better.",
        {"losses": [_PLAIN, "smote"], "view": "price"},
        then={"recalibrate": True},
    ),
    Lesson(
        "Rarity",
        "Keep one classifier fixed, and let positives go from one in 2 to one in 1,000. Which figure collapses?",
        ("ROC AUC", "Accuracy", "Precision"),
        2,
        _rarefied,
        "ROC looks at each class alone, and accuracy at little but the negatives. Whoever reviews the flagged rows "
        "lives with the precision. Drag the slider back and forth.",
        {"losses": [_PLAIN], "view": "rarity", "threshold": _LOW_THRESHOLD},
        then={"rarity": 1000},
    ),
)
