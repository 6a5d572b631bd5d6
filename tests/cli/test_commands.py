"""serve, report, predict and compare, as a user runs them. `describe` has its own file."""

import html
import io
import json
import re
import shutil
import signal
import socket
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from urllib.request import urlopen

import pandas as pd
import pytest
from click.testing import CliRunner
from distributed import LocalCluster, get_task_stream

import imbalance_explorer as ie
from imbalance_explorer.cli import main
from imbalance_explorer.data.samples import sample_path
from tests.browser import free_port, running

COMMAND = shutil.which("imbalance-explorer", path=Path(sys.executable).parent)
PICKS = ["logistic_regression+smote", "bagging+none"]
PICKED = {"learners": ["logistic_regression", "bagging"], "picks": PICKS, "tuning": "threshold", "threshold": 0.2}
SMALL_STUDY = "--preset quick --method cross_entropy --method g_mean"


def run(line):
    return CliRunner().invoke(main, line, catch_exceptions=False)


def save_settings(**sections):
    Path("settings.json").write_text(json.dumps({"version": 1, "ensembles": PICKED} | sections))


def settings_in(report):
    return json.loads(html.unescape(re.search(r'id="settings">(.*?)</pre>', Path(report).read_text("utf-8"), re.S)[1]))


def files():
    return {path.name: path.is_file() and path.read_bytes() for path in Path().iterdir()}


def interrupted(line, once):
    """Press Ctrl-C as soon as standard error shows `once`."""
    with subprocess.Popen([COMMAND, *line.split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0) as job:
        shown = b""
        while not re.search(once, shown):
            more = job.stderr.read(4096)
            assert more, shown
            shown += more
        job.send_signal(signal.SIGINT)
        output, rest = job.communicate()
    messages = [line for line in (shown + rest).decode().splitlines() if line.strip() and "%|" not in line]
    assert (job.returncode, messages) == (130, ["Stopped."])
    return output.decode()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(sample_path("glass"), "data.csv")
    pd.read_csv("data.csv").iloc[::5, -2::-1].to_csv("new.csv", index=False)  # no labels, and the columns reversed
    save_settings()


def test_version_is_the_package_s():
    assert version("imbalance-explorer") in run("--version").stdout


@pytest.mark.parametrize("name", main.commands)
def test_help_explains_every_command_and_option(name):
    assert re.search(rf"^  {name} .*\w\.$", run("--help").stdout, re.M)
    assert ("--encoding" if name == "check" else "--target") in run(f"{name} --help").stdout
    assert all(option.help for option in main.commands[name].params if option.param_type_name == "option")


def test_report_prints_its_path_and_records_the_picked_ensemble():
    result = run("report data.csv --settings settings.json")
    assert (result.exit_code, result.stdout) == (0, "report.html\n")
    assert "Pool" in result.stderr
    assert "Members: Logistic regression + SMOTE (50%); Bagging (50%)." in Path("report.html").read_text("utf-8")
    assert settings_in("report.html")["ensembles"]["threshold"] == 0.2
    assert settings_in("report.html")["ensembles"]["picks"] == PICKS


def test_predict_gives_the_scores_of_the_ensemble_in_the_settings():
    result = run("predict data.csv new.csv --settings settings.json")
    expected = ie.train_pool("data.csv", PICKS).select(PICKS, threshold=0.2).score_rows("new.csv")
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(result.stdout), dtype=dict(expected.dtypes)), expected)
    assert "Of 100 positives" in result.stderr
    assert run("predict data.csv new.csv --settings settings.json -o out.csv").stdout == ""
    assert Path("out.csv").read_bytes() == result.stdout_bytes


@pytest.mark.parametrize("name", ["new.xlsx", "semicolons.csv"])
def test_scored_rows_keep_their_owners_spelling(name):
    rows = pd.read_csv("new.csv").head(2).assign(ID=[9001, 9002], Na=[13.5, 14.25])[["ID", *pd.read_csv("new.csv")]]
    rows.to_excel("new.xlsx", index=False)
    rows.to_csv("semicolons.csv", index=False, sep=";", decimal=",")
    separator, mark = ",." if name == "new.xlsx" else ";,"
    header, first, _ = run(f"predict data.csv {name} --settings settings.json").stdout.splitlines()
    cells = dict(zip(header.split(separator), first.split(separator), strict=True))
    assert (cells["ID"], cells["Na"], cells["probability"][1]) == ("9001", f"13{mark}5", mark)


