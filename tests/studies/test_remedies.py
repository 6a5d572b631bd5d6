from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from sklearn import metrics

import imbalance_explorer as ie
from imbalance_explorer.errors import InputError
from imbalance_explorer.network.tiles import Tiles
from imbalance_explorer.network.trainer import train_network
from imbalance_explorer.report.document import Contents, report_html
from imbalance_explorer.studies.methods import REMEDIES

DATA = ie.synthetic("gaussians", 3000, 20, 1.5)


@pytest.mark.parametrize("threshold", [0.5, 0.07])
def test_the_table_is_what_scikit_learn_measures_of_networks_trained_apart(threshold):
    result = ie.remedies(DATA, threshold=threshold)
    assert result.table.index.tolist() == ["none", "weights", "undersampling", "smote", "moved_threshold"]
    (X, y), (new_X, new_y) = result.run.training, result.run.validation
    for name, rows, loss, cut in [
        ("none", (X, y), "cross_entropy", threshold),
        ("weights", (X, y), "weighted_cross_entropy", threshold),
        ("smote", SMOTE(random_state=0).fit_resample(X, y), "cross_entropy", threshold),
        ("moved_threshold", (X, y), "cross_entropy", y.mean()),
    ]:
        scores = train_network(Tiles(*rows), loss, hidden=4, l2=0).scores(new_X)
        tpr, fpr = (scores[new_y] >= cut).mean(), (scores[~new_y] >= cut).mean()
        expected = {
            "tpr": tpr,
            "fpr": fpr,
            "precision": metrics.precision_score(new_y, scores >= cut),
            "g_mean": np.sqrt(tpr * (1 - fpr)),
            "roc_auc": metrics.roc_auc_score(new_y, scores),
            "brier": metrics.brier_score_loss(new_y, scores),
            "mean_score": scores.mean(),
        }
        assert result.table.loc[name].to_dict() == pytest.approx(expected, abs=1e-4)
        assert result.table.columns.tolist() == list(expected)


def test_all_remedies_start_from_the_same_weights_and_are_scored_on_the_same_rows():
    first, *_, last = ie.remedies(DATA, list(REMEDIES), epochs=5).readings
    assert len({network.weights.tobytes() for network in first.networks}) == 1
    assert (last.reached[..., 0] == [[95, 1905], [48, 952]]).all()


def test_validation_rows_touch_neither_the_networks_nor_their_calibration():
    result = ie.remedies(DATA, recalibrate=True)
    scored = ~np.isin(np.arange(len(DATA.y)), result.run._rows)
    moved = DATA.X.copy()
    moved[scored] += 3
    other = ie.remedies(replace(DATA, X=moved), recalibrate=True)
    assert other.calibrations == result.calibrations
    for ours, theirs in zip(result.readings[-1].networks, other.readings[-1].networks, strict=True):
        np.testing.assert_array_equal(ours.weights, theirs.weights)
    assert other.table["mean_score"].min() > 5 * result.table["mean_score"].max()


def test_recalibration_also_mends_a_network_that_knows_its_training_rows_by_heart():
    raw, mended = (ie.remedies("german_credit", "none", recalibrate=on).table["brier"].item() for on in (False, True))
    assert mended < 0.3 * 0.7 < raw


def test_dated_rows_are_validated_on_the_latest():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=900), "x": rng.normal(size=900)})
    frame["class"] = rng.random(900) < np.where(frame.index < 600, 0.1, 0.4)
    result = ie.remedies(ie.load(frame, target="class", time="day"), recalibrate=True)
    assert result.true_rate == pytest.approx(frame["class"][600:].mean(), abs=0.01)
    assert "Validated on the latest 33% of rows" in repr(result) and result.run.plane is None


def test_a_remedy_that_ends_with_one_class_is_named_with_the_reason():
    notes = ie.remedies(DATA, ["TPR", "weights"]).notes[2:]
    assert len(notes) == 1 and notes[0].startswith('TPR calls every training row "positive". That answer already')


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"methods": ["smot"]}, "smote"),
        ({"methods": ["ramoboost"]}, "Unknown method"),
        ({"methods": []}, "at least one"),
        ({"threshold": 0.005}, "0.01, 0.02"),
        ({"threshold": 1}, "0.01, 0.02"),
        ({"hidden": 10**6}, "from 1 to 64"),
        ({"epochs": 0}, "epochs"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        ie.remedies(DATA, **settings)


def test_the_figures_and_the_report_hold_the_table():
    result = ie.remedies("glass", ["none", "smote"])
    brier = f"<td>{result.table['brier']['smote']:.3f}</td>"
    table, (surface, caption), *_ = ie.figures.remedies(result, features=list(result.run.data.X)[:2])
    assert brier in table and caption == "Cross-entropy"
    assert surface.xaxis[0].axis_label.text == result.run.data.X.columns[0]
    assert brier in report_html(Contents(result.run.data, "{}", remedies=result))


def test_compare_ranks_by_the_brier_score_of_the_raw_outputs():
    study = ie.compare([DATA], "brier", methods=["cross_entropy", "smote"], preset="quick", progress=False)
    plain, smote = study.means.iloc[0]
    assert plain < 0.046 and smote > 3 * plain and study.best.iloc[0].tolist() == [True, False]
