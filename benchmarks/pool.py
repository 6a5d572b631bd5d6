"""The paper's 70-member pool beside the plain script, and beside the paper's table, on its bankruptcy data.

python -m benchmarks.pool [DATA]
"""

import sys
import time
import warnings

import numpy as np
import pandas as pd
from imblearn.over_sampling import ADASYN, SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler, TomekLinks
from sklearn import ensemble
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import imbalance_explorer as ie
from benchmarks.thesis_sets import RESTRICTED
from imbalance_explorer.ensembles.members import members_from
from imbalance_explorer.ensembles.rules import RULES, Standings
from imbalance_explorer.learners.adapters import seeded
from imbalance_explorer.metrics.table import METRICS, confusion
from imbalance_explorer.model.training import grow_pool
from imbalance_explorer.validation.partition import Partition
from tests.learners.oracle import DESLIB

PAPER = {"best": (1, 0.746), "FS": (70, 0.712), "TB": (8, 0.752), "CD": (12, 0.749), "PB": (23, 0.730)}
LEARNERS = [
    ensemble.GradientBoostingClassifier(),
    ensemble.AdaBoostClassifier(),
    ensemble.BaggingClassifier(),
    ensemble.RandomForestClassifier(),
    ensemble.ExtraTreesClassifier(),
    LogisticRegression(),
    CalibratedClassifierCV(ensemble.AdaBoostClassifier()),
    *(learner(n_jobs=1) for learner in DESLIB.values()),
]
SAMPLERS = [None, SMOTE(), ADASYN(), RandomUnderSampler(), TomekLinks()]


def plain_script(data, seed):
    """TB's same-fold G-mean from one pipeline a member, on the folds that our pool uses."""
    folds = Partition.of(data, 3, 0, seed).folds
    pipelines = [seeded(make_pipeline(StandardScaler(), s, learner), seed) for learner in LEARNERS for s in SAMPLERS]
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        scores = np.array(
            [
                cross_val_predict(p, data.X.to_numpy(), data.y * 1, cv=folds, method="predict_proba")[:, 1]
                for p in pipelines
            ]
        )
    chosen = RULES["TB"].choose(Standings(confusion(data.y, scores >= 0.5), None), 0.4, None)
    return float(METRICS["g_mean"](confusion(data.y, scores[chosen].mean(axis=0) >= 0.5)))


def ours(data, seed, n_jobs):
    return ie.train_pool(data, "paper", test_size=0, n_jobs=n_jobs, random_state=seed)


def timed(work, *arguments):
    cpu, wall = time.process_time(), time.perf_counter()
    result = work(*arguments)
    return result, time.process_time() - cpu, time.perf_counter() - wall


if __name__ == "__main__":
    data = ie.load(sys.argv[1] if sys.argv[1:] else RESTRICTED / "russian_bankruptcy.csv")
    ie.train_pool("glass")  # loads the compiled code
    started = time.perf_counter()
    next(pool for pool in grow_pool(data, members_from(), n_jobs=2) if pool.scored)
    print(f"First point after {time.perf_counter() - started:.2f} s\n")

    runs, rules = [], []
    for seed in range(5):
        for name, n_jobs in ("Ours, one core", 1), ("Ours, two cores", 2):
            pool, *times = timed(ours, data, seed, n_jobs)
            runs.append((name, pool.select("TB").in_sample["g_mean"], *times))
        runs.append(("Plain script", *timed(plain_script, data, seed)))
        for rule, published in PAPER.items():
            chosen = pool.select(rule)
            cards = (chosen.in_sample[name] for name in ("g_mean", "balanced_accuracy", "fpr", "fnr"))
            rules.append((rule, *published, len(chosen.members), *cards, chosen.validation["g_mean"]))
    speed = pd.DataFrame(runs, columns=["", "TB G-mean", "CPU s", "wall s"]).groupby("").mean()
    print(speed.assign(speedup=speed.loc["Plain script", "wall s"] / speed["wall s"]).round(3), end="\n\n")
    names = ["", "paper size", "paper G-mean", "size", "G-mean", "balanced accuracy", "FPR", "FNR", "cross-fitted"]
    print(pd.DataFrame(rules, columns=names).groupby("", sort=False).mean().round(3).to_string())
