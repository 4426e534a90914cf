"""What is known of some rows' unknown cells. Each solver fills in the groups that it takes."""

import numpy as np

from pyscore._jit import kernel
from pyscore.network.inference.network import Network

_TIE = 1e-12  # Rounding must not choose between levels that are equally likely.


class Posterior:
    def __init__(self, network: Network, rows: int, wanted: np.ndarray) -> None:
        self._widths = network.widths * wanted
        stops, shape = self._widths.cumsum(), (rows, len(wanted))
        self.columns = np.where(wanted, stops - self._widths, -1)
        """Per node: where it begins in a row of `beliefs`, or -1 if it is not wanted."""
        self.beliefs = np.zeros((rows, stops[-1]))
        """The probabilities of a node's levels, or its mean and variance in the user's units."""
        self.log_evidence = np.full(shape, np.nan)
        """At a group's name: the log probability or density of its known cells. NaN until it is solved."""
        self.errors = np.zeros(shape)
        """Per cell: the standard error of its mean, or the largest of its probabilities'. 0 if exact."""
        self.effective = np.full(rows, np.inf)
        """Per row: the fewest independent samples that any of its sampled answers is worth."""

    def of(self, node: int) -> np.ndarray:
        """A view of a node's beliefs."""
        return self.beliefs[:, self.columns[node] : self.columns[node] + self._widths[node]]

    def fill(self, cells: np.ndarray, sizes: np.ndarray) -> None:
        """Replace each unknown cell by its mean, or by the first of its most probable levels."""
        _fill(cells, self.beliefs, self.columns, sizes)


@kernel
def _fill(cells: np.ndarray, beliefs: np.ndarray, columns: np.ndarray, sizes: np.ndarray) -> None:
    for row in range(len(cells)):
        for node in range(len(sizes)):
            if np.isnan(cells[row, node]) and columns[node] >= 0:
                own, best = beliefs[row, columns[node] :], 0
                for level in range(sizes[node]):
                    if own[level] > own[best] + _TIE:
                        best = level
                cells[row, node] = best if sizes[node] else own[0]
