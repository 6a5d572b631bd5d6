"""Every figure of the app, as a function of a result. In a notebook, pass them to `ie.show`."""

from imbalance_explorer.plots.comparison import critical_difference, rank_figures, study_tables
from imbalance_explorer.plots.dataset import balance, distributions
from imbalance_explorer.plots.error_ratio import error_ratio_figures
from imbalance_explorer.plots.markup import confusion_matrix
from imbalance_explorer.plots.plane import ParetoPlane
from imbalance_explorer.plots.scorecard import ScoreCurves
from imbalance_explorer.plots.sweeps import sweep_curves, sweep_summary
from imbalance_explorer.plots.training import Curves, last_pictures

__all__ = [
    "Curves",
    "ParetoPlane",
    "ScoreCurves",
    "balance",
    "confusion_matrix",
    "critical_difference",
    "distributions",
    "error_ratio_figures",
    "last_pictures",
    "rank_figures",
    "study_tables",
    "sweep_curves",
    "sweep_summary",
]
