"""A score and a search, to be run on many folds or resamples."""

from typing import Any, NamedTuple

import numpy as np

from pyscore.errors import PyscoreError, held_back, warn
from pyscore.graph import Graph
from pyscore.graph.edges import parent_lists
from pyscore.learning import Search, SearchResult
from pyscore.learning.default import choose_score, warn_of_doubts
from pyscore.scorer import Scorer
from pyscore.scores import Score, as_score
from pyscore.scores.custom import CustomScore
from pyscore.stats.statistics import Statistics
from pyscore.table import Table


class Learner(NamedTuple):
    score: Score
    search: Search

    def found(self, statistics: Statistics, share: float, quiet: bool) -> SearchResult:
        """The search's answer on this share of the table. Unless `quiet`, exact relations are named.

        Those of the whole table show in any sample, so all samples but one can be quiet.
        """
        quietly_recoded(self.score, statistics)
        scorer = Scorer(self.score.for_sample(share), statistics)
        found = self.search.arcs(scorer)
        for note in found.notes:
            warn(note)
        if not quiet:
            warn_of_singularities(scorer, found.arcs)
        return found


def warn_of_singularities(scorer: Scorer, arcs: np.ndarray) -> None:
    """A search is silent about exact relations. Scoring its graph names them, as in `learn`."""
    scorer.terms(enumerate(parent_lists(len(scorer.names), arcs)))


def quietly_recoded(score: Score, statistics: Statistics) -> Statistics:
    """Without the warning of errors, which would number the rows as a fold does. It is not given later."""
    with held_back():
        return score.recoded(statistics)


def needs_equivalence(subject: Graph | Search) -> bool:
    return isinstance(subject, Search) and subject.method == "fges"


def score_statistics(
    table: Table, score: Any, subject: Graph | Search, doubted: bool = True
) -> tuple[Statistics, Score, tuple[str, ...]]:
    """The columns of a graph or a search, the score, and why it was chosen or else is `doubted`."""
    columns = subject.nodes if isinstance(subject, Graph) else None
    if score is None:
        default = choose_score(table, columns, equivalent=needs_equivalence(subject))
        return default.statistics, default.score, default.notes
    score = as_score(score)
    if isinstance(score, CustomScore) and isinstance(subject, Search):
        raise PyscoreError(
            "A CustomScore's function never sees which rows a fold or resample has, so every one would give "
            "the same graph. Choose a built-in score, or subclass Score."
        )
    statistics = score.statistics(table, columns, None)
    return statistics, score, doubt_notes(score, statistics) if doubted else ()


def doubt_notes(score: Score, statistics: Statistics) -> tuple[str, ...]:
    """Warn where the data contradicts a named score."""
    # On a copy, so that the table's own statistics still warn of the errors that the score leaves out.
    recoded = quietly_recoded(score, Statistics(statistics.dataset))
    return warn_of_doubts(recoded if recoded.recoding else statistics)
