"""Members that were chosen, and who would have been chosen without each fold."""

from dataclasses import dataclass
from functools import cached_property

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.ensembles.blend import Blend
from imbalance_explorer.ensembles.scored import Scored


@dataclass(frozen=True)
class Mix:
    """Some members, and how their scores become one: by a `weighted` blend, or else by their plain mean."""

    scored: tuple[Scored, ...]
    weighted: Blend | None = None

    @property
    def blend(self) -> Blend:
        return self.weighted or Blend.plain(len(self.scored))

    @property
    def weights(self) -> tuple[float, ...]:
        return self.blend.weights

    @cached_property
    def out_of_fold(self) -> FloatArray:
        return self.blend([scored.out_of_fold for scored in self.scored])

    @cached_property
    def test(self) -> FloatArray:
        return self.blend([scored.test for scored in self.scored])


@dataclass(frozen=True, eq=False)
class Choice:
    """`without` has, for each fold that validates, the mix that its choosers alone would give."""

    mix: Mix
    without: dict[int, Mix]
    rule: str | None  # None for members picked by name
    by_hand: bool = False  # picked by someone who had seen every fold, which no cross-fitting can undo
