from .data.errors import DataError as DataError
from .data.loading import load as load
from .network.classifier import NetworkClassifier as NetworkClassifier
