"""One peer on one split. `field_quality` runs this in the peers' own environment, so it imports nothing of ours.

python field_peers.py PEER TRAINING.csv TEST.csv
"""

import importlib
import json
import os
import sys
import tempfile
import time

import pandas as pd


def processor_seconds():
    """Of this process and of any that it has waited for."""
    children = os.times()
    return time.process_time() + children.children_user + children.children_system


def autogluon(folder):
    from autogluon.tabular import TabularPredictor

    for library in "catboost", "lightgbm", "xgboost":  # or the fit's time would include their loading
        importlib.import_module(library)

    predictor = TabularPredictor("class", eval_metric="log_loss", path=folder, verbosity=0)
    settings = {
        "num_bag_folds": 5,
        "num_cpus": 1,
        "excluded_model_types": ["NN_TORCH", "FASTAI"],
        "ag_args_ensemble": {"fold_fitting_strategy": "sequential_local"},
    }

    def fit(X, y):
        predictor.fit(X.assign(**{"class": y.astype(int)}), **settings).persist()  # so that scoring reads no disk

    return fit, lambda X: predictor.predict_proba(X)[1].to_numpy()


def catboost(folder):
    from catboost import CatBoostClassifier

    model = CatBoostClassifier(thread_count=1, verbose=False, train_dir=folder)

    def filled(X):
        return X.fillna(dict.fromkeys(X.select_dtypes("object"), ""))

    def fit(X, y):
        model.fit(filled(X), y.astype(int), cat_features=list(X.select_dtypes("object")))

    return fit, lambda X: model.predict_proba(filled(X), thread_count=1)[:, 1]


def lightgbm(folder):
    from lightgbm import LGBMClassifier

    model = LGBMClassifier(n_jobs=1, verbose=-1)

    def typed(X):
        return X.astype(dict.fromkeys(X.select_dtypes("object"), "category"))

    return lambda X, y: model.fit(typed(X), y), lambda X: model.predict_proba(typed(X))[:, 1]


def timed(fit, score, training, test, bulk_rows=30_000):
    """The test rows' scores, and the processor seconds of the fit and of scoring many rows."""
    X, y = training.drop(columns="class"), training["class"] == "positive"
    test = test.drop(columns="class")
    bulk = test.sample(bulk_rows, replace=True, random_state=0, ignore_index=True)
    start = processor_seconds()
    fit(X, y)
    fitted = processor_seconds()
    scores = score(test)
    warm = processor_seconds()
    score(bulk)
    return {"scores": scores.tolist(), "fit": fitted - start, "scoring": processor_seconds() - warm}


if __name__ == "__main__":
    peer, *paths = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        made = {"AutoGluon": autogluon, "CatBoost": catboost, "LightGBM": lightgbm}[peer](folder)
        print(json.dumps(timed(*made, *map(pd.read_csv, paths))))
