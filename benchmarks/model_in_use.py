"""A default model on rows that it never saw: its probabilities, its flag rate, and what `check` says.

python -m benchmarks.model_in_use [TABLE ...]
"""

import sys
import warnings

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import imbalance_explorer as ie
from benchmarks.thesis_sets import RESTRICTED

SHARED = RESTRICTED.parent
FIELD = "attrition", "caravan", "churn", "covid", "documentary", "flights", "lending", "parking", "spam"
FLAG_RATE, BATCHES, MATTERS = 0.1, 60, 0.05


def small_batches(rows):
    return [rows.sample(50, random_state=seed) for seed in range(BATCHES)]


def field(name):
    frame = pd.read_csv(SHARED / "field" / f"{name}.csv.gz").sample(frac=1, random_state=0)
    known, later = frame[: min(len(frame) // 2, 6000)], frame[len(frame) // 2 :]
    return known, later, small_batches(later), [later]


def shuffled_flights():
    frame = pd.read_parquet(SHARED / "traps/flights_2013.parquet").drop(columns="scheduled")
    frame = frame.sample(frac=1, random_state=0)
    known, later = frame[:6000], frame[6000:]
    return known, later, small_batches(later), [later[start : start + 50_000] for start in range(0, 300_000, 50_000)]


def flights_by_night():
    """Trained up to September. The small batches are the later days, and the large ones the later months."""
    frame = pd.read_parquet(SHARED / "traps/flights_2013.parquet")
    early = frame["scheduled"] < "2013-10-01"
    later, when = frame[~early], frame["scheduled"].dt
    days, months = ([rows for _, rows in later.groupby(period[~early])] for period in (when.date, when.month))
    return frame[early].sample(20_000, random_state=0), later, days, months


def liver_visits():
    """The small batches are the visits of eight new patients."""
    frame = pd.read_csv(SHARED / "traps/liver_visits.csv.gz")
    later, rng = frame[frame["id"] % 2 == 1], np.random.default_rng(0)
    batches = [later[later["id"].isin(rng.choice(later["id"].unique(), 8, replace=False))] for _ in range(BATCHES)]
    return frame[frame["id"] % 2 == 0], later, batches, [later]


def measure(name, known, later, small, large):
    chosen = ie.train_pool(ie.load(known, target="class")).select(flag_rate=FLAG_RATE)
    model, y = chosen.estimator(), later["class"] == "positive"
    probabilities = model.predict_proba(later)[:, 1]
    small, large = ([batch.drop(columns="class") for batch in batches] for batches in (small, large))
    passed = [f"{sum(model.check(batch).passed for batch in batches)} of {len(batches)}" for batches in (small, large)]
    leaning = zip(chosen.data.X.items(), model.model_.reference.leaning, strict=True)
    columns = [column for (column, values), share in leaning if share > MATTERS and values.dtype.kind in "if"]
    caught = [
        column in model.check(batch.assign(**{column: batch[column] * factor})).columns
        for column in columns
        for factor in (10, 0.1)
        for batch in (*small[:: len(small) // 5], large[0])
        if batch[column].fillna(0).any()  # or nothing has changed
    ]
    held = f"{probabilities.mean():.3f} | {y.mean():.3f} | {model.predict(later).mean():.3f}"
    checks = f"{' | '.join(passed)} | {sum(caught)} of {len(caught)}"
    print(f"| {name} | {roc_auc_score(y, probabilities):.3f} | {held} | {checks} |", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ie.DataWarning)
    others = {make.__name__: make for make in (shuffled_flights, flights_by_night, liver_visits)}
    print(f"| Table | ROC AUC | Mean probability | Positive | Flagged, for {FLAG_RATE} ", end="")
    print("| Small batches pass | Large batches pass | Tenfold caught |\n" + "|---" * 8 + "|")
    for name in sys.argv[1:] or (*FIELD, *others):
        measure(name, *(others[name]() if name in others else field(name)))
