"""The score when none is named, but some of its parameters are, or another tool must have it too."""

from collections.abc import Mapping
from typing import Any

from pyscore.errors import PyscoreError
from pyscore.graph import Graph
from pyscore.graph.edges import Edge
from pyscore.scores import SCORES, Score
from pyscore.scores.conditional_gaussian import ConditionalGaussianBic
from pyscore.scores.degenerate_gaussian import DegenerateGaussianBic
from pyscore.scores.discrete_bic import DiscreteBic
from pyscore.scores.parameters import Columns
from pyscore.scores.sem_bic import SemBic
from pyscore.stats.statistics import Statistics
from pyscore.table import Table


def adjusted(chosen: Score, settings: Mapping[str, Any]) -> Score:
    """A score that the user did not name, with the parameters that they gave."""
    for name in settings:
        if (takers := scores_taking(name)) and type(chosen) not in takers:
            raise PyscoreError(
                f"This table gets {type(chosen).__name__}, which has no parameter {name!r}. "
                f"Name a score that has: {', '.join(kind.__name__ for kind in takers)}."
            )
    return chosen.replace(**settings)


def scores_taking(spelling: str) -> list[type[Score]]:
    return [
        kind for kind in SCORES.values() if any(spelling in one.spellings for one in kind.parameters.values())
    ]


def names_columns(spelling: str) -> bool:
    """Whether a parameter's several values are one setting, and so no grid to tune."""
    return any(isinstance(kind.parameter(spelling), Columns) for kind in scores_taking(spelling))


def comparable_score(table: Table, graph: Graph) -> Score:
    """The BIC that bnlearn has for these kinds of column. Unless they are mixed, Tetrad has it too."""
    statistics = Statistics.of(table, "mixed", graph.nodes, "the comparison", None)
    if statistics.discrete.all():
        return DiscreteBic()
    if not statistics.discrete.any():
        return SemBic()
    # bnlearn has no score for such a graph, and any that takes it lets the comparison say so.
    return DegenerateGaussianBic() if logistic_edges(statistics, graph) else ConditionalGaussianBic()


def as_others_read(table: Table) -> Table:
    """Tetrad and bnlearn estimate no missing values, so a comparison with them has the complete rows."""
    return Table(table, missing="drop") if table.estimates_missing else table


def logistic_edges(statistics: Statistics, graph: Graph) -> list[Edge]:
    """Those from a continuous column to a discrete one."""
    discrete = dict(zip(statistics.names, statistics.discrete, strict=True))
    return [(tail, head) for tail, head in graph.edges if discrete[head] and not discrete[tail]]
