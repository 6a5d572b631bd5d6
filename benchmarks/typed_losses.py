"""A typed cost as the loss, against cross-entropy with a moved threshold and against the constant answers.

Every sample and shape, five seeds, a stratified third of the rows validating. It exits with 1 if the typed loss
fails to beat both constants where the moved threshold does, or costs over 10% more than it on average.

python -m benchmarks.typed_losses
"""

import warnings

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

import imbalance_explorer as ie
from imbalance_explorer.data.samples import SAMPLES
from imbalance_explorer.data.synthetic import SHAPES
from imbalance_explorer.metrics.formula import Formula
from imbalance_explorer.metrics.table import confusion
from imbalance_explorer.network.one_class import OneClassWarning

COSTS = ["5*FN + FP", "20*FN + FP", "FN + 2*FP", "2*FNR + FPR", "FNR + 3*FPR"]


def validation_costs(data, costs, seeds, **settings):
    """For each cost, its mean under the typed loss, the moved threshold, flagging all and flagging none."""
    found = []
    for seed in seeds:
        X, new_X, y, new_y = train_test_split(data.X, data.y, test_size=1 / 3, stratify=data.y, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=OneClassWarning):
            plain, *typed = (
                ie.NetworkClassifier(loss, random_state=seed, **settings).fit(X, y).decision_function(new_X)
                for loss in ("cross_entropy", *costs)
            )
        for cost, margins in zip(map(Formula, costs), typed, strict=True):
            miss, alarm = cost([[y.sum() - 1, 0, 1, (~y).sum()], [y.sum(), 1, 0, (~y).sum() - 1]])
            calls = [margins > 0, plain > np.log(alarm / miss), np.ones_like(new_y), np.zeros_like(new_y)]
            found.append(cost(confusion(new_y, np.array(calls))))
    return np.reshape(found, (len(seeds), len(costs), 4)).mean(axis=0)


def main():
    datasets, met = {name: ie.load(name) for name in (*SAMPLES, *SHAPES)}, True
    print("Costs are shares of the better constant answer's, where the moved threshold beats that.\n")
    print("| Defaults of | Cost | Datasets | Typed loss | Moved threshold | No better than a constant on |")
    print("|---|---|---|---|---|---|")
    for where, settings in {"the estimator": {}, "the Train page": {"hidden": 4, "l2": 0}}.items():
        means = {name: validation_costs(data, COSTS, range(5), **settings) for name, data in datasets.items()}
        for i, cost in enumerate(COSTS):
            shares = {name: rows[i, :2] / rows[i, 2:].min() for name, rows in means.items()}
            table = pd.DataFrame(shares, ["typed", "moved"]).T.query("moved < 1")
            typed, moved = table.mean()
            lost = [f"{name} ({t:.3f} against {m:.3f})" for name, t, m in table.query("typed >= 1").itertuples()]
            print(f"| {where} | `{cost}` | {len(table)} | {typed:.3f} | {moved:.3f} | {', '.join(lost) or 'none'} |")
            met &= not lost and typed <= 1.1 * moved
    return 0 if met else 1


if __name__ == "__main__":
    raise SystemExit(main())
