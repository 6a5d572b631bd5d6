from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import StandardScaler

from imbalance_explorer.arrays import TEXT
from imbalance_explorer.data.encoding import Encoder
from imbalance_explorer.errors import DataError


@pytest.mark.parametrize("spread", [map, ThreadPoolExecutor(2).map], ids=["plain", "threads"])
def test_numbers_are_scaled_as_scikit_learn_scales_them(spread):
    X = np.random.default_rng(0).normal([1e9, 0, -5], [1, 1e-9, 100], (200_000, 3))
    expected = StandardScaler().fit_transform(X)
    np.testing.assert_allclose(Encoder(X, spread).transform(X), expected, atol=1e-4)


def test_new_rows_are_encoded_by_what_training_rows_showed():
    encoder = Encoder(pd.DataFrame({"size": [1, 3, None], "kind": ["a", "b", "b"], "same": 0.1}))
    new = pd.DataFrame({"size": [102, None], "kind": ["unseen", "b"], "same": 9})
    # size, same, size is missing, kind a, kind b
    np.testing.assert_array_equal(encoder.transform(new), [[100, 0, 0, 0, 0], [0, 0, 1, 0, 1]])


def test_dates_are_numbers():
    days = pd.DataFrame({"day": pd.to_datetime(["2020-01-01", "2020-01-03", None])})
    np.testing.assert_array_equal(Encoder(days).transform(days), [[-1, 0], [1, 0], [0, 1]])


def test_many_distinct_texts_stay_few_columns():
    assert Encoder(pd.DataFrame({"name": [f"n{i}" for i in range(100_000)]})).width == 32


def test_codes_that_differ_in_case_are_two_categories():
    codes = pd.DataFrame({"code": ["a", "A"]})
    np.testing.assert_array_equal(Encoder(codes).transform(codes), [[0, 1], [1, 0]])


def test_text_that_is_empty_in_the_training_rows_is_still_text():
    notes = pd.DataFrame({"note": [None, None, "late"]}, dtype=TEXT)
    np.testing.assert_array_equal(Encoder(notes[:2]).transform(notes[1:]), [[1], [0]])


def test_infinity_in_an_array_names_its_column():
    with pytest.raises(DataError, match='"1" holds infinity'):
        Encoder(np.eye(2)).transform(np.array([[1, np.inf]]))
