"""The default model beside AutoGluon, CatBoost and LightGBM on nine analysts' tables, each on one core.

AutoGluon needs pandas 2, so the peers get an environment of their own:

python -m venv peers && peers/bin/pip install "autogluon.tabular[lightgbm,catboost,xgboost]==1.6.3"
python -m benchmarks.field_quality --peers peers/bin/python --jobs 2
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import train_test_split

import imbalance_explorer as ie
from benchmarks import field_peers

FIELD = Path(__file__).resolve().parents[2] / "shared" / "data" / "field"
PEERS = "AutoGluon", "CatBoost", "LightGBM"
THREAD_COUNTS = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"


def ours(training, test):
    warnings.simplefilter("ignore", ie.DataWarning)  # test rows hold a few values that training never saw
    sample = ie.load("german_credit")
    ie.ParetoEnsembleClassifier(n_jobs=1).fit(sample.X, sample.y).predict(sample.X)  # loads the compiled kernels
    model = ie.ParetoEnsembleClassifier(n_jobs=1)
    return field_peers.timed(model.fit, lambda X: model.predict_proba(X)[:, 1], training, test)


def peer(python, name, training, test):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{part}.csv" for part in ("training", "test")]
        for path, rows in zip(paths, (training, test), strict=True):
            rows.to_csv(path, index=False)
        command = [python, field_peers.__file__, name, *paths]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()[-1])


def one_split(python, name, seed):
    table = pd.read_csv(FIELD / f"{name}.csv.gz")
    parts = train_test_split(table, test_size=0.3, stratify=table["class"] == "positive", random_state=seed)
    runs = {"Ours": ours(*parts)} | {model: peer(python, model, *parts) for model in (PEERS if python else ())}
    y, rows = parts[1]["class"] == "positive", []
    for model, run in runs.items():
        scores = run.pop("scores")
        figures = {"average_precision": average_precision_score(y, scores), "roc_auc": roc_auc_score(y, scores)}
        rows.append({"table": name, "seed": seed, "model": model, **figures, **run})
        print(*(f"{v:.3f}" if isinstance(v, float) else v for v in rows[-1].values()), file=sys.stderr, flush=True)
    return rows


def markdown(table, corner):
    lines = [[corner, *table.columns], ["---"] * (1 + table.shape[1]), *table.itertuples()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def report(results):
    by_table = results.groupby(["table", "model"], sort=False).mean()
    precision = by_table["average_precision"].unstack(sort=False)
    means, sums = (by_table.groupby("model", sort=False).agg(how) for how in ("mean", "sum"))
    shown = precision.map("{:.3f}".format)
    shown.loc["**Mean average precision**"] = means["average_precision"].map("{:.4f}".format)
    shown.loc["**Mean ROC AUC**"] = means["roc_auc"].map("{:.4f}".format)
    for column, label in ("fit", "Fitting all"), ("scoring", "Scoring 30,000 rows of each"):
        if sums[column].all():
            ratios = sums[column] / sums.loc["Ours", column]
            shown.loc[f"{label}, processor seconds"] = sums[column].combine(ratios, "{:.1f} ({:.2f}×)".format)
    print(markdown(shown, "Average precision"), end="\n\n")
    for model in precision.columns.drop("Ours"):
        lost = precision.index[precision["Ours"].round(3) < precision[model].round(3)]
        print(f"We lose to {model} on: {', '.join(lost) or 'none'}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peers", help="the peers' Python; without it, ours is shown beside AutoGluon's stored scores")
    parser.add_argument("--jobs", type=int, default=1, help="splits at a time")
    parser.add_argument("--tables", nargs="+")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1])
    options = parser.parse_args()
    if not FIELD.exists():
        sys.exit(f"The tables are not redistributed, and {FIELD} is absent.")
    os.environ.update(dict.fromkeys(THREAD_COUNTS, "1"))
    stored = pd.read_csv(FIELD / "autogluon.csv").sort_values("cpu_seconds", ascending=False)  # the longest first
    stored = stored[stored["table"].isin(options.tables or stored["table"]) & stored["seed"].isin(options.seeds)]
    with ProcessPoolExecutor(options.jobs, get_context("spawn")) as workers:
        splits = workers.map(partial(one_split, options.peers), stored["table"], stored["seed"])
        results = pd.DataFrame([row for rows in splits for row in rows])
    if not options.peers:
        results = pd.concat([results, stored.drop(columns="cpu_seconds").assign(model="AutoGluon, stored")])
    report(results.sort_values("table", kind="stable"))
