"""The arithmetic that cross-validation repeats for every fold and node, compiled."""

from typing import Any, NamedTuple

import numpy as np

from pyscore._jit import inlined, kernel, routine
from pyscore.stats.cholesky import Cholesky, eliminate, floored
from pyscore.stats.partition import Columns, Numbering, partition, refine

LOG_2PI = float(np.log(2 * np.pi))


@inlined
def smoothed(count: Any, total: Any, prior: float, levels: int) -> Any:
    """A cell's probability, when its configuration has this total and this share of the prior."""
    weight = prior + (total == 0)  # With no rows and no prior, every level is equally likely.
    return (count + weight / levels) / (total + weight)


@routine
def _regress(scatter: np.ndarray, rows: float, work: Cholesky, last: int) -> float:
    """Regress `work.columns[last]` on the columns before it, leaving the slopes in `work.lower[last]`.

    Gives the unbiased residual variance: 0 for a constant, and -1 if the rows are too few.
    """
    for i in range(last + 1):
        for j in range(i + 1):
            work.lower[i, j] = scatter[work.columns[i], work.columns[j]]
    eliminate(work, 0, last + 1)
    slopes, freedom = work.lower[last], rows - 1
    for j in range(last - 1, -1, -1):
        freedom -= work.inverse[j] != 0
        for m in range(j):
            slopes[m] -= slopes[j] * work.lower[j, m]
    if freedom <= 0:
        return -1.0
    return floored(work, last, work.residual[last]) / freedom if work.lower[last, last] > 0 else 0.0


regress = kernel(_regress)


class HeldOutMoments(NamedTuple):
    scatter: np.ndarray
    shift: np.ndarray  # the held-out mean less the training mean
    rows: float


@kernel
def gaussian_losses(
    scatter: np.ndarray, rows: float, held: HeldOutMoments, arcs: np.ndarray, work: Cholesky, out: np.ndarray
) -> None:
    """Each node's loss over the held-out rows, or NaN if its fit is singular. Arcs are sorted by head."""
    arc = 0
    for node in range(len(out)):
        last = 0
        while arc < len(arcs) and arcs[arc, 1] == node:
            work.columns[last] = arcs[arc, 0]
            last, arc = last + 1, arc + 1
        work.columns[last] = node
        variance = _regress(scatter, rows, work, last)
        slopes, squares, bias = work.lower[last], 0.0, 0.0
        slopes[last] = -1.0
        for i in range(last + 1):
            bias += slopes[i] * held.shift[work.columns[i]]
            for j in range(last + 1):
                squares += slopes[i] * slopes[j] * held.scatter[work.columns[i], work.columns[j]]
        out[node] = (held.rows * (LOG_2PI + np.log(variance) + bias**2 / variance) + squares / variance) / 2
        if variance <= 0 or work.inverse[last] == 0:
            out[node] = np.nan


class Parts(NamedTuple):
    """The whole table, part after part: the rows of part p are rows[stops[p] : stops[p + 1]]."""

    rows: np.ndarray
    weights: np.ndarray
    stops: np.ndarray


@kernel
def number_cells(columns: Columns, table: Numbering, members: np.ndarray, numbers: np.ndarray) -> int:
    """Number each row's configuration of all members but the first, and of all. Gives the highest number."""
    configuration, cell = numbers[0], numbers[1]
    count = partition(columns, table, members[1:], configuration)
    for row in range(len(cell)):
        cell[row] = configuration[row]
    return max(count, refine(columns, table, members[0], cell, count))


@kernel
def merge_cells(cell: np.ndarray, parts: Parts, counts: np.ndarray, merged: Parts) -> None:
    """Reduce each part to one row for each of its cells, without the rows with gaps. `counts` is zeros."""
    size = merged.stops[0] = 0
    for part in range(len(parts.stops) - 1):
        own = slice(parts.stops[part], parts.stops[part + 1])
        rows, weights = parts.rows[own], parts.weights[own]
        counts[0] = 1.0
        for position in range(len(rows)):
            number = cell[rows[position]]
            if counts[number] == 0:
                merged.rows[size] = rows[position]
                size += 1
            counts[number] += weights[position]
        merged.stops[part + 1] = size
        for at in range(merged.stops[part], size):
            merged.weights[at], counts[cell[merged.rows[at]]] = counts[cell[merged.rows[at]]], 0.0


@kernel
def table_losses(
    numbers: np.ndarray, parts: Parts, priors: np.ndarray, levels: int, counts: np.ndarray, out: np.ndarray
) -> None:
    """Add each merged part's loss and its weight to `out`. `counts` is three rows of zeros.

    Training counts are the table's less the part's. Unlike moments, counts subtract without loss.
    """
    configuration, cell = numbers[0], numbers[1]
    totals, cells, held = counts[0], counts[1], counts[2]
    for at in range(parts.stops[-1]):
        totals[configuration[parts.rows[at]]] += parts.weights[at]
        cells[cell[parts.rows[at]]] += parts.weights[at]
    for part in range(len(out)):
        own = range(parts.stops[part], parts.stops[part + 1])
        for at in own:
            held[configuration[parts.rows[at]]] += parts.weights[at]
        for at in own:
            row, weight = parts.rows[at], parts.weights[at]
            total = totals[configuration[row]] - held[configuration[row]]
            out[part, 0] -= weight * np.log(smoothed(cells[cell[row]] - weight, total, priors[part], levels))
            out[part, 1] += weight
        for at in own:
            held[configuration[parts.rows[at]]] = 0.0


@kernel
def add_up(numbers: np.ndarray, weights: np.ndarray, tallies: np.ndarray) -> None:
    """`np.bincount` into four interleaved tallies, so that a run of one number does not wait on itself."""
    for row in range(len(numbers)):
        tallies[4 * numbers[row] + (row & 3)] += weights[row]
