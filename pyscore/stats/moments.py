"""Means and centred cross-products: one pass over the rows, in pieces that merge stably."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from pyscore._jit import kernel, reordered
from pyscore._work import Job, serial_blas
from pyscore.table.dataset import Dataset

_CELLS_IN_CACHE = 2**17  # a megabyte
_MOST_PIECES = 8  # Each is a thread's work, and holds a matrix until all are merged.


@dataclass(frozen=True, eq=False)
class Moments:
    """Moments of the design columns. The mean is kept as two terms, so that a huge one loses no digit."""

    rows: float
    origin: np.ndarray
    offset: np.ndarray
    scatter: np.ndarray
    fourth: np.ndarray | float = 0.0
    """Sums of fourth powers, about the mean of each piece. They cost nothing, and show an outlier."""

    @property
    def mean(self) -> np.ndarray:
        return self.origin + self.offset

    def mean_less(self, other: "Moments") -> np.ndarray:
        return (self.origin - other.origin) + (self.offset - other.offset)

    def __add__(self, other: "Moments") -> "Moments":
        """The moments of both sets of rows (Chan, Golub and LeVeque 1979)."""
        rows = self.rows + other.rows
        shift = other.mean_less(self)
        scaled = shift * np.sqrt(self.rows * other.rows / rows)
        scatter = np.multiply.outer(scaled, scaled)
        scatter += self.scatter
        scatter += other.scatter
        offset = self.offset + shift * (other.rows / rows)
        return Moments(rows, self.origin, offset, scatter, self.fourth + other.fourth)


def merged(parts: Iterable[Moments]) -> Moments:
    with np.errstate(over="ignore", invalid="ignore"):
        return reduce(Moments.__add__, parts)


def widths_of(levels: Iterable[tuple[str, ...] | None]) -> np.ndarray:
    """Design columns per variable: itself if continuous, else an indicator for each level but the first."""
    return np.array([1 if names is None else len(names) - 1 for names in levels], np.int64)


def design(dataset: Dataset, rows: slice | np.ndarray) -> np.ndarray:
    """A fresh (design columns, rows) array, with NaN where missing."""
    values = dataset.block(rows)
    if not len(dataset.codes):
        return values
    widths = widths_of(dataset.levels)
    block = np.empty((widths.sum(), values.shape[1]))
    for levels, slot, stop, width in zip(dataset.levels, dataset.slots, widths.cumsum(), widths, strict=True):
        if levels is None:
            block[stop - 1] = values[slot]
            continue
        codes = dataset.codes[slot, rows]
        block[stop - width : stop] = codes == np.arange(1, width + 1, dtype=codes.dtype)[:, None]
        if not dataset.missing.complete:
            block[stop - width : stop, codes > width] = np.nan
    return block


def moments_of(
    dataset: Dataset, rows: np.ndarray | None = None, weights: np.ndarray | None = None
) -> Moments:
    """The moments of a complete dataset, or of some `rows` of it under their own `weights`."""
    length = dataset.length if rows is None else len(rows)
    weights = dataset.weights if rows is None else weights
    width = int(widths_of(dataset.levels).sum())
    # BLAS needs some rows for each column to outweigh the merging of a chunk's matrix.
    step = max(_CELLS_IN_CACHE // max(width, 1), 1024, min(4 * width, 8192))
    chunks = [slice(start, start + step) for start in range(0, length, step)]
    # The pieces depend on the data alone, so the rounding does not depend on the thread count.
    count = min(len(chunks), _MOST_PIECES if width < 1000 else 2)
    pieces = [chunks[len(chunks) * i // count : len(chunks) * (i + 1) // count] for i in range(count)]

    def of_chunk(chunk: slice) -> Moments:
        block = design(dataset, chunk if rows is None else rows[chunk])
        return of_block(block, None if weights is None else weights[chunk])

    with serial_blas():
        seconds = length * width * (1e-9 + width * 2e-11) if count > 1 else 0
        return merged(Job().map(lambda piece: merged(map(of_chunk, piece)), pieces, seconds))


def of_block(block: np.ndarray, weights: np.ndarray | None) -> Moments:
    """The moments of a (columns, rows) array, which is overwritten."""
    origin, offset, _, fourth = centre(block, weights)
    rows = float(block.shape[1] if weights is None else weights.sum())
    with np.errstate(over="ignore", invalid="ignore"):
        if weights is not None:
            block *= np.sqrt(weights)
        return Moments(rows, origin, offset, block @ block.T, fourth * rows)


def centre(block: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """Centre the columns in place, NaN apart. Gives the means' two terms, and 2nd and 4th moments."""
    found = np.empty((4, len(block)))
    _centre(block, np.ones(block.shape[1]) if weights is None else np.array(weights), found)
    return found


@kernel
def _centre(block: np.ndarray, weights: np.ndarray, found: np.ndarray) -> None:
    for position in range(len(block)):
        column, first = block[position], 0
        while np.isnan(column[first]) and first < len(column) - 1:
            first += 1
        # Shifting by a value of the column makes a constant exactly zero, which its rounded mean would not.
        found[0, position] = column[first]
        found[1, position], _, _ = _subtract(column, column[first], weights)
        _, found[2, position], found[3, position] = _subtract(column, found[1, position], weights)


@reordered
def _subtract(column: np.ndarray, amount: float, weights: np.ndarray) -> tuple[float, float, float]:
    """In place. Gives the mean first, second and fourth powers of what is left."""
    total = summed = squares = fourths = 0.0
    for row in range(len(column)):
        column[row] = value = column[row] - amount
        weight, value = (weights[row], value) if value == value else (0.0, 0.0)
        total, summed, squares = total + weight, summed + weight * value, squares + weight * value * value
        fourths += weight * (value * value) ** 2
    return summed / total, squares / total, fourths / total


@reordered
def dot(left: np.ndarray, right: np.ndarray) -> float:
    total = 0.0
    for position in range(len(left)):
        total += left[position] * right[position]
    return total
