import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import imbalance_explorer as ie
from benchmarks.typed_losses import validation_costs
from imbalance_explorer.errors import InputError
from imbalance_explorer.network.one_class import OneClassWarning, only_answer
from imbalance_explorer.network.tiles import TILE, Tiles
from imbalance_explorer.network.trainer import Network
from tests.network import naive

X, y = naive.problem(600, 4)


@pytest.mark.filterwarnings("ignore::imbalance_explorer.network.one_class.OneClassWarning")  # their labels are random
@parametrize_with_checks([ie.NetworkClassifier(), ie.NetworkClassifier("cross_entropy", "rprop")])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_the_seed_decides_the_model():
    first, again, other = (ie.NetworkClassifier(random_state=s).fit(X, y).decision_function(X) for s in (3, 3, 4))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("positive, negative", [("bad", "good"), ("yes", "no"), (1, 2), (2, 1), (1.0, -1.0)])
def test_the_rarer_label_is_positive_whatever_it_is_called(positive, negative):
    expected = ie.NetworkClassifier("f1").fit(X, y).predict(X)
    model = ie.NetworkClassifier("f1").fit(X, np.where(y, positive, negative))
    np.testing.assert_array_equal(model.predict(X), np.where(expected, positive, negative))
    np.testing.assert_array_equal(model.decision_function(X) > 0, model.predict(X) == model.classes_[1])


def test_true_is_positive_even_when_common():
    assert ie.NetworkClassifier().fit(X, ~y).pos_label_ is True


def test_an_unknown_pos_label_is_named():
    with pytest.raises(ValueError, match="pos_label='Yes' is not one of the labels"):
        ie.NetworkClassifier(pos_label="Yes").fit(X, np.where(y, "yes", "no"))


def test_text_and_gaps_carry_signal():
    frame = pd.DataFrame({"kind": np.where(y, "rare", "usual"), "size": np.where(y, np.nan, X[:, 0])})
    for column in frame:
        assert ie.NetworkClassifier().fit(frame[[column]], y).score(frame[[column]], y) == 1


def test_a_misspelt_loss_lists_the_real_ones():
    with pytest.raises(ValueError, match=r"Unknown loss gmean.*g_mean"):
        ie.NetworkClassifier("gmean").fit(X, y)


@pytest.mark.parametrize(
    "name, cost",
    [("yeast_me2", "5*FN + FP"), ("car", "5*FN + FP"), ("german_credit", "5*FN + FP"), ("rings", "2*FNR + FPR")],
)
def test_a_typed_cost_beats_both_constant_answers_on_new_rows(name, cost):
    typed, moved, *constants = validation_costs(ie.load(name), [cost], seeds=range(5))[0]
    assert typed < min(constants) and typed < 1.15 * moved + 0.01 * min(constants)


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"loss": "TPR"}, 'row "yes". That answer already gives the formula its best value. .* counts false alarms'),
        ({"loss": "FP"}, 'row "no". That answer already .* counts misses'),
        ({"loss": "FN + 99*FP", "hidden": 1}, 'row "no". .* positive only if it is over 99% likely'),
        ({"loss": "cross_entropy", "l2": 1.0}, "over 50% likely .* a smaller L2 penalty"),
        ({"loss": "cross_entropy", "epochs": 3}, "only 3 of the 100"),
    ],
)
def test_a_fit_that_ends_with_one_class_says_so_and_why(settings, message):
    with pytest.warns(OneClassWarning, match=message):
        ie.NetworkClassifier(**settings).fit(X, np.where(y, "yes", "no"))


def test_one_row_of_the_other_answer_is_noticed_wherever_it_lies():
    network, labels = Network(np.float32([9, 0, 2, -1]), 1), np.arange(5 * TILE) < TILE + 3
    assert only_answer(network, Tiles(-np.ones((len(labels), 1)), labels)) is False
    for row in range(0, len(labels), TILE // 2):
        values = np.where(np.arange(len(labels)) == row, 1.0, -1.0)[:, None]
        assert only_answer(network, Tiles(values, labels)) is None


def test_with_time_the_date_gives_way_to_its_weekday():
    frame = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=420), "x": X[:420, 0]})
    sundays = (frame["day"].dt.weekday == 6).to_numpy()
    model = ie.NetworkClassifier().fit(frame[:280], sundays[:280], groups=np.arange(280) // 4, time=frame["day"][:280])
    np.testing.assert_array_equal(model.predict(frame[280:]), sundays[280:])
    for name in "groups", "time":
        with pytest.raises(ValueError, match=f"{name} has 2 values for 420 rows"):
            model.fit(frame, sundays, **{name: [1, 2]})


@pytest.mark.parametrize(
    "bad", [{"hidden": 0}, {"epochs": 1.5}, {"l2": -1}, {"l2": "none"}, {"optimizer": "sgd"}, {"loss": 3}]
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        ie.NetworkClassifier(**bad).fit(X, y)
