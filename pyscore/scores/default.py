"""The score that a table gets when none is named."""

from pyscore.scores.base import Score
from pyscore.scores.degenerate_gaussian import DegenerateGaussianBic
from pyscore.scores.discrete_bic import DiscreteBic
from pyscore.scores.extended_bic import ExtendedBic
from pyscore.scores.sem_bic import SemBic
from pyscore.stats.statistics import Statistics

WIDE_GAMMA = 0.5


def default_score(statistics: Statistics) -> tuple[Score, str]:
    """The score, and a sentence that says why."""
    score: Score
    discrete, variables = int(statistics.discrete.sum()), len(statistics.names)
    if variables > statistics.rows:
        score, reason = ExtendedBic(WIDE_GAMMA), "columns outnumber rows"
    elif discrete == 0:
        score, reason = SemBic(), "every column is continuous"
    elif discrete == variables:
        score, reason = DiscreteBic(), "every column is discrete"
    else:
        score, reason = DegenerateGaussianBic(), f"{discrete} of the {variables} columns are discrete"
    return score, f"{type(score).__name__} was chosen because {reason}."
