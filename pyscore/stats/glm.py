"""Generalised linear models with any number of responses, by Newton's method.

Designs are (column, row) arrays, responses (response, row) and coefficients (response, column).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyscore._work import check_stopped

_MOST_STEPS, _MOST_HALVINGS, _SETTLED = 100, 30, 1e-10
_ALIASED = 1e-9  # the share of a column's sum of squares that others leave unexplained
_MOST_LEVERAGE = 0.9  # A row that fixes a coefficient alone has no residual to scale up.


class Linear:
    """A family's response to the linear `predictors`. This one is least squares."""

    ridge = 0.0

    def __init__(self, predictors: np.ndarray) -> None:
        self.predictors, self.means = predictors, self._means(predictors)

    def _means(self, predictors: np.ndarray) -> np.ndarray:
        return predictors

    def slope(self, mean: int, predictor: int) -> np.ndarray | float:
        """The derivative of one mean by one predictor."""
        return 1.0

    def loss(self, responses: np.ndarray) -> np.ndarray:
        """Per row: minus the log-likelihood, but for constants."""
        return (responses - self.means)[0] ** 2 / 2

    def residuals(self, responses: np.ndarray) -> np.ndarray:
        """Minus the loss's derivatives by the predictors."""
        return responses - self.means

    def curvature(self, responses: np.ndarray, first: int, second: int) -> np.ndarray | float:
        """The loss's second derivative by two predictors."""
        return self.slope(first, second)


class LogLinear(Linear):
    """For counts and amounts. The variance goes as the mean to the power 1.5, between Poisson and gamma."""

    ridge = 1e-4  # It keeps the coefficients finite for a group of zeros.

    def _means(self, predictors: np.ndarray) -> np.ndarray:
        return np.exp(predictors.clip(-200, 200))

    def slope(self, mean: int, predictor: int) -> np.ndarray:
        return self.means[0]

    def loss(self, responses: np.ndarray) -> np.ndarray:
        return 2 * ((responses + self.means) / np.sqrt(self.means))[0]

    def residuals(self, responses: np.ndarray) -> np.ndarray:
        return (responses - self.means) / np.sqrt(self.means)

    def curvature(self, responses: np.ndarray, first: int, second: int) -> np.ndarray:
        return self.loss(responses) / 4


class Multinomial(Linear):
    """The responses indicate each level but the first, and the predictors are their log odds against it."""

    ridge = 1e-4  # It keeps the coefficients finite where the levels can be separated.

    def _means(self, predictors: np.ndarray) -> np.ndarray:
        peak = predictors.max(axis=0, initial=0)
        odds = np.exp(predictors - peak)
        total = odds.sum(axis=0) + np.exp(-peak)
        self._log_total = peak + np.log(total)
        return odds / total

    def slope(self, mean: int, predictor: int) -> np.ndarray:
        return self.means[mean] * ((mean == predictor) - self.means[predictor])

    def loss(self, responses: np.ndarray) -> np.ndarray:
        return self._log_total - (responses * self.predictors).sum(axis=0)


class Bounded(Multinomial):
    """For one response that lies from 0 to 1: the fractional logit of Papke and Wooldridge (1996)."""


@dataclass(frozen=True, eq=False)
class Regression:
    """A model at some `coefficients`. The design's columns must be independent, and of a size near 1."""

    family: type[Linear]
    design: np.ndarray
    responses: np.ndarray
    weights: np.ndarray
    coefficients: np.ndarray

    @cached_property
    def fitted(self) -> Linear:
        return self.family(self.coefficients @ self.design)

    @cached_property
    def residuals(self) -> np.ndarray:
        return self.fitted.residuals(self.responses)

    @cached_property
    def loss(self) -> float:
        penalty = self.family.ridge * np.square(self.coefficients).sum() / 2
        return float(self.weights @ self.fitted.loss(self.responses) + penalty)

    def information(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Between the coefficients of two sets of columns, response after response."""
        count = len(self.responses)
        blocks = np.empty((count, len(left), count, len(right)))
        for first, second, weights in self._curvatures():
            blocks[first, :, second] = blocks[second, :, first] = left @ (right * weights).T
        return blocks.reshape(count * len(left), count * len(right))

    def _curvatures(self) -> Iterator[tuple[int, int, np.ndarray]]:
        for first in range(len(self.responses)):
            for second in range(first + 1):
                yield first, second, self.weights * self.fitted.curvature(self.responses, first, second)

    @cached_property
    def inverse_information(self) -> np.ndarray:
        information = self.information(self.design, self.design)
        return np.linalg.inv(information + self.family.ridge * np.eye(len(information)))

    def solved(self) -> "Regression":
        """At the best coefficients."""
        current = self
        for _ in range(_MOST_STEPS):
            check_stopped()
            gradient = (current.residuals * self.weights) @ self.design.T
            gradient -= self.family.ridge * current.coefficients
            step = (current.inverse_information @ gradient.ravel()).reshape(gradient.shape)
            if (step * gradient).sum() < _SETTLED:
                return current._moved(step)
            trials = (current._moved(step / 2**halvings) for halvings in range(_MOST_HALVINGS))
            if (better := next((trial for trial in trials if trial.loss < current.loss), None)) is None:
                break
            current = better
        return current

    def _moved(self, step: np.ndarray) -> "Regression":
        return Regression(self.family, self.design, self.responses, self.weights, self.coefficients + step)

    def extended(self, columns: np.ndarray) -> "Regression":
        """Solved with further columns."""
        start = np.pad(self.coefficients, [(0, 0), (0, len(columns))])
        design = np.vstack([self.design, columns])
        return Regression(self.family, design, self.responses, self.weights, start).solved()

    @cached_property
    def _dispersion(self) -> float:
        if self.family is Multinomial:
            return 1.0
        expected, rows = next(self._curvatures())[2].sum(), self.weights.sum()
        return float(
            self.weights @ self.residuals[0] ** 2 / expected * rows / max(rows - len(self.design), 1)
        )

    def score_test(self, columns: np.ndarray) -> tuple[float, int]:
        """Rao's chi-squared statistic for adding these columns, and its degrees of freedom."""
        across, within = self.information(self.design, columns), self.information(columns, columns)
        spreads, axes = np.linalg.eigh(within - across.T @ self.inverse_information @ across)
        free = spreads > _ALIASED * within.max() + 10 * self.family.ridge
        gradient = axes.T[free] @ ((self.residuals * self.weights) @ columns.T).ravel()
        # An exact fit leaves residuals that are only rounding.
        return float((gradient**2 / spreads[free]).sum() / max(self._dispersion, 1e-20)), int(free.sum())

    def unshrunk_residuals(self, units: np.ndarray) -> np.ndarray:
        """Scaled up by what the fit took from each of a row's `units`, as in the HC2 variance."""
        leverages, width = np.empty_like(self.residuals), len(self.design)
        for first, second, weights in self._curvatures():
            if first == second:
                block = (self.design * weights) @ self.design.T + self.family.ridge * np.eye(width)
                leverages[first] = (np.linalg.inv(block) @ self.design * self.design).sum(axis=0) * weights
        return self.residuals / np.sqrt(1 - (leverages / units).clip(max=_MOST_LEVERAGE))


def independent(design: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Which columns are not linear functions of those before them."""
    products = (design * weights) @ design.T
    lower, kept = np.zeros_like(products), np.zeros(len(design), bool)
    for at in range(len(design)):
        column = products[at:, at] - lower[at:, :at] @ lower[at, :at]
        if column[0] > _ALIASED * products[at, at]:
            kept[at], lower[at:, at] = True, column / np.sqrt(column[0])
    return kept
