"""A member is a learner on a sampling. This turns what the user asks for into a list of them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from sklearn.base import BaseEstimator

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.errors import InputError, look_up
from imbalance_explorer.learners.adapters import EstimatorModel, seeded
from imbalance_explorer.learners.table import LEARNERS, PRESETS, QUANTILE_REFERENCE, REFERENCE, Learner
from imbalance_explorer.sampling.samplings import SAMPLINGS, Rows, Sampling, apply_sampler


@dataclass(frozen=True)
class Member:
    name: str  # "random_forest+smote"
    learner: Learner
    sampling: Sampling

    @property
    def cost(self) -> float:
        """Its share of a pool's time, roughly."""
        sharing = sum(learner.fit is self.learner.fit for learner in LEARNERS.values())
        rows = {"undersampling": 0.3, "smote": 2, "adasyn": 2}.get(self.name.rpartition("+")[2], 1)
        return self.learner.cost * rows / max(sharing, 1)

    @property
    def label(self) -> str:
        return (
            self.learner.label
            if self.sampling == SAMPLINGS["none"]
            else f"{self.learner.label} + {self.sampling.label}"
        )


# Names, scikit-learn or imbalanced-learn objects, or (name, object) pairs: one, several, or a dict by name.
Wanted: TypeAlias = str | BaseEstimator | Iterable[object] | Mapping[str, object] | None

# Users' numbers follow from these, so they must not change with a label.
_SEED_KEYS = {
    "none": "no sampling",
    "undersampling": "undersampling",
    "smote": "SMOTE",
    "adasyn": "ADASYN",
    "tomek": "Tomek links",
}


def seed_key(sampling: Sampling) -> str:
    """A built-in sampling's fixed key, or the name that users gave their own."""
    return next((_SEED_KEYS.get(name, name) for name, known in SAMPLINGS.items() if known == sampling), sampling.label)


def reference_for(members: list[Member]) -> Member:
    """The baseline that these members are scored beside."""
    all_encode = all(member.learner.encodings for member in members)
    return Member("(reference)", QUANTILE_REFERENCE if all_encode else REFERENCE, SAMPLINGS["none"])


def built_in(name: str) -> Member | None:
    """The member of this name, if its learner and its sampling are both built in."""
    learner, _, sampling = name.partition("+")
    known = learner in LEARNERS and sampling in SAMPLINGS
    return Member(name, LEARNERS[learner], SAMPLINGS[sampling]) if known else None


def members_from(learners: Wanted = None, samplings: Wanted = None) -> list[Member]:
    """See `train_pool` for the forms that the two arguments take."""
    chosen = None if samplings is None else {name: _sampling(name, item) for name, item in _named(samplings)}
    pairs: list[tuple[str, Learner, dict[str, Sampling]]] = []
    for name, item in _named("default" if learners is None else learners):
        if isinstance(item, Member):
            key, _, sampling_name = item.name.rpartition("+")
            pairs.append((key, item.learner, {sampling_name: item.sampling}))
        elif not isinstance(item, str):
            pairs.append((name, _own_learner(name, item), _only("none") if chosen is None else chosen))
        elif "+" in item:
            key, _, sampling_name = item.partition("+")
            pairs.append((key, look_up(LEARNERS, key, "learner"), _only(sampling_name)))
        else:
            for key in PRESETS.get(item, [item]):
                learner = look_up(LEARNERS, key, "learner")
                pairs.append(
                    (key, learner, chosen if chosen is not None and learner.resampled else _only(*learner.samplings))
                )
    members = {
        f"{key}+{name}": Member(f"{key}+{name}", learner, sampling)
        for key, learner, on in pairs
        for name, sampling in on.items()
    }
    if not members:
        raise InputError("The pool is empty. Choose at least one learner and one sampling.")
    return list(members.values())


def _named(items: Wanted) -> list[tuple[str, object]]:
    if isinstance(items, Mapping):
        return [(str(name), item) for name, item in items.items()]
    if isinstance(items, str) or hasattr(items, "fit") or not isinstance(items, Iterable):
        items = [items]
    named: dict[str, object] = {}
    for item in items:
        name, item = item if isinstance(item, tuple) else (item if isinstance(item, str) else type(item).__name__, item)
        named[name if name not in named or isinstance(item, str) else f"{name}_{len(named) + 1}"] = item
    return list(named.items())


def _only(*names: str) -> dict[str, Sampling]:
    return {name: look_up(SAMPLINGS, name, "sampling") for name in names}


def _own_learner(name: str, estimator: object) -> Learner:
    if isinstance(estimator, type) or not (hasattr(estimator, "fit") and hasattr(estimator, "get_params")):
        raise InputError(f"{estimator!r} is neither a learner's name nor a scikit-learn classifier instance.")
    return Learner(name, "Your own", partial(EstimatorModel, estimator), cost=10, seed_key=name)


def _sampling(name: str, item: object) -> Sampling:
    if item is None or isinstance(item, str):
        return look_up(SAMPLINGS, item or "none", "sampling")
    if isinstance(item, type) or not hasattr(item, "fit_resample"):
        raise InputError(f"{item!r} is neither a sampling's name nor an imbalanced-learn sampler instance.")
    return Sampling(name, partial(_resample, item))


def _resample(sampler: BaseEstimator, X: FloatArray, y: BoolArray, seed: int) -> Rows:
    return apply_sampler(seeded(sampler, seed), X, y)
