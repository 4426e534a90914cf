"""Distributions of a discrete node: a table, or a logistic regression if a parent is continuous."""

import math
from collections.abc import Sequence

import numpy as np

from pyscore._work import check_stopped
from pyscore.validation.continuous import Predictors
from pyscore.validation.families import Family, counted, matched
from pyscore.validation.kernels import smoothed

_LEAST_PRIOR = 1e-8


def prior_share(prior_size: float, parent_levels: Sequence[int]) -> float:
    """The part of the prior that falls to one configuration."""
    return prior_size / math.prod(map(float, parent_levels))


class Multinomial:
    """Only the cells that occur are stored. The others have the prior alone."""

    def __init__(self, family: Family, levels: int, prior: float) -> None:
        self.levels, self._prior = levels, prior
        self.cells, self.counts = counted(np.vstack([family.groups, family.outcome]), family.weights)
        # The cells are in order, so those of one configuration are neighbours.
        first = np.ones(len(self.counts), bool)
        first[1:] = (self.cells[:-1, 1:] != self.cells[:-1, :-1]).any(axis=0)
        self.configurations, self.owners = self.cells[:-1, first], first.cumsum() - 1
        self._totals = np.bincount(self.owners, self.counts)

    def _total(self, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        owners = matched(self.configurations, groups)
        return owners, np.append(self._totals, 0)[owners]

    def log_density(self, family: Family) -> np.ndarray:
        counts = np.append(self.counts, 0)[matched(self.cells, np.vstack([family.groups, family.outcome]))]
        with np.errstate(divide="ignore"):
            return np.log(smoothed(counts, self._total(family.groups)[1], self._prior, self.levels))

    def draw(self, groups: np.ndarray, inputs: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """The level of a training row of the same configuration, or with the prior's weight any level."""
        owners, totals = self._total(groups)
        spots = random.random(len(owners)) * (totals + self._prior)
        drawn, copied = random.integers(self.levels, size=len(owners)), spots < totals
        starts = self._totals.cumsum() - self._totals
        drawn[copied] = self.cells[
            -1, self.counts.cumsum()[:-1].searchsorted(starts[owners[copied]] + spots[copied], "right")
        ]
        return drawn

    def table(self) -> tuple[np.ndarray, np.ndarray]:
        """Counts and probabilities, by (configuration that occurs, level)."""
        counts = np.zeros((len(self._totals), self.levels))
        counts[self.owners, self.cells[-1]] = self.counts
        return counts, smoothed(counts, self._totals[:, None], self._prior, self.levels)


class Logistic:
    """Multinomial logistic regression.

    The prior is `prior_size` rows at the parents' means, spread over the levels, and a ridge of that size
    on the standardised slopes. So a rare level keeps a chance, and separable levels get finite slopes.
    """

    def __init__(self, family: Family, levels: int, parent_levels: Sequence[int], prior_size: float) -> None:
        from scipy.optimize import minimize

        self.levels, self.predictors = levels, Predictors(family, parent_levels)
        prior, block = max(prior_size, _LEAST_PRIOR), self.predictors.block(family.groups, family.inputs)
        rows = family.weights.sum()
        self._origin = block[:, :1].copy()  # A constant less its own value is exactly 0.
        self._mean = np.average(block - self._origin, 1, family.weights, keepdims=True)
        spread = np.sqrt(
            np.average((block - self._origin - self._mean) ** 2, 1, family.weights, keepdims=True)
        )
        self._spread = np.where(spread > 0, spread, np.inf)
        self._unseen = np.log(smoothed(0, rows, prior_size, levels)) if prior_size else -np.inf
        design = self._design(family.groups, family.inputs)
        design = np.hstack([design, np.eye(len(design), 1)])
        counts = np.zeros((levels, design.shape[1]))
        counts[family.outcome, np.arange(len(family.outcome))] = family.weights
        counts[:, -1] = prior / levels
        totals, ridge = counts.sum(axis=0), prior * (np.arange(len(design)) > 0)

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            check_stopped()
            weights = flat.reshape(levels, -1)
            logs = _log_softmax(weights @ design)
            value = (ridge * weights**2).sum() / 2 - (counts * logs).sum()
            return value / rows, (
                (np.exp(logs) * totals - counts) @ design.T + ridge * weights
            ).ravel() / rows

        start = np.outer(np.log(counts.sum(axis=1)), np.eye(1, len(design)))
        options = {"ftol": 1e-14, "gtol": 1e-9, "maxiter": 1000, "maxcor": 30}
        self._weights = minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options=options).x.reshape(
            levels, -1
        )

    def _design(self, groups: np.ndarray, inputs: np.ndarray) -> np.ndarray:
        block = (self.predictors.block(groups, inputs) - self._origin - self._mean) / self._spread
        return np.vstack([np.ones(block.shape[1]), block])

    def log_density(self, family: Family) -> np.ndarray:
        logs = _log_softmax(self._weights @ self._design(family.groups, family.inputs))
        known = family.outcome < self.levels
        return np.where(known, logs[family.outcome * known, np.arange(len(known))], self._unseen)

    def draw(self, groups: np.ndarray, inputs: np.ndarray, random: np.random.Generator) -> np.ndarray:
        scores = self._weights @ self._design(groups, inputs)
        return (scores + random.gumbel(size=scores.shape)).argmax(axis=0)

    def coefficients(self) -> np.ndarray:
        """By level but the first: the intercept and slopes of its log odds against the first."""
        contrasts = self._weights[1:] - self._weights[0]
        slopes = contrasts[:, 1:] / self._spread.T
        return np.hstack([contrasts[:, :1] - slopes @ (self._origin + self._mean), slopes])


def _log_softmax(scores: np.ndarray) -> np.ndarray:
    scores = scores - scores.max(axis=0)
    return scores - np.log(np.exp(scores).sum(axis=0))
