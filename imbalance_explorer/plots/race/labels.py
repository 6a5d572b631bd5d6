"""Each remedy's colour and heading, and its confusion matrices."""

from collections.abc import Sequence

from markupsafe import Markup

from imbalance_explorer.arrays import IntArray
from imbalance_explorer.plots.markup import confusion_matrix, joined, keys, tag
from imbalance_explorer.plots.style import loss_colour
from imbalance_explorer.studies.methods import remedy_named
from imbalance_explorer.studies.race.run import PARTS, LiveRun

_COLOURS = {
    "undersampling": "#A0752C",
    "smote": "#E0457B",
    "smote_tomek": "#C98BB9",
    "adasyn": "#17A8B8",
    "wwe": "#6BB33C",
    "moved_threshold": "#4C6EF5",
}


def remedy_colour(name: str) -> str:
    return _COLOURS.get(name) or loss_colour(remedy_named(name).loss)


def remedy_keys(remedies: Sequence[str], dashes: dict[str, str] | None = None) -> Markup:
    return keys({remedy_named(name).label: remedy_colour(name) for name in remedies}, dashes)


def mark(symbol: str, colour: str, label: str) -> Markup:
    """One entry of a legend for points."""
    return tag("span.key", tag("b", symbol, " ", style=f"color:{colour}"), label)


def heading(run: LiveRun, remedy: int) -> Markup:
    """The remedy's name, and what it did to the rows or the threshold."""
    method, (positives, negatives) = run.methods[remedy], run.trained_sizes[remedy]
    did = f"at {run.prior:.2g}" if method.moved else f"{positives:,} : {negatives:,}" if method.resamples else ""
    meaning = "The share of positives in training" if method.moved else "Positives and negatives after resampling"
    aside = tag("span.muted", " ", did, title=meaning, style="font-weight:400;margin-left:6px") if did else ""
    return joined(
        tag("h3", method.label, aside, style=f"border-bottom:3px solid {remedy_colour(run.remedies[remedy])}")
    )


def confusion_matrices(counts: IntArray) -> Markup:
    """From one remedy's counts by part, with validation first."""
    pairs = reversed(list(zip(PARTS, counts, strict=True)))
    return joined(*(confusion_matrix(own, part.capitalize()) for part, own in pairs))
