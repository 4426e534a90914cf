"""The Bayesian Gaussian equivalent score."""

import math
from typing import NamedTuple

import numpy as np

from pyscore._jit import copy, with_methods
from pyscore.errors import PyscoreError
from pyscore.scores.base import Binding, Counterpart, Families, NoCounterpart, Score
from pyscore.scores.parameters import Number
from pyscore.stats.cholesky import Cholesky, cholesky, factor_given
from pyscore.stats.correlations import Stored
from pyscore.stats.statistics import Statistics


class BGe(Score):
    """The log marginal likelihood of continuous columns, under a normal-Wishart prior.

        local = constant(k) − (N + w + k + 1)/2 · ln det R(node, parents) + (N + w + k)/2 · ln det R(parents)

    R = t·I + (N − 1)·S, with t = μ·(w − 1)/(μ + 1), and the prior mean is the sample mean. The prior
    has a scale, so standardise columns whose units are arbitrary. Geiger and Heckerman (2002), as
    corrected by Kuipers, Moffa and Heckerman (2014).

    >>> round(BGe().bind({"x": [1.0, 2.0, 4.0, 3.0], "y": [1.5, 1.0, 4.5, 3.0]}).local("y", ["x"]), 3)
    -7.553
    """

    name = "bge"
    reading = "continuous"
    needs_only_moments = True

    mean_prior_size = Number(
        1.0,
        "μ: the weight of the prior on the means, in rows.",
        bnlearn="iss.mu",
        low=1e-6,
        high=1e6,
        slider=(0.01, 100),
    )
    covariance_prior_size = Number(
        2.0,
        "w: by how much the Wishart prior's degrees of freedom exceed the number of variables.",
        low=1.000001,
        high=1e6,
        slider=(1.01, 100),
        grid=(1.001, 1.01, 1.1, 1.5, 2, 3, 5, 10),
    )

    def prepare(self, statistics: Statistics) -> Binding:
        if statistics.missing.per_family:
            raise PyscoreError("BGe needs one covariance for all families. Use missing='em' or 'drop'.")
        mu, w, rows = self.mean_prior_size, self.covariance_prior_size, float(statistics.rows)
        t = mu * (w - 1) / (mu + 1)
        standardiser, correlations = statistics.correlations
        scatter = rows * np.exp(standardiser.log_variance)
        shrink = np.sqrt(scatter / (scatter + t))
        matrix = correlations * np.outer(shrink, shrink)
        np.fill_diagonal(matrix, 1)
        shared = (math.log(mu / (mu + rows)) - rows * math.log(math.pi)) / 2
        constant = np.array(
            [
                shared
                + math.lgamma((rows + w + k + 1) / 2)
                - math.lgamma((w + k + 1) / 2)
                + (w + 2 * k + 1) / 2 * math.log(t)
                for k in range(len(matrix))
            ]
        )
        posterior = Stored(matrix, rows)
        return Binding(
            lambda most_parents: Wishart(
                posterior, cholesky(most_parents + 1), scatter + t, t, rows + w, constant
            ),
            3e-7,
        )

    def in_bnlearn(self, families: Families) -> Counterpart:
        if self.covariance_prior_size % 1:
            raise NoCounterpart(
                "bnlearn", f"a fractional covariance_prior_size={self.covariance_prior_size:g}"
            )
        arguments = {
            "iss.mu": self.mean_prior_size,
            "iss.w": len(families.parents) + self.covariance_prior_size,
        }
        return Counterpart(families.scores, {"type": "bge", "prior": "uniform", **arguments})


@with_methods
class Wishart(NamedTuple):
    posterior: Stored  # R, scaled to a unit diagonal
    work: Cholesky
    diagonal: np.ndarray
    t: float
    freedom: float
    constant: np.ndarray  # by the number of parents

    def terms(self, node: int, parents: np.ndarray) -> tuple[float, float, float, float, bool]:
        work, k = self.work, len(parents)
        copy(work.columns, parents)
        work.columns[k] = node
        factor_given(work, self.posterior, k, k + 1, self.constant[:0], 0)
        fit = self.constant[k]
        for position in range(k + 1):
            pivot = max(work.residual[position] * self.diagonal[work.columns[position]], self.t)
            fit -= np.log(pivot) * (0.5 if position < k else (self.freedom + k + 1) / 2)
        return fit, k + 1.0, 0.0, 0.0, False
