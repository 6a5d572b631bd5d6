"""What the dynamic learners lose by holding out at most 8,000 rows instead of half, on the 30,000-row sample.

python -m benchmarks.bounded_quality
"""

import pandas as pd

import imbalance_explorer as ie
from imbalance_explorer.ensembles import dynamic

if __name__ == "__main__":
    data, means = ie.load("credit_card_default"), {}
    for name, bound in ("bounded", dynamic.MAX_HELD_OUT), ("half", len(data.y)):
        dynamic.MAX_HELD_OUT = bound
        table = ie.train_pool(data, list(dynamic.SELECTORS), test_size=0).table
        means[name] = table[["g_mean", "roc_auc"]].mean()
    print(pd.DataFrame(means).round(3))
