"""Each command, from starting the process to its end."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measure import line, seconds
from imbalance_explorer.data.samples import sample_path

COMMAND = Path(sys.executable).with_name("imbalance-explorer")


def run(*command):
    subprocess.run(command, check=True, capture_output=True)


def commands():
    line("`imbalance-explorer --help`", f"{seconds(partial(run, COMMAND, '--help'), 3):.2f} s", "0.3 s")
    line(
        "`import imbalance_explorer`",
        f"{seconds(partial(run, sys.executable, '-c', 'import imbalance_explorer'), 3):.2f} s",
        "0.3 s",
    )
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "output"
        for name in "german_credit", "credit_card_default":
            for verb, *options in (
                ["describe"],
                ["compare", "--preset", "quick"],
                ["predict", sample_path(name)],
                ["report", "-o", output],
            ):
                spent = seconds(partial(run, COMMAND, verb, name, *options))
                size = f", {output.stat().st_size / 1e6:.1f} MB" if verb == "report" else ""
                line(f"`{verb} {name}`", f"{spent:.1f} s{size}")
