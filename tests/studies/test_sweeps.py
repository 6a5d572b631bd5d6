from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import imbalance_explorer as ie
from imbalance_explorer.data.synthetic import synthetic
from imbalance_explorer.studies.sweeps import default_ratios, sweep
from imbalance_explorer.validation.stratified import holdout

DATA = synthetic("gaussians", rows=1500, ratio=9, separation=1.5)


def test_the_g_mean_loss_holds_where_cross_entropy_gives_up_the_minority():
    result = sweep(DATA, "g_mean", ratios=[1, 30], epochs=500, n_jobs=1)
    final = result.final.query("part == 'validation'").groupby(["ratio", "loss"])["score"].mean()
    # The best G-mean between unit Gaussians 1.5 apart is Φ(0.75).
    assert final[[(1, "g_mean"), (1, "cross_entropy"), (30, "g_mean")]].tolist() == pytest.approx([0.773] * 3, abs=0.06)
    assert final[30, "cross_entropy"] < 0.4
    assert np.allclose(result.curves["score"] ** 2, result.curves["tpr"] * result.curves["tnr"])


def test_validation_rows_do_not_touch_training():
    X = DATA.X.copy()
    X.iloc[holdout(DATA.y, 1 / 3, 0)[1]] *= 1000
    before, after = (sweep(d, seeds=1, epochs=30, n_jobs=1).curves for d in (DATA, replace(DATA, X=X)))
    training = before["part"] == "training"
    assert before[training].equals(after[training])
    assert not before.equals(after)


def test_a_typed_cost_is_its_own_metric_whatever_the_threads():
    one, two = (sweep(DATA, "5*FN + FP", [2, 20], 2, epochs=50, n_jobs=n).curves for n in (1, 2))
    pd.testing.assert_frame_equal(one, two)
    held = one.query("part == 'validation'")  # 50 positives and 450 negatives at every ratio
    assert np.allclose(held["score"], 5 * 50 * (1 - held["tpr"]) + 450 * (1 - held["tnr"]))


def test_default_ratios():
    assert default_ratios(ie.load("satimage")) == (1, 2, 5, 9)
    assert default_ratios(synthetic("moons", rows=2800, ratio=27)) == (1, 3, 9, 27)
    assert default_ratios(synthetic("moons", rows=2000, ratio=1)) == (1, 2, 5, 10)


def test_a_sweep_stopped_at_once_is_empty():
    assert sweep(DATA, stopped=lambda: True).final.empty


@pytest.mark.parametrize("bad", [{"ratios": []}, {"ratios": [0.5]}, {"seeds": 0}, {"epochs": 0}, {"loss": "x"}])
def test_a_bad_setting_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        sweep(DATA, **bad)
