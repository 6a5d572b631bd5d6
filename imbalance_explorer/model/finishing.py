"""From a validated ensemble to the model that meets new rows, which has learned from all the rows."""

from dataclasses import dataclass, replace
from datetime import date
from importlib.metadata import version
from platform import python_version
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import IntArray
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.schema import Schema
from imbalance_explorer.ensembles.choice import Choice
from imbalance_explorer.ensembles.evaluation import Evaluation
from imbalance_explorer.ensembles.fitting.folds import Failure, cross_validate
from imbalance_explorer.ensembles.fitting.refit import fitted_mix
from imbalance_explorer.ensembles.members import Member
from imbalance_explorer.ensembles.scored import Scored
from imbalance_explorer.ensembles.selection import Selection
from imbalance_explorer.errors import InputError
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.metrics.thresholds import SAVING
from imbalance_explorer.model.card import SHOWN, Card, figures_of
from imbalance_explorer.model.checking.reference import Outputs, Reference, some_rows
from imbalance_explorer.model.checking.variation import Clusters
from imbalance_explorer.model.explaining.usual import usual_values
from imbalance_explorer.model.fitted import FittedModel, Labels
from imbalance_explorer.parallel import checkpoint
from imbalance_explorer.validation.partition import Partition

_SEEN_ROWS, _USUAL_ROWS = 20_000, 200_000
# Each pool's last members to be trained on all rows, so that another decision for them trains nothing.
_latest: WeakKeyDictionary[Partition, tuple[Scored, ...]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Origin:
    """What is known of the training table beside its features."""

    schema: Schema
    labels: Labels
    has_names: bool
    time: pd.Series | None
    groups: IntArray | None

    @classmethod
    def of(cls, data: Dataset) -> "Origin":
        others = tuple(label for label in data.labels if label not in data.positive)
        labels = Labels((data.positive_name, data.negative_name), (True, False), (data.positive, others))
        return cls(data.schema, labels, True, data.time, data.groups)


def finished_model(validated: Selection, origin: Origin, n_jobs: int | None = -1) -> FittedModel:
    """Keep the members and weights. Train them on all rows, and rework the calibration and cut out of fold.

    Raises
    ------
    InputError : if a member cannot be trained.
    """
    final = _over_all_rows(validated, n_jobs)
    partition, calibration, cut = final.partition, final.calibration, final.cut
    mix = fitted_mix(partition, final.choice.mix, n_jobs=n_jobs)
    X = pd.DataFrame(partition.X, copy=False).set_axis(origin.schema.names, axis=1)
    stakes, seen = Evaluation(partition, final.choice.mix, {}, final.decision).stakes, some_rows(len(X), _SEEN_ROWS)
    out_of_fold, in_training = (
        Outputs(rows, calibration(scores), cut.flags(scores, stakes and stakes.take(rows)))
        for rows, scores in ((partition.rows, final.choice.mix.out_of_fold), (seen, mix.scores(X.take(seen))))
    )
    clusters, outputs = Clusters.of(origin.time, origin.groups), (out_of_fold, in_training)
    metrics = {name: validated.validation[name] for name in METRICS}
    return FittedModel(
        schema=origin.schema,
        has_names=origin.has_names,
        time_column=partition.time_column,
        mix=mix,
        calibration=calibration,
        cut=cut,
        costs=final.decision.costs,
        cost_schema=_cost_schema(final, origin.schema),
        labels=origin.labels,
        usual=usual_values(X.take(some_rows(len(X), _USUAL_ROWS))),
        reference=Reference.of(
            X, origin.schema, partition.time_column, clusters, outputs, lambda rows: calibration(mix.scores(rows))
        ),
        validation={name: value if np.isfinite(value) else None for name, value in metrics.items()},
        card=_card(validated, final, origin),
    )


def _over_all_rows(validated: Selection, n_jobs: int | None) -> Selection:
    partition, mix = validated.partition.over_all_rows(), validated.choice.mix
    if partition is validated.partition and all(each.voters for each in mix.scored):
        return validated
    members, scored = [each.member for each in mix.scored], _latest.get(validated.partition, ())
    if [each.member for each in scored] != members:
        scored = _latest[validated.partition] = _trained(partition, members, n_jobs)
    return Selection(partition, Choice(replace(mix, scored=scored), {}, validated.rule), validated.decision)


def _trained(partition: Partition, members: list[Member], n_jobs: int | None) -> tuple[Scored, ...]:
    scored = {}
    for outcome in cross_validate(partition, members, n_jobs, keep=members):
        if isinstance(outcome, Failure):
            raise InputError(f"{outcome.member.name} could not be trained on all the rows. {outcome.reason}")
        scored[outcome.member.name] = outcome
    checkpoint()
    return tuple(scored[member.name] for member in members)


def _cost_schema(final: Selection, schema: Schema) -> Schema | None:
    if (costs := final.decision.costs) is None:
        return None
    if data := final.partition.data:
        return Schema.of(data.table, data.frame[costs.columns(data.frame)], data.target)
    names = costs.columns(schema.names)
    return replace(schema, features=tuple(feature for feature in schema.features if feature.name in names))


def _card(validated: Selection, final: Selection, origin: Origin) -> Card:
    result, data, y = validated.test or validated.validation, final.partition.data, final.partition.y
    packages = {name: version(name) for name in ("imbalance-explorer", "numpy", "pandas", "numba", "scikit-learn")}
    return Card(
        data=data.name if data else "X",
        rows=len(y),
        positives=int(y.sum()),
        target=origin.schema.target or "y",
        classes=origin.labels.written,
        columns={feature.name: feature.form.kind for feature in origin.schema.features},
        left_out=dict(data.left_out) if data else {},
        validation=result.how,
        worth=result.worth,
        scores=figures_of(result, (SAVING, *SHOWN) if final.decision.costs else SHOWN),
        decision=final.cut_in_words,
        members=dict(zip(final.members, final.choice.mix.weights, strict=True)),
        date=date.today().isoformat(),
        versions=packages | {"python": python_version()},
    )
