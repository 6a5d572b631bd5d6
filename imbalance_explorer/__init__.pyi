from .data.errors import DataError as DataError
from .data.loading import load as load
from .network.classifier import NetworkClassifier as NetworkClassifier
from .studies.comparison import compare as compare
from .studies.error_ratio import error_ratio as error_ratio
from .studies.ranks import rank_methods as rank_methods
