"""Numbers that the other columns nearly determine, which shows another unit where the column alone cannot.

Dated rows may vary as their training periods did, so a summer's dew point divided by ten passes for a winter's. It
does not fit that day's temperature and humidity.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import FloatArray

_MOST_COLUMNS, _FEWEST_ROWS = 50, 10
_LOOSEST = 0.2  # the share of a column's variance that the others may leave
_FAR = 3  # in standard deviations of a single row's error, which a whole batch's mean does not reach by chance
_MENDED = 0.4  # the share of that distance that may remain in the old unit


@dataclass(frozen=True)
class Ties:
    """`errors` has a row for each of `names`: the weights that give its error, in standard deviations, from the
    columns' distances from their `means`. The row is 0 for a column that the others do not determine.
    """

    names: tuple[str, ...] = ()
    means: tuple[float, ...] = ()
    errors: tuple[tuple[float, ...], ...] = ()

    @classmethod
    def of(cls, numbers: pd.DataFrame) -> "Ties":
        """Among the first columns that vary and are mostly filled."""
        spreads = numbers.std()
        X = numbers.loc[:, spreads.between(1e-100, 1e100) & (numbers.isna().mean() < 0.1)].iloc[:, :_MOST_COLUMNS]
        if X.shape[1] < 2:
            return cls()
        means, spreads = X.mean(), spreads[X.columns].to_numpy()
        standard = ((X - means) / spreads).fillna(0).to_numpy()
        # A row of the inverse is that column's regression on the others. The ridge allows for copies of a column.
        inverse = np.linalg.inv(standard.T @ standard / len(X) + 0.001 * np.eye(X.shape[1]))
        own = inverse.diagonal()[:, None]
        errors = inverse / np.sqrt(own) / spreads * (1 / own < _LOOSEST)
        if len(X) < _FEWEST_ROWS * X.shape[1] or not errors.any():
            return cls()
        return cls(tuple(X.columns), tuple(means.tolist()), tuple(map(tuple, errors.tolist())))

    def tally(self, X: pd.DataFrame) -> FloatArray:
        """The count of the rows that fill every column, and their sums."""
        rows = X[list(self.names)].dropna().to_numpy(float)
        return np.r_[len(rows), rows.sum(axis=0)]

    def factors(self, tally: FloatArray) -> dict[str, float]:
        """The column, if any, that is far from what the others imply and would fit them best but for a factor of 10."""
        if tally[0] < _FEWEST_ROWS:
            return {}
        found, cases = tally[1:] / tally[0], []
        for place, (name, weights) in enumerate(zip(self.names, np.array(self.errors), strict=True)):
            error = weights @ (found - self.means)
            for factor in 10, 0.1:
                mended = abs(error + weights[place] * found[place] * (1 / factor - 1))
                if abs(error) > _FAR and mended < _MENDED * abs(error):
                    cases.append((mended, name, factor))
        return {name: factor for _, name, factor in sorted(cases)[:1]}
