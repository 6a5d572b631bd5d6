"""The fitted classes that a model file may hold, by names that must never change."""

from typing import TypeAlias, cast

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
from imbalance_explorer.learners.trees.dynamic import SELECTORS, DynamicSelection
from imbalance_explorer.learners.trees.fitted import CalibratedTrees, Trees
from imbalance_explorer.learners.weighted_sums import Linear, MemberNetwork

_Model: TypeAlias = Booster | Trees | CalibratedTrees | DynamicSelection | Linear | MemberNetwork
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
    "dynamic_selection": DynamicSelection,
    "linear": Linear,
    "network": MemberNetwork,
}


def check_pipeline(pipeline: Pipeline) -> None:
    """Check a pipeline from a file. A first step that is an `Encoder` must have been checked already.

    Raises
    ------
    DataError : unless every array and index in it is safe to score with.
    """
    require(isinstance(pipeline.steps, tuple) and pipeline.steps, "a member's encoding")
    (first, *rest), model = pipeline.steps, pipeline.model
    require(isinstance(first, Columns | Encoder), "a member's encoding")
    width = (
        first.width if isinstance(first, Encoder) else cast(Columns, first).check(np.size(cast(Columns, first).origins))
    )
    order = (Binned, Smooth) if isinstance(first, Encoder) else (Derived, Binned, Smooth)
    require(tuple(map(type, rest)) == order[: len(rest)], "a member's encoding")
    for step in cast(list[Derived | Binned | Smooth], rest):
        width = step.check(width)
    require(isinstance(model, _Model), "a member's model")
    require(pipeline.row in range(len(SELECTORS) if isinstance(model, DynamicSelection) else 1), "a member's model")
    cast(_Model, model).check(width)
