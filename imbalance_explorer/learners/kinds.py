"""What a column of an encoded matrix is. Learners and encodings choose their columns by it."""

from enum import IntFlag, auto

import numpy as np

from imbalance_explorer.arrays import IntArray


class Kind(IntFlag):
    NUMBER = auto()
    TEXT = auto()  # the number of a value, the commonest first; 0 for a rare or new one
    GAPS_HIGH = auto()  # the column before it again, with its gaps at the top in place of the bottom
    TARGET_MEAN = auto()  # of a text column's value
    PAIR_MEAN = auto()  # the target mean of two columns' values together
    COUNT = auto()  # how often this very number occurs
    DIFFERENCE = auto()  # of two numbers that move together
    DIRECTION = auto()  # the weighted sum of numbers that best tells the classes apart

    def among(self, kinds: IntArray) -> IntArray:
        """The places of the columns that are of any of these kinds."""
        return np.flatnonzero(kinds & self.value)


AS_GIVEN = Kind.NUMBER | Kind.TEXT | Kind.GAPS_HIGH
EVERY = ~Kind(0)
