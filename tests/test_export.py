import csv
import errno
import io
import signal
import subprocess
import sys

import pandas as pd
import pytest

from imbalance_explorer.arrays import TEXT
from imbalance_explorer.errors import DataError
from imbalance_explorer.export import whole_file, write_csv


def written(frame):
    return list(csv.reader(io.StringIO(write_csv(frame).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("dtype", [TEXT, object, "category"])
@pytest.mark.parametrize(
    "text", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "-1\n=2", " =1+2", "\xa0@a", "\n+a", "＝1"]
)
def test_text_that_a_spreadsheet_would_run_stays_text(text, dtype):
    assert written(pd.DataFrame({text: [text]}, dtype=dtype)) == [[f"'{text}"]] * 2


def test_numbers_gaps_and_other_text_are_written_as_they_are():
    cells = ["-1.5", " -3", "+2", "-1e-05", "-1,5", "007", "да", "a\r=1"]
    frame = pd.DataFrame({"text": cells, "number": -1.5, "gap": None})
    assert written(frame)[1:] == [[cell, "-1.5", ""] for cell in cells]


def test_a_file_is_replaced_only_on_success(tmp_path):
    (path := tmp_path / "out.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt), whole_file(path) as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    with whole_file(path, inputs=["satimage"]) as temporary:
        temporary.write_text("new")
    assert path.read_text() == "new"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "cause"), [("in.csv", "inputs"), ("link.csv", "inputs"), ("no/out.csv", "not exist"), (".", "a folder")]
)
def test_a_bad_destination_is_refused_before_any_work(tmp_path, name, cause):
    (source := tmp_path / "in.csv").write_text("data")
    (tmp_path / "link.csv").hardlink_to(source)
    with pytest.raises(DataError, match=cause), whole_file(tmp_path / name, [source]):
        pytest.fail("the work began")


def test_a_read_only_file_is_not_replaced(tmp_path):
    (path := tmp_path / "out.csv").write_text("old")
    path.chmod(0o444)
    with pytest.raises(DataError, match=r'out\.csv": it is read-only'), whole_file(path):
        pytest.fail("the work began")


def test_a_failed_write_names_the_file(tmp_path):
    with pytest.raises(DataError, match=r'out\.csv": No space left'), whole_file(tmp_path / "out.csv") as temporary:
        temporary.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
def test_termination_leaves_nothing_behind(tmp_path):
    code = (
        "import signal, sys; from imbalance_explorer.export import whole_file\n"
        "with whole_file(sys.argv[1]) as path: path.write_text('half'); signal.raise_signal(signal.SIGTERM)"
    )
    assert subprocess.call([sys.executable, "-c", code, tmp_path / "out.csv"]) == -signal.SIGTERM
    assert not list(tmp_path.iterdir())
