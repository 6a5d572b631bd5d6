"""Text files as people save them give the clean table, or a message that names the cause."""

import contextlib
import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from imbalance_explorer import arrays
from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.loading import load
from imbalance_explorer.data.reading.files import read_table
from imbalance_explorer.data.samples import sample_path
from imbalance_explorer.errors import DataError, InputError

CLEAN = pd.read_csv(sample_path("abalone_18_vs_9")).head(150).astype({"Sex": arrays.TEXT, "class": arrays.TEXT})
TEXT = CLEAN.to_csv(index=False)
HEADER, _, ROWS = TEXT.partition("\n")
seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def read(text):
    return read_table(text.encode())


def column(*cells):
    """Read one column beside another, and return its values and the findings."""
    table = read("value;class\n" + "".join(f"{cell};no\n" for cell in cells))
    return table.frame["value"].tolist(), table.findings


SAVED = {
    "decimal commas": CLEAN.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": CLEAN.to_csv(index=False, decimal=","),
    "tabs": CLEAN.to_csv(index=False, sep="\t"),
    "runs of spaces": CLEAN.to_string(index=False),
    "padded quotes": CLEAN.to_csv(index=False, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "old Mac": TEXT.replace("\n", "\r"),
    "title": f"Abalone, by rings\nExported,2024-01-31\n\n{TEXT}",
    "padded title": f"Abalone{',' * 8}\n{',' * 8}\n{TEXT}",
    "group names": f",Size,Size,Size,Weight,Weight,Weight,Weight,\n{TEXT}",
    "comments": f"# a, b, c, d, e, f, g, h\n# a, b, c, d, e, f, g, h, i\n{TEXT}",
    "units": f"{HEADER}\n,mm,mm,mm,g,g,g,g,\n{ROWS}",
    "empty rows": TEXT.replace("\n", "\n\n  \n,,,,,,,,\n", 5),
    "totals": f"{TEXT}Total,1,2,3,4,5,6,7,\n",
    "repeated header": f"{TEXT}{HEADER}\n",
    "separator after every line": TEXT.replace("\n", ",\n"),
    "separator after the rows": HEADER + "\n" + ROWS.replace("\n", ",\n"),
    "separator after some rows": HEADER + "\n" + ROWS.replace("\n", ",\n", 3),
    "labels in other cases": TEXT.replace("negative", "Negative ", 7),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_form_gives_the_clean_table(form):
    pd.testing.assert_frame_equal(read(SAVED[form]).frame, CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_one_foreign_word_in_unicode_is_decoded(encoding):
    table = read_table(TEXT.replace("Sex", "пол").encode(encoding))
    assert (table.frame.columns[0], table.findings, table.guesses) == ("пол", (), {})


@pytest.mark.parametrize(
    ("encoding", "towns"),
    [
        ("cp1250", ["Łódź", "Kraków", "Gdańsk"]),
        ("cp1251", ["Москва", "Омск", "Уфа"]),
        ("cp1252", ["São Paulo", "Brasília", "Belém"]),
        ("cp1253", ["Αθήνα", "Πάτρα", "Βόλος"]),
        ("cp932", ["東京", "大阪", "さっぽろ"]),
    ],
)
def test_text_in_its_windows_code_page_is_read_as_written_and_the_guess_is_named(encoding, towns):
    table = read_table(CLEAN.assign(town=towns * 50).to_csv(index=False).encode(encoding))
    assert table.frame["town"].tolist() == towns * 50
    (finding,) = table.findings
    assert table.guesses == {"encoding": encoding} and towns[0] in finding.message and towns[0] not in finding.shareable


@pytest.mark.parametrize(("word", "encoding"), [("пол", "cp1251"), ("año", "latin-1"), ("пол", "koi8-r")])
def test_the_user_overrules_the_encoding(word, encoding):
    data = load(TEXT.replace("Sex", word).encode(encoding), encoding=encoding)
    assert data.X.columns[0] == word and not data.table.findings


def test_the_user_overrules_a_guessed_notation_but_not_a_proven_one():
    content = b"a,b,c,d\n1.234,0.25,01/02/2024,12/31/2024\n2.500,1.5,03/04/2024,01/02/2024\n"
    table = read_table(content, choices=Choices(decimal="comma", date_order="day_first"))
    assert table.frame.iloc[0].tolist() == [1234, 0.25, pd.Timestamp(2024, 2, 1), pd.Timestamp(2024, 12, 31)]
    assert (table.findings, table.guesses) == ((), {"decimal": "comma", "date_order": "day_first"})
    assert read("a,b\n01/02/2024,1\n03/04/2024,2\n").guesses == {"date_order": "month_first"}


@pytest.mark.parametrize(
    "choice", [{"encoding": "utf-9"}, {"encoding": "zip"}, {"decimal": "dot"}, {"date_order": "d"}]
)
def test_an_unknown_way_to_read_lists_the_real_ones(choice):
    with pytest.raises(InputError, match="Use one of"):
        load(TEXT.encode(), **choice)


def test_a_file_without_a_header_keeps_its_first_row():
    frame = read(ROWS).frame
    pd.testing.assert_frame_equal(frame, CLEAN.set_axis([f"column_{j}" for j in range(9)], axis=1))


def test_a_file_of_categories_may_have_a_header_or_none():
    header, _, rows = sample_path("car").read_text().partition("\n")
    assert len(read(rows).frame) == len(read(f"{header}\n{rows}").frame) == 1728


@pytest.mark.parametrize("header", ["0,1,2,3", "2021,2022,2023,class", "400,450,500,class", "10m,20m,5 kg,y"])
def test_numbers_can_be_column_names(header):
    table = read(f"{header}\n" + "0.5,7.25,3,0\n0.1,2.5,9,1\n" * 10)
    assert (list(table.frame), len(table.frame)) == (header.split(","), 20)


def test_a_lone_column_is_not_split_at_its_spaces():
    assert read("town\nNew York\nSan Jose\n").frame["town"].tolist() == ["New York", "San Jose"]


def test_repeated_names_are_told_apart():
    assert list(read("a,a,a (2),class\n1,2,3,x\n4,6,5,y\n").frame) == ["a", "a (3)", "a (2)", "class"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12", "1,000"], [1234.5, 12, 1000]),
        (["1.234,5", "12", "1.000"], [1234.5, 12, 1000]),
        (["1\xa0234,5", "−2", "1 000"], [1234.5, -2, 1000]),
        (["1'234.5", "1e3", "12,34,567"], [1234.5, 1000, 1234567]),
        (["$1,200.50", "-$3", "($4.25)"], [1200.5, -3, -4.25]),
        (["12 kg", "7.5 kg", "3 kg"], [12, 7.5, 3]),
        (["10k", "12k", "0", "9k", "8k", "500"], [10, 12, 0, 9, 8, np.nan]),
        (["0,5", "?", "NA", "", "#DIV/0!"], [0.5, np.nan, np.nan, np.nan, np.nan]),
        (["123456789012345678", "123456789012345679"], [123456789012345678, 123456789012345679]),
        (["2", "3", "4", "5more"] * 5, ["2", "3", "4", "5more"] * 5),
        (["café noir", "café noir", "Cafe\u0301\xa0 noir", "a", "A"], ["café noir"] * 3 + ["a", "A"]),
        (["12.3%", "0", "7 %"], [0.123, 0, 0.07]),
        (["1.234,5%", "0,5%"], [12.345, 0.005]),
        (["na", "0", "2", "4", "6"], [np.nan, 0, 2, 4, 6]),
        (["-", "N.A.", "1 kg", "2 kg"], [np.nan, np.nan, 1, 2]),
        (["none", "1", "none", "1"], ["none", "1", "none", "1"]),
        (["DE", "NA", "FR", ""], ["DE", "NA", "FR", np.nan]),
        (["EU", "NA", "APAC"], ["EU", "NA", "APAC"]),
        (["YES", "NA", "NO"], ["YES", np.nan, "NO"]),
        (["M", "NA", "F"], ["M", np.nan, "F"]),
        (["No", "NO", "No", "Yes"], ["No", "No", "No", "Yes"]),
        (["02:30:36", "02:30", "2:30 AM", "12:15 a.m.", "12 PM", "11:45 pm"], [2.51, 2.5, 2.5, 0.25, 12, 23.75]),
        (["36:30:00", "1 days 02:00:00", "2 days, 0:30:00"], [36.5, 26, 48.5]),
        (["860xx", "309xx", "021xx"], ["860xx", "309xx", "021xx"]),
        (["12B", "14B", "7B"], ["12B", "14B", "7B"]),
        ([" 36 months", "60 months"], [36, 60]),
        (["2010-11", "2011-12", "2012-13"], ["2010-11", "2011-12", "2012-13"]),
        (["None", "A11", "A12"], ["None", "A11", "A12"]),
    ],
)
def test_cells_are_read_as_they_were_meant(cells, values):
    np.testing.assert_equal(column(*cells)[0], values)


@pytest.mark.parametrize(
    "days", ["31/01/2024 02/03/2024", "1/31/24 3/2/24", "31-Jan-24 2-Mar-2024", "2024/01/31 2024/03/02"]
)
def test_dates_are_read_in_the_order_that_the_column_proves(days):
    assert column(*days.split()) == ([pd.Timestamp(2024, 1, 31), pd.Timestamp(2024, 3, 2)], ())


@pytest.mark.parametrize(
    "months",
    [
        *("2011-10|2009-01", "2011/10|2009/01", "10/2011|1/2009", "2011M10|2009M01", "2011Q4|2009-Q1"),
        *("Oct-2011|Jan-2009", "October 2011|JAN 2009", "Oct-11|Jan-09", "2011 Oct|2009-Jan", "Q4 2011|Q1 2009"),
    ],
)
def test_months_and_quarters_are_their_first_days(months):
    assert column(*months.split("|")) == ([pd.Timestamp(2011, 10, 1), pd.Timestamp(2009, 1, 1)], ())


@pytest.mark.parametrize("cells", [["1,234", "5,678"], ["1.234", "567"], ["01/02/2024", "03/04/2024"]])
def test_an_ambiguous_column_is_named_with_its_line_and_value(cells):
    (finding,) = column(*cells)[1]
    assert (finding.kind, finding.column) == ("ambiguous", "value")
    assert f'line 2 ("{cells[0]}")' in finding.message
    assert cells[0] not in finding.shareable


def test_other_columns_settle_an_ambiguous_one():
    table = read("a;b;c;d\n1.200;0,5;01/02/2024;31/01/2024\n3.000;1,25;03/04/2024;01/01/2024\n")
    assert table.frame["a"].tolist() == [1200, 3000]
    assert table.frame["c"].dt.month.tolist() == [2, 4]
    assert not table.findings


def test_a_stray_word_leaves_a_column_numeric_and_is_named():
    values, (finding,) = column(*range(500), "unknown", *range(500))
    assert np.isnan(values[500]) and values[501:] == list(range(500))
    assert 'line 502 ("unknown")' in finding.message
    assert "unknown" not in finding.shareable


def test_infinities_become_gaps_and_are_named():
    values, (finding,) = column(1.5, "inf", "-Infinity")
    np.testing.assert_equal(values, [1.5, np.nan, np.nan])
    assert "2 infinite values" in finding.message and "line 3" in finding.message


def test_a_short_row_is_left_out_and_named_by_its_true_line():
    table = read('title\n\na,b,c\n1,"two\nlines",3\n\n4,5\n7,x,9\n8,y,2\n')
    assert table.frame["a"].tolist() == [1, 7, 8]
    assert "Line 7 has 2 fields instead of 3 and is left out." in [f.message for f in table.findings]


def test_an_unclosed_quote_does_not_swallow_rows_silently():
    table = read(TEXT + 'M,1,1,1,1,1,1,1,"negative\n' + ROWS)
    assert any("line 152" in finding.message.lower() for finding in table.findings)


@seeded
@given(
    rows=st.lists(
        st.tuples(
            st.floats(-1e9, 1e9).filter(lambda x: len(f"{x:.6f}".rstrip("0").partition(".")[2]) > 3),
            st.integers(-(10**9), 10**9),
            st.sampled_from(["red", "dark, blue", 'a "b"', "x;y", "it's", "зелёный"]),
        ),
        min_size=2,
        max_size=12,
    ),
    marks=st.sampled_from([",.", ";,", ";.", "\t,", "\t.", "|.", ",,"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1251"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    end=st.sampled_from(["\n", "\r\n"]),
    title=st.sampled_from(["", "Report\n\n"]),
)
def test_any_dialect_round_trips(rows, marks, encoding, quoting, end, title):
    frame = pd.DataFrame(rows, columns=["size", "count", "colour"]).astype({"colour": arrays.TEXT})
    written = frame.assign(size=[repr(size).replace(".", marks[1]) for size in frame["size"]])
    text = title + written.to_csv(index=False, sep=marks[0], quoting=quoting, lineterminator=end)
    choices = Choices(encoding=encoding if encoding == "cp1251" else None)  # one word cannot tell a code page
    pd.testing.assert_frame_equal(read_table(text.encode(encoding), choices=choices).frame, frame, check_exact=True)


PIECES = [
    *",,,;\t\"'\n\n\n \r\\\0.-$",
    "1",
    "2.5",
    "a",
    "class",
    "?",
    "1/2/2024",
    "é",
    "inf",
    "@relation r\n",
    "@data\n",
]


@settings(seeded, max_examples=300)
@given(st.binary(max_size=60) | st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(str.encode))
def test_any_bytes_load_or_are_refused_without_a_crash(content):
    with contextlib.suppress(DataError):
        assert load(content).findings
