"""A score and a search, to be run on many folds or resamples."""

from typing import Any, NamedTuple

import numpy as np

from pyscore.errors import PyscoreError, warn
from pyscore.graph.edges import parent_lists
from pyscore.learning import Search, SearchResult
from pyscore.learning.default import choose_score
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


def score_statistics(table: Table, score: Any) -> tuple[Statistics, Score, tuple[str, ...]]:
    """The columns as a score reads them, the score, and why it was chosen if none was given."""
    if score is None:
        default = choose_score(table)
        return default.statistics, default.score, default.notes
    score = as_score(score)
    if isinstance(score, CustomScore):
        raise PyscoreError(
            "A CustomScore's function never sees which rows a fold or resample has, so every one would give "
            "the same graph. Choose a built-in score, or subclass Score."
        )
    return score.statistics(table, None, None), score, ()
