"""Each feature called from Python, on a small and a large input."""

import tempfile
import time
import warnings
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import pandas as pd
import psutil
from sklearn.neural_network import MLPClassifier

import imbalance_explorer as ie
from benchmarks.measure import extra, in_own_process, line, made_up, made_up_table, seconds
from benchmarks.thesis_sets import THESIS_SHAPES
from imbalance_explorer.ensembles.members import members_from
from imbalance_explorer.model.training import grow_pool
from imbalance_explorer.report.document import Contents, report_html
from tests.network.naive import problem


def fits():
    ratios = []
    for rows, features, hidden in THESIS_SHAPES:
        X, y = problem(rows, features)
        peer = MLPClassifier(hidden, "logistic", batch_size=rows, max_iter=300, n_iter_no_change=300, shuffle=False)
        with warnings.catch_warnings(action="ignore"):
            times = [seconds(partial(model.fit, X, y), 5) for model in (ie.NetworkClassifier(hidden=hidden), peer)]
        ratios.append(times[1] / times[0])
    line("A whole fit, thesis-sized, against `MLPClassifier`", f"{geometric_mean(ratios):.1f}×", "10×")
    one, two, memory = in_own_process(large_fit)
    line("One fit on 1,000,000 × 30, two cores against one", f"{one / two:.2f}× ({two:.2f} s)", "1.7×")
    line("Its extra memory, against the data as float32", f"{memory / (120e6 / 2**20):.2f}×", "2×")


def large_fit():
    X, y = made_up(1_000_000, 0.05)
    ie.NetworkClassifier().fit(X[:1000], y[:1000])
    memory = extra(partial(ie.NetworkClassifier(n_jobs=2).fit, X, y))[2]
    return *(seconds(partial(ie.NetworkClassifier(n_jobs=n).fit, X, y), 3) for n in (1, 2)), memory


def loading():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        made_up_table(260_000).to_csv(path, index=False)
        ours, peer = (seconds(partial(read, path), 3) for read in (ie.load, pd.read_csv))
        line(
            f"Loading {path.stat().st_size / 1e6:.0f} MB, time against `pandas.read_csv`",
            f"{ours / peer:.2f}× ({ours:.2f} s)",
            "2×",
        )
        line("Its findings", f"{seconds(lambda: ie.load(path).findings) - ours:.2f} s")


def studies():
    line("The error ratio, one run", f"{seconds(ie.error_ratio, 2):.3f} s")
    for name in "satimage", "abalone_19":
        line(f"One sweep on {name}", f"{seconds(partial(ie.sweep, ie.load(name))):.2f} s", "3 s")
    for name in "glass", "credit_card_default":
        line(
            f"A quick comparison on {name}",
            f"{seconds(partial(ie.compare, name, preset='quick', progress=False)):.2f} s",
        )


def pools():
    ie.train_pool("glass")
    line("Default pool on german_credit", f"{seconds(partial(ie.train_pool, 'german_credit')):.2f} s")
    line(
        "Default pool on the 30,000-row sample",
        f"{seconds(partial(ie.train_pool, 'credit_card_default')):.0f} s",
        "90 s",
    )


def growth():
    with tempfile.TemporaryDirectory() as folder:
        for rows in 30_000, 300_000:
            made_up_table(rows).to_csv(Path(folder) / f"{rows}.csv", index=False)
        small, large = (in_own_process(whole_job, f"{folder}/{rows}.csv") for rows in (30_000, 300_000))
    first, total = large.pop("first point"), large.pop("resident") + large["pool"][1]
    line(
        "Default pool on 300,000 × 30, 0.2% positive",
        f"first point {first:.1f} s, all {large['pool'][0]:.0f} s, {total / 1024:.1f} GB",
        "10 s, 600 s, 4 GB",
    )
    for step, (spent, memory) in large.items():
        slower, larger = spent / small[step][0], memory / max(small[step][1], 1)
        figures = f"{slower:.1f}× the time ({spent:.2f} s), {larger:.1f}× the memory ({memory:.0f} MB)"
        line(f"Ten times the rows, to 300,000: {step}", figures, "13×, 10×")


def whole_job(path):
    warm = ie.train_pool("glass")
    report_html(Contents(warm.data, "", pool=warm, chosen=warm.select()))
    results = {}

    def step(name, work):
        result, *results[name] = extra(work)
        return result

    def pool():
        started = time.perf_counter()
        for grown in grow_pool(data, members_from()):
            if grown.scored:
                results.setdefault("first point", time.perf_counter() - started)
        return grown

    data = step("loading", partial(ie.load, path))
    step("training", partial(ie.NetworkClassifier().fit, data.X, data.y))
    results["resident"] = psutil.Process().memory_info().rss / 2**20
    trained = step("pool", pool)
    step("report", lambda: report_html(Contents(data, "", pool=trained, chosen=trained.select())))
    return results
