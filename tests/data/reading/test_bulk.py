import logging

import numpy as np
import pandas as pd
import pytest

from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.reading import bulk
from imbalance_explorer.data.reading.columns import typed
from imbalance_explorer.data.reading.files import read_grid, read_table

rng = np.random.default_rng(0)
LINES = ['"n","x","kind","when","class"'] + [
    f'{i % 90},{x!r},{"ab"[i % 2]}c,2020-01-{1 + i % 28:02},"{int(i % 9 == 0)}"'
    for i, x in enumerate(rng.normal(size=4000).tolist())
]


def both_ways(lines, tmp_path, monkeypatch, end="\n"):
    monkeypatch.setattr(bulk, "LEAST_BYTES", 0)
    (path := tmp_path / "t.csv").write_bytes(contents := (end.join(lines) + end).encode("cp1252"))
    quick, careful = read_table(path), typed(read_grid(contents), "t.csv")
    pd.testing.assert_frame_equal(read_table(contents).frame, careful.frame, check_exact=True)
    pd.testing.assert_frame_equal(quick.frame, careful.frame, check_exact=True)
    assert (quick.findings, quick.forms, list(quick.lines)) == (careful.findings, careful.forms, list(careful.lines))
    return bulk.read_bulk(path, "t", Choices()) and bulk.read_bulk(contents, "t", Choices())


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_plain_file_takes_the_short_way_to_the_same_table(end, tmp_path, monkeypatch):
    assert both_ways(LINES, tmp_path, monkeypatch, end) is not None


@pytest.mark.parametrize("place", [1, 3500])
@pytest.mark.parametrize(
    "surprise",
    [
        "",
        ",,,,",
        LINES[0],
        "1,2,ac,2020-01-01",
        "1,2,ac,2020-01-01,0,7",
        "1,2,ac,2020-01-01,0,",
        "1,,,,0",
        "?,NA,NA,2020-01-01,0",
        "123456789012345678,2,ac,2020-01-01,0",
        "1,2,AC ,2020-01-01,0",
        "1,inf,AC ,2020-01-01,0",
        "1,nan,ac,2020-01-01,0",
        '"1,234",2,ac,2020-01-01,0',
        "1,word,ac,never,0",
        "1,True,ac,2020-01-01,0",
        '1,2,"two\nlines",2020-01-01,0',
        "1,2,café,2020-01-01,0",
        " 1 , 2 ,ac,2020-01-01,0",
    ],
)
def test_a_surprise_anywhere_gives_what_the_careful_reader_gives(surprise, place, tmp_path, monkeypatch):
    both_ways([*LINES[:place], surprise, *LINES[place:]], tmp_path, monkeypatch)


def test_the_log_says_why_the_short_way_was_left(tmp_path, monkeypatch, caplog):
    with caplog.at_level(logging.INFO):
        assert both_ways([*LINES, "1,word,ac,2020-01-01,0"], tmp_path, monkeypatch) is None
    assert "t.csv is read the slow way" in caplog.text and "word" in caplog.text


def test_a_fault_of_ours_on_the_short_way_is_not_hidden(tmp_path, monkeypatch):
    monkeypatch.setattr(bulk, "whole_numbers", lambda _: int("a bug"))
    with pytest.raises(ValueError, match="a bug"):
        both_ways(LINES, tmp_path, monkeypatch)
