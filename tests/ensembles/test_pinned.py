"""Users' numbers must not move when the code is rearranged."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import imbalance_explorer as ie

# Each member's mean out-of-fold score in release 0.1.0.
RELEASED = pd.read_csv(Path(__file__).with_name("paper_pool.csv"), index_col="member")


@pytest.mark.parametrize("sample", RELEASED)
def test_the_papers_pool_scores_as_it_was_released(sample):
    means = ie.train_pool(sample, "paper").scores.mean()
    assert means.index.tolist() == RELEASED.index.tolist()
    # META-DES picks among equally near profiles as scikit-learn's search orders them, which differs by version.
    allowed = np.where(means.index.str.startswith("meta_des"), 0.02, 2e-5)
    np.testing.assert_array_less(abs(means - RELEASED[sample]), allowed)
