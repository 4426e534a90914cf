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


class Held(NamedTuple):
    """Held-out rows, fold after fold: those of fold f are rows[stops[f] : stops[f + 1]]."""

    rows: np.ndarray
    weights: np.ndarray
    stops: np.ndarray


@kernel
def number_cells(
    columns: Columns, table: Numbering, node: int, parents: np.ndarray, numbers: np.ndarray
) -> int:
    """Number each row's configuration and its cell, in `numbers`' two rows. Gives the highest number."""
    configuration, cell = numbers[0], numbers[1]
    count = partition(columns, table, parents, configuration)
    for row in range(len(cell)):
        cell[row] = configuration[row]
    return max(count, refine(columns, table, node, cell, count))


@kernel
def table_losses(
    numbers: np.ndarray,
    weights: np.ndarray,
    held: Held,
    prior: float,
    levels: int,
    counts: np.ndarray,
    out: np.ndarray,
) -> None:
    """Add each fold's loss and its weight of complete rows to `out`. `counts` is four rows of zeros.

    Training counts are the table's less the fold's. Unlike moments, counts subtract without loss.
    """
    configuration, cell = numbers[0], numbers[1]
    totals, cells, held_totals, held_cells = counts[0], counts[1], counts[2], counts[3]
    for row in range(len(cell)):
        if cell[row]:
            weight = weights[row] if len(weights) else 1.0
            totals[configuration[row]] += weight
            cells[cell[row]] += weight
    for fold in range(len(out)):
        rows = held.rows[held.stops[fold] : held.stops[fold + 1]]
        shares = held.weights[held.stops[fold] : held.stops[fold + 1]]
        for position in range(len(rows)):
            if cell[rows[position]]:
                held_totals[configuration[rows[position]]] += shares[position]
                held_cells[cell[rows[position]]] += shares[position]
        for row in rows:
            if held_cells[cell[row]]:
                weight, total = held_cells[cell[row]], totals[configuration[row]]
                chance = smoothed(
                    cells[cell[row]] - weight, total - held_totals[configuration[row]], prior, levels
                )
                out[fold, 0] -= weight * np.log(chance)
                out[fold, 1] += weight
                held_cells[cell[row]] = 0.0
        for row in rows:
            held_totals[configuration[row]] = 0.0
