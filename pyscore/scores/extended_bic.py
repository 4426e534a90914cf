"""The extended BIC, for tables with many columns."""

import numpy as np

from pyscore.scores import parameters
from pyscore.scores._gaussian import bind_regression
from pyscore.scores.base import Binding, Counterpart, Families, NoCounterpart, Score
from pyscore.scores.discrete_bic import DiscreteBic, bind_multinomial
from pyscore.scores.parameters import Number
from pyscore.scores.sem_bic import SemBic
from pyscore.stats.statistics import Statistics


class ExtendedBic(Score):
    """BIC that also charges each parent for the number of candidates it was picked from.

        local = BIC − 8·γ·k·ln V

    The BIC is DiscreteBic if all columns are discrete, and otherwise DegenerateGaussianBic, which on
    continuous columns is SemBic. γ is on bnlearn's scale. Chen and Chen (2008); Foygel and Drton (2010).

    >>> round(ExtendedBic().bind({"x": list("aabb"), "y": list("uuvv")}).local("y", ["x"]), 3)
    -5.545
    """

    name = "extended-bic"
    aliases = {"ebic": {}, "ebic-g": {}}
    reading = "mixed"
    scale = 2.0
    needs_only_moments = True

    gamma = Number(
        0.5,
        "The weight of the charge for many candidates. 0 is the plain BIC.",
        low=0,
        slider=(0, 1),
        grid=(0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.75, 1),
    )
    penalty_discount = parameters.penalty_discount(1.0)

    def prepare(self, statistics: Statistics) -> Binding:
        variables = len(statistics.names)
        prior = -8 * self.gamma * np.log(variables) * np.arange(variables + 1)
        if statistics.discrete.all():
            return bind_multinomial(self, statistics, self.penalty_discount, prior)
        return bind_regression(statistics, self.penalty_discount, prior)

    def in_bnlearn(self, families: Families) -> Counterpart:
        discrete = families.statistics.discrete
        if discrete.any() != discrete.all():
            raise NoCounterpart("bnlearn", "ExtendedBic on mixed columns")
        if self.gamma > 1:
            raise NoCounterpart("bnlearn", "a gamma above 1")
        values, arguments = (DiscreteBic if discrete.all() else SemBic)(self.penalty_discount).in_bnlearn(
            families
        )
        return Counterpart(values, arguments | {"type": f"e{arguments['type']}", "gamma": self.gamma})
