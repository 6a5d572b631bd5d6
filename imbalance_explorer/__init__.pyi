from . import figures as figures
from . import parallel as parallel
from . import studies as studies
from .app.views.notebook import explore as explore
from .app.views.notebook import show as show
from .data.dataset import Dataset as Dataset
from .data.loading import load as load
from .data.synthetic import synthetic as synthetic
from .ensembles.result import Result as Result
from .errors import DataError as DataError
from .errors import DataWarning as DataWarning
from .errors import InputError as InputError
from .metrics.scorecard import Scorecard as Scorecard
from .model.classifier import ParetoEnsembleClassifier as ParetoEnsembleClassifier
from .model.ensemble import Ensemble as Ensemble
from .model.pool import Pool as Pool
from .model.training import train_pool as train_pool
from .network.classifier import NetworkClassifier as NetworkClassifier
from .report.writing import write_report as write_report
from .studies.comparison import compare as compare
from .studies.error_ratio import error_ratio as error_ratio
from .studies.ranks import Ranking as Ranking
from .studies.ranks import rank_methods as rank_methods
from .studies.study import Study as Study
from .studies.sweeps import Sweep as Sweep
from .studies.sweeps import sweep as sweep

__version__: str
