"""Small tables of customers, for the app's tests."""

import numpy as np
import pandas as pd


def customers(rows=400, seed=0):
    rng = np.random.default_rng(seed)
    churn = rng.random(rows) < 0.2
    return pd.DataFrame(
        {
            "age": rng.integers(18, 80, rows),
            "spend": (100 + 30 * (rng.normal(size=rows) + churn)).round(2),
            "calls": rng.poisson(2 + 2 * churn),
            "region": rng.choice(["north", "south", "east", "west", "isles", "coast", "hills", "plain"], rows),
            "churn": np.where(churn, "yes", "no"),
            "sex": rng.choice(["f", "m"], rows, p=[0.4, 0.6]),
        }
    )


def saved(frame, path):
    frame.to_csv(path, index=False)
    return path
