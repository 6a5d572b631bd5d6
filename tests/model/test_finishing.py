"""The model that meets new rows."""

import numpy as np
import pytest

import imbalance_explorer as ie
from tests.model.loans import QUICK, dated_loans, loans


@pytest.mark.parametrize("time", ["taken", False])
def test_it_has_learned_from_the_test_rows_too(time):
    frame = dated_loans(40).drop(columns=[] if time else "taken")
    rows = ie.train_pool(ie.load(frame, target="outcome", time=time), members=QUICK[:1]).select().test.index
    # A purpose that only test rows have, and only those that default. The labels, and so the split, stay.
    frame.loc[np.intersect1d(rows, frame.index[frame["outcome"] == "default"]), "purpose"] = "boat"
    chosen = ie.train_pool(ie.load(frame, target="outcome", time=time), members=QUICK[:1]).select()
    assert set(chosen.test.index) == set(rows)
    new = frame[frame["outcome"] == "repaid"]
    boats, cars = (chosen.estimator().predict_proba(new.assign(purpose=p))[:, 1].mean() for p in ("boat", "car"))
    assert boats > 3 * cars


def test_its_probabilities_and_flag_rate_hold_on_new_rows(loans_pool):
    chosen, new = loans_pool.select(QUICK, flag_rate=0.1), loans(20_000, 1)
    model = chosen.estimator()
    assert model.weights_.to_dict() == chosen.weights.to_dict()
    assert model.predict(new).mean() == pytest.approx(0.1, abs=0.02)
    assert model.predict_proba(new)[:, 1].mean() == pytest.approx((new["outcome"] == "default").mean(), abs=0.015)


def test_the_card_tells_what_was_learned_from_and_how_it_was_tested(loans_pool, loans_model):
    card, test = loans_model.card, loans_pool.select(QUICK).test
    assert (card.target, card.classes, card.rows) == ("outcome", ("default", "repaid"), 2000)
    assert (card.columns["purpose"], list(card.left_out)) == ("text", ["amount", "loan_id"])
    assert (card.scores["g_mean"].value, card.validation) == (test["g_mean"], test.how)
    for words in test.text("roc_auc"), "dropped on request", "A row is flagged", card.date, ie.__version__:
        assert words in str(card)


def test_another_decision_for_the_same_members_shares_their_models(loans_pool):
    first, second = (loans_pool.select(QUICK, flag_rate=share).fitted for share in (0.1, 0.2))
    assert first.mix.voters == second.mix.voters and first.cut.threshold > second.cut.threshold
