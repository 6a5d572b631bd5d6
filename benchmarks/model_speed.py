"""`predict MODEL`: its start against `describe`, and its memory on five million rows.

python -m benchmarks.model_speed [ROWS]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

import imbalance_explorer as ie
from benchmarks.measure import line, seconds
from benchmarks.thesis_sets import RESTRICTED

COMMAND = Path(sys.executable).with_name("imbalance-explorer")


def run(*arguments):
    """The command's peak megabytes. Linux only."""
    process = subprocess.Popen([COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / 1024


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 5_000_000
    table = pd.read_csv(source := RESTRICTED.parent / "field/lending.csv.gz")
    with tempfile.TemporaryDirectory() as folder:
        model, few, many, output = (Path(folder) / name for name in ("m.iem", "few.csv", "many.csv", "scores.csv"))
        ie.train_pool(source).select().estimator().save(model)
        line("The model file", f"{model.stat().st_size / 1e6:.1f} MB")
        table[:3000].to_csv(few, index=False)
        predict = seconds(lambda: run("predict", model, few, "-o", output), 5)
        for name, path in ("DATA", few), ("MODEL", model):
            ratio = predict / seconds(lambda path=path: run("describe", path), 5)
            line(f"`predict` on 3,000 rows, against `describe {name}`", f"{ratio:.1f}×", "under 3×")

        rows = table.drop(columns="class").sample(10_000, replace=True, random_state=0)
        header, *lines = rows.to_csv(index=False).splitlines()
        with many.open("w") as file:
            file.write(f"id,{header}\n")
            file.writelines(f"{i},{lines[i % len(lines)]}\n" for i in range(count))
        peaks = []
        taken = seconds(lambda: peaks.append(run("predict", model, many, "-o", output)))
        assert pd.read_csv(output, usecols=["id"])["id"].equals(pd.Series(range(count)))
        what = f"`predict` on {count:,} rows ({many.stat().st_size / 1e6:,.0f} MB)"
        line(what, f"{peaks[0]:,.0f} MB, {taken:.0f} s", "within 2 GB")
