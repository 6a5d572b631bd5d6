"""Every format gives the table that was saved, and what is no table is refused by its cause."""

import gzip
import io
import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from imbalance_explorer.data import limits
from imbalance_explorer.data.loading import load
from imbalance_explorer.data.reading.files import read_table
from imbalance_explorer.data.samples import SAMPLES, sample_path
from imbalance_explorer.errors import DataError
from tests.shared_data import shared_file

FRAME = pd.DataFrame(
    {
        "size": [1.5, np.nan, 1234.5, 1.234],
        "count": [1, 5, 3, 7],
        "day": pd.to_datetime(["2024-01-02", "2024-03-31", None, "2023-12-01"]).as_unit("us"),
        "class": ["no", "no", "yes", "no"],
    }
)
CSV = FRAME.to_csv(index=False).encode()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(frame=FRAME):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="openpyxl") as book:
        pd.DataFrame({"notes": ["about"]}).to_excel(book, sheet_name="Notes", index=False)
        frame.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
        book.sheets["Data"]["A1"] = "A title"
    return buffer.getvalue()


ARFF = b"""% a comment
@RELATION things
@attribute size integer
@attribute 'count' numeric
@attribute day date "yyyy-MM-dd"
@attribute class {no, yes}
@data
1.5,1,2024-01-02,no
?,5,2024-03-31,no
1234.5,3,?,'yes'
1.234,7,2023-12-01,no
"""
FORMATS = {
    "csv": CSV,
    "gzip": gzip.compress(CSV),
    "zip": zipped({"a/t.csv": CSV, "__MACOSX/a/._t.csv": b"\0", "README.txt": b"about"}),
    "excel": workbook(),
    "zipped excel": zipped({"t.xlsx": workbook()}),
    "parquet": FRAME.to_parquet(),
    "arff": ARFF,
}


@pytest.mark.parametrize("form", FORMATS)
def test_content_alone_gives_the_saved_table(form):
    pd.testing.assert_frame_equal(read_table(FORMATS[form]).frame, FRAME, check_dtype=False)


def test_a_workbooks_whole_numbers_are_integers_as_a_csvs_are():
    pd.testing.assert_frame_equal(read_table(workbook()).frame, read_table(CSV).frame)


def test_keel_declares_its_target_categories_and_gaps():
    data = load(
        b"@relation r\n@attribute Kind {p, n}\n@attribute Code{1, 2}\n@attribute Size real[0.0, 9.0]\n"
        b"@inputs Code, Size\n@outputs Kind\n@data\np, 1, 0.5\nn, 2, <null>\n\nn, 1, 2.5"
    )
    assert (data.target, data.target_guessed, data.y.tolist()) == ("Kind", False, [True, False, False])
    assert data.X["Code"].tolist() == ["1", "2", "1"]
    np.testing.assert_array_equal(data.X["Size"], [0.5, np.nan, 2.5])


def test_a_workbooks_true_numbers_survive_decimal_commas_typed_beside_them():
    frame = pd.DataFrame({"a": [1.234, "2,5", 3.0], "b": [1.234, "", 5.678], "c": datetime(2024, 1, 2)})
    read = read_table(workbook(frame)).frame
    np.testing.assert_array_equal(read[["a", "b"]].T, [[1.234, 2.5, 3], [1.234, np.nan, 5.678]])


def test_wekas_grammar_is_followed():
    table = read_table(
        b"@relation r\n@attribute\t'it\\'s'\t{'a b', 'O\\'Hara', 50}  % a comment\n@attribute n REAL\n"
        b"@attribute day date 'yy-MM-dd'\n@attribute at date \"dd MMM yyyy'T'HH:mm\"\n@data % rows\n"
        b"'O\\'Hara'\t1.5\t11-12-03\t'03 Dec 2011T14:30' % so, so\n% 1,2,3\n\n50, 2, 99-01-31, ?, {2}\n{1 7}\n"
    )
    expected = {
        "it's": ["O'Hara", "50", "a b"],
        "n": [1.5, 2, 7],
        "day": pd.to_datetime(["2011-12-03", "1999-01-31", None]).as_unit("us"),
        "at": pd.to_datetime(["2011-12-03 14:30", None, None]).as_unit("us"),
    }
    pd.testing.assert_frame_equal(table.frame, pd.DataFrame(expected), check_dtype=False)
    assert list(table.lines) == [7, 10, 11] and [finding.kind for finding in table.findings] == ["weights"]


def test_a_far_date_in_an_old_parquet_file_does_not_wrap_around():
    days = pd.DataFrame({"until": np.array(["9999-12-31", "2020-01-01"], "datetime64[us]")})
    pd.testing.assert_frame_equal(read_table(days.to_parquet(use_deprecated_int96_timestamps=True)).frame, days)


def test_merged_cells_each_hold_the_merged_value():
    sheet = (book := openpyxl.Workbook()).active
    for row in (
        [],
        [None, "Title"],
        [None, "town", "a", "b"],
        [None, "Omsk", 1, 2],
        [None, None, 3],
        [None, "Ufa", 5, 6],
    ):
        sheet.append(row)
    for cells in "B2:D2", "B4:B5", "C5:D5":
        sheet.merge_cells(cells)
    book.save(buffer := io.BytesIO())
    expected = {"town": ["Omsk", "Omsk", "Ufa"], "a": [1, 3, 5], "b": [2, 3, 6]}
    assert read_table(buffer.getvalue()).frame.to_dict("list") == expected


