"""Made-up tables that a random split flatters, or that only look as if it might."""

import numpy as np
import pandas as pd


def people(name="customer", count=300, rows_each=5.0, text=False, noise=0.1, steady=True, seed=0):
    """Rows of one person resemble each other, and the label is a coin toss: each person's, or each row's."""
    rng = np.random.default_rng(seed)
    who = rng.permutation(np.r_[np.arange(count), rng.integers(count, size=round(count * (rows_each - 1)))])
    frame = pd.DataFrame(rng.normal(size=(count, 6))[who] + rng.normal(0, noise, (len(who), 6)), columns=[*"abcdef"])
    numbers = rng.choice(10**6, count, replace=False)[who]
    label = (rng.random(count) < 0.3)[who] if steady else rng.random(len(who)) < 0.3
    return frame.assign(**{name: [f"K{n:x}" for n in numbers] if text else numbers}, target=label)


def ordinary(rows=3000, seed=0):
    """Independent rows on a hard problem."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 5)), columns=[*"abcde"])
    return frame.assign(target=frame["a"] + frame["b"] + rng.logistic(size=rows) > 3.5)


def days(rows, start="2022-01-01", span=400, seed=1):
    return pd.Timestamp(start) + pd.to_timedelta(np.random.default_rng(seed).integers(span, size=rows), "D")
