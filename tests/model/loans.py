"""Made-up loans from one known source, of any number."""

import numpy as np
import pandas as pd

QUICK = ["logistic_regression+none", "bagging+undersampling"]


def loans(rows, seed=0):
    """`income` matters most, then `rate` and `purpose`. `amount`, `shoe` and `savings` do not."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "loan_id": [f"L{seed}-{i:07}" for i in range(rows)],
            "shoe": rng.integers(36, 47, rows),
            "rate": rng.normal(12, 3, rows).round(2),
            "income": rng.lognormal(11, 0.6, rows).round(),
            "amount": 100 * rng.integers(10, 400, rows),
            "savings": np.where(rng.random(rows) < 0.7, 0, rng.lognormal(8, 1, rows).round()),
            "years": np.where(rng.random(rows) < 0.1, np.nan, rng.poisson(4, rows)),
            "purpose": rng.choice(["car", "home", "café", "debts"], rows, p=[0.4, 0.3, 0.05, 0.25]),
        }
    )
    risk = -2.5 * (np.log(frame["income"]) - 11) + 0.25 * (frame["rate"] - 12) + (frame["purpose"] == "debts")
    return frame.assign(outcome=np.where(risk + rng.logistic(size=rows) > 3, "default", "repaid"))


def dated_loans(days, each=60, seed=0):
    """Each day has its own weather, and the rates drift with the season."""
    frame, day = loans(days * each, seed), np.repeat(np.arange(days), each)
    weather = np.random.default_rng(seed).normal(15, 5, days)[day] + frame["shoe"] % 2
    taken = pd.Timestamp(2022, 1, 1) + pd.to_timedelta(day * 24 + 8 + np.arange(len(day)) % each // 6, "h")
    return frame.assign(rate=frame["rate"] + 2 * np.sin(day / 9), weather=weather.round(1), taken=taken)
