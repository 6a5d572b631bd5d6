import numpy as np
import pytest

import imbalance_explorer as ie
from imbalance_explorer.studies.race.price import Profile, at_rarity, whole_rows


def test_a_fixed_classifier_at_another_rarity():
    shares = at_rarity(np.array([40, 30, 10, 270]), [2, 100, 1000])  # it finds 80%, and flags 10% of the negatives
    assert [whole_rows(row, 1000).tolist() for row in shares] == [
        [400, 50, 100, 450],
        [8, 99, 2, 891],
        [1, 100, 0, 899],
    ]


def test_plain_training_states_the_true_probability_and_smote_overstates_it():
    result = ie.remedies(ie.synthetic("gaussians", 20_000, 10, 1.5), ["none", "smote"])
    profile = Profile.of(result.run.plane, result.prices, 1.5)
    inner = np.abs(profile.places) < 1.5
    plain, smote = ((stated - profile.truth)[inner] for stated in profile.stated)
    assert np.abs(plain).max() < 0.05 and smote.min() > 0 and smote.max() > 0.4
    assert result.prices[0].true_rate == pytest.approx(1 / 11, abs=1e-3)
