"""The BIC of multinomial tables."""

from typing import NamedTuple

import numpy as np

from pyscore._jit import with_methods
from pyscore.scores import parameters
from pyscore.scores._discrete import bind_counts
from pyscore.scores.base import (
    Binding,
    Counterpart,
    Families,
    NoCounterpart,
    Score,
    binomial_prior,
    bnlearn_penalty,
)
from pyscore.stats.counts import Counter, free_parameters, multinomial_log_likelihood
from pyscore.stats.statistics import Statistics


class DiscreteBic(Score):
    """BIC for discrete columns.

        local = 2·Σ n_jk·ln(n_jk / n_j) − c·q·(r − 1)·ln N + 2·prior(k, V − 1)

    The node has r levels, and its parents q configurations. Schwarz (1978).

    >>> round(DiscreteBic().bind({"x": list("aabb"), "y": list("uuvv")}).local("y", ["x"]), 3)
    -2.773
    """

    name = "discrete-bic"
    aliases = {"bic": {}, "disc-bic-score": {}}
    reading = "discrete"
    scale = 2.0

    penalty_discount = parameters.penalty_discount(1.0)
    structure_prior = parameters.structure_prior()

    def prepare(self, statistics: Statistics) -> Binding:
        variables = len(statistics.names)
        prior = 2 * binomial_prior(self.structure_prior, variables - 1, variables)
        return bind_multinomial(self, statistics, self.penalty_discount, prior)

    def in_tetrad(self, families: Families) -> Counterpart:
        self.require_defaults("Tetrad", "structure_prior")
        columns = families.statistics.counts.columns
        if any(
            np.count_nonzero(np.bincount(codes)) < r
            for codes, r in zip(columns.codes, columns.levels, strict=True)
        ):
            raise NoCounterpart("Tetrad", "declared levels that do not occur")
        return Counterpart(families.scores, {})

    def in_bnlearn(self, families: Families) -> Counterpart:
        self.require_defaults("bnlearn", "structure_prior")
        return Counterpart(
            families.scores / 2, {"type": "bic", "k": bnlearn_penalty(self.penalty_discount, families)}
        )


def bind_multinomial(score: Score, statistics: Statistics, discount: float, prior: np.ndarray) -> Binding:
    per_parameter = discount * float(np.log(statistics.rows))
    return bind_counts(
        score, statistics, lambda counter: Multinomial(counter, per_parameter, prior), prior.max()
    )


@with_methods
class Multinomial(NamedTuple):
    counter: Counter
    per_parameter: float
    prior: np.ndarray

    def terms(self, node: int, parents: np.ndarray) -> tuple[float, float, float, float, bool]:
        count = free_parameters(self.counter, node, parents)
        fit = multinomial_log_likelihood(self.counter, node, parents)
        return fit, count, self.per_parameter * count, self.prior[len(parents)], False
