from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, roc_auc_score

import imbalance_explorer as ie
from imbalance_explorer.data.synthetic import synthetic
from imbalance_explorer.errors import DataWarning
from imbalance_explorer.parallel import on_dask
from imbalance_explorer.studies import comparison
from imbalance_explorer.studies.comparison import Comparison
from imbalance_explorer.studies.methods import method_named
from imbalance_explorer.studies.protocol import Protocol
from imbalance_explorer.studies.selection import protocol_splits

DATA = synthetic("gaussians", rows=300, ratio=9, separation=1.5)
SMALL = Protocol(repeats=2, folds=2, hidden=(1, 3), l2=(0,), epochs=40)


def compare(datasets=DATA, metric="g_mean", **settings):
    return ie.compare(datasets, metric, **{"preset": SMALL, "n_jobs": 1, "progress": False} | settings)


def untimed(study):
    return study.runs.drop(columns="seconds")


@pytest.fixture(scope="module")
def study():
    return compare()


def test_the_default_methods_are_all_scored_on_the_same_test_rows(study):
    assert study.means.columns.tolist() == [
        *("cross_entropy", "smote", "smote_tomek", "wwe", "ramoboost"),
        *("moved_threshold", "weighted_cross_entropy", "g_mean"),
    ]
    assert study.runs.eval("(tp + fn == 9) & (fp + tn == 81)").all()
    scores = study.runs.query("method == 'smote'")["score"]
    assert study.table.loc["gaussians", "smote"].startswith(f"{scores.mean():.3f} ± {scores.std():.3f}")


def test_a_run_matches_the_classifier_scored_by_scikit_learn():
    protocol = replace(SMALL, hidden=(3,), repeats=1)
    studies = Comparison(DATA, ["f1", "roc_auc"], protocol, ["cross_entropy", "moved_threshold"], 1).finish(False)
    [(_, _, _, (training, test), seed)] = protocol_splits(DATA, protocol, 0)[1]
    model = ie.NetworkClassifier("cross_entropy", hidden=3, epochs=40, l2=0, random_state=seed)
    scores = model.fit(DATA.X.iloc[training], DATA.y[training]).predict_proba(DATA.X.iloc[test])[:, 1]
    f1 = [f1_score(DATA.y[test], scores >= threshold) for threshold in (0.5, 0.1)]
    assert studies["f1"].means.iloc[0].tolist() == pytest.approx(f1)
    assert studies["roc_auc"].means.iloc[0].tolist() == pytest.approx([roc_auc_score(DATA.y[test], scores)] * 2)


def test_every_remedy_finds_more_of_the_minority_than_cross_entropy():
    found = compare(synthetic("gaussians", 1000, 9, 1.5), "tpr", hidden=2).means.iloc[0]
    assert (found.drop("cross_entropy") > found["cross_entropy"]).all()


def test_smote_tomek_drops_both_ends_of_a_link():
    X = np.array([[0], [0.1], [5], [5.1], [9], [9.1], [9.3]], np.float32)
    rows = method_named("smote_tomek").prepare(X, np.arange(7) < 3, 0, 1)(lambda tiles, seed: tiles)
    assert (rows.positives, rows.negatives) == (2, 3)


def test_shuffled_labels_score_at_chance():
    noise = synthetic("gaussians", rows=1000, ratio=4, separation=0)
    assert compare(noise, "roc_auc", hidden=5).means.iloc[0].tolist() == pytest.approx([0.5] * 7, abs=0.09)


def test_test_rows_touch_neither_the_choice_nor_the_model():
    protocol = replace(SMALL, repeats=1, hidden=(1, 2, 3, 4))
    test = protocol_splits(DATA, protocol, 0)[1][0].pair.scored
    X = DATA.X.copy()
    X.iloc[test[~DATA.y[test]]] += 1000
    before, after = (compare(data, preset=protocol).runs for data in (DATA, replace(DATA, X=X)))
    assert before[["hidden", "tp"]].equals(after[["hidden", "tp"]])
    assert not before["fp"].equals(after["fp"])


@pytest.mark.parametrize("metric", ["g_mean", "5*FN + FP"])
def test_the_folds_reject_a_crushing_penalty_whichever_way_the_metric_runs(metric):
    study = compare(synthetic("gaussians", 300, 4, 4), metric, l2=(10, 0), methods=["cross_entropy"])
    assert (study.runs["l2"] == 0).all()


