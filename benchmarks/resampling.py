"""How the samplings' time grows from 16,000 to 160,000 rows, and how often the capped search finds the true nearest.

python -m benchmarks.resampling [FILE]    by default, the flights of ../shared/data/traps
"""

import sys
from pathlib import Path
from time import process_time

import numpy as np
from sklearn.neighbors import NearestNeighbors

import imbalance_explorer as ie
from imbalance_explorer.data.encoding import Encoder
from imbalance_explorer.parallel import blas_on_one_core
from imbalance_explorer.sampling.samplings import SAMPLINGS
from imbalance_explorer.sampling.tree import Tree

FLIGHTS = Path(__file__).parents[2] / "shared/data/traps/flights_2013.parquet"
SIZES = 16_000, 160_000


def seconds(name, X, y):
    start = process_time()
    SAMPLINGS[name].resample(X, y, 0)
    return process_time() - start


if __name__ == "__main__":
    data = ie.load(sys.argv[1] if sys.argv[1:] else FLIGHTS)
    rows = np.random.default_rng(0).permutation(len(data.y))[: SIZES[-1]]
    X, y = Encoder(data.X, time=data.time_feature).transform(data.X.take(rows)), data.y[rows]
    print(f"| Sampling, {X.shape[1]} columns | {SIZES[0]:,} rows, s | {len(y):,} rows, s | Ratio |\n|---|---|---|---|")
    with blas_on_one_core():
        for name in "smote", "adasyn", "tomek":
            small, large = (min(seconds(name, X[:size], y[:size]) for _ in range(3)) for size in SIZES)
            print(f"| `{name}` | {small:.2f} | {large:.2f} | {large / small:.0f}× |")
    queries = X[y][:2000]
    true = NearestNeighbors(n_neighbors=6).fit(X).kneighbors(queries)[0]
    right = Tree(X).nearest(queries, 6)[0][:, 1:] <= true[:, -1:] * 1.0001
    print(f"\nOf the five neighbours found among {len(y):,} rows, {right.mean():.1%} are among the true five.")
