import numpy as np
import pandas as pd
import pytest

import imbalance_explorer as ie
from tests.data.checks.tables import days, ordinary, people

FRAME = ordinary(4000)
Y, NOISE = FRAME["target"].to_numpy(), np.random.default_rng(5).normal(size=4000)
LEAKS = {
    "number": 6 * Y + NOISE,
    "reason": np.where(Y, np.where(NOISE > 0, "moved", "price"), None),
    "recovered": np.where(Y, np.exp(NOISE), 0),
    "closed": days(4000).where(Y),
}


def loaded(frame=FRAME, **choices):
    return ie.load(frame, target="target", **choices)


@pytest.mark.parametrize("names", [*([name] for name in LEAKS), list(LEAKS)], ids=" ".join)
def test_leaks_are_left_out_and_do_not_hide_each_other(names):
    data = loaded(FRAME.assign(**{name: LEAKS[name] for name in names}))
    assert (data.leaks, list(data.X)) == (names, [*"abcde"])


@pytest.mark.parametrize("marks", [(0, 1), ("no", "yes"), (1, 0)])
def test_rare_flags_whose_union_is_the_label_are_left_out_together(marks):
    flags = np.random.default_rng(0).random((4000, 6)) < 0.01
    frame = FRAME.assign(**{f"f{i}": np.where(flags[:, i], *marks[::-1]) for i in range(6)})
    assert loaded(frame.assign(target=flags[:, :5].any(axis=1))).leaks == ["f0", "f1", "f2", "f3", "f4"]


def test_a_kept_leak_is_remarked_on_wherever_the_score_is_shown():
    frame = FRAME.assign(reason=LEAKS["reason"])
    without, kept = (ie.train_pool(loaded(frame, keep=k), "logistic_regression+none").select() for k in ((), "reason"))
    assert without.test.how == 'Tested on a random 25% of rows, without "reason".' and without.test["g_mean"] < 0.9
    assert kept.test["g_mean"] == 1
    for shown in kept.test.how, repr(kept), kept._repr_html_(), repr(kept.test), kept.validation._repr_html_():
        assert "may be a leak" in shown


@pytest.mark.parametrize("shape", ["gaussians", "moons", "rings"])
@pytest.mark.parametrize("separation", [4.5, 6, 20])
def test_an_easy_problem_is_no_leak(shape, separation):
    frame = ie.synthetic(shape, separation=separation).frame
    assert not ie.load(frame.assign(noise=NOISE[:2000]), target="class").left_out


def test_a_column_is_no_leak_where_the_others_together_do_as_well():
    assert not loaded(FRAME.assign(target=FRAME["a"] * FRAME["b"] > 1, product=FRAME["a"] * FRAME["b"])).left_out


def test_the_only_feature_stays_with_a_remark():
    data = loaded(pd.DataFrame({"z": LEAKS["number"], "target": Y}))
    assert list(data.X) == ["z"] and "may be a leak" in data.remarks()[0]


def test_recognising_people_does_not_make_the_rest_look_easy():
    frame = people()
    assert loaded(frame.assign(status=np.where(frame["target"], "gone", "here"))).leaks == ["status"]
