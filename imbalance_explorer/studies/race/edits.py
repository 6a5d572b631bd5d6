"""Points added and erased by hand, as a text short enough for a link.

A mark is a pen's letter and two pairs of digits: the hundredths of the way across and up the plane.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.errors import InputError
from imbalance_explorer.studies.race.plane import Plane

MAX_MARKS = 200
MARK_LENGTH = 5
_REACH = 0.04  # of an eraser, as a share of the plane's side


@dataclass(frozen=True)
class Pen:
    label: str
    positive: bool
    erases: bool = False


PENS = {
    "p": Pen("Add positives", True),
    "n": Pen("Add negatives", False),
    "x": Pen("Erase positives", True, erases=True),
    "o": Pen("Erase negatives", False, erases=True),
}


def marks(pen: str, stroke: Iterable[tuple[float, float]]) -> str:
    """The text for a pen's stroke, whose places are shares of the way across and up. Those outside are left out."""
    inside = ((across, up) for across, up in stroke if 0 <= across < 1 and 0 <= up < 1)
    return "".join(f"{pen}{int(100 * across):02}{int(100 * up):02}" for across, up in inside)


def edited(edits: str, plane: Plane, X: FloatArray, y: BoolArray) -> tuple[BoolArray, FloatArray, BoolArray]:
    """Which of these encoded rows remain after the edits, and the added rows with their labels."""
    if not re.fullmatch(f"([{''.join(PENS)}][0-9]{{4}}){{0,{MAX_MARKS}}}", edits):
        raise InputError(f"The edits cannot be read: they must be up to {MAX_MARKS} marks such as p2540.")
    pens = [PENS[letter] for letter in edits[::MARK_LENGTH]]
    places = (np.array(re.findall("[0-9]{2}", edits), int).reshape(-1, 2) + 0.5) / 100
    low, high = np.array([(axis.low, axis.high) for axis in plane.axes]).T
    every = np.vstack([(plane.points(X) - low) / (high - low), places])
    labels, present = np.r_[y, [pen.positive for pen in pens]], np.arange(len(every)) < len(X)
    for i, (pen, place) in enumerate(zip(pens, places, strict=True)):
        if pen.erases:
            present &= ~((np.hypot(*(every - place).T) <= _REACH) & (labels == pen.positive))
        else:
            present[len(X) + i] = True
    if len(set(labels[present].tolist())) < 2:
        raise InputError("The edits erase a whole class, and training needs both. Undo the last one.")
    added = present[len(X) :]
    return present[: len(X)], plane.encoded(low + places * (high - low))[added], labels[len(X) :][added]
