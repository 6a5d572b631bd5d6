"""What the members that are bounded to scale lose by it: their mean figures with the bound and without.

python -m benchmarks.bounded_quality
"""

from unittest.mock import patch

import pandas as pd

import imbalance_explorer as ie
from benchmarks.measure import made_up_table
from imbalance_explorer.learners.trees import classic as trees
from imbalance_explorer.learners.trees import dynamic


def with_and_without(module, bound, source, learners, samplings=None):
    def means():
        pool = ie.train_pool(source, learners, test_size=0, samplings=samplings)
        return pool.table[["g_mean", "roc_auc"]].mean()

    bounded = means()
    with patch.object(module, bound, 10**9):
        print(bound, pd.DataFrame({"bounded": bounded, "unbounded": means()}).round(3), sep="\n")


if __name__ == "__main__":
    with_and_without(trees, "MAX_HELD_OUT", "credit_card_default", list(dynamic.SELECTORS))
    for share in 0.002, 0.05:
        print(f"300,000 rows, {share:.1%} positive")
        forests = ["random_forest", "extra_trees", "bagging"]
        with_and_without(trees, "MAX_MINORITY", made_up_table(300_000, share), forests, ["smote"])
