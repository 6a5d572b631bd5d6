"""Mean test G-mean of `NetworkClassifier`'s defaults on the thesis's sets: stratified 70/30, five splits.

python -m benchmarks.network_quality
"""

import numpy as np
from imblearn.metrics import geometric_mean_score
from sklearn.model_selection import train_test_split

import imbalance_explorer as ie
from benchmarks.thesis_sets import thesis_sets
from imbalance_explorer.network.losses import LOSSES


def mean_g_mean(model, datasets, seeds=range(5)):
    scores = []
    for data in datasets:
        for seed in seeds:
            X, X_test, y, y_test = train_test_split(data.X, data.y, test_size=0.3, stratify=data.y, random_state=seed)
            scores.append(geometric_mean_score(y_test, model.fit(X, y).predict(X_test)))
    return np.mean(scores)


if __name__ == "__main__":
    datasets = list(thesis_sets().values())
    print(f"| Loss | Mean test G-mean on {len(datasets)} sets |\n|---|---|")
    for loss in LOSSES:
        print(f"| `{loss}` | {mean_g_mean(ie.NetworkClassifier(loss), datasets):.3f} |")
