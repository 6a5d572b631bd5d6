"""What both classifiers share: scikit-learn's contract for tables with text and gaps, and two labels."""

import warnings
from numbers import Integral, Real
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from imbalance_explorer.arrays import BoolArray, FloatArray, Rows
from imbalance_explorer.data.limits import check_shape
from imbalance_explorer.data.reading.columns import typed
from imbalance_explorer.data.reading.frames import ArrowStream, Frame, as_grid, as_pandas
from imbalance_explorer.data.schema import Schema
from imbalance_explorer.data.table import Table
from imbalance_explorer.errors import DataError, DataWarning, InputError

AnyRows: TypeAlias = Frame | ArrayLike | sparse.sparray | sparse.spmatrix
_DOUBTS = ("stray", "ambiguous", "infinite")  # the findings about training rows that are worth a warning


def check_number(name: str, value: object, least: float, most: float = np.inf, whole: bool = False) -> None:
    """Raise `InputError` unless a parameter is a finite number from `least` to `most`."""
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and isinstance(value, Real) and least <= float(value) <= most and float(value) < np.inf):
        span = f"of {least:,} or more" if most == np.inf else f"from {least:,} to {most:,}"
        raise InputError(f"{name} must be a {'whole ' if whole else ''}number {span}, not {value!r}.")


class TableClassifier(ClassifierMixin, BaseEstimator):
    """A subclass supplies `fit` and `_margin`, which is 0 or more for the rows that it calls positive."""

    pos_label: object
    random_state: int | np.random.RandomState | None
    n_jobs: int | None
    schema_: Schema | None  # None after training on an array of numbers

    def predict(self, X: AnyRows) -> np.ndarray:
        """The labels, as they were given to `fit`."""
        positive = self._margin(X) >= 0
        return self.classes_[(positive == self._positive_is_second).astype(int)]

    def decision_function(self, X: AnyRows) -> FloatArray:
        """Above zero for the rows that `predict` gives `classes_[1]`."""
        margin = self._margin(X)
        margin = np.where(margin == 0, np.finfo(float).tiny, margin)  # a tie goes to the positive class
        return margin if self._positive_is_second else -margin

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        tags.classifier_tags.multi_class = False
        return tags

    def _margin(self, X: AnyRows) -> FloatArray:
        raise NotImplementedError

    def _check_settings(self) -> None:
        """Raise `InputError` for a bad parameter. A subclass adds its own, with `check_number` and `look_up`."""
        if self.n_jobs is not None and (not isinstance(self.n_jobs, Integral) or self.n_jobs == 0):
            raise InputError(f"n_jobs must be a number of threads, or -1 for all cores, not {self.n_jobs!r}.")
        if not (self.random_state is None or isinstance(self.random_state, np.random.RandomState)):
            check_number("random_state", self.random_state, 0, 2**32 - 1, whole=True)

    @property
    def _positive_is_second(self) -> bool:
        return bool(self.pos_label_ == self.classes_[1])

    def _by_class(self, positive: FloatArray) -> FloatArray:
        return np.column_stack([1 - positive, positive] if self._positive_is_second else [positive, 1 - positive])

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _training_rows(self, X: AnyRows, y: ArrayLike) -> tuple[Rows, BoolArray]:
        """Check the settings, type the rows, learn the labels, and mark the positives."""
        self._check_settings()
        X, self.schema_ = self._checked(X, reset=True), None
        if not _is_plain(X):
            table = typed(as_grid(X if isinstance(X, pd.DataFrame) else pd.DataFrame(X)), "X")
            X, self.schema_ = _features(table, X, _DOUBTS), Schema.of(table)
        if y is None:
            raise DataError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        y = np.asarray(column_or_1d(y, warn=True))
        check_consistent_length(X, y)
        if gaps := int(pd.isna(y).sum()):
            raise DataError(f"y contains NaN or None in {gaps:,} rows. Leave out the rows without a label.")
        self.classes_ = np.sort(pd.unique(y)).astype(y.dtype)
        if y.dtype.kind == "f":
            check_classification_targets(self.classes_)
        if len(self.classes_) != 2:
            found = "one class" if len(self.classes_) == 1 else f"{len(self.classes_):,} classes"
            raise DataError(f"Only binary classification is supported, and y has {found}.")
        labels, second = self.classes_.tolist(), y == self.classes_[1]
        if self.pos_label is None:
            is_second = isinstance(labels[1], bool) or 2 * np.count_nonzero(second) <= len(y)
        elif self.pos_label in labels:
            is_second = self.pos_label == labels[1]
        else:
            raise DataError(f"pos_label={self.pos_label!r} is not one of the labels {labels}.")
        self.pos_label_ = labels[int(is_second)]
        return X, second == is_second

    def _new_rows(self, X: AnyRows) -> Rows:
        """Type the rows as the training rows were typed. What does not fit is warned of, and never refused."""
        check_is_fitted(self)
        X = unwrapped(X)
        if self.schema_ and hasattr(self, "feature_names_in_") and _has_names(X):
            return _features(self.schema_.apply(as_grid(X)), X)
        X = self._checked(X, reset=False)
        if self.schema_ is None and _is_plain(X):
            return X
        schema = self.schema_ or Schema.of_numbers(self.n_features_in_)
        typed_rows = _features(schema.apply(as_grid(pd.DataFrame(X).set_axis(schema.names, axis=1))), X)
        return typed_rows if self.schema_ else typed_rows.to_numpy(float)

    def _checked(self, X: AnyRows, reset: bool) -> Rows:
        X = unwrapped(X)
        if isinstance(X, pd.DataFrame) and X.size:  # kept as it is: an array would lose its columns' types
            return validate_data(self, X, reset=reset, skip_check_array=True)
        return validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)


def unwrapped(X: AnyRows) -> AnyRows:
    """A pandas frame for any library's, and a dense array for a sparse one."""
    if isinstance(X, sparse.sparray | sparse.spmatrix):
        check_shape(X.shape[0], X.shape[-1])
        return X.toarray()
    if isinstance(X, list) and np.asarray(X).dtype.kind == "U":  # NumPy would spell the numbers out
        return np.array(X, dtype=object)
    return as_pandas(X) if isinstance(X, ArrowStream) and len(getattr(X, "shape", ())) != 1 else X


def _is_plain(X: Rows) -> bool:
    return isinstance(X, np.ndarray) and X.dtype.kind in "biuf"


def _has_names(X: AnyRows) -> bool:
    return isinstance(X, pd.DataFrame) and X.size > 0 and all(isinstance(name, str) for name in X.columns)


def _features(table: Table, X: AnyRows, kinds: tuple[str, ...] | None = None) -> pd.DataFrame:
    """The table's frame under the index of `X`, after a warning for each finding, or each of these `kinds`."""
    for finding in table.findings:
        if kinds is None or finding.kind in kinds:
            warnings.warn(finding.message, DataWarning, stacklevel=4)
    return table.frame.set_axis(X.index) if isinstance(X, pd.DataFrame) else table.frame
