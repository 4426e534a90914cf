"""The Bayesian Dirichlet equivalent uniform score."""

from typing import NamedTuple

import numpy as np

from pyscore._jit import with_methods
from pyscore.scores import parameters
from pyscore.scores._discrete import bind_counts
from pyscore.scores.base import Binding, Counterpart, Families, Score, binomial_prior
from pyscore.stats.counts import Counter, configurations, dirichlet_log_likelihood, free_parameters
from pyscore.stats.statistics import Statistics


class BDeu(Score):
    """The log marginal likelihood of discrete columns, under a uniform Dirichlet prior of weight α.

        local = Σ_j [lnΓ(α/q) − lnΓ(α/q + n_j)] + Σ_jk [lnΓ(α/(qr) + n_jk) − lnΓ(α/(qr))] + prior(k, V − 1)

    Buntine (1991); Heckerman, Geiger and Chickering (1995).

    >>> round(BDeu(1).bind({"x": list("aabb"), "y": list("uuvv")}).local("y", ["x"]), 3)
    -1.751
    """

    name = "bdeu"
    aliases = {"bde": {"prior_equivalent_sample_size": 1}}
    reading = "discrete"

    prior_equivalent_sample_size = parameters.prior_sample_size(10.0)
    structure_prior = parameters.structure_prior()

    def prepare(self, statistics: Statistics) -> Binding:
        variables = len(statistics.names)
        prior = binomial_prior(self.structure_prior, variables - 1, variables)
        return bind_counts(
            self, statistics, lambda counter: Uniform(counter, self.prior_equivalent_sample_size, prior)
        )

    def in_tetrad(self, families: Families) -> Counterpart:
        self.require_defaults("Tetrad", "structure_prior")
        return Counterpart(families.scores, {})

    def in_bnlearn(self, families: Families) -> Counterpart:
        arguments = {"type": "bde", "iss": self.prior_equivalent_sample_size}
        if self.structure_prior == 0:
            return Counterpart(families.scores, arguments | {"prior": "uniform"})
        candidates = len(families.parents) - 1
        beta = self.structure_prior / candidates
        return Counterpart(
            families.scores - candidates * np.log1p(-beta), arguments | {"prior": "vsp", "beta": beta}
        )


@with_methods
class Uniform(NamedTuple):
    counter: Counter
    weight: float
    prior: np.ndarray

    def terms(self, node: int, parents: np.ndarray) -> tuple[float, float, float, float, bool]:
        counter = self.counter
        per_configuration = self.weight / configurations(counter, parents)
        per_cell = self.weight / (configurations(counter, parents) * counter.levels[node])
        fit = dirichlet_log_likelihood(counter, node, parents, per_cell, per_configuration)
        return fit, free_parameters(counter, node, parents), 0.0, self.prior[len(parents)], False
