"""Reasons beside shap's permutation explainer, importance beside the pool, and the time of a changed decision.

python -m benchmarks.deciding
"""

import time
import warnings

import numpy as np
import pandas as pd
import shap

import imbalance_explorer as ie
from benchmarks.measure import seconds
from benchmarks.thesis_sets import RESTRICTED

FIELD = RESTRICTED.parent / "field"
ROWS, BACKGROUND = 60, 50


def timed(work):
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def shap_values(model, X, rows):
    """shap takes only numbers, so text goes to it as codes."""
    kinds = {name: pd.Index(X[name].unique()) for name in X if X[name].dtype.kind not in "iuf"}

    def coded(frame):
        return frame.assign(**{name: known.get_indexer(frame[name]) for name, known in kinds.items()}).to_numpy(float)

    def probability(numbers):
        frame = pd.DataFrame(numbers, columns=X.columns)
        return model.predict_proba(frame.assign(**{n: k[frame[n].astype(int)] for n, k in kinds.items()}))[:, 1]

    explainer = shap.PermutationExplainer(probability, coded(X.sample(BACKGROUND, random_state=0)), seed=0)
    explainer(coded(rows[:1]), silent=True)  # compiles
    return timed(lambda: explainer(coded(rows), silent=True).values)


def explanations(source):
    data = ie.load(source)
    pool, training = timed(lambda: ie.train_pool(data))
    chosen = pool.select()
    importance = seconds(chosen.importance)
    model, test = chosen.estimator(), data.X.loc[chosen.test.rows.index]
    rows = test[model.predict(test)].sample(frac=1, random_state=0)[:ROWS]
    values, theirs = shap_values(model, data.X, rows)
    scored, ours = timed(lambda: model.score_rows(rows, reasons=3))
    second, first = np.sort(values, axis=1)[:, -2:].T
    clear = first > 1.5 * second
    same = np.mean((scored["reason_1"].str.partition(" = ")[0] == data.X.columns[values.argmax(axis=1)])[clear])
    print(
        f"| {data.name} | {same:.0%} of {clear.sum()} | {theirs / ours:.0f}× | {importance / training:.2f} |",
        flush=True,
    )


def changes():
    pool = ie.train_pool("credit_card_default")
    card, amount = pool.select().validation, "LIMIT_BAL"
    for what, work in {
        "a cost": lambda: pool.select(miss_cost=f"0.3 * {amount}", alarm_cost=9000).validation.worth,
        "a capacity": lambda: pool.select(flag_rate=0.12).validation.worth,
        "a segment": lambda: card.by(amount),
    }.items():
        print(f"A change of {what} on 30,000 rows: {1000 * seconds(work, 5):.0f} ms")


if __name__ == "__main__":
    warnings.simplefilter("ignore", ie.DataWarning)  # flagged rows are unlike the training rows
    ie.train_pool("glass").select().importance()  # loads the compiled code
    print("| Table | Same top reason as shap | Speed against shap | Importance ÷ pool, time |\n|---|---|---|---|")
    for source in "german_credit", *(FIELD / f"{name}.csv.gz" for name in ("lending", "churn", "spam")):
        explanations(source)
    changes()
