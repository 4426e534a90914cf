"""How likely rows are under a node's distribution. Every held-out loss is minus this."""

from collections.abc import Sequence

from pyscore.network.families import Rows
from pyscore.network.node import Node
from pyscore.network.probability_table import ProbabilityTable


def log_likelihood(fitted: Node, rows: Rows, node: int, parents: Sequence[int]) -> tuple[float, float]:
    """Summed over the rows that are complete for the family. Also gives how many those are."""
    if isinstance(fitted.distribution, ProbabilityTable):
        contingency = rows.own.contingency(node, parents)
        return fitted.distribution.log_likelihood(contingency), float(contingency.counts.sum())
    outcome, given, weights, _ = rows.family(node, parents)
    return float((fitted.log_density(outcome, given) * weights).sum()), float(weights.sum())
