"""The test G-mean that a default run states, beside the one that its model then gets in use.

python -m benchmarks.honest_scores
"""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from imblearn.metrics import geometric_mean_score

import imbalance_explorer as ie
from benchmarks.measure import seconds
from benchmarks.thesis_sets import RESTRICTED
from imbalance_explorer.data.reading.files import read_table
from tests.data.checks.tables import people

TRAPS = RESTRICTED.parent / "traps"


def by_person(frame, column, rng):
    known = frame[column].isin(rng.permutation(frame[column].unique())[: frame[column].nunique() * 2 // 3])
    return frame[known], frame[~known]


def liver_visits(rng):
    return by_person(pd.read_csv(TRAPS / "liver_visits.csv.gz"), "id", rng)


def flights(rng):
    frame = pd.read_parquet(TRAPS / "flights_2013.parquet")
    early = frame["scheduled"] < "2013-10-01"
    return frame[early].sample(20_000, random_state=rng), frame[~early]


def light_chain(rng):
    frame = pd.read_csv(TRAPS / "light_chain.csv.gz").sample(frac=1, random_state=rng)
    return frame[:5000], frame[5000:].assign(chapter=None)


def coin_tosses(rng):
    frame = people("Customer No", 1500, seed=rng.integers(1000))
    frame["class"] = np.where(frame.pop("target"), "positive", "negative")
    return by_person(frame, "Customer No", rng)


def stated_and_true(known, later, **choices):
    chosen = ie.train_pool(ie.load(known, target="class", **choices)).select()
    true = geometric_mean_score(later["class"] == "positive", chosen.estimator().predict(later[chosen.data.X.columns]))
    low, high = chosen.test.interval("g_mean")
    return chosen.test["g_mean"], low, high, true, low <= true <= high


def guessing_time():
    """The seconds that `load` spends beyond reading, and those of reading, for 300,000 flights as CSV."""
    with tempfile.TemporaryDirectory() as folder:
        pd.read_parquet(TRAPS / "flights_2013.parquet")[:300_000].to_csv(path := Path(folder) / "t.csv", index=False)
        table = read_table(path)
        return seconds(lambda: ie.load(table), 3), seconds(lambda: read_table(path), 3)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ie.DataWarning)  # later rows hold values that training never saw
    print("| Table | Split | Stated (95% interval) | In use | Interval holds it |\n|---|---|---|---|---|")
    for trap in liver_visits, flights, light_chain, coin_tosses:
        draws = [trap(np.random.default_rng(seed)) for seed in range(20 if trap is liver_visits else 3)]  # it is small
        plain = {"groups": False, "time": False, "keep": ["chapter"] * (trap is light_chain)}
        for name, choices in ("Default", {}), ("Plain random", plain):
            stated, low, high, true, held = np.mean([stated_and_true(*draw, **choices) for draw in draws], axis=0)
            figures = f"{stated:.2f} ({low:.2f}–{high:.2f}) | {true:.2f} | {len(draws) * held:.0f} of {len(draws)}"
            print(f"| {trap.__name__} | {name} | {figures} |")
    guessing, reading = guessing_time()
    print(f"\nGuessing on 300,000 flights takes {guessing / reading:.2f} times as long as reading them as CSV.")