def test_predict_stops_at_a_column_that_is_wholly_unknown_until_told_to_go_on():
    table = pd.read_csv("data.csv")
    table.assign(tinted=["Yes", "No"] * 107).to_csv("data.csv", index=False)
    table.assign(tinted=["Y", "N"] * 107).to_csv("new.csv", index=False)
    result = run(line := "predict data.csv new.csv --settings settings.json")
    assert (result.exit_code, result.stdout) == (2, "") and "214 of 214 rows" in result.stderr
    with pytest.warns(ie.DataWarning):
        assert run(f"{line} --allow-unknown").stdout.count("\n") == 215


def test_a_trained_file_predicts_describes_and_checks_without_its_data():
    options = "--settings settings.json --miss-cost 20*RI --alarm-cost 3 --class-names lamp window"
    expected = run(f"predict data.csv new.csv {options} --reasons 2").stdout
    assert run(f"train data.csv {options} -o glass.iem").stdout == "glass.iem\n"
    Path("data.csv").rename("all.csv")
    assert "reason_2" in expected and run("predict glass.iem new.csv --reasons 2").stdout == expected
    assert "a miss costs 20*RI" in (card := run("describe glass.iem").stdout) and "lamp" in card
    assert json.loads(run("describe glass.iem --json").stdout)["rows"] == 214
    assert run("predict glass.iem all.csv --top 7").stdout.count(",positive\n") == 7
    assert run("check glass.iem all.csv").exit_code == 0
    assert "trained already" in run("predict glass.iem new.csv --flag-rate 0.1").stderr


def test_changed_rows_fail_the_check_and_predict_does_not_quote_the_old_scores():
    run("train data.csv --settings settings.json")
    pd.read_csv("data.csv").eval("Al = Al * 10").to_csv("new.csv", index=False)
    result = run("check model.iem new.csv --json")
    assert (result.exit_code, json.loads(result.stdout)["columns"]) == (1, ["Al"])
    with pytest.warns(ie.DataWarning):
        result = run("predict model.iem new.csv")
    assert result.exit_code == 0 and "may not hold" in result.stderr and "Of 100" not in result.stderr


