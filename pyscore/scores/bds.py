"""The Bayesian Dirichlet sparse score."""

from typing import NamedTuple

import numpy as np

from pyscore._jit import with_methods
from pyscore.scores import parameters
from pyscore.scores._discrete import bind_counts
from pyscore.scores.base import Binding, Counterpart, Families, Score
from pyscore.stats.counts import OCCUPIED, Counter, dirichlet_log_likelihood, free_parameters, parents_sum
from pyscore.stats.statistics import Statistics


class BDs(Score):
    """BDeu with the prior spread over only the parent configurations that occur.

        local = BDeu's, with q the number of configurations that occur

    Equivalent DAGs can score differently. Scutari (2016).

    >>> round(BDs().bind({"x": list("aabb"), "y": list("uuvv")}).local("y", ["x"]), 3)
    -1.751
    """

    name = "bds"
    reading = "discrete"
    equivalent = False

    prior_equivalent_sample_size = parameters.prior_sample_size(1.0)

    def prepare(self, statistics: Statistics) -> Binding:
        return bind_counts(
            self, statistics, lambda counter: Sparse(counter, self.prior_equivalent_sample_size)
        )

    def in_bnlearn(self, families: Families) -> Counterpart:
        return Counterpart(
            families.scores, {"type": "bds", "iss": self.prior_equivalent_sample_size, "prior": "uniform"}
        )


@with_methods
class Sparse(NamedTuple):
    counter: Counter
    weight: float

    def terms(self, node: int, parents: np.ndarray) -> tuple[float, float, float, float, bool]:
        counter = self.counter
        share = self.weight / parents_sum(counter, node, parents, OCCUPIED)
        fit = dirichlet_log_likelihood(counter, node, parents, share / counter.levels[node], share)
        return fit, free_parameters(counter, node, parents), 0.0, 0.0, False
