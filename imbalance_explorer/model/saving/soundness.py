"""Whether the parts of a model from a file fit together. Each part's types have been checked already."""

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import TEXT
from imbalance_explorer.data.calendar import DATE_CODES, Calendar
from imbalance_explorer.data.encoding import Encoder, is_text
from imbalance_explorer.data.limits import MAX_CATEGORIES, MAX_ENCODED_COLUMNS
from imbalance_explorer.data.reading.columns import NOTATIONS, SETTINGS
from imbalance_explorer.data.schema import Schema
from imbalance_explorer.errors import InputError
from imbalance_explorer.learners.checks import require, require_array, require_places
from imbalance_explorer.learners.encodings.columns import Columns
from imbalance_explorer.learners.saved import check_pipeline
from imbalance_explorer.model.checking.profile import Profile
from imbalance_explorer.model.checking.variation import Variation
from imbalance_explorer.model.explaining.usual import Usual
from imbalance_explorer.model.fitted import FittedModel

_TYPES = {"number": "float64", "time": "float64", "date": "datetime64[us]", "text": TEXT}
_LATEST_SECOND = 9e12  # of a date in microseconds


def check_model(model: FittedModel) -> None:
    """Raise `DataError` unless every array and index is safe to score, check and explain with."""
    _check_schema(model.schema)
    features, members = model.schema.features, len(model.card.members)
    no_rows = pd.DataFrame({f.name: pd.Series(dtype=_TYPES[f.form.kind]) for f in features})
    require(features and model.mix.voters and all(len(v) == members for v in model.mix.voters), "the list of members")
    model.mix.blend.check(members)
    pipelines = [pipeline for voter in model.mix.voters for pipeline in voter]
    require(all(pipeline.steps for pipeline in pipelines), "a member's encoding")
    for step in {id(pipeline.steps[0]): pipeline.steps[0] for pipeline in pipelines}.values():
        _check_first_step(step, no_rows)
    for pipeline in pipelines:
        check_pipeline(pipeline)
    _check_costs(model)

    reference = model.reference
    require(list(model.usual) == model.schema.names, "the usual values")
    require(len(reference.columns) == len(reference.leaning) == len(features), "the columns' profiles")
    for feature, profile in zip(features, reference.columns, strict=True):
        _check_usual(model.usual[feature.name], feature.form.kind.replace("time", "number"))
        _check_profile(profile, feature.form.kind)
    ties, numbers = reference.ties, {f.name for f in features if f.form.kind == "number"}
    sizes = {len(ties.names), len(ties.means), len(ties.errors), *map(len, ties.errors)}
    require(len(sizes) == 1 and set(ties.names) <= numbers, "the columns' ties")
    for expected in reference.out_of_fold, reference.seen:
        _check_profile(expected.probabilities, "number")
        _check_variation(expected.flag_variation, expected.flag_rate)
    positive, negative = model.labels.predicted
    require(positive != negative and isinstance(positive, str) == isinstance(negative, str), "the labels")


def _check_schema(schema: Schema) -> None:
    names = schema.names
    require(len(set(names)) == len(names) <= MAX_ENCODED_COLUMNS and set(names) <= set(schema.columns), "the columns")
    require(schema.target not in names, "the columns")
    for form in (feature.form for feature in schema.features):
        require(form.notation in (None, *NOTATIONS.get(SETTINGS.get(form.kind, ""), ())), "a column's notation")


def _check_first_step(step: object, X: pd.DataFrame) -> None:
    require(isinstance(step, Columns | Encoder), "a member's encoding")
    assert isinstance(step, Columns | Encoder)
    if step.calendar:
        _check_calendar(step.calendar, X)
        X = step.calendar.transform(X)
    text = [is_text(column) for _, column in X.items()]
    if isinstance(step, Columns):
        require([levels is not None for levels in step.levels] == text, "a member's columns")
        return
    numeric, what = np.flatnonzero(np.logical_not(text)), "an encoder"
    require(len(step.names) == len(text) and list(step.levels) == np.flatnonzero(text).tolist(), what)
    require(text and all(len(levels) <= MAX_CATEGORIES for levels in step.levels.values()), what)
    require(step.numeric.dtype == np.int64 and np.array_equal(step.numeric, numeric), what)
    for values in step.mean, step.scale:
        require_array(values, np.float64, numeric.shape, what)
    require_array(step.gappy, np.int64, (None,), what)
    require_places(step.gappy, len(numeric), what)


def _check_calendar(calendar: Calendar, X: pd.DataFrame) -> None:
    dates = [name for name in X if X[name].dtype.kind == "M"]
    require(calendar.time in X and not is_text(X[calendar.time]), "the calendar")
    require(calendar.code in ((None,) if calendar.time in dates else (None, *DATE_CODES)), "the calendar")
    require(set(calendar.parts) <= {"hour", "weekday", "month"} and set(calendar.dates) <= set(dates), "the calendar")
    require(calendar.code or calendar.time in dates or not (calendar.parts or calendar.dates), "the calendar")


def _check_costs(model: FittedModel) -> None:
    require((model.costs is None) == (model.cost_schema is None), "the costs")
    require(model.costs or not model.cut.calibration, "the costs")
    if model.costs and model.cost_schema:
        _check_schema(model.cost_schema)
        try:
            model.costs.columns(model.cost_schema.names)
        except InputError:
            require(False, "the costs")


def _check_usual(usual: Usual, kind: str) -> None:
    what, known = "the usual values", usual.values[:-1]
    require(usual.kind == kind and len(usual.values) == len(usual.shares) > 0 and usual.values[-1] is None, what)
    require(min(usual.shares) >= 0 and abs(sum(usual.shares) - 1) < 1e-6 and len(set(known)) == len(known), what)
    require(all(isinstance(value, str if kind == "text" else int | float) for value in known), what)
    require(kind != "date" or all(abs(float(value or 0)) < _LATEST_SECOND for value in known), what)


def _check_profile(profile: Profile, kind: str) -> None:
    marks, others = (profile.categories, profile.edges) if kind == "text" else (profile.edges, profile.categories)
    fits = profile.kind == kind and len(set(marks)) == len(marks) == len(profile.shares) and not others
    require(fits and not (kind == "text" and profile.span), "a column's profile")
    _check_variation(profile.variation, profile.outside, *profile.shares)
    _check_variation(profile.gap_variation, profile.gaps)
    if profile.size:
        _check_variation(profile.size.variation)


def _check_variation(variation: Variation, *shares: float) -> None:
    are_shares = all(0 <= share <= 1 for share in (variation.between, *shares))
    require(are_shares and variation.rows >= 0 and variation.design >= 1, "a column's profile")
