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


class Formula(NamedTuple):
    sample: float  # M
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
        own, size, rows = factor_family(self, node, parents, False)
        width, singular = size - own, is_singular(work, size)
        parameters = width * own + width * (width + 1) / 2
        if self.log_variance[node] == -np.inf:
            fit, parameters = 0.0, parameters - 1
        elif not rows > 0 or (rows < self.source.rows and rows <= size):
            fit = -np.inf  # Gaps leave too few rows to tell a fit from an accident.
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
def factor_family(
    kernel: Regression, node: int, parents: np.ndarray, ridge_on_node: bool
) -> tuple[int, int, float]:
    """Factor the parents' columns, then the node's. Gives where the node's start and end, and N."""
    own = size = list_columns(kernel.starts, parents, kernel.work.columns)
    for column in range(kernel.starts[node], kernel.starts[node + 1]):
        kernel.work.columns[size] = column
        size += 1
    given, ridged = (own - 1, size) if ridge_on_node else (own, own)
    return own, size, factor_given(kernel.work, kernel.source, given, size, kernel.ridge, ridged)


@inlined
def list_columns(starts: np.ndarray, variables: np.ndarray, out: np.ndarray) -> int:
    size = 0
    for variable in variables:
        for column in range(starts[variable], starts[variable + 1]):
            out[size] = column
            size += 1
    return size


@inlined
def step(formula: Formula, parents: int) -> float:
    """What one more parent adds, apart from its fit."""
    return formula.prior[parents + 1] - formula.prior[parents] - formula.per_parameter


@with_methods
class NandyRanker(NamedTuple):
    """Gains from partial correlations (Nandy, Hauser and Maathuis 2018)."""

    regression: Regression
    family: np.ndarray

    def toggles(self, node: int, parents: np.ndarray, wanted: np.ndarray, gains: np.ndarray) -> float:
        regression, work = self.regression, self.regression.work
        for other in range(len(wanted)):
            if not wanted[other]:
                continue
            k = 0
            for parent in parents:
                self.family[k] = parent
                k += parent != other
            self.family[k] = other
            own, size, rows = factor_family(regression, node, self.family[: k + 1], True)
            gain = step(regression.formula, k)
            if not rows > 0 or (rows < regression.source.rows and rows <= size):
                gain = -np.inf
            elif regression.log_variance[node] > -np.inf:
                before = work.residual[own] + work.lower[own, k] ** 2 * work.residual[k]
                gain -= regression.formula.sample * np.log(
                    floored(work, own, work.residual[own]) / floored(work, own, before)
                )
            gains[other] = gain if k == len(parents) else -gain
        fit, _, penalty, prior, _ = regression.terms(node, parents)
        return 2 * fit - penalty + prior
