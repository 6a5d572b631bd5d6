"""Names for the kinds of array that the packages pass to each other."""

import warnings
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

BoolArray = NDArray[np.bool_]
FloatArray = NDArray[np.floating[Any]]
IntArray = NDArray[np.integer[Any]]
Rows: TypeAlias = pd.DataFrame | np.ndarray  # features: typed columns, or plain numbers

# Arrow text with NaN for gaps, which pandas 2 and 3 spell differently. The option is a deprecated no-op in pandas 3.
with warnings.catch_warnings(action="ignore"), pd.option_context("future.infer_string", True):
    TEXT = pd.Series([""]).dtype
