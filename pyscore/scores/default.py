"""The score that a table gets when none is named."""

from pyscore.scores.base import Score
from pyscore.scores.degenerate_gaussian import DegenerateGaussianBic
from pyscore.scores.discrete_bic import DiscreteBic
from pyscore.scores.extended_bic import ExtendedBic
from pyscore.scores.sem_bic import SemBic
from pyscore.stats.statistics import Statistics

# Both come from the simulation in docs/choosing.md.
WIDE_GAMMA = 0.375
WIDE_FROM = 50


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
