import os
import platform
import subprocess
import sys

import numpy as np
import pytest

from imbalance_explorer.network.losses import WARM_UP, loss_named
from imbalance_explorer.network.optimizers import OPTIMIZERS
from imbalance_explorer.network.tiles import Tiles
from imbalance_explorer.network.trainer import Network, Trainer, train_network
from tests.network import naive

X, y = naive.problem(240, 3)
START = Network.random(3, 2, seed=0, spread=1)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_optimizer_follows_its_textbook_form(optimizer):
    trained = Trainer(Tiles(X, y), START, "g_mean", optimizer, l2=0, learning_rate=0.1).run(15)
    expected = naive.train("g_mean", optimizer, START.weights, X, y, 2, 15, 0.1)
    np.testing.assert_allclose(trained.weights, expected, atol=1e-3)


@pytest.mark.parametrize("loss", naive.LOSSES)
def test_reported_loss_matches_the_plain_version(loss):
    logits = START.logits(X)
    expected = naive.loss(loss, START.weights.astype(float), X, y, 2)
    assert loss_named(loss).value(logits[y], logits[~y]) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("loss", ["f1", "5*FN+FP"])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_pausing_changes_nothing(optimizer, loss):
    whole, paused = (Trainer(Tiles(X, y), START, loss, optimizer) for _ in range(2))
    for epochs in 1, 0, 12, WARM_UP - 13, 0, 27:
        paused.run(epochs)
    np.testing.assert_array_equal(paused.network.weights, whole.run(WARM_UP + 27).weights)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_a_typed_cost_begins_as_the_moved_threshold_and_then_lowers_its_own_loss(optimizer):
    plain, typed = (Trainer(Tiles(X, y), START, loss, optimizer, l2=0) for loss in ("cross_entropy", "5*FN+FP"))
    for epochs in 10, WARM_UP - 10:
        handed_over = typed.run(epochs).logits(X)
        np.testing.assert_allclose(handed_over, plain.run(epochs).logits(X) + np.log(5), atol=1e-5)
    last = typed.run(100).logits(X)
    assert typed.loss.value(last[y], last[~y]) < 0.95 * typed.loss.value(handed_over[y], handed_over[~y])


@pytest.mark.parametrize(
    "formula, ratio",
    [("5*FN + FP", 5), ("-FN - 4*FP", 1 / 4), ("2*FNR + FPR", 18), ("TPR - FPR", 9), ("(TP + TN) / M", 1), ("FN", 1e6)],
)
def test_a_formula_s_cost_ratio(formula, ratio):
    assert np.exp(loss_named(formula).log_cost_ratio(100, 900)) == pytest.approx(ratio)


@pytest.mark.parametrize("loss, warm_up", [("g_mean", None), ("5*FN+FP", 2)])
def test_threads_change_nothing(loss, warm_up):
    rows, start = Tiles(*naive.problem(120_000, 20)), Network.random(20, 13, seed=0)
    one, three = (Trainer(rows, start, loss, "adam", threads=n, warm_up=warm_up) for n in (1, 3))
    np.testing.assert_array_equal(one.run(5).weights, three.run(5).weights)
    assert three.epoch == 5


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("loss", [*naive.LOSSES, "log(TPR - 0.5 + 2 * FNR**9)", "TPR - 9 * FPR * TNR"])
@pytest.mark.parametrize("bias", [-1e4, 0, 1e4])
def test_saturated_outputs_never_give_nan(loss, optimizer, bias):
    start = Network(np.r_[START.weights[:-1] * 1e3, bias].astype(np.float32), 2)
    trained = Trainer(Tiles(X * 1e3, y), start, loss, optimizer).run(WARM_UP + 100)
    logits = trained.logits(X * 1e3)
    assert np.isfinite(trained.weights).all()
    assert np.isfinite(loss_named(loss).value(logits[y], logits[~y]))


def test_a_cost_is_minimised():
    X, y = naive.problem(3000, 2)
    costs = {}
    for loss in "5*FN+FP", "cross_entropy":
        called = train_network(Tiles(X, y), loss).logits(X) >= 0
        costs[loss] = 5 * (y & ~called).sum() + (called & ~y).sum()
    assert costs["5*FN+FP"] < 0.8 * costs["cross_entropy"]


AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma"}


@pytest.mark.parametrize("target, lanes", [({"NUMBA_CPU_NAME": "generic"}, 4), (AVX2, 8)], ids=["generic", "avx2"])
def test_the_kernels_hold_when_compiled_for_other_processors(target, lanes):
    if target is AVX2 and platform.machine() not in ("x86_64", "AMD64"):
        pytest.skip("AVX2 code runs only on x86")
    script = (
        f"from imbalance_explorer.network.vectors import LANES; assert LANES == {lanes};"
        "from pytest import main;"
        "raise SystemExit(main(['-q', 'tests/network/test_gradients.py', 'tests/sampling/test_tree.py']))"
    )
    run = subprocess.run([sys.executable, "-c", script], env=os.environ | target, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