def test_predict_from_a_model_imports_no_library_that_it_does_not_need():
    run("train data.csv --settings settings.json")
    code = (
        "import sys; from imbalance_explorer.cli import main\n"
        "main('predict model.iem new.csv -o out.csv'.split(), standalone_mode=False)\n"
        "print({'bokeh', 'holoviews', 'panel', 'param', 'matplotlib', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_predict_cuts_at_the_threshold_in_the_settings():
    save_settings(ensembles=PICKED | {"threshold": 0})
    run("predict data.csv new.csv --settings settings.json -o out.csv")
    assert set(pd.read_csv("out.csv")["label"]) == {"positive"}


def test_options_override_the_settings_and_leave_the_rest():
    pd.read_csv("data.csv").iloc[:, ::-1].to_csv("data.csv", index=False)
    save_settings(data={"source": "own", "target": "gone", "positive": ["x"], "drop": ["Na"], "groups": "RI"})
    assert run("report data.csv --settings settings.json --target 0 --drop Mg").exit_code == 0
    data = settings_in("report.html")["data"]
    assert [data[key] for key in ("target", "positive", "drop", "groups")] == ["class", ["positive"], ["Mg"], "RI"]


def test_compare_prints_the_table_and_writes_every_run():
    result = run(f"compare data.csv vowel {SMALL_STUDY} --metric f1 --repeats 2 -o runs.csv")
    study = ie.compare(["data.csv", "vowel"], "f1", 2, methods=["cross_entropy", "g_mean"], preset="quick")
    assert result.stdout.startswith(repr(study)) and "mean rank" in result.stdout
    assert "100%" in result.stderr
    assert list(pd.read_csv("runs.csv")["score"]) == pytest.approx(list(study.runs["score"]))


def test_compare_on_a_scheduler_gives_the_same_table():
    line = f"compare glass {SMALL_STUDY}"
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster,
        cluster.get_client() as client,
        get_task_stream(client) as tasks,
    ):
        output = subprocess.check_output([COMMAND, *line.split(), "--scheduler", cluster.scheduler_address], text=True)
    assert tasks.data and output == run(line).stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("report absent.csv", "absent.csv"),
        ("report data.csv --target nothing", "nothing"),
        ("report data.csv -o absent/report.html", "folder does not exist"),
        ("report data.csv -o ./data.csv", "one of the inputs"),
        ("report data.csv --settings settings.json -o settings.json", "one of the inputs"),
        ("report data.csv --settings absent.json", '"absent.json": No such file'),
        ("report data.csv --settings new.csv", "JSON"),
        ("predict data.csv new.csv -o data.csv", "one of the inputs"),
        ("predict data.csv new.csv -o new.csv", "one of the inputs"),
        ("predict data.csv new.csv --settings settings.json -o settings.json", "one of the inputs"),
        ("predict data.csv new.csv -o out.xlsx", "the output is CSV"),
        ("train data.csv -o data.csv", "one of the inputs"),
        ("check data.csv new.csv", "not a model"),
        ("predict absent.iem new.csv", "absent.iem"),
        ("predict vowel new.csv -o out.csv", "column"),
        ("compare glass data.csv -o data.csv", "one of the inputs"),
        ("compare glass --metric gmean -o out.csv", "g_mean"),
        ("compare glass --preset slow", "quick"),
        ("compare glass --hidden 0", "hidden"),
        ("compare glass --scheduler tcp://127.0.0.1:{port} -o out.csv", "127.0.0.1"),
        ("serve absent.csv --no-browser --port {port}", "absent.csv"),
    ],
)
def test_bad_input_exits_2_with_one_message_and_changes_no_file(line, cause):
    before, result = files(), run(line.format(port=free_port()))
    assert (result.exit_code, result.stdout, files()) == (2, "", before)
    assert cause in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("setting", "cause"), [({"folds": 99}, "ensembles.folds"), ({"picks": [*PICKS, "oracle+none"]}, "oracle+none")]
)
def test_a_bad_setting_is_named(setting, cause):
    save_settings(ensembles=PICKED | setting)
    result = run("predict data.csv new.csv --settings settings.json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr and result.stderr.count("\n") == 1


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = subprocess.run([COMMAND, "serve", "--no-browser", "--port", port], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (2, f"Error: Port {port} is in use. Choose another with --port.\n")


def test_ctrl_c_ends_the_server_quietly():
    port = free_port()
    with running([COMMAND, "serve", "glass", "--no-browser", "--port", port], port) as server:
        assert b"Imbalance Explorer" in urlopen(f"http://127.0.0.1:{port}").read()
        server.send_signal(signal.SIGINT)
        assert server.wait() == 0 and "Traceback" not in server.log.read_text()


@pytest.mark.parametrize(
    ("line", "once"),
    [
        ("report satimage -o old", rb"Pool: +[1-9]"),
        ("predict satimage satimage.csv -o old", rb"Pool: +[1-9]"),
        ("compare satimage -o old", rb"[1-9]%"),
    ],
)
def test_ctrl_c_leaves_the_files_as_they_were(line, once):
    shutil.copy(sample_path("satimage"), ".")
    Path("old").write_text("An earlier result")
    before = files()
    assert (interrupted(line, once), files()) == ("", before)


def test_ctrl_c_keeps_the_datasets_that_compare_has_finished():
    before = set(files())
    output = interrupted("compare glass satimage --repeats 2 --folds 3 -o runs.csv", b"satimage")
    assert "satimage was left out" in output
    assert set(pd.read_csv("runs.csv")["dataset"]) == {"glass"} and set(files()) == before | {"runs.csv"}
