"""An ensemble's fitted models, for scoring new rows. It holds no training table."""

from imbalance_explorer.arrays import FloatArray, Rows
from imbalance_explorer.ensembles.fitting.refit import fitted_mix
from imbalance_explorer.ensembles.selection import Selection


class Predictor:
    """Scores a row exactly as the pool scores its test rows."""

    def __init__(self, selection: Selection, n_jobs: int | None) -> None:
        self.threshold, self.calibration = selection.threshold, selection.calibration
        self.mix = fitted_mix(selection.partition, selection.choice.mix, n_jobs=n_jobs)

    def scores(self, X: Rows) -> FloatArray:
        return self.mix.scores(X)
