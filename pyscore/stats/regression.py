"""Regressions whose coefficients are wanted: linear ones from moments, and logistic ones from rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyscore._jit import kernel, routine
from pyscore._work import check_stopped
from pyscore.stats.cholesky import Cholesky, cholesky, eliminate, floored, solve_slopes
from pyscore.stats.correlations import Stored
from pyscore.stats.moments import Moments, centre, of_block

_LEAST_PRIOR = 1e-8  # keeps the slopes finite where the levels can be separated


class LeastSquares(NamedTuple):
    means: np.ndarray  # of the predictors, and then of the outcome
    slopes: np.ndarray
    variance: float  # unbiased; 0 for a constant, and -1 if the rows are too few
    exact: bool


def regress(moments: Moments, columns: Sequence[int]) -> LeastSquares:
    """The last of the design columns on the others."""
    work, last = cholesky(len(columns)), len(columns) - 1
    work.columns[:] = columns
    variance = _solved(np.require(moments.scatter, requirements=["C", "W"]), float(moments.rows), work, last)
    return LeastSquares(moments.mean[work.columns], work.lower[last, :last], variance, not work.inverse[last])


def regress_rows(predictors: np.ndarray, outcome: np.ndarray, weights: np.ndarray) -> LeastSquares:
    block = np.ascontiguousarray(np.vstack([predictors, outcome]))
    return regress(of_block(block, weights), range(len(block)))


def prediction_errors(training: Moments, held_out: Moments, arcs: np.ndarray) -> np.ndarray:
    """`regress` each column on its parents. Gives the variances, and the mean squared errors on other rows.

    The variance is NaN where `regress` finds a constant, an exact fit or too few rows.
    """
    work, out = (
        cholesky(int(np.bincount(arcs[:, 1], minlength=1).max()) + 1),
        np.empty((2, len(training.origin))),
    )
    shift, by_head = held_out.mean_less(training), arcs[np.lexsort(arcs.T)]
    _predict(training.scatter, training.rows, held_out.scatter, held_out.rows, shift, by_head, work, out)
    return out


@routine
def _solve(scatter: np.ndarray, rows: float, work: Cholesky, last: int) -> float:
    """Regress `work.columns[last]` on those before it: slopes into `work.lower[last]`, and the variance."""
    Stored(scatter, rows).fill(work.columns[: last + 1], 0, work.lower)
    eliminate(work, 0, last + 1)
    solve_slopes(work, last)
    freedom = rows - 1
    for inverse in work.inverse[:last]:
        freedom -= inverse != 0
    if freedom <= 0:
        return -1.0
    return floored(work, last, work.residual[last]) / freedom if work.lower[last, last] > 0 else 0.0


_solved = kernel(_solve)


@kernel
def _predict(
    scatter: np.ndarray,
    rows: float,
    held_scatter: np.ndarray,
    held_rows: float,
    shift: np.ndarray,
    arcs: np.ndarray,
    work: Cholesky,
    out: np.ndarray,
) -> None:
    arc = 0
    for node in range(len(shift)):
        last = 0
        while arc < len(arcs) and arcs[arc, 1] == node:
            work.columns[last] = arcs[arc, 0]
            last, arc = last + 1, arc + 1
        work.columns[last] = node
        variance = _solve(scatter, rows, work, last)
        slopes, squares, bias = work.lower[last], 0.0, 0.0
        slopes[last] = -1.0
        for i in range(last + 1):
            bias += slopes[i] * shift[work.columns[i]]
            for j in range(last + 1):
                squares += slopes[i] * slopes[j] * held_scatter[work.columns[i], work.columns[j]]
        out[0, node] = variance if variance > 0 and work.inverse[last] != 0 else np.nan
        out[1, node] = squares / held_rows + bias**2


def standard_design(predictors: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A row of ones above the standardised predictors, and their means and deviations."""
    design = np.ones((len(predictors) + 1, len(weights)))
    design[1:] = predictors
    origin, offset, variance, _ = centre(design[1:], weights)
    deviation = np.where(variance > 0, np.sqrt(variance), np.inf)
    design[1:] /= deviation[:, None]
    return design, origin + offset, deviation


def regress_logistic(
    predictors: np.ndarray, outcome: np.ndarray, weights: np.ndarray, levels: int, prior_size: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Gives each level's score at the predictors' means, its slopes, and those means.

    The prior is `prior_size` rows at the means, shared among the levels, and a ridge of that size on the
    standardised slopes. So a rare level keeps a chance, and separable levels get finite slopes.
    """
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    prior, rows = max(prior_size, _LEAST_PRIOR), weights.sum()
    design, means, deviation = standard_design(predictors, weights)
    design = np.hstack([design, np.eye(len(design), 1)])
    counts = np.zeros((levels, design.shape[1]))
    counts[outcome, np.arange(len(outcome))], counts[:, -1] = weights, prior / levels
    totals, ridge = counts.sum(axis=0), prior * (np.arange(len(design)) > 0)

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        check_stopped()
        coefficients = flat.reshape(levels, -1)
        logs = log_softmax(coefficients @ design, axis=0)
        loss = (ridge * coefficients**2).sum() / 2 - (counts * logs).sum()
        gradient = (np.exp(logs) * totals - counts) @ design.T + ridge * coefficients
        return loss / rows, gradient.ravel() / rows

    start = np.outer(np.log(counts.sum(axis=1)), np.eye(1, len(design)))
    # Near the limits of rounding, so that the rows' order hardly changes a loss.
    options = {"ftol": 1e-14, "gtol": 1e-9, "maxiter": 1000, "maxcor": 30}
    found = minimize(loss_and_gradient, start.ravel(), jac=True, method="L-BFGS-B", options=options)
    coefficients = found.x.reshape(levels, -1)
    return coefficients[:, 0], coefficients[:, 1:] / deviation, means
