"""The encodings that learners ask for. Each is made once a fold, from the one before it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from imbalance_explorer.learners.encodings.binned import bin_columns
from imbalance_explorer.learners.encodings.derived import derive
from imbalance_explorer.learners.encodings.smooth import smooth_columns
from imbalance_explorer.learners.kinds import AS_GIVEN, EVERY, Kind
from imbalance_explorer.learners.pipeline import Step
from imbalance_explorer.learners.training_rows import TrainingRows


@dataclass(frozen=True)
class Encoding:
    """`learn` gives the step for new rows, and the training rows as encoded."""

    key: str  # for its seed
    learn: Callable[[TrainingRows, int], tuple[Step, TrainingRows]]
    widens: bool = False  # so much that many scored rows are better encoded a chunk at a time


DERIVED = Encoding("derived", derive)
BINNED = (Encoding("bins", bin_columns),)
QUANTILES = (
    *BINNED,
    Encoding(
        "quantiles", partial(smooth_columns, kinds=AS_GIVEN | Kind.TARGET_MEAN, indicators=8, splines=False), True
    ),
)
SPLINES = (
    *BINNED,
    Encoding("splines", partial(smooth_columns, kinds=EVERY & ~Kind.DIRECTION, indicators=32, splines=True), True),
)
