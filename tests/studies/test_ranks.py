from itertools import permutations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import friedmanchisquare, rankdata

import imbalance_explorer as ie

PUBLISHED = Path(__file__).parents[2] / "benchmarks" / "published_results.csv"


def published(table):
    rows = pd.read_csv(PUBLISHED, comment="#", dtype={"table": str})
    return rows[rows["table"] == table].loc[:, "cross_entropy":]


# The first four are printed in the thesis. For the others its F does not follow from its own table.
@pytest.mark.parametrize(
    ("table", "f"),
    {"3.3": 2.4818, "4.5": 4.1235, "4.9": 1.9697, "4.11": 1.3823, "3.2": 3.2634, "3.4": 6.6949, "4.7": 2.7332}.items(),
)
def test_the_published_tables_give_the_known_statistics(table, f):
    ranking = ie.rank_methods(published(table))
    found = ranking.uncorrected_f, ranking.critical_f, ranking.nemenyi, ranking.bonferroni_dunn
    assert found == pytest.approx((f, 1.9256, 1.7121, 1.5387), abs=1e-4)


@pytest.mark.parametrize("levels", [3, 10**9], ids=["ties", "no ties"])
def test_f_follows_from_scipys_friedman_statistic(levels):
    scores = np.random.default_rng(0).integers(levels, size=(9, 4))
    chi_square, ranking = friedmanchisquare(*scores.T).statistic, ie.rank_methods(pd.DataFrame(scores))
    assert (ranking.chi_square, ranking.f_statistic) == pytest.approx((chi_square, 8 * chi_square / (27 - chi_square)))


@pytest.mark.parametrize("shape", [(7, 2), (5, 3), (3, 4)])
@pytest.mark.parametrize("seed", range(3))
def test_the_exact_p_is_the_share_of_all_shuffles(shape, seed):
    scores = np.random.default_rng(seed).integers(4, size=shape)
    ranks = rankdata(scores, axis=1)
    shuffles = np.array(list(product(*map(permutations, ranks))))
    expected = np.mean(np.square(shuffles.sum(axis=1)).sum(axis=1) >= np.square(ranks.sum(axis=0)).sum())
    ranking = ie.rank_methods(pd.DataFrame(scores))
    assert ranking.p_is_exact and ranking.p_value == pytest.approx(expected)


@pytest.mark.parametrize(
    "rows, p",
    [
        ([[1, 1, 1]] * 5 + [[0.9, 0.8, 0.7]] * 5, 6 / 6**5),
        ([[2, 1]] * 5, 0.0625),
        ([[1, 1, 1]] * 6, 1),
        ([[1] * 12] * 6, 1),
        ([list(range(10))] * 5, 3628800.0**-4),
    ],
)
def test_ties_and_unanimity_give_their_true_p(rows, p):
    ranking = ie.rank_methods(pd.DataFrame(rows))
    assert ranking.p_value == pytest.approx(p, rel=1e-9, abs=0)
    assert f"p = {p:.3g}," in ranking.conclusion and "inf" not in ranking.conclusion


def test_conclusions_agree_with_the_thesis():
    g_mean = ie.rank_methods(published("4.7"), control="proposed").conclusion
    assert "proposed ranks better than cross_entropy; it cannot be told apart from smote," in g_mean
    adjusted = ie.rank_methods(published("4.11"))
    assert "no difference" in adjusted.conclusion
    assert [len(clique) for clique in adjusted.cliques] == [6]


def test_unanimous_costs_rank_lowest_first_in_overlapping_cliques():
    costs = pd.DataFrame([[4, 3, 2, 1]] * 6, columns=list("dcba"))
    ranking = ie.rank_methods(costs, "d", higher_is_better=False)
    assert ranking.ranks.to_dict() == {"a": 1, "b": 2, "c": 3, "d": 4}
    assert ranking.cliques == [("a", "b"), ("b", "c"), ("c", "d")]  # Nemenyi's distance is 1.71
    assert "d ranks worse than b, a" in ranking.conclusion


@pytest.mark.parametrize("datasets", [1, 2, 4])
def test_too_few_datasets_is_said_plainly(datasets):
    ranking = ie.rank_methods(pd.DataFrame([[1, 2]] * datasets, columns=["<img src=x>", "b"]))
    assert ranking.conclusion.startswith("Too few datasets")
    assert not ranking.significant
    assert "<img" not in ranking._repr_html_()


def test_bad_tables_are_refused():
    table = pd.DataFrame({"a": [1, 2], "b": [2, 1]})
    for means, control, message in [
        (table[["a"]], None, "two or more"),
        (table.assign(b=[1, np.nan]), None, "'b' lacks"),
        (table, "c", "not one of a, b"),
    ]:
        with pytest.raises(ValueError, match=message):
            ie.rank_methods(means, control)
