"""Regression of every column at once on a set of columns that changes a little at a time.

An orthonormal basis of the set is kept as its correlations with all V columns. Adding a member is
one Gram-Schmidt step and removing one a few rotations: O(kV) each, in loops that vectorise.
"""

from typing import Any, NamedTuple

import numpy as np

from pyscore._jit import copy, routine
from pyscore.stats.cholesky import DOUBTFUL

_SIZE, _TARGET, _REMOVALS = 0, 1, 2
_REMOVALS_BEFORE_RESET = 500  # Each adds a rounding error, and this many stay under 1e-13.


class Basis(NamedTuple):
    members: np.ndarray
    loadings: np.ndarray  # (basis vector, column)
    recipe: np.ndarray  # (basis vector, member), lower triangular: how members combine into the vector
    variance: np.ndarray  # per column: 1, or 0 if it is constant
    residual: np.ndarray  # per column: its variance given the members
    cross: np.ndarray  # per column: its covariance with the target, given the members
    lacking: np.ndarray  # per column: scratch marks, which spare `regress` a search among the members
    state: np.ndarray


def basis(variance: np.ndarray, most_members: int) -> Basis:
    size = len(variance)
    return Basis(
        np.empty(most_members, np.int64),
        np.empty((most_members, size)),
        np.empty((most_members, most_members)),
        variance,
        variance.copy(),
        np.empty(size),
        np.zeros(size, np.bool_),
        np.array([0, -1, 0]),
    )


@routine
def regress(work: Basis, source: Any, target: int, members: np.ndarray) -> bool:
    """Make these the members and the target. False if the members are collinear, or nearly so."""
    kept, lacking = 0, work.lacking
    for column in members:
        lacking[column] = True
    for position in range(work.state[_SIZE]):
        kept += lacking[work.members[position]]
    if target != work.state[_TARGET]:
        work.state[_TARGET] = -1
    # Starting again is cheaper than many removals, and it clears their rounding errors.
    if 3 * kept < 2 * work.state[_SIZE] or work.state[_REMOVALS] > _REMOVALS_BEFORE_RESET:
        work.state[_SIZE], work.state[_TARGET], work.state[_REMOVALS] = 0, -1, 0
        copy(work.residual, work.variance)
    for position in range(work.state[_SIZE] - 1, -1, -1):
        if lacking[work.members[position]]:
            lacking[work.members[position]] = False
        else:
            _remove(work, position)
    independent = True
    for column in members:
        if independent and lacking[column]:
            independent = _add(work, source, column)
        lacking[column] = False
    if work.state[_TARGET] < 0:
        work.state[_TARGET] = target
        _project(work, source.matrix[source.row(target)], target, work.cross)
    return independent


@routine
def removal_cost(work: Basis, position: int) -> float:
    """How much the target's residual variance would grow without this member."""
    coefficient = norm = 0.0
    for vector in range(position, work.state[_SIZE]):
        coefficient += work.recipe[vector, position] * work.loadings[vector, work.state[_TARGET]]
        norm += work.recipe[vector, position] ** 2
    return coefficient**2 / norm


@routine
def fill_given(work: Basis, source: Any, columns: np.ndarray, block: np.ndarray) -> None:
    """Fill a lower triangle with the covariances of some columns, given the members."""
    source.fill(columns, 0, block)
    for i in range(len(columns)):
        for j in range(i + 1):
            shared = 0.0
            for vector in range(work.state[_SIZE]):
                shared += work.loadings[vector, columns[i]] * work.loadings[vector, columns[j]]
            block[i, j] -= shared


@routine
def _add(work: Basis, source: Any, column: int) -> bool:
    if work.residual[column] < DOUBTFUL:
        return False
    size = work.state[_SIZE]
    scale = 1 / np.sqrt(work.residual[column])
    vector, recipe = work.loadings[size], work.recipe[size]
    _project(work, source.matrix[source.row(column)], column, vector)
    for other in range(len(vector)):
        vector[other] *= scale
    for member in range(size):
        recipe[member] = work.recipe[member, size] = 0.0
    for earlier in range(size):
        weight = scale * work.loadings[earlier, column]
        for member in range(earlier + 1):
            recipe[member] -= weight * work.recipe[earlier, member]
    recipe[size] = scale
    work.members[size] = column
    work.state[_SIZE] += 1
    _account(work, vector, -1.0)
    return True


@routine
def _remove(work: Basis, position: int) -> None:
    """Rotate the member's direction into the last basis vector, and drop that."""
    last = work.state[_SIZE] - 1
    for vector in range(position, last):
        upper, lower = work.recipe[vector, position], work.recipe[vector + 1, position]
        length = np.sqrt(upper**2 + lower**2)
        cos, sin = lower / length, upper / length
        _rotate(work.recipe[vector, : vector + 2], work.recipe[vector + 1, : vector + 2], cos, sin)
        _rotate(work.loadings[vector], work.loadings[vector + 1], cos, sin)
        for member in range(position, vector + 1):
            work.recipe[vector, member] = work.recipe[vector, member + 1]
        work.recipe[vector, vector + 1] = 0.0
        work.members[vector] = work.members[vector + 1]
    work.state[_SIZE] = last
    work.state[_REMOVALS] += 1
    _account(work, work.loadings[last], 1.0)


@routine
def _account(work: Basis, vector: np.ndarray, sign: float) -> None:
    # Without a target, `cross` is about to be computed afresh, and any weight will do.
    weight = sign * vector[work.state[_TARGET]]
    for column in range(len(vector)):
        work.residual[column] += sign * vector[column] ** 2
        work.cross[column] += weight * vector[column]


@routine
def _project(work: Basis, correlations: np.ndarray, column: int, out: np.ndarray) -> None:
    """A column's covariances with all columns, given the members."""
    copy(out, correlations)
    size = work.state[_SIZE]
    for first in range(0, size - 3, 4):
        # Four at once pass over `out` a quarter as often. Unpacked from a slice, they would not vectorise.
        a, b = work.loadings[first], work.loadings[first + 1]
        c, d = work.loadings[first + 2], work.loadings[first + 3]
        wa, wb, wc, wd = a[column], b[column], c[column], d[column]
        for other in range(len(out)):
            out[other] -= (wa * a[other] + wb * b[other]) + (wc * c[other] + wd * d[other])
    for vector in range(size - size % 4, size):
        a = work.loadings[vector]
        wa = a[column]
        for other in range(len(out)):
            out[other] -= wa * a[other]


@routine
def _rotate(upper: np.ndarray, lower: np.ndarray, cos: float, sin: float) -> None:
    for i in range(len(upper)):
        upper[i], lower[i] = cos * upper[i] - sin * lower[i], sin * upper[i] + cos * lower[i]
