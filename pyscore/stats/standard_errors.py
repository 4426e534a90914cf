"""The standard errors of regressions that are fitted already. Each has an intercept, and then slopes.

They come from the observed information. With `sampled` weights, which say nothing of a row's precision,
they come from the sandwich of it and the rows' scores.
"""

from typing import NamedTuple

import numpy as np

from pyscore.stats.glm import Multinomial, Regression
from pyscore.stats.intervals import log_chance, moments_within

_ALIASED = 1e-11  # an eigenvalue of the information, once its diagonal is 1


class Predictors(NamedTuple):
    columns: np.ndarray
    centre: np.ndarray
    weights: np.ndarray
    sampled: bool

    @property
    def design(self) -> np.ndarray:
        return np.vstack([np.ones(len(self.weights)), self.columns - self.centre[:, None]])


def from_scatter(scatter: np.ndarray, centre: np.ndarray, rows: float, variance: float) -> np.ndarray:
    """Of least squares, from the predictors' scatter about their means."""
    information = np.zeros((len(centre) + 1,) * 2)
    information[0, 0], information[1:, 1:] = rows, scatter
    return np.sqrt(variance) * _errors(information, _uncentring(centre))


def of_least_squares(given: Predictors, residuals: np.ndarray, variance: float) -> np.ndarray:
    design, uncentring = given.design, _uncentring(given.centre)
    information = (design * given.weights) @ design.T
    if given.sampled:
        return _errors(information, uncentring, design * residuals * given.weights)
    return np.sqrt(variance) * _errors(information, uncentring)


def of_intervals(given: Predictors, low: np.ndarray, high: np.ndarray, variance: float) -> np.ndarray:
    """For residuals that lie between bounds. The scores' outer product stands for the information."""
    deviation = np.sqrt(variance)
    means, variances = moments_within(low / deviation, high / deviation)
    scores = np.vstack([given.design * means, means**2 + variances - 1]) / deviation
    wanted, weighted = np.pad(_uncentring(given.centre), [(0, 0), (0, 1)]), scores * given.weights
    return _errors(weighted @ scores.T, wanted, weighted if given.sampled else None)


def of_log_odds(given: Predictors, outcome: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """`coefficients` are those of each level against the first, at the centre."""
    design, count = given.design, len(coefficients)
    responses = (outcome == np.arange(1, count + 1)[:, None]).astype(float)
    fitted, scores = Regression(Multinomial, design, responses, given.weights, coefficients), None
    if given.sampled:
        scores = (fitted.residuals[:, None] * design * given.weights).reshape(-1, len(outcome))
    wanted = np.kron(np.eye(count), _uncentring(given.centre))
    return _errors(fitted.information(design, design), wanted, scores)


def of_probit(
    given: Predictors, outcome: np.ndarray, thresholds: np.ndarray, slopes: np.ndarray
) -> np.ndarray:
    """Of the uncentred thresholds, and then of the slopes."""
    centred, cuts = given.design[1:], np.arange(len(thresholds))[:, None]
    # No row lies 100 standard deviations out, and infinity times its density of 0 would be NaN.
    bounds = (np.r_[-np.inf, thresholds, np.inf][[outcome, outcome + 1]] - slopes @ centred).clip(-100, 100)
    at_low, at_high = np.exp(-(bounds**2 + np.log(2 * np.pi)) / 2 - log_chance(*bounds))
    by_low, by_high = np.vstack([cuts + 1 == outcome, -centred]), np.vstack([cuts == outcome, -centred])
    scores = by_high * at_high - by_low * at_low
    information = (scores * given.weights) @ scores.T
    information += (by_high * (given.weights * bounds[1] * at_high)) @ by_high.T
    information -= (by_low * (given.weights * bounds[0] * at_low)) @ by_low.T
    wanted = np.eye(len(information))
    wanted[: len(cuts), len(cuts) :] = given.centre
    return _errors(information, wanted, scores * given.weights if given.sampled else None)


def _uncentring(centre: np.ndarray) -> np.ndarray:
    """From a height at the centre and slopes, to an intercept and slopes."""
    matrix = np.eye(len(centre) + 1)
    matrix[0, 1:] = -centre
    return matrix


def _errors(information: np.ndarray, wanted: np.ndarray, scores: np.ndarray | None = None) -> np.ndarray:
    """Of the sums of parameters that the rows of `wanted` give. NaN for one that the data does not fix."""
    if not np.isfinite(information).all():
        return np.full(len(wanted), np.nan)
    scales = np.sqrt(np.where(information.diagonal() > 0, information.diagonal(), 1))
    spreads, axes = np.linalg.eigh(information / scales / scales[:, None])
    loadings, fixed = (wanted / scales) @ axes, spreads > _ALIASED
    if scores is None:
        variances = (loadings[:, fixed] ** 2 / spreads[fixed]).sum(axis=1)
    else:
        rows = scores.shape[1]
        influences = (loadings[:, fixed] / spreads[fixed]) @ (axes.T[fixed] / scales) @ scores
        variances = (influences**2).sum(axis=1) * rows / max(rows - 1, 1)
    free = (loadings[:, ~fixed] ** 2).sum(axis=1) > _ALIASED * (loadings**2).sum(axis=1)
    return np.where(free, np.nan, np.sqrt(variances))