def test_merged_cells_of_an_open_document_do_too():
    def cell(text, span=""):
        return f'<table:table-cell office:value-type="string" {span}><text:p>{text}</text:p></table:table-cell>'

    rows = [
        cell("n") + cell("town"),
        cell(1) + cell("Omsk", 'table:number-rows-spanned="2"'),
        cell(2) + "<table:covered-table-cell/>",
    ]
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    content = (
        f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="S">'
        + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        + "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    parts = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<a/>"}
    assert read_table(zipped(parts | {"content.xml": content})).frame["town"].tolist() == ["Omsk", "Omsk"]


def test_a_sheet_has_its_own_limit_of_cells(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SHEET_CELLS", 10)
    assert len(read_table(CSV).frame) == 4
    with pytest.raises(DataError, match="cells, and the limit is 10"):
        read_table(workbook())


def test_the_name_of_an_upload_is_never_opened(tmp_path):
    (other := tmp_path / "other.csv").write_text("secret,class\n1,a\n2,b\n")
    assert list(read_table(CSV, str(other)).frame) == list(FRAME)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"a,b,class\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "picture"),
        (CSV * 20 + b"\0\0", "Line 101 holds a zero byte"),
        (b'[{"a": 1}]', "JSON"),
        (gzip.compress(CSV)[:-12], "cut short"),
        (FRAME.to_parquet()[:-20], "cut short"),
        (workbook()[:-200], "cut short"),
        (zipped({"train.csv": CSV, "test.csv": CSV}), 'several files: "train.csv", "test.csv"'),
        (ARFF.replace(b"'yes'", b"maybe"), "line 10"),
        (ARFF.replace(b"1234.5,", b""), "3 values on line 10, not 4"),
        (ARFF.replace(b"1234.5", b"big"), '"big" on line 10, which is not a number'),
        (ARFF.replace(b"2024-03-31", b"31.03.2024"), "line 9, which is not a date"),
        (b"a,b,class\n" + b"1,5,2,5,x\n3,5,4,5,y\n" * 5, "3 names, but the rows have 5"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_is_refused_by_its_cause(content, cause):
    with pytest.raises(DataError, match=cause):
        read_table(content)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda text: zipped({"t.csv": text})])
def test_the_size_limit_holds_once_unpacked(pack, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    with pytest.raises(DataError, match="larger than the limit"):
        read_table(pack(CSV * 1000))


@pytest.mark.parametrize("cell", ["word " * 200, ["word " * 200], {"a": "word " * 200}], ids=["text", "list", "struct"])
def test_text_that_a_parquet_file_stores_once_counts_each_time_it_is_used(cell, monkeypatch):
    content = pd.DataFrame({"note": [cell] * 500, "n": range(500)}).to_parquet()
    assert read_table(content).frame["note"].str.contains("word word").all()
    monkeypatch.setattr(limits, "MAX_BYTES", 400_000)
    with pytest.raises(DataError, match="Once unpacked"):
        read_table(content)


@pytest.mark.parametrize("encoding", ["PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_parquet_text_is_read_in_any_of_its_encodings(encoding):
    content = FRAME.to_parquet(use_dictionary=False, column_encoding={"class": encoding}, row_group_size=3)
    assert read_table(content).frame["class"].tolist() == FRAME["class"].tolist()


@pytest.mark.parametrize("form", FORMATS)
def test_the_row_limit_holds_in_every_format(form, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    with pytest.raises(DataError, match="rows, and the limit is 3"):
        read_table(FORMATS[form])


def test_limits_allow_what_users_bring():
    limits.check_shape(3_000_000, 31)
    limits.check_bytes(500 * 2**20)


def test_encoded_columns_are_counted_by_the_commonest_categories():
    rng, words = np.random.default_rng(0), [f"w{i % 40}" for i in range(200)]
    frame = pd.DataFrame({f"c{j}": rng.permutation(words) for j in range(63)} | {"class": np.arange(200) % 5 == 0})
    assert load(frame, drop="c0").X.shape[1] == 62  # 62 × 32 = 1,984
    with pytest.raises(DataError, match="2,016 encoded columns"):
        load(frame)


@pytest.mark.parametrize(
    ("file", "choices", "shape", "positives"),
    [
        ("wild/abalone9-18.dat", {}, (731, 8), 42),
        ("wild/credit-g.arff", {}, (1000, 20), 300),
        ("wild/pc1.arff", {}, (1109, 21), 77),
        ("wild/hypothyroid.data", {"target": 0}, (3163, 25), 151),
        ("wild/yeast.data", {"target": -1, "positive": "ME2"}, (1484, 8), 51),
        ("wild/bank-additional.csv", {}, (4118, 20), 451),
        ("wild/Bank_Personal_Loan_Modelling.xlsx", {"target": "Personal Loan"}, (5000, 12), 480),
        ("restricted/Russian_data.csv", {"target": "B5", "drop": ["B4", "B6"]}, (2457, 55), 456),
        ("restricted/pid.csv", {}, (768, 8), 268),
    ],
)
def test_published_files_load_with_their_known_counts(file, choices, shape, positives):
    data = load(shared_file(f"data/{file}"), **choices)
    assert (data.X.shape, data.y.sum()) == (shape, positives)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_what_pandas_reads_less_its_constant_columns(name):
    expected = pd.read_csv(sample_path(name))
    data = load(name)
    if data.time_column:
        expected[data.time_column] = pd.to_datetime(expected[data.time_column])
    np.testing.assert_array_equal(data.y, expected.pop("class") == "positive")
    pd.testing.assert_frame_equal(data.X, expected.loc[:, expected.nunique() > 1], check_dtype=False)
