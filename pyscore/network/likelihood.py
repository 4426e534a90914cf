"""How likely rows are under a node's distribution. Every held-out loss is minus this."""

from collections.abc import Sequence

from pyscore.network.families import family_of
from pyscore.network.node import Distribution
from pyscore.network.probability_table import ProbabilityTable
from pyscore.stats.statistics import Statistics


def log_likelihood(
    distribution: Distribution, statistics: Statistics, node: int, parents: Sequence[int]
) -> tuple[float, float]:
    """Summed over the rows that are complete for the family. Also gives how many those are."""
    if isinstance(distribution, ProbabilityTable):
        contingency = statistics.contingency(node, parents)
        return distribution.log_likelihood(contingency), float(contingency.counts.sum())
    outcome, given, weights, _ = family_of(statistics.dataset, node, parents)
    return float((distribution.log_density(outcome, given) * weights).sum()), float(weights.sum())
