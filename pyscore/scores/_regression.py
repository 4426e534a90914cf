"""The kernels of the BICs that regress a node on its parents."""

from typing import Any, NamedTuple

import numpy as np

from pyscore._jit import inlined, routine, with_methods
from pyscore.stats.cholesky import (
    NEGLIGIBLE,
    Cholesky,
    factor_given,
    floored,
    is_singular,
    log_determinant,
    ridge_residual,
)

LOG_2PI_E = float(np.log(2 * np.pi) + 1)
SCALE = 2.0  # A BIC is on twice the log-likelihood's scale.


class Formula(NamedTuple):
    sample: float  # the sample size that the score assumes
    per_parameter: float
    prior: np.ndarray  # by the number of parents


@with_methods
class Regression(NamedTuple):
    source: Any
    work: Cholesky
    starts: np.ndarray
    log_variance: np.ndarray
    ridge: np.ndarray  # per column, on the correlation scale; empty if there is none
    formula: Formula

    def terms(self, node: int, parents: np.ndarray) -> tuple[float, float, float, float, bool]:
        work = self.work
        own, size, rows = factor_family(self, node, parents)
        width, singular = size - own, is_singular(work, size)
        parameters = width * own + width * (width + 1) / 2
        if self.log_variance[node] == -np.inf:
            fit, parameters = 0.0, parameters - 1
        elif too_few_rows(self, size, rows):
            fit = -np.inf
        else:
            if len(self.ridge):
                unexplained = ridge_residual(work, own, self.ridge, rows)
                singular |= unexplained <= NEGLIGIBLE * work.lower[own, own]
                log_unexplained = np.log(floored(work, own, unexplained))
            else:
                log_unexplained = log_determinant(work, own, size)
            fit = -self.formula.sample / 2 * (width * LOG_2PI_E + self.log_variance[node] + log_unexplained)
        return (
            fit,
            parameters,
            self.formula.per_parameter * parameters,
            self.formula.prior[len(parents)],
            singular,
        )


@routine
def factor_family(kernel: Regression, node: int, parents: np.ndarray) -> tuple[int, int, float]:
    """Factor the parents' columns, then the node's. Gives where the node's start and end, and N."""
    own = size = list_columns(kernel.starts, parents, kernel.work.columns)
    for column in range(kernel.starts[node], kernel.starts[node + 1]):
        kernel.work.columns[size] = column
        size += 1
    return own, size, factor_given(kernel.work, kernel.source, own, size, kernel.ridge, own)


@inlined
def too_few_rows(kernel: Regression, size: int, rows: float) -> bool:
    """Whether missing values leave too few rows to tell a fit from an accident."""
    return not rows > 0 or (rows < kernel.source.rows and rows <= size)


@inlined
def list_columns(starts: np.ndarray, variables: np.ndarray, out: np.ndarray) -> int:
    size = 0
    for variable in variables:
        for column in range(starts[variable], starts[variable + 1]):
            out[size] = column
            size += 1
    return size


@inlined
def parent_step(formula: Formula, parents: int) -> float:
    """What one more parent adds, apart from its fit."""
    return formula.prior[parents + 1] - formula.prior[parents] - formula.per_parameter
