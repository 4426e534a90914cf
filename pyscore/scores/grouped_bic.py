"""MixedBic in which slopes and variances may differ between groups."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyscore._jit import with_methods
from pyscore.binding import Binding
from pyscore.scores._location import Location, Terms
from pyscore.scores.conditional_gaussian import Conditional, ConditionalGaussianBic
from pyscore.scores.mixed_bic import MixedBic
from pyscore.stats.statistics import Statistics


class GroupedBic(MixedBic):
    """MixedBic in which a number may have its own regression in each configuration of its discrete parents.

        local = the higher of MixedBic's, and that with ConditionalGaussianBic's likelihood

    Each further parameter costs (c/2)·ln N. Unlike ConditionalGaussianBic, it lets a category have
    continuous parents. It goes back to the rows, so it holds a streamed table in memory.

    >>> data = {"group": list("ab" * 10), "x": [x + 0.5 for x in range(20)]}
    >>> data["y"] = [(x - 10) * (-1) ** x + x % 3 for x in range(20)]
    >>> round(GroupedBic().bind(data).gain("x", "y", ["group"]), 1)
    66.8
    """

    name = "grouped-bic"
    equivalent, partly_equivalent = False, True

    def prepare(self, statistics: Statistics) -> Binding:
        shared = super().prepare(statistics)
        if statistics.discrete.all() or not statistics.discrete.any():
            return shared
        separate = ConditionalGaussianBic().prepare(statistics)

        def kernel(most_parents: int) -> Grouped:
            return Grouped(shared.kernel(most_parents), separate.kernel(most_parents))

        return replace(shared, kernel=kernel, sweeper=None, seconds=shared.seconds + separate.seconds)


@with_methods
class Grouped(NamedTuple):
    shared: Location
    separate: Conditional

    def terms(self, node: int, parents: np.ndarray) -> Terms:
        discrete, prices = self.shared.discrete, self.shared.tables.prices
        fit, count, penalty, prior, singular = self.shared.terms(node, parents)
        grouped = False
        for parent in parents:
            grouped |= discrete[parent]
        if grouped and not discrete[node]:
            own_fit, own_count, _, _, exact = self.separate.terms(node, parents)
            added = own_count - count - 1  # `count` leaves out the intercept.
            price = prices.unit * prices.log_rows * added
            # A group in which the node is constant, as many counts are 0, would gain without limit.
            if not exact and 2 * (own_fit - fit) > price:
                return own_fit, own_count - 1, penalty + price, prior, singular
        return fit, count, penalty, prior, singular
