"""The degenerate Gaussian BIC, for mixed columns."""

from pyscore.scores import parameters
from pyscore.scores._gaussian import bind_regression
from pyscore.scores.base import Binding, Score, binomial_prior
from pyscore.stats.statistics import Statistics


class DegenerateGaussianBic(Score):
    """BIC for any mix of columns, with each discrete one as indicators of all its levels but one.

        local = −N·(d·ln(2πe) + ln det Σ) − c·(d·p + d·(d + 1)/2)·ln N + prior(k, V)

    The node has d columns and its parents p; Σ is the covariance that they leave it. On continuous
    columns this is SemBic. Andrews, Ramsey and Cooper (2019).

    >>> data = {"x": list("aabb"), "y": [1.5, 1.0, 4.5, 3.0]}
    >>> round(DegenerateGaussianBic().bind(data).local("y", ["x"]), 3)
    -12.244
    """

    name = "degenerate-gaussian-bic"
    aliases = {"dg-bic-score": {}, "dg-bic": {}}
    reading = "mixed"
    scale = 2.0
    needs_only_moments = True

    penalty_discount = parameters.penalty_discount(2.0)
    structure_prior = parameters.structure_prior()

    def prepare(self, statistics: Statistics) -> Binding:
        variables = len(statistics.names)
        return bind_regression(
            statistics, self.penalty_discount, binomial_prior(self.structure_prior, variables, variables)
        )
