"""The K2 score."""

from typing import NamedTuple

import numpy as np

from pyscore._jit import with_methods
from pyscore.scores._discrete import bind_counts
from pyscore.scores.base import Binding, Counterpart, Families, Score
from pyscore.stats.counts import Counter, dirichlet_log_likelihood, free_parameters
from pyscore.stats.statistics import Statistics


class K2(Score):
    """The log marginal likelihood of discrete columns, with a prior count of 1 in every cell.

        local = Σ_j [lnΓ(r) − lnΓ(r + n_j)] + Σ_jk lnΓ(1 + n_jk)

    Equivalent DAGs can score differently. Cooper and Herskovits (1992).

    >>> round(K2().bind({"x": list("aabb"), "y": list("uuvv")}).local("y", ["x"]), 3)
    -2.197
    """

    name = "k2"
    reading = "discrete"
    equivalent = False

    def prepare(self, statistics: Statistics) -> Binding:
        return bind_counts(self, statistics, UnitCounts)

    def in_bnlearn(self, families: Families) -> Counterpart:
        return Counterpart(families.scores, {"type": "k2"})


@with_methods
class UnitCounts(NamedTuple):
    counter: Counter

    def terms(self, node: int, parents: np.ndarray) -> tuple[float, float, float, float, bool]:
        fit = dirichlet_log_likelihood(self.counter, node, parents, 1.0, float(self.counter.levels[node]))
        return fit, free_parameters(self.counter, node, parents), 0.0, 0.0, False
