"""The score that a table gets when none is named, and doubts about one that is."""

from collections.abc import Sequence
from typing import Any

from pyscore.errors import warn
from pyscore.learning.default.choice import Default
from pyscore.learning.default.doubts import doubts
from pyscore.scorer import Scorer
from pyscore.scores import as_score
from pyscore.stats.statistics import Statistics
from pyscore.table import Table, as_table

__all__ = ["Default", "bind", "choose_score", "warn_of_doubts"]


def bind(
    data: Any,
    score: Any = None,
    columns: Sequence[str] | None = None,
    executor: Any = None,
    equivalent: bool = False,
) -> Scorer:
    """A scorer on some columns of the data. Without a score they choose one, `equivalent` if need be."""
    table = as_table(data)
    if score is None:
        default = choose_score(table, columns, executor, equivalent)
        return Scorer(default.score, default.statistics, default.notes)
    score = as_score(score)
    scorer = Scorer(score, score.statistics(table, columns, executor))
    scorer.notes += warn_of_doubts(scorer.statistics)
    return scorer


def choose_score(
    table: Table, columns: Sequence[str] | None = None, executor: Any = None, equivalent: bool = False
) -> Default:
    return Default(Statistics.of(table, "mixed", columns, "the default score", executor), equivalent)


def warn_of_doubts(statistics: Statistics) -> tuple[str, ...]:
    """Warn where the columns, as a named score reads them, contradict it. Gives the warnings as notes."""
    found = statistics.remembered(doubts, lambda: tuple(doubts(statistics)))
    for doubt in found:
        warn(doubt)
    return found
