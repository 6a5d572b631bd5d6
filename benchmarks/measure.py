"""What the benchmarks of the interfaces share: made-up tables, timing, and a line of the results."""

import json
import subprocess
import sys
import timeit
from pathlib import Path

import numpy as np
import pandas as pd


def line(what, figure, target=""):
    print(f"| {what} | {figure} | {target} |", flush=True)


def seconds(work, repeat=1):
    return min(timeit.repeat(work, "gc.enable()", number=1, repeat=repeat))


def made_up(rows, share=0.002, features=30, seed=7):
    """Correlated features, some skewed, with positives in two clusters that no plane separates."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(rows) < rows * share
    X = rng.standard_normal((rows, features), np.float32)
    X[y, :3] += 1.5 * rng.choice([-1, 1], (y.sum(), 1))
    X[y, 3:6] += 0.8
    X = X @ (np.eye(features) + rng.normal(0, 0.15, (features, features))).astype(np.float32)
    X[:, ::5] = np.exp(X[:, ::5] / 2)
    return X, y


def made_up_table(rows, share=0.002):
    X, y = made_up(rows, share)
    return pd.DataFrame(X.astype(float)).add_prefix("v").assign(target=np.where(y, "fraud", "fine"))


def in_own_process(function, *arguments):
    """Run a benchmark's function in a new Python, so that its peak memory is its own."""
    script = f"import json, {function.__module__} as m; print(json.dumps(m.{function.__name__}(*{arguments!r})))"
    return json.loads(subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, check=True).stdout)


def extra(work):
    """The result, the seconds, and the peak megabytes above what the process held before. Linux only."""

    def status(key):
        return int(Path("/proc/self/status").read_text().split(key + ":")[1].split()[0]) / 1024

    Path("/proc/self/clear_refs").write_text("5")
    before, started = status("VmRSS"), timeit.default_timer()
    result = work()
    return result, timeit.default_timer() - started, status("VmHWM") - before
