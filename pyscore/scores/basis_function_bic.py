"""The basis-function BIC."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyscore._jit import with_methods
from pyscore.binding import Binding
from pyscore.scores import parameters
from pyscore.scores._gaussian import bind_expansion
from pyscore.scores._regression import Regression
from pyscore.scores.base import Score, binomial_prior
from pyscore.scores.parameters import Count
from pyscore.stats.curves import Curve, Legendre
from pyscore.stats.recoding import ranks_of
from pyscore.stats.statistics import Statistics


class BasisFunctionBic(Score):
    """DegenerateGaussianBic with each continuous column as its first few Legendre polynomials.

        local = DegenerateGaussianBic's, where a continuous variable has `truncation_limit` columns

    Each column's range is scaled to run from −1 to 1, so extreme values matter a great deal. The node is
    expanded as its parents are, which keeps equivalent DAGs equal. Ramsey, Andrews and Spirtes (2025).

    >>> data = {"x": [x / 4 for x in range(-20, 21)], "y": [x * x / 16 + x % 3 for x in range(-20, 21)]}
    >>> round(BasisFunctionBic().bind(data).gain("x", "y"), 1)
    123.1
    """

    name = "basis-function-bic"
    aliases = {"bf-bic-score": {}}
    reading = "mixed"
    scale = 2.0
    needs_only_moments = True

    penalty_discount = parameters.penalty_discount(2.0)
    structure_prior = parameters.structure_prior()
    truncation_limit = Count(
        3,
        "The highest degree of polynomial. 1 gives DegenerateGaussianBic.",
        tetrad="truncationLimit",
        high=10,
    )

    def curves(self, statistics: Statistics) -> dict[int, Curve]:
        sample, (lows, highs), limit = statistics.sample(), statistics.ranges, self.truncation_limit or 1
        # A column of m distinct values has only m − 1 independent polynomials.
        continuous = np.flatnonzero(~statistics.discrete).tolist()
        degrees = {at: min(limit, len(ranks_of(sample, at).values) - 1) for at in continuous}
        return {at: Legendre(lows[at], highs[at], max(degrees[at] - 1, 0)) for at in continuous}

    def prepare(self, statistics: Statistics) -> Binding:
        variables = len(statistics.names)
        plain, starts = bind_expansion(self, statistics, self.penalty_discount)
        prior, widest = (
            binomial_prior(self.structure_prior, variables, variables),
            1 + int(np.diff(starts).max()),
        )

        def kernel(most_parents: int) -> Embedded:
            size = (most_parents + 1) * widest
            return Embedded(plain.kernel(size), starts, prior, np.empty(size, np.int64))

        return replace(plain, kernel=kernel, seconds=widest**3 * plain.seconds)


@with_methods
class Embedded(NamedTuple):
    """By the chain rule, each of the node's columns is regressed on the parents' and on its earlier ones."""

    regression: Regression
    starts: np.ndarray  # per variable: where its polynomials stand among the regression's variables
    prior: np.ndarray
    members: np.ndarray

    def terms(self, node: int, parents: np.ndarray) -> tuple[float, float, float, float, bool]:
        given = 0
        for parent in parents:
            given = self.append(parent, given)
        fit = count = penalty = 0.0
        singular = False
        for size in range(given, self.append(node, given)):
            one = self.regression.terms(self.members[size], self.members[:size])
            fit, count, penalty, singular = fit + one[0], count + one[1], penalty + one[2], singular | one[4]
        return fit, count, penalty, self.prior[len(parents)], singular

    def append(self, variable: int, size: int) -> int:
        self.members[size] = variable
        for polynomial in range(self.starts[variable], self.starts[variable + 1]):
            size += 1
            self.members[size] = polynomial
        return size + 1
