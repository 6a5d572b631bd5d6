"""Scoring a batch: its decision, its reasons, and the same result in chunks."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest

import imbalance_explorer as ie
from imbalance_explorer.data.reading import chunks
from imbalance_explorer.export import write_chunks, write_csv
from imbalance_explorer.model.scoring.batch import Batch
from tests.model.loans import QUICK, dated_loans, loans

NEW = loans(600, 1).drop(columns="outcome")


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 5000)
    monkeypatch.setattr(chunks, "CHUNK_CELLS", 900)


def test_rows_keep_their_index_order_and_cells(loans_model):
    rows = NEW.iloc[::-1, ::-1].set_axis(["same"] * len(NEW))
    scored = loans_model.score_rows(rows, reasons=2)
    pd.testing.assert_frame_equal(scored.iloc[:, :-4], rows)
    np.testing.assert_allclose(scored["probability"], loans_model.predict_proba(rows)[:, 1], atol=1e-6)
    np.testing.assert_array_equal(scored["label"] == "default", loans_model.predict(rows))
    assert scored["reason_1"].str.split().str[0].mode()[0] == "income"


def test_costs_decide_row_by_row_from_a_column_that_is_no_feature(loans_pool):
    model = ie.load_model(loans_pool.select(QUICK, miss_cost="0.6 * amount", alarm_cost=2000).estimator().to_bytes())
    p = model.predict_proba(NEW)[:, 1]
    saving = p * 0.6 * NEW["amount"] - (1 - p) * 2000
    np.testing.assert_array_equal(model.predict(NEW), saving > 0)
    np.testing.assert_array_equal(model.score_rows(NEW)["label"] == "default", saving > 0)
    top = model.score_rows(NEW, top=25)
    assert set(top.index[top["label"] == "default"]) == set(saving.nlargest(25).index)
    for score in model.predict, model.score_rows:
        with pytest.raises(ie.DataError, match='lack these columns of the training data: "amount"'):
            score(NEW.drop(columns="amount"))


def test_costs_may_name_no_column(loans_pool):
    scored = loans_pool.select(QUICK, miss_cost=9, alarm_cost=1).score_rows(NEW)
    np.testing.assert_array_equal(scored["label"] == "default", scored["probability"] > 0.1)


def test_a_date_that_stands_for_never_is_learned_saved_and_explained():
    frame = loans(300)
    ends = np.where(frame["rate"] > 13, "9999-12-31", "2024-05-01").astype("datetime64[us]")
    data = ie.load(frame.assign(ends=ends), target="outcome", drop="rate", time=False)
    model = ie.load_model(ie.train_pool(data, members=QUICK).select().estimator().to_bytes())
    assert "ends = 31 December 9999 (usual 1 May 2024)" in model.score_rows(data.X, reasons=7).to_numpy()


@pytest.mark.filterwarnings("ignore::imbalance_explorer.errors.DataWarning")
def test_scored_rows_with_findings_can_be_written_as_parquet(loans_model):
    scored = loans_model.score_rows(NEW.assign(income=1))
    assert scored.attrs["findings"][0].column == "income"
    pd.testing.assert_frame_equal(pd.read_parquet(io.BytesIO(scored.to_parquet())), scored, check_dtype=False)


def test_an_estimator_takes_costs_of_its_own_columns():
    data = ie.load(loans(600), target="outcome")
    model = ie.ParetoEnsembleClassifier(QUICK, miss_cost="amount", alarm_cost=3000).fit(data.X, data.y)
    p = model.predict_proba(data.X)[:, 1]
    np.testing.assert_array_equal(model.predict(data.X), p * data.X["amount"] > (1 - p) * 3000)


NOTED = NEW.assign(note=['two\n"lines"', "=1+1", "plain"] * 200)
WRITERS = {
    "csv": lambda: NOTED.to_csv(index=False).encode(),
    "gzip": lambda: gzip.compress(NOTED.to_csv(index=False).encode()),
    "european": lambda: ("Loans\n\n" + NEW.to_csv(index=False, sep=";", decimal=",")).encode("utf-8-sig"),
    "parquet": NOTED.to_parquet,
}


@pytest.mark.parametrize("form", WRITERS)
def test_chunks_give_the_bytes_and_the_check_of_the_whole(form, loans_model, small_chunks, tmp_path):
    (path := tmp_path / "new").write_bytes(content := WRITERS[form]())
    whole, chunked = Batch(loans_model.model_, content), Batch(loans_model.model_, path)
    write_chunks(parts := list(chunked.scored(1, 40)), file := io.BytesIO())
    assert len(parts) > 3 and file.getvalue() == write_csv(whole.frame(1, 40))
    assert chunked.check().flag_rate == whole.check().flag_rate and chunked.check().passed


def test_findings_in_later_chunks_have_their_true_lines_and_counts(loans_model, small_chunks, tmp_path):
    rows = NEW.astype({"rate": object}).assign(purpose=NEW["purpose"].mask(NEW.index >= 300, "boat"))
    rows.loc[500, "rate"] = "high"
    rows.to_csv(path := tmp_path / "new.csv", index=False)
    stray, unknown = loans_model.check(path).notes
    assert "line 502" in stray.message and unknown.kind == "unknown" and "300 of 600 rows" in unknown.message
    path.write_text(path.read_text().replace("L1-0000550,", ""))
    with pytest.raises(ie.DataError, match="Line 552 has 7 fields"):
        loans_model.check(path)


def test_a_date_order_that_only_a_later_chunk_proves_is_asked_for(small_chunks, tmp_path):
    frame = dated_loans(30)
    model = ie.train_pool(ie.load(frame, target="outcome", time="taken"), members=QUICK[:1]).select().estimator()
    frame.to_csv(path := tmp_path / "new.csv", index=False, date_format="%d/%m/%Y %H:%M")
    with pytest.raises(ie.DataError, match="Set the date order"):
        model.score_rows(path)
    expected = model.score_rows(frame)["probability"]
    np.testing.assert_allclose(model.score_rows(path, date_order="day_first")["probability"], expected, atol=1e-5)
