"""The rows to validate on, and parts of them."""

from itertools import filterfalse
from typing import Any, NamedTuple

import numpy as np

from pyscore.errors import PyscoreError, listed, warn
from pyscore.graph import Graph
from pyscore.graph.edges import parent_lists
from pyscore.learning import Search, SearchResult
from pyscore.learning.default import choose_score
from pyscore.scorer import Scorer
from pyscore.scores import Score, as_score
from pyscore.scores.custom import CustomScore
from pyscore.stats.statistics import Statistics
from pyscore.table import Table

MOST_LISTED_UNITS = 2**24
"""Up to this many counted units are drawn one by one, so that they fall exactly as repeated rows would."""


class Learner(NamedTuple):
    score: Score
    search: Search

    def found(self, statistics: Statistics, share: float, quiet: bool = False) -> SearchResult:
        """The search's answer on this share of the table. Unless `quiet`, exact relations in it are named."""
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


def graph_statistics(table: Table, graph: Graph) -> tuple[Statistics, Graph, tuple[str, ...]]:
    """The graph's columns, the DAG to fit, and what to say about them."""
    statistics, notes = Statistics.of(table, "mixed", graph.nodes, "the model"), []
    if not graph.is_dag:
        notes.append("Undirected edges were fitted as directed in a consistent DAG.")
    if statistics.missing.estimated and statistics.discrete.any():
        notes.append("EM served the families of continuous columns. The others used their complete rows.")
    if unused := list(filterfalse(set(graph.nodes).__contains__, table.names)):
        notes.append(f"Not in the graph, and so playing no part: {listed(unused)}.")
    return statistics, graph.dag(), tuple(notes)


def score_statistics(table: Table, score: Any) -> tuple[Statistics, Score, tuple[str, ...]]:
    """The columns as a score reads them, the score, and why it was chosen if none was given."""
    if score is None:
        score, statistics, reason = choose_score(table)
        return statistics, score, (reason,)
    score = as_score(score)
    if isinstance(score, CustomScore):
        raise PyscoreError(
            "A CustomScore's function never sees which rows a fold or resample has, so every one would give "
            "the same graph. Choose a built-in score, or subclass Score."
        )
    return score.statistics(table, None, None), score, ()
