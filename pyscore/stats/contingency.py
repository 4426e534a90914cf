"""Contingency tables of a discrete node by its parents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyscore._jit import kernel
from pyscore.errors import PyscoreError
from pyscore.stats.configurations import configurations
from pyscore.table.dataset import Dataset

MOST_CELLS = 10**8  # 800 MB


class Contingency(NamedTuple):
    configurations: np.ndarray  # (parent, configuration), for just those that occur
    counts: np.ndarray  # (configuration, level)


class NumberedFamily:
    """A family with its rows numbered by configuration, so that any of them can be counted in one pass."""

    def __init__(self, dataset: Dataset, node: int, parents: Sequence[int]) -> None:
        *levels, own = (len(dataset.levels[member] or ()) for member in (*parents, node))
        codes = dataset.codes[dataset.slots[[*parents, node]]]
        self.configurations, self._positions = configurations(codes[:-1], np.array(levels, np.int64))
        self._outcome, self.shape = codes[-1], (self.configurations.shape[1], own)
        if self.shape[0] * own > MOST_CELLS:
            raise PyscoreError(
                f"The table of {dataset.names[node]!r} would have {own:,} levels for each of "
                f"{self.shape[0]:,} configurations, and the limit is {MOST_CELLS:,} cells. "
                "Merge levels, or give it fewer parents."
            )

    def count(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The (configuration, level) counts of those of the rows that are complete."""
        counts = np.zeros(self.shape)
        _count(self._positions, self._outcome, rows, weights, counts)
        return counts


@kernel
def _count(
    positions: np.ndarray, outcome: np.ndarray, rows: np.ndarray, weights: np.ndarray, counts: np.ndarray
) -> None:
    for at in range(len(rows)):
        row = np.uint64(rows[at])  # Unsigned, which spares a test for a negative index.
        if positions[row] >= 0 and outcome[row] < counts.shape[1]:
            counts[np.uint32(positions[row]), outcome[row]] += weights[at]
