import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from imbalance_explorer.cli import main

TEXT = "id;size;day;town;paid;late\n1;1,5;31.01.2024;Omsk;a;0\n2;?;02.02.2024;Omsk;b;0\n3;2,5;;Ufa;c;1\n"


def describe(*arguments):
    return CliRunner().invoke(main, ["describe", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "loans.csv").write_text(TEXT)
    return tmp_path / "loans.csv"


def test_json_shows_how_each_column_was_read(path):
    facts = json.loads(describe(path, "--json", "--target", "-1", "--drop", "paid").stdout)
    assert [facts[key] for key in ("rows", "features", "positives", "target")] == [3, 3, 1, "late"]
    size, day, town = facts["columns"]
    assert size == {"name": "size", "type": "number", "missing": 1, "distinct": 2, "min": 1.5, "mean": 2, "max": 2.5}
    assert (day["type"], day["mean"]) == ("date", "2024-02-01T00:00:00")
    assert town["commonest"] == {"Omsk": 2, "Ufa": 1}
    assert ("identifier", "id") in [(finding["kind"], finding["column"]) for finding in facts["findings"]]


def test_every_choice_reaches_the_loader(path):
    choices = ["--target", "paid", "--positive", "a", "--positive", "b", "--keep", "id", "--groups", "town"]
    facts = json.loads(describe(path, "--json", *choices).stdout)
    assert (facts["positives"], facts["left_out"]) == (2, {"town": "groups the rows"})


def test_text_shows_counts_and_findings():
    output = describe("ionosphere").stdout
    assert "351" in output and '126 "positive"' in output and '"a02" has the same value' in output


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [("loans.csv", [], "--target"), ("loans.csv", ["--target", "paid"], "--positive"), ("no.csv", [], "no.csv")],
)
def test_bad_input_exits_2_with_one_message(path, name, options, cause):
    result = describe(path.with_name(name), *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr and result.stderr.count("\n") == 1


def test_help_needs_no_heavy_import():
    code = "import sys, imbalance_explorer.cli; print({'pandas', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_encoding_is_named_and_guesses_can_be_overruled(tmp_path):
    (path := tmp_path / "t.csv").write_bytes("año;day;class\n1,250;01/02/2024;a\n7,500;01/03/2024;b\n".encode("cp1252"))
    options = "--positive", "a", "--no-time", "--encoding", "cp1252", "--decimal", "point", "--date-order", "day_first"
    facts = json.loads(describe(path, "--json", *options).stdout)
    assert [(column["name"], column["max"]) for column in facts["columns"]] == [
        ("año", 7500),
        ("day", "2024-03-01T00:00:00"),
    ]
    assert facts["encoding"] == "cp1252" and "Encoding  cp1252" in describe(path, *options).stdout


def test_it_says_how_a_model_would_be_tested():
    facts = json.loads(describe("flights", "--json").stdout)
    assert (facts["time"], facts["time_guessed"]) == ("scheduled", True) and facts["validation"].startswith("Tested on")
