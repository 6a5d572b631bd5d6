"""The fitted classes that a model file may hold, by names that must never change. None holds training rows."""

import numpy as np

from imbalance_explorer.data.encoding import Encoder
from imbalance_explorer.learners.boosting.fitted import Booster
from imbalance_explorer.learners.checks import require
from imbalance_explorer.learners.encodings.binned import Binned
from imbalance_explorer.learners.encodings.columns import Columns
from imbalance_explorer.learners.encodings.derived import Derived
from imbalance_explorer.learners.encodings.lookups import Lookup
from imbalance_explorer.learners.encodings.projections import Projections
from imbalance_explorer.learners.encodings.smooth import Smooth
from imbalance_explorer.learners.pipeline import Pipeline
from imbalance_explorer.learners.trees.fitted import CalibratedTrees, Trees
from imbalance_explorer.learners.weighted_sums import Linear, MemberNetwork

SAVED: dict[str, type] = {
    "pipeline": Pipeline,
    "columns": Columns,
    "derived": Derived,
    "lookup": Lookup,
    "projections": Projections,
    "binned": Binned,
    "smooth": Smooth,
    "booster": Booster,
    "trees": Trees,
    "calibrated_trees": CalibratedTrees,
    "linear": Linear,
    "network": MemberNetwork,
}


def checked_input_width(pipeline: Pipeline) -> int:
    """Check the steps of a pipeline from a file, and return how many columns its model gets.

    A first step that is an `Encoder` must have been checked already.

    Raises
    ------
    DataError : if a step's arrays do not fit together, or do not fit the step before it.
    """
    require(isinstance(pipeline.steps, tuple) and pipeline.steps, "a member's encoding")
    first, *rest = pipeline.steps
    if isinstance(first, Columns):
        width = first.check(np.size(first.origins))
    else:
        require(isinstance(first, Encoder), "a member's encoding")
        width = first.width  # type: ignore[attr-defined]
    for step, kind in zip(rest, (Derived, Binned, Smooth)[isinstance(first, Encoder) :], strict=False):
        require(isinstance(step, kind), "a member's encoding")
        width = step.check(width)  # type: ignore[attr-defined]
    require(len(rest) <= 3 - isinstance(first, Encoder), "a member's encoding")
    return width


def check_pipeline(pipeline: Pipeline) -> None:
    """Check a pipeline from a file whose model is one of `SAVED`.

    Raises
    ------
    DataError : unless every array and index in it is safe to score with.
    """
    width, model = checked_input_width(pipeline), pipeline.model
    require(isinstance(model, Booster | Trees | CalibratedTrees | Linear | MemberNetwork), "a member's model")
    require(isinstance(pipeline.row, int) and pipeline.row == 0, "a member's model")
    model.check(width)  # type: ignore[attr-defined]
