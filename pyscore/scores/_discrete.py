"""What the scores that work from counts share."""

from collections.abc import Callable
from typing import Any

from pyscore.errors import PyscoreError
from pyscore.scores.base import Binding, Score
from pyscore.stats.counts import Counter, Counts
from pyscore.stats.statistics import Statistics


def counts_for(score: Score, statistics: Statistics) -> Counts:
    if statistics.missing.estimated:
        raise PyscoreError(
            f"{type(score).__name__} works from counts, and missing='em' estimates a covariance. "
            "Use missing='available' or 'drop', or DegenerateGaussianBic."
        )
    return statistics.counts


def bind_counts(
    score: Score, statistics: Statistics, kernel: Callable[[Counter], Any], best_prior: float | None = None
) -> Binding:
    counts = counts_for(score, statistics)
    return Binding(lambda most_parents: kernel(counts.counter()), counts.seconds, best_prior=best_prior)
