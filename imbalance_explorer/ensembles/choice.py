"""Members that were chosen, and who would have been chosen without each fold."""

from dataclasses import dataclass
from functools import cached_property

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.ensembles.scored import Scored, mean_over_members


@dataclass(frozen=True)
class Mix:
    """Some members, and the mean of their scores."""

    scored: tuple[Scored, ...]

    @cached_property
    def out_of_fold(self) -> FloatArray:
        return mean_over_members([scored.out_of_fold for scored in self.scored])

    @cached_property
    def test(self) -> FloatArray:
        return mean_over_members([scored.test for scored in self.scored])


@dataclass(frozen=True, eq=False)
class Choice:
    """`without` has, for each fold that validates, the mix that its choosers alone would give."""

    mix: Mix
    without: dict[int, Mix]
    rule: str | None  # None for members picked by name
    by_hand: bool = False  # picked by someone who had seen every fold, which no cross-fitting can undo
