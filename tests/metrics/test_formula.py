import contextlib
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as peer

from imbalance_explorer.metrics.formula import Formula, FormulaError
from imbalance_explorer.metrics.table import METRICS, SCORE_METRICS, confusion, metric_named

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)
rng = np.random.default_rng(0)
y = rng.random(500) < 0.2
scores = (rng.normal(size=500) + y).round(1)


@pytest.mark.parametrize(
    "name, function",
    [
        ("f1", peer.f1_score),
        ("balanced_accuracy", peer.balanced_accuracy_score),
        ("mcc", peer.matthews_corrcoef),
        ("accuracy", peer.accuracy_score),
        ("precision", peer.precision_score),
        ("tpr", peer.recall_score),
    ],
)
def test_metric_matches_scikit_learn(name, function):
    assert METRICS[name](confusion(y, scores > 0.5)) == pytest.approx(function(y, scores > 0.5))


@pytest.mark.parametrize("name", SCORE_METRICS)
def test_ranking_metric_matches_scikit_learn_with_ties(name):
    assert SCORE_METRICS[name].measure(y, scores) == pytest.approx(getattr(peer, f"{name}_score")(y, scores))


def test_the_thesis_worked_example():
    counts = [46, 19, 4, 931]  # TPR .92, TNR .98, N/M .95
    assert METRICS["g_mean"](counts) == pytest.approx(0.9495, abs=5e-5)
    assert METRICS["adjusted_g_mean"](counts) == pytest.approx(0.9644, abs=5e-5)


@pytest.mark.parametrize("name", ["adjusted_g_mean", "precision", "mcc", "f1"])
def test_calling_everything_negative_scores_zero(name):
    assert METRICS[name]([0, 0, 10, 90]) == 0


def test_a_cost_knows_its_direction():
    assert not metric_named("5*FN + FP").higher_is_better
    assert metric_named("tpr - fpr").higher_is_better


def test_a_caret_is_a_power_with_a_powers_precedence():
    assert Formula("2 * TP^2 + 1")([3, 0, 0, 0]) == 19


@pytest.mark.parametrize(
    "text, problem, fault",
    [
        ("sqrt(TPR*TRN)", "Unknown name TRN", "TRN"),
        ("sqrt(TPR*TNR", "bracket", "("),
        ("TP)", "bracket", ")"),
        ("TP + sin(FP)", "Unknown function", "sin(FP)"),
        ("min(TP)", "two values", "min(TP)"),
        ("TP % 2", "no meaning", "%"),
        ("TP // 2", "holds only", "TP // 2"),
        ("TP.real", "holds only", "TP.real"),
        ("__import__('os')", "no meaning", "'"),
        ("0,5*TP", "comma", "0,5*TP"),
        ("TP */ FP", "missing", "/"),
    ],
)
def test_the_message_points_at_the_fault(text, problem, fault):
    with pytest.raises(FormulaError, match=problem) as caught:
        Formula(text)
    _, shown, pointer = str(caught.value).split("\n")
    assert shown[pointer.index("^") : len(pointer)] == fault


@pytest.mark.parametrize("text, problem", [("TP + FN", "cannot tell"), ("TP / FP", "no finite value"), ("", "empty")])
def test_a_formula_that_cannot_rank_is_refused(text, problem):
    with pytest.raises(FormulaError, match=problem):
        metric_named(text)


expressions = st.recursive(
    st.sampled_from(["TP", "FP", "FN", "TN", "TPR", "M", "2", "0.5"]),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*"), inner),
        st.builds("{} / (1 + abs({}))".format, inner, inner),
        st.builds("{}({}, -{})".format, st.sampled_from(["min", "max"]), inner, inner),
        st.builds("sqrt(abs({}))".format, inner),
    ),
    max_leaves=8,
)


@seeded
@given(expressions, st.tuples(*[st.integers(1, 50)] * 4))
def test_a_formula_means_what_python_means(text, counts):
    tp, fp, fn, tn = counts
    names = {"TP": tp, "FP": fp, "FN": fn, "TN": tn, "TPR": tp / (tp + fn), "M": sum(counts), "sqrt": math.sqrt}
    assert Formula(text)(counts) == pytest.approx(eval(text, names))


@seeded
@given(st.text("TPFNR()*+-/^.,019ej_ minsqrtfo", max_size=25) | st.text(max_size=400))
def test_any_text_is_either_a_usable_formula_or_a_formula_error(text):
    with contextlib.suppress(FormulaError):
        assert np.isfinite(metric_named(text)([100, 0, 0, 900]))


@pytest.mark.parametrize("text", ["(" * 149 + "TP" + ")" * 149, "-" * 298 + "TP"])
def test_the_deepest_formulas_still_work(text):
    assert Formula(text)([7, 0, 0, 0]) == 7
