"""What the scores that work from counts share."""

from collections.abc import Callable
from typing import Any

from pyscore.scores.base import Binding, Score
from pyscore.stats.counts import Counter
from pyscore.stats.statistics import Statistics


def bind_counts(
    score: Score, statistics: Statistics, kernel: Callable[[Counter], Any], best_prior: float | None = None
) -> Binding:
    if not statistics.discrete.all():
        raise TypeError(f"{type(score).__name__} works from counts, so it must set reading = 'discrete'.")
    counts = statistics.counts
    return Binding(lambda most_parents: kernel(counts.counter()), counts.seconds, best_prior=best_prior)
