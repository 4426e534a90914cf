"""The BIC of a linear model with Gaussian noise."""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from pyscore._calls import local_score
from pyscore._jit import with_methods
from pyscore.scores import parameters
from pyscore.scores._gaussian import bind_regression
from pyscore.scores._regression import SCALE, Regression, parent_step, too_few_rows
from pyscore.scores.base import (
    Binding,
    Counterpart,
    Families,
    NoCounterpart,
    Score,
    binomial_prior,
    bnlearn_penalty,
)
from pyscore.scores.parameters import Choice, Count, Number, Switch
from pyscore.stats.cholesky import factor_given, floored
from pyscore.stats.statistics import Statistics


class SemBic(Score):
    """BIC for continuous columns with linear relations and Gaussian noise.

        local = −M·(ln(2π·σ²) + 1) − c·(k + 1)·ln M + prior(k, V)

    σ² is the maximum-likelihood residual variance of the node given its k parents.
    Schwarz (1978); the parameters are those of Tetrad's SEM BIC.

    >>> round(SemBic().bind({"x": [1.0, 2.0, 4.0, 3.0], "y": [1.5, 1.0, 4.5, 3.0]}).local("y", ["x"]), 3)
    -12.838
    """

    name = "sem-bic"
    aliases = {"bic-g": {"penalty_discount": 1}}
    reading = "continuous"
    scale = 2.0

    penalty_discount = parameters.penalty_discount(2.0)
    structure_prior = parameters.structure_prior("semBicStructurePrior")
    rule = Choice(
        "chickering",
        "How the gain of an edge is found: from two local scores, or from a partial correlation. "
        "They differ only with a ridge or missing='available'.",
        tetrad="semBicRule",
        choices=("chickering", "nandy"),
    )
    precompute_covariances = Switch(
        None,
        "Whether to hold the whole covariance matrix. Unset, it is held up to 5,000 variables, "
        "and beyond that if it is smaller than the table.",
        tetrad="precomputeCovariances",
    )
    singularity_lambda = Number(
        0.0,
        "Above 0, a ridge on the parents' covariance. Below 0, the pseudoinverse.",
        tetrad="singularityLambda",
        slider=(-1, 1),
    )
    effective_sample_size = Count(
        None,
        "The sample size that likelihood and penalty assume. Unset, the number of rows.",
        tetrad="effectiveSampleSize",
    )

    @property
    def needs_only_moments(self) -> bool:  # type: ignore[override]
        return self.precompute_covariances is not False

    def prepare(self, statistics: Statistics) -> Binding:
        variables = len(statistics.names)
        binding = bind_regression(
            statistics,
            self.penalty_discount,
            binomial_prior(self.structure_prior, variables, variables),
            sample=self.effective_sample_size,
            shrinkage=self.singularity_lambda,
            precompute=self.precompute_covariances,
        )
        if self.rule == "nandy" and not binding.linear:  # For least squares the two rules agree.
            return replace(binding, ranker=lambda most_parents: NandyRanker(binding.kernel(most_parents + 1)))
        return binding

    def for_sample(self, share: float) -> Self:
        size = self.effective_sample_size
        return self if size is None else self.replace(effective_sample_size=max(1, round(size * share)))

    def in_tetrad(self, families: Families) -> Counterpart:
        rows = self._plain_rows("Tetrad", families)
        return Counterpart(
            families.scores + rows * np.log1p(-1 / rows) + self.penalty_discount * np.log(rows), {}
        )

    def in_bnlearn(self, families: Families) -> Counterpart:
        self.require_defaults("bnlearn", "structure_prior", "singularity_lambda")
        rows, k = self._plain_rows("bnlearn", families), families.sizes
        penalty = bnlearn_penalty(self.penalty_discount, families)
        # It divides the residual sum of squares by N − k − 1, and counts the intercept as a parameter.
        values = families.scores / 2 + rows / 2 * np.log1p(-(k + 1) / rows) + (k + 1) / 2 - penalty
        return Counterpart(values, {"type": "bic-g", "k": penalty})

    def _plain_rows(self, tool: str, families: Families) -> float:
        if self.effective_sample_size != families.statistics.rows:
            self.require_defaults(tool, "effective_sample_size")
        if families.singular:
            raise NoCounterpart(tool, "our handling of constant columns, collinear parents and exact fits")
        return families.statistics.rows


@with_methods
class NandyRanker(NamedTuple):
    """Gains from partial correlations (Nandy, Hauser and Maathuis 2018). Each variable is one column."""

    regression: Regression

    def toggles(self, node: int, parents: np.ndarray, wanted: np.ndarray, gains: np.ndarray) -> float:
        regression, work = self.regression, self.regression.work
        for other in range(len(wanted)):
            if not wanted[other]:
                continue
            k = 0
            for parent in parents:
                work.columns[k] = parent
                k += parent != other
            work.columns[k], work.columns[k + 1] = other, node
            rows = factor_given(work, regression.source, k, k + 2, regression.ridge, k + 2)
            gain = parent_step(regression.formula, k)
            if too_few_rows(regression, k + 2, rows):
                gain = -np.inf
            elif regression.log_variance[node] > -np.inf:
                after = work.residual[k + 1]
                before = after + work.lower[k + 1, k] ** 2 * work.residual[k]
                gain -= regression.formula.sample * np.log(
                    floored(work, k + 1, after) / floored(work, k + 1, before)
                )
            gains[other] = gain if k == len(parents) else -gain
        fit, _, penalty, prior, _ = regression.terms(node, parents)
        return local_score(SCALE, fit, penalty, prior)
