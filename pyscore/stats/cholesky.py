"""Regression on a few columns, through the Cholesky factor of their correlations."""

from typing import Any, NamedTuple

import numpy as np

from pyscore._jit import inlined, routine, sort
from pyscore.stats.moments import dot

NEGLIGIBLE = 1e-10
"""A column with no more than this share of its variance unexplained is a function of the others."""
DOUBTFUL = 1e-6
"""Below this share, rounding errors of 1e-16 reach the tenth digit of a score, and a column may fall on
either side of NEGLIGIBLE. The order of the columns then matters, so they are taken in ascending order."""
_NOTABLE = 1e-2  # Larger shares lose so few digits that many of them together are harmless.


class Cholesky(NamedTuple):
    """Scratch for one factor L·D·L'. A column that the earlier ones determine is passed over."""

    columns: np.ndarray
    previous: np.ndarray  # the columns of the last factor, ended by -1
    lower: np.ndarray  # L below the diagonal; on it, each column's own variance
    residual: np.ndarray  # D: each column's variance given those before it
    inverse: np.ndarray  # 1/D, or 0 for a column passed over


def cholesky(width: int) -> Cholesky:
    return Cholesky(
        np.empty(width, np.int64), np.full(width + 1, -1), np.empty((width, width)), *np.empty((2, width))
    )


@routine
def factor(work: Cholesky, source: Any, size: int, ridge: np.ndarray, ridged: int) -> float:
    """Factor the first `size` of `work.columns`, the first `ridged` with any `ridge` added. Gives N.

    Searches change only the last few columns from one call to the next, so the rows before are kept.
    """
    start = 0
    while start < (ridged if len(ridge) else size) and work.previous[start] == work.columns[start]:
        start += 1
    start, rows = source.fill(work.columns[:size], start, work.lower)
    for i in range(start, size):
        work.previous[i] = work.columns[i] if i < ridged or not len(ridge) else -1
        if len(ridge) and i < ridged:
            work.lower[i, i] += ridge[work.columns[i]] * (rows - 1) / rows
    work.previous[size] = -1
    eliminate(work, start, size)
    return rows


@inlined
def factor_given(work: Cholesky, source: Any, given: int, size: int, ridge: np.ndarray, ridged: int) -> float:
    """`factor`, with a result that does not depend on the order of the first `given` columns."""
    while True:
        rows = factor(work, source, size, ridge, ridged)
        if not (ill_conditioned(work, size) and sort(work.columns[:given])):
            return rows


@inlined
def ill_conditioned(work: Cholesky, size: int) -> bool:
    """Small shares compound: in another order, one column could be left with their product."""
    product = 1.0
    for position in range(size):
        if work.residual[position] < _NOTABLE * work.lower[position, position]:
            product *= abs(work.residual[position]) / work.lower[position, position]
    return product < DOUBTFUL


@routine
def eliminate(work: Cholesky, start: int, size: int, variance: float = 0.0) -> None:
    """Turn rows of covariances in `work.lower` into rows of the factor.

    If the covariances are partial ones, `variance` is what the columns had to begin with.
    """
    for i in range(start, size):
        row = work.lower[i]
        for j in range(i):
            row[j] -= dot(row[:j], work.lower[j])
        residual = row[i]
        row[i] = max(row[i], variance)
        for j in range(i):
            covariance = row[j]
            row[j] = covariance * work.inverse[j]
            residual -= covariance * row[j]
        work.residual[i] = residual
        work.inverse[i] = 1 / residual if residual > NEGLIGIBLE * row[i] else 0.0


@routine
def floored(work: Cholesky, position: int, residual: float) -> float:
    """A residual variance, kept above the floor that bounds the likelihood of an exact fit."""
    variance = work.lower[position, position]
    return max(residual, NEGLIGIBLE * (variance if variance > 0 else 1.0))


@routine
def is_singular(work: Cholesky, size: int) -> bool:
    return 0.0 in work.inverse[:size]


@inlined
def solve_slopes(work: Cholesky, last: int) -> None:
    """Turn the factor's last row into that column's slopes on those before it."""
    slopes = work.lower[last]
    for j in range(last - 1, -1, -1):
        for m in range(j):
            slopes[m] -= slopes[j] * work.lower[j, m]


@routine
def ridge_residual(work: Cholesky, last: int, ridge: np.ndarray, rows: float) -> float:
    """The variance that ridge coefficients leave of the last column, which has no ridge itself."""
    solve_slopes(work, last)
    residual, share = work.residual[last], (rows - 1) / rows
    for j in range(last - 1, -1, -1):
        residual -= share * ridge[work.columns[j]] * work.lower[last, j] ** 2
    return residual


@routine
def log_determinant(work: Cholesky, start: int, size: int) -> float:
    """Of the covariance that the columns before `start` leave to the rest, with null directions floored.

    With F the part of the factor that remains, the non-zero eigenvalues of F·F' are those of F'·F.
    So the value does not depend on the basis in which the columns came.
    """
    total, rank = 0.0, 0
    for i in range(start, size):
        total += np.log(floored(work, i, work.residual[i]))
        rank += work.inverse[i] != 0
    if rank == 0 or rank == size - start:
        return total
    for i in range(start, size):
        for j in range(start, i + 1):
            product = work.lower[i, j] if j < i else 1.0
            for m in range(i + 1, size):
                product += work.lower[m, i] * work.lower[m, j]
            work.lower[i, j] = product if work.inverse[i] != 0 and work.inverse[j] != 0 else 0.0
        work.lower[i, :start] = 0.0
    eliminate(work, start, size)
    work.previous[start] = -1
    for i in range(start, size):
        if work.inverse[i] != 0:
            total += np.log(work.residual[i])
    return total
