"""Users' numbers must not move when the code is rearranged."""

from pathlib import Path

import pandas as pd
import pytest

import imbalance_explorer as ie

# Each member's mean out-of-fold score in release 0.1.0.
RELEASED = pd.read_csv(Path(__file__).with_name("paper_pool.csv"), index_col="member")


@pytest.mark.parametrize("sample", RELEASED)
def test_the_papers_pool_scores_as_it_was_released(sample):
    means = ie.train_pool(sample, "paper").scores.mean()
    pd.testing.assert_series_equal(means, RELEASED[sample], atol=2e-5, check_names=False)
