"""All the gains of a node at once, for the scores of `Regression`."""

from typing import Any, NamedTuple

import numpy as np

from pyscore._calls import local_score
from pyscore._jit import from_bits, inlined, reordered, routine, to_bits, with_methods
from pyscore.scores._regression import LOG_2PI_E, SCALE, Formula, list_columns, parent_step
from pyscore.stats.basis import Basis, fill_given, regress, removal_cost
from pyscore.stats.cholesky import DOUBTFUL, NEGLIGIBLE, Cholesky, eliminate, log_determinant

_ROUNDING = 1e-13  # An exact relation leaves no more than this share of a variance.


@with_methods
class Sweeper(NamedTuple):
    """A pair of one-column variables takes a vectorised loop, and a wider pair a small factorisation.

    A nearly exact relation gives NaN. That leaves it to `Regression`, whose rounding has no history.
    """

    source: Any
    basis: Basis
    pair: Cholesky
    starts: np.ndarray
    log_variance: np.ndarray
    formula: Formula
    columns: np.ndarray
    by_column: np.ndarray  # gains; empty if each variable is one column

    def toggles(self, node: int, parents: np.ndarray, wanted: np.ndarray, gains: np.ndarray) -> float:
        starts, k, uneven = self.starts, len(parents), len(self.by_column) > 0
        width, size = starts[node + 1] - starts[node], list_columns(starts, parents, self.columns)
        if width == 0 or self.log_variance[node] == -np.inf:
            return np.nan
        if not regress(self.basis, self.source, starts[node], self.columns[:size]):
            return np.nan
        sample, per_parameter, prior = self.formula
        if width == 1:
            log_unexplained = _single_columns(
                self.basis, self.formula, starts[node], k, size, self.by_column if uneven else gains
            )
        else:
            log_unexplained = _log_unexplained(self, node, starts[0], starts[0])
        for other in range(len(gains) if uneven else 0):
            added = width * (starts[other + 1] - starts[other])
            if added == 1:
                gains[other] = self.by_column[starts[other]]
            elif wanted[other]:
                fit = sample * (
                    log_unexplained - _log_unexplained(self, node, starts[other], starts[other + 1])
                )
                gains[other] = fit + parent_step(self.formula, k) - per_parameter * (added - 1)
        for parent in parents:
            if width * (starts[parent + 1] - starts[parent]) != 1:
                gains[parent] = np.nan
        fit = -sample / 2 * (width * LOG_2PI_E + self.log_variance[node] + log_unexplained)
        return local_score(SCALE, fit, per_parameter * width * (size + (width + 1) / 2), prior[k])


@routine
def _single_columns(
    work: Basis, formula: Formula, target: int, k: int, size: int, gains: np.ndarray
) -> float:
    """Write the gain of toggling each column. Gives the log of the target's unexplained variance."""
    if _doubtful(work.residual[target]):
        return np.nan
    unexplained = max(work.residual[target], NEGLIGIBLE)
    _additions(work.cross, work.residual, unexplained, formula.sample, parent_step(formula, k), gains)
    for position in range(size):
        without = max(work.residual[target] + removal_cost(work, position), NEGLIGIBLE)
        gain = -formula.sample * _log(without / unexplained) - parent_step(formula, k - 1)
        gains[work.members[position]] = np.nan if NEGLIGIBLE < without < DOUBTFUL else gain
    return np.log(unexplained)


@routine
def _log_unexplained(sweeper: Sweeper, node: int, first: int, stop: int) -> float:
    """Of the node's columns, given the basis and the columns from `first` to `stop`."""
    pair, own = sweeper.pair, stop - first
    size = own + sweeper.starts[node + 1] - sweeper.starts[node]
    for position in range(size):
        pair.columns[position] = first + position if position < own else sweeper.starts[node] + position - own
    fill_given(sweeper.basis, sweeper.source, pair.columns[:size], pair.lower)
    eliminate(pair, 0, size, 1.0)
    for residual in pair.residual[:size]:
        if _doubtful(residual):
            return np.nan
    return log_determinant(pair, own, size)


@inlined
def _doubtful(residual: float) -> bool:
    return (abs(residual) > _ROUNDING) & (residual < DOUBTFUL)


@reordered
def _additions(
    cross: np.ndarray,
    residual: np.ndarray,
    unexplained: float,
    sample: float,
    offset: float,
    gains: np.ndarray,
) -> None:
    floor, exact = NEGLIGIBLE / unexplained, unexplained <= NEGLIGIBLE
    for other in range(len(gains)):
        share = cross[other] ** 2 / (residual[other] * unexplained) if residual[other] > NEGLIGIBLE else 0.0
        gain = offset - sample * _log(1 - share if 1 - share > floor else floor)
        doubtful = _doubtful(residual[other]) | (_doubtful((1 - share) * unexplained) & (not exact))
        gains[other] = np.nan if doubtful else gain


@inlined
def _log(x: float) -> float:
    """ln x for a normal x > 0, to 1e-15. Unlike a call to the C library, it vectorises."""
    exponent = (to_bits(x) - 0x3FE6A09E667F3BCD) >> 52  # so that the rest lies between √½ and √2
    rest = from_bits(to_bits(x) - (exponent << 52))
    t = (rest - 1) / (rest + 1)
    s = t * t
    tail = 1 / 9 + s * (1 / 11 + s * (1 / 13 + s * (1 / 15 + s * (1 / 17))))
    return exponent * 0.6931471805599453 + 2 * t * (1 + s * (1 / 3 + s * (1 / 5 + s * (1 / 7 + s * tail))))
