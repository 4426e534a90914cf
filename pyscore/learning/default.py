"""The score that a table gets when none is named."""

from collections.abc import Sequence
from typing import Any

from pyscore.scorer import Scorer
from pyscore.scores import Score, as_score
from pyscore.scores.degenerate_gaussian import DegenerateGaussianBic
from pyscore.scores.discrete_bic import DiscreteBic
from pyscore.scores.extended_bic import ExtendedBic
from pyscore.scores.sem_bic import SemBic
from pyscore.stats.statistics import Statistics
from pyscore.table import Table, as_table

# Both come from the simulation in docs/choosing.md.
WIDE_GAMMA = 0.375
WIDE_FROM = 50


def bind(data: Any, score: Any = None, columns: Sequence[str] | None = None, executor: Any = None) -> Scorer:
    """A scorer on some columns of the data. Without a score, the columns choose one."""
    table = as_table(data)
    if score is None:
        chosen, statistics, reason = choose_score(table, columns, executor)
        return Scorer(chosen, statistics, reason)
    score = as_score(score)
    return Scorer(score, score.statistics(table, columns, executor))


def choose_score(
    table: Table, columns: Sequence[str] | None = None, executor: Any = None
) -> tuple[Score, Statistics, str]:
    """The default score, the statistics that it was chosen on, and a sentence that says why."""
    statistics = Statistics.of(table, "mixed", columns, "the default score", executor)
    score, reason = default_score(statistics)
    return score, statistics, reason


def default_score(statistics: Statistics) -> tuple[Score, str]:
    """The score, and a sentence that says why."""
    score: Score
    discrete, variables = int(statistics.discrete.sum()), len(statistics.names)
    if variables > min(statistics.rows, max(statistics.rows / 2, WIDE_FROM)):
        score, reason = (
            ExtendedBic(WIDE_GAMMA),
            f"{variables:,} columns are many for {statistics.rows:,.0f} rows",
        )
    elif discrete == 0:
        score, reason = SemBic(), "every column is continuous"
    elif discrete == variables:
        score, reason = DiscreteBic(), "every column is discrete"
    else:
        score, reason = DegenerateGaussianBic(), f"{discrete} of the {variables} columns are discrete"
    return score, f"{type(score).__name__} was chosen because {reason}."
