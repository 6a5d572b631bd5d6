"""What both classifiers share: scikit-learn's contract for tables with text and gaps, and two labels."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.errors import DataError


class TableClassifier(ClassifierMixin, BaseEstimator):
    """A subclass supplies `fit` and `_margin`, which is 0 or more for the rows that it calls positive."""

    pos_label: Any
    random_state: Any

    def predict(self, X: Any) -> Any:
        """The labels, as they were given to `fit`."""
        positive = self._margin(X) >= 0
        return self.classes_[(positive == self._positive_is_second).astype(int)]

    def decision_function(self, X: Any) -> FloatArray:
        """Above zero for the rows that `predict` gives `classes_[1]`."""
        margin = self._margin(X)
        margin = np.where(margin == 0, np.finfo(float).tiny, margin)  # a tie goes to the positive class
        return margin if self._positive_is_second else -margin

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.classifier_tags.multi_class = False
        return tags

    def _margin(self, X: Any) -> FloatArray:
        raise NotImplementedError

    @property
    def _positive_is_second(self) -> bool:
        return bool(self.pos_label_ == self.classes_[1])

    def _by_class(self, positive: FloatArray) -> FloatArray:
        return np.column_stack([1 - positive, positive] if self._positive_is_second else [positive, 1 - positive])

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _training_rows(self, X: Any, y: Any) -> tuple[Any, BoolArray]:
        """Check the settings and the rows, learn the labels, and mark the positives."""
        self._validate_params()
        X = self._checked(X, reset=True)
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        y = column_or_1d(y, warn=True)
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

    def _new_rows(self, X: Any) -> Any:
        check_is_fitted(self)
        return self._checked(X, reset=False)

    def _checked(self, X: Any, reset: bool) -> Any:
        if isinstance(X, pd.DataFrame) and X.size:  # kept as it is: an array would lose its columns' types
            return validate_data(self, X, reset=reset, skip_check_array=True)
        if isinstance(X, list) and np.asarray(X).dtype.kind == "U":  # NumPy would spell the numbers out
            X = np.array(X, dtype=object)
        return validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)