def test_the_lowest_cost_is_marked_and_its_formula_is_a_method():
    study = compare(metric="5*FN + FP", hidden=1)
    assert not study.higher_is_better
    assert study.means.columns[-1] == "5*FN + FP"
    assert study.runs["score"].tolist() == study.runs.eval("5 * fn + fp").tolist()
    assert study.table.iloc[0][study.means.iloc[0].idxmin()].endswith("*")


def test_metrics_that_share_fits_get_the_studies_that_they_would_alone(study):
    studies = Comparison(DATA, ["f1", "g_mean"], SMALL, n_jobs=1).finish(progress=False)
    pd.testing.assert_frame_equal(untimed(studies["g_mean"]), untimed(study))


def test_threads_give_the_same_results(study):
    pd.testing.assert_frame_equal(untimed(compare(n_jobs=2)), untimed(study))


def test_a_dask_cluster_gives_the_same_results(study):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        with on_dask(cluster.scheduler_address):
            pd.testing.assert_frame_equal(untimed(compare(n_jobs=-1)), untimed(study))
        assert cluster.scheduler.n_tasks >= 6  # four inner folds and two test parts


def test_equal_names_stay_distinct_and_a_tiny_dataset_is_explained():
    with pytest.warns(DataWarning, match="moons was left out.*Validating on 2 folds"):
        study = compare([DATA, synthetic("moons", rows=20, ratio=9), DATA], methods=["g_mean"])
    assert study.means.index.tolist() == ["gaussians", "gaussians (2)"]
    assert list(study.skipped) == ["moons"]


def test_names_are_escaped_in_html():
    with pytest.warns(DataWarning):
        study = compare({"<img src=x>": DATA, "<img src=y>": synthetic("moons", rows=11)}, methods=["f1"])
    assert study._repr_html_().count("&lt;img") == 2
    assert "<img" not in study._repr_html_()


def test_progress_is_weighted_by_work_and_datasets_arrive_one_by_one():
    sets = [DATA, synthetic("moons", rows=3000)]
    steps = list(Comparison(sets, "f1", SMALL, ["f1"], n_jobs=1).run())
    fractions = [step.fraction for step in steps]
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1], steps[-1].seconds_left) == (0, 1, 0)
    assert steps[0].study.table.empty
    assert 0 < next(step.fraction for step in steps if len(step.study.means) == 1) < 0.3


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_stopped_study_keeps_the_finished_datasets(study, n_jobs):
    steps = []
    plan = Comparison([DATA, synthetic("moons")], "g_mean", SMALL, n_jobs=n_jobs)
    for step in plan.run(stopped=lambda: bool(steps) and steps[-1].dataset == "moons"):
        steps.append(step)
    pd.testing.assert_frame_equal(untimed(steps[-1].study), untimed(study))
    assert "stopped" in steps[-1].study.skipped["moons"]


def test_ctrl_c_keeps_the_finished_datasets(monkeypatch, capsys):
    def interrupted(data, *settings):
        if data.name == "moons":
            raise KeyboardInterrupt
        return protocol_splits(data, *settings)

    monkeypatch.setattr(comparison, "protocol_splits", interrupted)
    with pytest.warns(DataWarning, match="moons was left out.*stopped"):
        study = compare([DATA, "moons"], methods=["f1"], progress=True)
    assert study.means.index.tolist() == ["gaussians"]
    printed = capsys.readouterr()
    assert "left" in printed.err and not printed.out


@pytest.mark.parametrize(
    "bad",
    [
        *({"repeats": 0}, {"folds": 1}, {"hidden": []}, {"l2": -1}, {"epochs": 1.5}, {"preset": "x"}),
        *({"metric": "gmean"}, {"methods": ["smot"]}, {"methods": []}, {"datasets": []}, {"n_jobs": 0}),
    ],
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad)).rstrip("s")):
        compare(**bad)


@pytest.mark.parametrize(
    "settings, allowed",
    [
        ({"hidden": 1_000_000}, "from 1 to 64"),
        ({"hidden": range(1, 10)}, "at most 8 values"),
        ({"repeats": 10**9}, "from 1 to 50"),
        ({"folds": 11}, "from 2 to 10"),
        ({"epochs": 10**9}, "from 1 to 20,000"),
    ],
)
def test_a_study_too_large_to_finish_is_refused_at_once(settings, allowed):
    with pytest.raises(ValueError, match=allowed):
        ie.compare(["glass"], **settings)
