"""The comparison's protocol, and its presets."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from imbalance_explorer.errors import InputError, look_up
from imbalance_explorer.studies.arguments import (
    MAX_CANDIDATES,
    MAX_EPOCHS,
    MAX_FOLDS,
    MAX_REPEATS,
    MAX_UNITS,
    real,
    several,
    whole_number,
)


class Candidate(NamedTuple):
    hidden: int
    l2: float


@dataclass(frozen=True)
class Protocol:
    """Repeated stratified splits, in each of which inner folds choose the hidden size and the penalty.

    With `mode_across_repeats`, every repeat uses the commonest choice, as the thesis does. That lets each
    test part influence the choice a little. With `copies_together`, copies of a row stay on one side of
    every split; a dataset's groups always do.
    """

    repeats: int = 10
    folds: int = 5
    hidden: tuple[int, ...] = (1, 4, 7, 10, 13)
    l2: tuple[float, ...] = (0.0, 0.01)
    epochs: int = 300
    test_size: float = 0.3
    mode_across_repeats: bool = False
    copies_together: bool = True

    def __post_init__(self) -> None:
        whole_number("repeats", self.repeats, most=MAX_REPEATS)
        whole_number("folds", self.folds, least=2, most=MAX_FOLDS)
        whole_number("epochs", self.epochs, most=MAX_EPOCHS)
        if not 0 < real("test_size", self.test_size) < 1:
            raise InputError(f"test_size must lie between 0 and 1, not {self.test_size}.")
        object.__setattr__(
            self, "hidden", several("hidden", self.hidden, partial(whole_number, most=MAX_UNITS), MAX_CANDIDATES)
        )
        object.__setattr__(self, "l2", several("l2", self.l2, real, MAX_CANDIDATES))

    @property
    def candidates(self) -> list[Candidate]:
        """What the inner folds choose among. Of two that tie, the earlier wins."""
        return [Candidate(*pair) for pair in product(self.hidden, self.l2)]


class Preset(NamedTuple):
    label: str
    protocol: Protocol


_THESIS = Protocol(mode_across_repeats=True, copies_together=False)
PRESETS = {
    "quick": Preset("Quick", Protocol(repeats=3, folds=3, hidden=(4,))),
    "standard": Preset("Standard", Protocol()),
    "chapter_3": Preset("Thesis, chapter 3", replace(_THESIS, repeats=20, folds=7)),
    "chapter_4": Preset("Thesis, chapter 4", _THESIS),
}


def protocol_from(preset: str | Protocol, **changes: Any) -> Protocol:
    """The preset of that name, or the given protocol, with the changes that are not None."""
    protocol = look_up(PRESETS, preset, "preset").protocol if isinstance(preset, str) else preset
    return replace(protocol, **{name: value for name, value in changes.items() if value is not None})
