"""The column that says which rows belong together, as numbers."""

from typing import Any

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import IntArray


def group_numbers(groups: Any) -> IntArray:
    """Number the groups from 0. A row with a gap is a group of its own."""
    codes, values = pd.factorize(groups)
    return np.where(codes < 0, len(values) + np.cumsum(codes < 0) - 1, codes)
