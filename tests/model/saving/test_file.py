"""A model file scores as the live model does, and a bad one is refused in plain words."""

import io
import json
import pickle
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

import imbalance_explorer as ie
from imbalance_explorer.learners.table import LEARNERS
from imbalance_explorer.model.saving import archive
from tests.model.loans import QUICK, dated_loans, loans

HERE = Path(__file__).parent
DATED = dated_loans(25, 12)
NEW = dated_loans(3, 10, seed=1)


def parts_of(raw):
    with zipfile.ZipFile(io.BytesIO(raw)) as file:
        return {name: file.read(name) for name in file.namelist()}


def zipped(parts):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return buffer.getvalue()


def as_npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


@pytest.fixture(scope="module")
def every_learner():
    members = [f"{name}+none" for name in LEARNERS]
    pool = ie.train_pool(ie.load(DATED, target="outcome", time="taken"), members=members, folds=2, test_size=0)
    return pool.select(members, miss_cost="amount", alarm_cost=3000).estimator()


def test_every_built_in_learner_scores_from_a_file_as_it_does_live(every_learner, tmp_path):
    with pytest.warns(ie.DataWarning, match="holds training rows"):
        every_learner.save(tmp_path / "m.iem")
    loaded = ie.load_model(tmp_path / "m.iem")
    np.testing.assert_array_equal(loaded.predict_proba(NEW), every_learner.predict_proba(NEW))
    pd.testing.assert_frame_equal(loaded.score_rows(NEW, reasons=1), every_learner.score_rows(NEW, reasons=1))
    assert (loaded.card, loaded.check(NEW)) == (every_learner.card, every_learner.check(NEW))


@pytest.mark.filterwarnings("error::imbalance_explorer.errors.DataWarning")
def test_a_default_model_holds_no_identifier_and_no_array_with_a_line_for_each_row():
    frame = loans(499).assign(surname=[f"Name{i}" if i % 5 == 0 else "Smith" for i in range(499)])
    model = ie.train_pool(ie.load(frame, target="outcome")).select().estimator()
    parts = parts_of(raw := model.to_bytes())
    assert "surname" in model.card.columns and not any(b"L0-" in part or b"Name" in part for part in parts.values())
    assert not [array.shape for array in archive.unpack(raw)[1] if array.ndim == 2 and 390 < len(array) < 500]
    np.testing.assert_array_equal(ie.load_model(raw).predict_proba(frame), model.predict_proba(frame))


@pytest.mark.parametrize("labels", [("bad", "good"), (2, 1), (True, False)])
def test_an_estimator_fitted_on_an_array_comes_back_with_its_labels(labels):
    frame = loans(300)
    X, y = frame[["rate", "income"]].to_numpy(), np.where(frame["outcome"] == "default", *labels)
    model = ie.ParetoEnsembleClassifier(QUICK).fit(X, y)
    loaded = ie.load_model(model.to_bytes())
    np.testing.assert_array_equal(loaded.predict(X), model.predict(X), strict=True)
    np.testing.assert_array_equal(loaded.score_rows(X)["label"], model.predict(X).astype(str))


def test_the_users_own_estimator_is_refused_with_a_pointer_to_pickle(tmp_path):
    data = ie.load(loans(300), target="outcome")
    model = ie.ParetoEnsembleClassifier(members=[GaussianNB()], samplings=["none"]).fit(data.X, data.y)
    with pytest.raises(ie.InputError, match="pickle"):
        model.save(tmp_path / "m.iem")
    assert not list(tmp_path.iterdir())
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict(data.X), model.predict(data.X))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda raw, _: raw[:-50], "damaged"),
        (lambda raw, _: b"", "not a model"),
        (lambda raw, _: zipped({"a.csv": "a,b"}), "not a model"),
        (lambda _, parts: zipped(parts | {"model.json": "[" * 100_000}), "damaged"),
        (lambda _, parts: zipped(parts | {"arrays/0.npy": as_npy(np.array([print], object))}), "plain numbers"),
        (lambda _, parts: zipped(parts | {"arrays/0.npy": as_npy(np.zeros(9))[:-8]}), "plain numbers"),
        (lambda _, p: zipped(p | {"model.json": p["model.json"].replace(b'"version": 1', b'"version": 2')}), "later"),
        (lambda _, p: zipped(p | {"model.json": p["model.json"].replace(b'"platt",', b'"os.system",')}), "unknown"),
    ],
)
def test_a_bad_file_is_refused_by_its_cause(loans_model, change, cause):
    raw = loans_model.to_bytes()
    with pytest.raises(ie.DataError, match=cause):
        ie.load_model(change(raw, parts_of(raw)))


