"""The default pool's memory and time on wide and long tables, beside its own estimate. Linux only.

python -m benchmarks.pool_scale
"""

import resource
import time

import numpy as np
import pandas as pd
from joblib import effective_n_jobs

import imbalance_explorer as ie
from benchmarks.field_quality import FIELD
from benchmarks.measure import extra, in_own_process, line
from imbalance_explorer.ensembles.fitting.memory import Shape, memory_needed
from imbalance_explorer.ensembles.members import members_from
from imbalance_explorer.model.training import grow_pool

FLIGHTS = FIELD.parent / "traps" / "flights_2013.parquet"


def texts(rows):
    rng = np.random.default_rng(0)
    codes, names = rng.integers(32, size=(rows, 60)), np.array([f"v{i}" for i in range(32)])
    risk = rng.normal(size=(10, 32))[np.arange(10), codes[:, :10]].sum(axis=1) / 2
    frame = pd.DataFrame({f"c{i}": names[column] for i, column in enumerate(codes.T)})
    return frame.assign(target=risk + rng.logistic(size=rows) > 3.5)


def flights(rows):
    return pd.read_parquet(FLIGHTS).sample(rows, replace=True, random_state=0, ignore_index=True)


def measured(table, rows, preset="default"):
    members = members_from(preset)
    ie.train_pool("glass", preset)  # loads the compiled kernels
    data = ie.load({"texts": texts, "flights": flights}[table](rows))

    def train():
        started, first = time.process_time(), None
        for pool in grow_pool(data, members):
            if first is None and pool.scored:
                first = pool.select().validation["roc_auc"], time.process_time() - started
        return pool, first, pool.select().validation["roc_auc"], time.process_time() - started

    (pool, first, last, seconds), _, megabytes = extra(train)
    return {
        "seconds": seconds,
        "peak": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6,
        "extra": megabytes / 1e3,
        "estimate": memory_needed(Shape.of(pool.partition), members, effective_n_jobs(-1)) / 1e9,
        "first": f"ROC AUC {first[0]:.3f} after {first[1] / seconds:.0%} of the time, {last:.3f} at the end",
    }


def show(what, run, target=""):
    memory = f"{run['peak']:.2f} GB in all; {run['extra']:.2f} GB for the pool, estimated at {run['estimate']:.2f}"
    line(what, f"{run['seconds']:.0f} processor seconds, {memory}", target)
    line("Its first `auto`", run["first"], "20%")


if __name__ == "__main__":
    from benchmarks.pool_scale import measured  # under its own name, for the other process

    show("100,000 rows × 60 text columns of 32 values", in_own_process(measured, "texts", 100_000), "2 GB")
    if FLIGHTS.exists():
        small, large = (in_own_process(measured, "flights", rows) for rows in (200_000, 2_000_000))
        show("The flights, resampled to 200,000 rows", small)
        show("To 2,000,000 rows", large, "4 GB")
        line("Ten times the rows", f"{large['seconds'] / small['seconds']:.1f}× the time", "13×")
