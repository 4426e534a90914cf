"""Normal variables that are known only to lie in intervals, and regressions of them."""

from typing import NamedTuple

import numpy as np

from pyscore._work import check_stopped
from pyscore.stats.ranks import thresholds
from pyscore.stats.regression import LeastSquares, regress_rows, standard_design

NARROW = 1e-4  # Across less, the density is level to nine digits, and a difference of two tails loses some.
_MOST_ROUNDS, _SETTLED = 200, 1e-6
_LEAST_PRIOR = 1e-9  # of the rows. It keeps the thresholds of a level with no rows apart.
_LOG_GAPS = (-30.0, 6.0)  # Thresholds any nearer would coincide in floating point.


def _log_density(point: np.ndarray) -> np.ndarray:
    return -(point**2 + np.log(2 * np.pi)) / 2


def log_chance(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """That a standard normal lies between the two, however far out they are."""
    from scipy.special import log_ndtr

    # Upper tails round to 1, so they are mirrored.
    lower, upper = np.where(low > 0, [-high, -low], [low, high])
    with np.errstate(all="ignore"):
        below = log_ndtr(upper)
        wide = below + np.log(-np.expm1(log_ndtr(lower) - below))
        return np.where(high - low < NARROW, _log_density((low + high) / 2) + np.log(high - low), wide)


def moments_within(low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and variance of a standard normal between finite bounds."""
    with np.errstate(all="ignore"):
        at_low, at_high = np.exp(_log_density(np.array([low, high])) - log_chance(low, high))
        mean, wide = at_low - at_high, high - low >= NARROW
        variance = (1 + low * at_low - high * at_high - mean**2).clip(0, 1)
    return np.where(wide, mean, (low + high) / 2), np.where(wide, variance, 0)


def regress_intervals(
    predictors: np.ndarray, low: np.ndarray, high: np.ndarray, weights: np.ndarray, start: LeastSquares
) -> LeastSquares:
    """By expectation-maximisation from `start`. Least squares would miss the variance inside the bounds."""
    found, fitted = start, np.full(len(low), np.inf)
    for _ in range(_MOST_ROUNDS):
        check_stopped()
        deviation, before = np.sqrt(found.variance), fitted
        fitted = found.means[-1] + found.slopes @ (predictors - found.means[:-1, None])
        means, variances = moments_within((low - fitted) / deviation, (high - fitted) / deviation)
        step = regress_rows(predictors, fitted + deviation * means, weights)
        variance = step.variance + found.variance * float(np.average(variances, weights=weights))
        found = step._replace(variance=variance)
        if max(np.abs(fitted - before).max(), abs(np.sqrt(variance) - deviation)) < _SETTLED:
            break
    return found


class Probit(NamedTuple):
    thresholds: np.ndarray  # at the predictors' means
    slopes: np.ndarray
    means: np.ndarray


def regress_probit(
    predictors: np.ndarray, outcome: np.ndarray, weights: np.ndarray, levels: int, prior_size: float
) -> Probit:
    """Ordered probit regression, with the prior of `regress_logistic`."""
    from scipy.optimize import minimize

    rows, cuts = weights.sum(), levels - 1
    prior = max(prior_size, _LEAST_PRIOR * rows)
    design, means, deviation = standard_design(predictors, weights)
    design = np.hstack([design[1:], np.zeros((len(predictors), levels))])
    outcome = np.append(outcome, np.arange(levels))
    weights = np.append(weights, np.full(levels, prior / levels))

    def rising(free: np.ndarray) -> np.ndarray:
        """The thresholds, from the first and the logs of the gaps."""
        return np.append(free[:1], np.exp(free[1:])).cumsum()

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        check_stopped()
        free, slopes = flat[:cuts], flat[cuts:]
        bounds = np.r_[-np.inf, rising(free), np.inf][[outcome, outcome + 1]] - slopes @ design
        logs = log_chance(*bounds).clip(np.finfo(np.float32).min)  # A line search must see a finite loss.
        at_low, at_high = weights * np.exp((_log_density(bounds) - logs).clip(max=-2 * _LOG_GAPS[0]))
        by_cut = np.bincount(outcome, at_low)[1:] - np.bincount(outcome, at_high)[:-1]
        by_free = by_cut[::-1].cumsum()[::-1] * np.append(np.ones(cuts)[:1], np.exp(free[1:]))
        gradient = np.append(by_free, design @ (at_high - at_low) + prior * slopes)
        return (prior * slopes @ slopes / 2 - weights @ logs) / rows, gradient / rows

    first = thresholds(np.bincount(outcome, weights))[1:-1]
    start = np.r_[first[:1], np.log(np.diff(first)), np.zeros(len(predictors))]
    limits = [_LOG_GAPS if 0 < at < cuts else (None, None) for at in range(len(start))]
    options = {"ftol": 1e-13, "gtol": 1e-8, "maxiter": 1000, "maxcor": 30}
    flat = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=limits, options=options).x
    return Probit(rising(flat[:cuts]), flat[cuts:] / deviation, means)