def test_the_size_limit_holds_once_unpacked(loans_model, monkeypatch):
    raw = loans_model.to_bytes()
    monkeypatch.setattr(archive, "MAX_BYTES", len(raw))
    with pytest.raises(ie.DataError, match="larger than the limit"):
        ie.load_model(raw)


ODD = [None, True, -1, 0, 3, 10**9, 10**30, 0.5, -1e308, float("nan"), "", "date", "text", [], [1], {"array": 0}]


def with_changed_json(parts, rng):
    contents = json.loads(parts["model.json"])
    kind = rng.choice(sorted({record["type"] for record in contents["records"]}))
    holder = rng.choice([record for record in contents["records"] if record["type"] == kind])["fields"]
    key = rng.choice(sorted(holder))
    while isinstance(inner := holder[key], list | dict) and inner and rng.random() < 0.7:
        holder, key = inner, rng.choice(sorted(inner)) if isinstance(inner, dict) else rng.integers(len(inner))
    if rng.random() < 0.2:
        del holder[key]
    else:
        holder[key] = ODD[rng.integers(len(ODD))]
    return zipped(parts | {"model.json": json.dumps(contents)})


def with_changed_array(parts, rng):
    array = np.load(io.BytesIO(parts[name := f"arrays/{rng.integers(len(parts) - 1)}.npy"]))
    if array.size and rng.random() < 0.6:
        array.flat[rng.integers(array.size)] = np.array(rng.choice([-2, -1, 0, 255, 30_000, 2**31 - 1])).astype(
            array.dtype
        )
    else:
        array = [array[1:], array[None], array.T, array.astype(np.int8), np.r_[array, array]][rng.integers(5)]
    return zipped(parts | {name: as_npy(array)})


def with_changed_byte(parts, rng):
    raw = bytearray(zipped(parts))
    raw[-rng.integers(1, rng.choice([2000, len(raw)]))] ^= 1 << rng.integers(8)
    return bytes(raw)


def is_refused(raw):
    """Any error but the user's own kind passes through, and an index that slipped by would crash a kernel."""
    try:
        with warnings.catch_warnings(action="ignore"):
            model = ie.load_model(raw)
            assert model.score_rows(NEW[:8])["probability"].between(0, 1).all() and str(model.card)
    except ie.InputError:
        return True
    return False


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("mutate", [with_changed_json, with_changed_array, with_changed_byte])
def test_a_mutated_file_is_refused_or_still_gives_probabilities(every_learner, mutate):
    parts = parts_of(every_learner.to_bytes())
    assert not is_refused(zipped(parts))
    assert sum(is_refused(mutate(parts, np.random.default_rng(seed))) for seed in range(100)) > 30


def test_a_version_1_file_still_opens_and_gives_its_scores():
    """Users keep such files. Never write this one again: a release that fails here has broken theirs."""
    expected, model = pd.read_csv(HERE / "version_1_scores.csv"), ie.load_model(HERE / "version_1.iem")
    scored = model.score_rows(expected.drop(columns=["probability", "label", "reason_1"]), reasons=1)
    np.testing.assert_allclose(scored["probability"], expected["probability"], atol=1e-4)
    assert scored["label"].tolist() == expected["label"].tolist() and model.card.target == "outcome"
    assert np.mean(scored["reason_1"] == expected["reason_1"]) > 0.8
    assert model.check(expected.assign(income=expected["income"] / 1000)).columns == ["income"]
