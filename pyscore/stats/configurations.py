"""The configurations of some discrete columns that occur, and the rows of each.

This is counting for callers that must know which cell is which. Scores need only sums over the cells,
which `tally` gives faster. Both number the rows by `partition`.
"""

import numpy as np

from pyscore._jit import kernel
from pyscore.stats.partition import Columns, Numbering, most_cells, numbering, partition
from pyscore.table.dataset import Dataset

_UNNUMBERED = -2


def discrete_columns(dataset: Dataset) -> Columns:
    levels = np.array([len(own) for own in dataset.levels if own is not None], np.int64)
    weights = np.empty(0) if dataset.weights is None else np.array(dataset.weights)
    return Columns(np.require(dataset.codes, requirements=["C", "W"]), levels, weights)


def configurations(codes: np.ndarray, levels: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Of a (column, row) array: the distinct rows in order of appearance, and each row's position among them.

    Given the columns' `levels`, a row with a missing value has the position -1.
    """
    length = codes.shape[1]
    levels = codes.max(axis=1, initial=0).astype(np.int64) + 1 if levels is None else levels
    columns = Columns(np.require(codes, requirements=["C", "W"]), levels, np.empty(0))
    numbers, first_rows = np.empty(length, np.uint32), np.empty(length, np.int64)
    scratch = numbering(length), np.empty(most_cells(length) + 1, np.int32)
    count = _number(columns, np.arange(len(codes)), *scratch, numbers, first_rows)
    return codes[:, first_rows[:count]], numbers.view(np.int32)


@kernel
def _number(
    columns: Columns,
    members: np.ndarray,
    table: Numbering,
    positions: np.ndarray,
    numbers: np.ndarray,
    first_rows: np.ndarray,
) -> int:
    for number in range(partition(columns, table, members, numbers) + 1):
        positions[number] = _UNNUMBERED if number else -1
    count = 0
    for row in range(len(numbers)):
        if positions[numbers[row]] == _UNNUMBERED:
            positions[numbers[row]], first_rows[count] = count, row
            count += 1
        numbers[row] = positions[numbers[row]]
    return count


def positions_among(known: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Each row's position among some distinct configurations, or -1."""
    count = known.shape[1]
    positions = configurations(np.hstack([known, codes]))[1][count:]
    return np.where(positions < count, positions, -1)


def rows_by_position(positions: np.ndarray) -> dict[int, np.ndarray]:
    order = np.argsort(positions, kind="stable")
    distinct, starts = np.unique(positions[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts[1:]), strict=False))


def merge_repeats(columns: Columns) -> Columns:
    """Complete rows as one weighted row for each configuration."""
    distinct, positions = configurations(columns.codes, columns.levels)
    weights = np.bincount(positions, columns.weights if len(columns.weights) else None)
    return Columns(np.ascontiguousarray(distinct), columns.levels, weights.astype(float))
