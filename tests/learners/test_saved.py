from dataclasses import fields, is_dataclass, replace

import numpy as np
import pytest

import imbalance_explorer as ie
from imbalance_explorer.data.encoding import Encoder
from imbalance_explorer.ensembles.fitting.folds import FoldTrainer
from imbalance_explorer.ensembles.members import members_from
from imbalance_explorer.learners.saved import SAVED, check_pipeline
from imbalance_explorer.learners.table import LEARNERS
from imbalance_explorer.validation.partition import Partition

MEMBERS = members_from([*(f"{key}+none" for key in LEARNERS), "boosted_6+smote", "splines+tomek"])
# A lookup only compares its keys.
NOT_INDICES = {"keys"}


@pytest.fixture(scope="module")
def pipelines():
    partition = Partition.of(ie.load("german_credit"), 3, 0.25, 0)
    return {fitted.member.name: fitted.pipeline for fitted in FoldTrainer(partition, [0], 1).fit(MEMBERS, MEMBERS)}


def damaged(item, name=""):
    """Copies with one array cut short, of another type, or with one index or number out of range."""
    if isinstance(item, np.ndarray) and item.size:
        yield item[:-1]
        yield item.astype(np.complex128)
        if item.dtype.kind in "fi" and name not in NOT_INDICES:
            wild = item.copy()
            wild.flat[0] = np.nan if item.dtype.kind == "f" else 10**9
            yield wild
    elif isinstance(item, tuple):
        for place, part in enumerate(item):
            yield from ((*item[:place], other, *item[place + 1 :]) for other in damaged(part))
    elif is_dataclass(item) and not isinstance(item, Encoder):
        assert type(item) in SAVED.values()
        for field in fields(item):
            for other in damaged(getattr(item, field.name), field.name):
                if not (field.name == "roots" and len(other) < len(item.roots)):  # fewer trees are still safe
                    yield replace(item, **{field.name: other})


@pytest.mark.parametrize("member", [member.name for member in MEMBERS])
def test_a_built_in_member_passes_its_check_and_any_damage_fails_it(pipelines, member):
    check_pipeline(pipelines[member])
    copies = list(damaged(pipelines[member]))
    assert len(copies) >= 3
    for copy in copies:
        with pytest.raises(ie.DataError, match="damaged"):
            check_pipeline(copy)


def test_a_tree_that_would_be_walked_for_ever_is_refused(pipelines):
    pipeline = pipelines["forest+none"]
    links = pipeline.model.links.copy()
    links[0, 1] = 0
    with pytest.raises(ie.DataError, match="a forest's nodes"):
        check_pipeline(replace(pipeline, model=replace(pipeline.model, links=links)))
