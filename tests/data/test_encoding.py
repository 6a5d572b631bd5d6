from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import StandardScaler

from imbalance_explorer.data.encoding import Encoder
from imbalance_explorer.errors import DataError


@pytest.mark.parametrize("spread", [map, ThreadPoolExecutor(2).map], ids=["plain", "threads"])
def test_numbers_are_scaled_as_scikit_learn_scales_them(spread):
    X = np.random.default_rng(0).normal([1e9, 0, -5], [1, 1e-9, 100], (200_000, 3))
    expected = StandardScaler().fit_transform(X)
    np.testing.assert_allclose(Encoder(X, spread).transform(X), expected, atol=1e-4)


def test_new_rows_are_encoded_by_what_training_rows_showed():
    encoder = Encoder(pd.DataFrame({"size": [1, 3, None], "kind": ["a", "B ", "b"], "same": 0.1}))
    new = pd.DataFrame({"size": [102, None], "kind": ["unseen", "b"], "same": 9})
    # size, same, size is missing, kind a, kind b
    np.testing.assert_array_equal(encoder.transform(new), [[100, 0, 0, 0, 0], [0, 0, 1, 0, 1]])


def test_a_category_that_looks_like_a_number_in_new_rows_is_still_that_category():
    encoder = Encoder(pd.DataFrame({"doors": ["2", "4", "more"]}))
    np.testing.assert_array_equal(encoder.transform(pd.DataFrame({"doors": [4.0]})), [[0, 1, 0]])


def test_dates_are_numbers():
    days = pd.DataFrame({"day": pd.to_datetime(["2020-01-01", "2020-01-03", None], utc=True)})
    np.testing.assert_array_equal(Encoder(days).transform(days), [[-1, 0], [1, 0], [0, 1]])


def test_many_distinct_texts_stay_few_columns():
    assert Encoder(pd.DataFrame({"name": [f"n{i}" for i in range(100_000)]})).width == 32


@pytest.mark.parametrize("value, message", [(np.inf, '"size" holds infinity'), ("big", '"size" held numbers.*big')])
def test_a_bad_value_names_its_column(value, message):
    with pytest.raises(DataError, match=message):
        Encoder(pd.DataFrame({"size": [1, 2]})).transform(pd.DataFrame({"size": [1, value]}))
