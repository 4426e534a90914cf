"""What an edge costs in the location model: its parameters, and never less than chance can gain."""

from typing import NamedTuple

import numpy as np

from pyscore._jit import with_methods
from pyscore.stats.chance import chance_gain
from pyscore.stats.statistics import Statistics
from pyscore.stats.survey import SCREENING_CELLS
from pyscore.table import Dataset

_MOST_FREEDOM = 64  # With more parameters than this, their own price is always the higher.
_CURVE_TAIL = 2.0  # about that of a spline's terms, which rest on the outer rows


@with_methods
class Prices(NamedTuple):
    """An edge costs the same in both directions, so equivalent DAGs pay the same."""

    unit: float  # the multiplier of every price
    log_rows: float
    discrete: np.ndarray
    widths: np.ndarray  # per variable: its columns in a regression
    tails: np.ndarray  # per variable: the root of its excess kurtosis, over the fourth root of N
    rows: float
    chance: np.ndarray  # by degrees of freedom

    def variance(self) -> float:
        return self.unit * 2 * self.log_rows

    def slopes(self, node: int, parent: int) -> float:
        """Of an edge with a continuous end. A slope costs 2·ln N, and the mean of a level ln N."""
        freedom = self.widths[node] * self.widths[parent]
        each = self.log_rows * (1 if self.discrete[node] | self.discrete[parent] else 2)
        return self.unit * max(each * freedom, self.floor(freedom, self.tails[node] * self.tails[parent]))

    def curve(self, node: int, width: int) -> float:
        """Of so many basis functions on top of a slope."""
        freedom, skew = self.widths[node] * width, self.tails[node] * _CURVE_TAIL / self.rows**0.25
        return self.unit * max(self.log_rows * freedom, self.floor(freedom, skew))

    def floor(self, freedom: int, skew: float) -> float:
        """The gain that chance reaches.

        Between two columns that both rest on a few rows, a correlation is skewed and one coincidence makes
        a large gain. The Cornish-Fisher expansion of its quantile allows for that.
        """
        plain = self.chance[min(freedom, len(self.chance) - 1)]
        skewed = (np.sqrt(self.chance[1]) + skew * max(self.chance[1] - 1, 0) / 6) ** 2
        return max(plain, skewed) * (1 + (freedom + 4) / (2 * self.rows))  # Bartlett's factor, for few rows


def prices_for(statistics: Statistics, widths: np.ndarray, discount: float, false_edges: float) -> Prices:
    variables, rows = len(statistics.names), float(statistics.rows)
    tails = np.zeros(variables)
    if not statistics.discrete.all():
        sample = statistics.sample(SCREENING_CELLS)
        tails[:] = [np.sqrt(max(_kurtosis(sample, at) - 3, 0)) / rows**0.25 for at in range(variables)]
    chance = chance_gain(np.arange(_MOST_FREEDOM + 1), variables, false_edges)
    return Prices(discount / 2, float(np.log(rows)), statistics.discrete, widths, tails, rows, chance)


def _kurtosis(sample: Dataset, variable: int) -> float:
    """For a discrete column, of the indicator of its commonest level."""
    seen = ~sample.is_missing(variable)
    cells, weights = sample.column(variable)[seen], sample.weights_or_ones[seen]
    if not len(cells) or cells.min() == cells.max():
        return len(cells)  # If it varies at all, it is in rows so rare that the sample has none.
    if sample.levels[variable] is not None:
        cells = (cells == np.bincount(cells, weights).argmax()).astype(float)
    squares = ((cells - np.average(cells, weights=weights)) / np.ptp(cells)) ** 2
    return float(np.average(squares**2, weights=weights) / np.average(squares, weights=weights) ** 2)
