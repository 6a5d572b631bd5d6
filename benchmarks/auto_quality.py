"""`ParetoEnsembleClassifier`'s defaults beside two strong peers: stratified 70/30, seeds 0 to 9.

python -m benchmarks.auto_quality
"""

import pandas as pd
from imblearn.ensemble import BalancedRandomForestClassifier
from imblearn.metrics import geometric_mean_score
from joblib import Parallel, delayed
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import make_scorer
from sklearn.model_selection import TunedThresholdClassifierCV, train_test_split

import imbalance_explorer as ie
from benchmarks.thesis_sets import thesis_sets


def one_split(name, X, y, seed):
    train, test = train_test_split(X.index, test_size=0.3, stratify=y, random_state=seed)
    auto = ie.ParetoEnsembleClassifier(n_jobs=1, random_state=seed).fit(X.loc[train], y[train])
    row = {"set": name, "auto": geometric_mean_score(y[test], auto.predict(X.loc[test]))}
    row["auto's own estimate"] = auto.validation_["g_mean"]
    numbers = pd.get_dummies(X)
    boosting = HistGradientBoostingClassifier(random_state=seed)
    peers = {
        "balanced forest": BalancedRandomForestClassifier(random_state=seed),
        "tuned boosting": TunedThresholdClassifierCV(boosting, scoring=make_scorer(geometric_mean_score)),
    }
    for label, peer in peers.items():
        row[label] = geometric_mean_score(y[test], peer.fit(numbers.loc[train], y[train]).predict(numbers.loc[test]))
    return row


if __name__ == "__main__":
    splits = (
        delayed(one_split)(name, data.X, data.y, seed) for name, data in thesis_sets().items() for seed in range(10)
    )
    means = pd.DataFrame(Parallel(-1)(splits)).groupby("set", sort=False).mean()
    means.loc["mean"] = means.mean()
    print(means.round(4).to_string())
