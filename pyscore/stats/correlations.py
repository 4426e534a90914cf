"""Three sources of correlations for compiled code: a stored matrix, the rows, and incomplete rows.

Each can `fill` the lower triangle of a block for some columns. A constant column is all zeros, its
diagonal entry too. The complete sources also say which `row` of their `matrix` is a column's.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyscore._jit import reordered, routine, with_methods
from pyscore.stats.moments import dot

_ROWS_AT_ONCE = 16  # enough that arithmetic, and not reading the data, takes the time
_CACHED_CELLS = 2**22  # 32 MB a thread


@with_methods
class Stored(NamedTuple):
    matrix: np.ndarray
    rows: float

    def fill(self, columns: np.ndarray, start: int, block: np.ndarray) -> tuple[int, float]:
        """Fill the block's rows from `start`. Gives the first row written and the sample size."""
        for i in range(start, len(columns)):
            source = self.matrix[columns[i]]
            for j in range(i + 1):
                block[i, j] = source[columns[j]]
        return start, self.rows

    def row(self, column: int) -> int:
        return column


@with_methods
class OnDemand(NamedTuple):
    """Products of unit-length centred columns. Nothing here grows with the square of their number."""

    unit: np.ndarray
    rows: float
    matrix: np.ndarray  # some rows of the matrix
    held: np.ndarray  # which ones
    ahead: np.ndarray  # [the column after the last ones computed]

    def fill(self, columns: np.ndarray, start: int, block: np.ndarray) -> tuple[int, float]:
        for i in range(start, len(columns)):
            for j in range(i + 1):
                block[i, j] = dot(self.unit[columns[i]], self.unit[columns[j]])
        return start, self.rows

    def row(self, column: int) -> int:
        slots = len(self.held)
        if self.held[column % slots] != column:
            # A caller that walks the columns in order gets several rows from one pass over the data.
            stop = min(column + (_ROWS_AT_ONCE if column == self.ahead[0] else 1), len(self.unit))
            for other in range(len(self.unit)):
                for wanted in range(column, stop):
                    self.matrix[wanted % slots, other] = dot(self.unit[wanted], self.unit[other])
            for wanted in range(column, stop):
                self.held[wanted % slots] = wanted
            self.ahead[0] = stop
        return column % slots


def on_demand(unit: np.ndarray, rows: float) -> OnDemand:
    slots = min(len(unit), max(4 * _ROWS_AT_ONCE, _CACHED_CELLS // len(unit)))
    return OnDemand(unit, rows, np.empty((slots, len(unit))), np.full(slots, -1), np.zeros(1, np.int64))


@with_methods
class Available(NamedTuple):
    """Covariances of standardised columns, over just the rows that are complete in those asked for."""

    standard: np.ndarray
    roots: np.ndarray  # of the weights; empty if there are none
    rows: float
    incomplete: np.ndarray  # per column
    every: np.ndarray  # the row numbers
    chosen: np.ndarray
    gathered: np.ndarray
    stale: np.ndarray  # per row of `gathered`; a caller clears it for a column that is still in place
    means: np.ndarray

    def fill(self, columns: np.ndarray, start: int, block: np.ndarray) -> tuple[int, float]:
        return 0, fill_from_rows(self, columns, self.every, 0, block)


def available(standard: np.ndarray, weights: np.ndarray | None) -> Callable[[int], Available]:
    """A function that gives a thread its own source for families of up to some width."""
    length = standard.shape[1]
    every, incomplete = np.arange(length, dtype=np.uint32), np.isnan(standard.sum(axis=1))
    roots, rows = (
        (np.empty(0), float(length)) if weights is None else (np.sqrt(weights), float(weights.sum()))
    )
    return lambda width: Available(
        standard,
        roots,
        rows,
        incomplete,
        every,
        np.empty_like(every),
        np.empty((width + 1, length)),
        np.ones(width, bool),
        np.empty(width),
    )


@routine
def fill_from_rows(
    source: Available, columns: np.ndarray, rows: np.ndarray, offset: int, block: np.ndarray
) -> float:
    """Fill in the covariances over those of `rows` that are complete. Gives their weight.

    The values are gathered from `offset` on, so a caller with several sets of rows can keep them all.
    """
    for column in columns:
        if source.incomplete[column]:
            values, complete = source.standard[column], np.uint64(0)
            for row in rows:
                source.chosen[complete] = row
                complete += np.uint64(values[row] == values[row])
            rows = source.chosen[:complete]
    count = len(rows)
    if count == 0:
        return 0.0
    roots, total = source.gathered[-1, :count], float(count)
    if len(source.roots):
        for position in range(count):
            roots[position] = source.roots[rows[position]]
        total = dot(roots, roots)
    for i in range(len(columns)):
        kept = source.gathered[i, offset : offset + count]
        if source.stale[i]:
            # Less the first of them, which keeps a constant exact.
            values = source.standard[columns[i]]
            origin = values[rows[0]]
            for position in range(count):
                kept[position] = values[rows[position]] - origin
            for position in range(count if len(source.roots) else 0):
                kept[position] *= roots[position]
        summed = dot(kept, roots) if len(source.roots) else _sum(kept)
        source.means[i] = summed / total
        for j in range(i + 1):
            block[i, j] = (
                dot(kept, source.gathered[j, offset : offset + count]) / total
                - source.means[i] * source.means[j]
            )
    # Whole weights must give a whole number, which squared roots miss by a rounding error.
    return round(total) if abs(total - round(total)) < 1e-9 * total else total


@reordered
def _sum(values: np.ndarray) -> float:
    total = 0.0
    for position in range(len(values)):
        total += values[position]
    return total
