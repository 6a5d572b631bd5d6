"""Money, capacity and segments, against sums worked out by hand from the scored rows."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

import imbalance_explorer as ie
from imbalance_explorer.ensembles.summary import PICK, VERDICT, Summary
from tests.data.checks.tables import ordinary

COSTS = {"miss_cost": "0.6 * loan size", "alarm_cost": 300}


@pytest.fixture(scope="module")
def pool():
    frame, rng = ordinary(12_000), np.random.default_rng(3)
    frame["loan size"] = rng.lognormal(7.5, 1.2, len(frame)).round()
    frame["office"] = rng.choice([*"pqrstuvw"], len(frame))
    frame.loc[frame["office"] == "w", ["a", "b"]] = 0  # there the model is blind
    frame = frame.assign(colour=rng.choice([f"c{i}" for i in range(20)], len(frame)), loss=frame["target"] * 5)
    frame = frame.rename(columns={"target": "default"})
    data = ie.load(frame, "default", drop=["office", "colour"])
    return ie.train_pool(data, ["logistic_regression+none", "logistic_regression+undersampling", "adaboost+none"])


def saved(rows, flagged):
    return np.where(rows["default"] == "True", 0.6 * rows["loan size"], -300)[flagged].sum()


@pytest.mark.parametrize("part", ["test", "validation"])
def test_a_row_is_flagged_when_that_should_save_money(pool, part):
    card = getattr(pool.select(**COSTS), part)
    rows = card.rows
    flagged = rows["probability"] * 0.6 * rows["loan size"] > (1 - rows["probability"]) * 300
    assert flagged.equals(rows["label"] == "True")
    assert card["saving"] == pytest.approx(saved(rows, flagged))
    low, high = card.interval("saving")
    each = np.where(rows["default"] == "True", 0.6 * rows["loan size"], -300) * flagged
    assert high - low == pytest.approx(2 * 1.96 * each.std() * np.sqrt(len(each)), rel=0.2)
    pd.testing.assert_frame_equal(rows[pool.data.X.columns], pool.data.X.loc[rows.index])


def test_costs_by_row_beat_one_cut_off_and_both_constant_answers(pool):
    chosen = pool.select(**COSTS)
    savings = chosen.savings("test")["saving"]
    assert savings["This decision"] > savings["Best single cut-off"] > 0 > savings["Flag all"]
    assert savings["Flag all"] == pytest.approx(saved(chosen.test.rows, slice(None)))


def test_the_single_cut_off_is_the_best_on_the_out_of_fold_rows(pool):
    card = pool.select(threshold="saving", **COSTS).in_sample
    savings = card.stakes.saving(card.y)
    assert card["saving"] == pytest.approx(max(savings[card.scores >= cut].sum() for cut in card.scores[card.y]))


@pytest.mark.parametrize("column, reason", [("default", "the target"), ("loss", "left out as a leak")])
def test_a_cost_may_not_use_what_new_rows_will_lack(pool, column, reason):
    with pytest.raises(ValueError, match=reason):
        pool.select(miss_cost=f"100 * {column}", alarm_cost=1)


@pytest.mark.parametrize("costs", [{}, COSTS])
@pytest.mark.parametrize("share", [0, 0.03])
def test_a_flag_rate_fills_the_room_with_the_top_rows(pool, costs, share):
    chosen = pool.select(flag_rate=share, **costs)
    assert share - 0.002 <= chosen.in_sample.called.mean() <= share
    card = chosen.test
    assert card.called.mean() == pytest.approx(share, abs=0.01)
    priority = card.stakes.expected_saving(card.probabilities) if costs else card.probabilities
    assert (priority[card.called] > priority[~card.called].max()).all()


def test_gains_count_the_top_rows(pool):
    card = pool.select().test
    tenth = card.rows.nlargest(300, "probability")
    assert card.gains().loc[0.1, ["flagged", "found"]].tolist() == [300, (tenth["default"] == "True").sum()]


def test_only_a_segment_that_truly_differs_is_marked(pool):
    card = pool.select().validation
    table, rows = card.by("office"), card.rows
    assert table["tpr_p"].idxmin() == "w" and table.loc["w", "differs"]
    assert not card.by("colour")["differs"].any()
    positives = rows[rows["default"] == "True"]
    assert table["tpr"].to_dict() == (positives["label"] == "True").groupby(positives["office"]).mean().to_dict()
    counts = pd.crosstab(positives["office"] == "q", positives["label"])
    one_sided = min(fisher_exact(counts, side).pvalue for side in ("less", "greater"))
    assert table.loc["q", "tpr_p"] == pytest.approx(min(2 * one_sided, 1))


def test_numbers_are_binned_and_the_weak_end_is_found(pool):
    card = pool.select().test
    table = card.by("loan size")
    assert len(table) == 5 and table["rows"].sum() == 3000 and table.index[0].startswith("up to")
    assert set(card.weak_segments()["column"]) == {"a", "b"}


def test_the_aim_judges_the_rules_and_the_baselines(pool):
    summary, chosen = Summary(pool), pool.select(**COSTS)
    table = summary.table(chosen)
    assert table.columns[1] == "Saving" and PICK not in table.index
    assert table.loc["Auto", "Saving"] == chosen.validation.text("saving")
    assert table.loc["Always negative", ["Saving", VERDICT]].tolist() == ["0", "worse"]
    cheap = summary.against_baselines(pool.select(cost_ratio=8))
    assert cheap.index[2] in ("Best single column: a", "Best single column: b")
    assert cheap["The ensemble is"].iloc[2:].tolist() == ["better", "better"]


def test_a_cut_is_said_as_a_probability_with_what_it_assumes(pool):
    chosen = pool.select()
    share = pool.data.y[pool.partition.rows].mean()
    assert f"probability of {100 * share:.3g}%" in chosen.cut_in_words
    assert f"a miss costs as much as {1 / share - 1:.0f} false alarms" in chosen.cut_in_words
    tp, fp, *_ = chosen.test.counts
    assert chosen.test.worth.startswith(f"Of {tp + fp:,} flagged, {tp} are “default”")


def test_a_new_decision_is_one_function(pool):
    chosen = pool.select(threshold=lambda y, scores: np.quantile(scores[y], 0.1))
    assert chosen.validation["tpr"] == pytest.approx(0.9, abs=0.02)


def test_the_same_members_show_the_same_figure_and_other_picks_are_marked(pool):
    auto = pool.select()
    again = pool.select(auto.members, weighted=True).validation
    assert dict(again) == dict(auto.validation) and not again.flatters
    picked = pool.select(["adaboost+none", "logistic_regression+undersampling"]).validation
    assert picked.flatters and "flatters" in picked.how


def test_an_ensemble_pickles_after_its_scores_are_read(pool):
    chosen = pool.select(**COSTS)
    expected = dict(chosen.validation), dict(chosen.test)
    copy = pickle.loads(pickle.dumps(chosen))
    assert (dict(copy.validation), dict(copy.test)) == expected
