"""How often each edge, and each direction, comes back when the rows are resampled."""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from pyscore._display import Displayed, Section, frame, on_rows, records
from pyscore.errors import PyscoreError, is_number, suggestion, whole_number
from pyscore.graph import Graph
from pyscore.learning import Search
from pyscore.network.columns import cleaning
from pyscore.scorer import Scorer
from pyscore.scores import Score
from pyscore.stats.statistics import Statistics
from pyscore.table import Dataset, as_table
from pyscore.validation.consensus import Votes, consensus
from pyscore.validation.folds import draw_with_replacement, draw_without_replacement
from pyscore.validation.learner import Learner, score_statistics, warn_of_singularities
from pyscore.validation.tasks import run_tasks

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes

SCHEMES = ("subsample", "bnlearn")
SUBSAMPLE = 0.632  # the share of the rows that a draw with replacement reaches
_EDGES = {"tail": str, "head": str, "strength": float, "direction": float}


def bootstrap(
    data: Any,
    score: Any = None,
    method: str = "boss",
    resamples: int = 200,
    *,
    scheme: str = SCHEMES[0],
    knowledge: Any = None,
    max_parents: int | None = None,
    seed: int = 0,
    executor: Any = None,
) -> "Bootstrap":
    """Learn a CPDAG from each of many resamples, and count the edges.

    score: without one, the default is chosen once, from all rows. Errors are left out before resampling.
    scheme: "subsample" draws 63.2% of the rows without replacement. "bnlearn" draws as many as there are,
        with replacement; the repeats pass for evidence, which makes false edges look strong.
    executor: a Dask client or a `concurrent.futures` executor.
    """
    search, resamples = Search(method, knowledge, max_parents, seed), whole_number("resamples", resamples, 1)
    if not isinstance(scheme, str) or scheme not in SCHEMES:
        raise PyscoreError(f"There is no scheme {scheme!r}. {suggestion(scheme, SCHEMES)}")
    statistics, score, notes = score_statistics(as_table(data), score, search)
    dataset, learner, recoded = statistics.dataset, Learner(score, search), score.recoded(statistics)
    if recoded.recoding.fences:
        dataset = replace(cleaning(dataset, recoded.recoding)(dataset), notes=recoded.dataset.notes)
    if "trimmed" in score.parameters:
        learner = Learner(score.replace(trimmed=()), search)
    if (rows := dataset.units.sum()) < 4:
        raise PyscoreError(f"Resampling needs at least 4 rows, and there are {rows}. Give more.")
    found, warned = run_tasks(
        "Resampling", "resample", _resampled, range(resamples), (dataset, learner, scheme), executor
    )
    return Bootstrap(dataset, found, score, search.method, scheme, dataset.notes + notes + warned)


def _resampled(number: int, shared: tuple[Dataset, Learner, str]) -> np.ndarray:
    """One resample's CPDAG, as rows of tail, head and whether the edge is directed."""
    dataset, learner, scheme = shared
    random = np.random.default_rng([learner.search.seed, number])
    # Searches break ties by position, so each resample shuffles the columns. Starting from their names'
    # order makes the answer the same however the table is arranged.
    order = random.permutation(sorted(range(len(dataset.names)), key=dataset.names.__getitem__))
    units, share = dataset.units, SUBSAMPLE if scheme == "subsample" else 1.0
    if scheme == "subsample":
        [drawn] = draw_without_replacement(units, [round(share * int(units.sum()))], random)
    else:
        drawn = draw_with_replacement(units, random)
    sample = Statistics(dataset.select(order)).subset(*drawn)
    for variable in sample.dataset.empty_columns():
        sample.dataset.column(variable)[:] = 0  # As a constant it gets no edges, and the run goes on.
    found = learner.found(sample, share, quiet=True)
    if number == 0:
        # A relation that is exact in the table shows in any resample. One that is exact by luck is no news.
        warn_of_singularities(Scorer(learner.score, Statistics(dataset)), order[found.arcs])
    directed = found.directed()
    if learner.score.partly_equivalent:  # A curve shows its direction, as in what `learn` gives.
        names, edges = sample.names, set(found.graph(sample.names).edges)
        directed = np.array([(names[tail], names[head]) in edges for tail, head in found.arcs], bool)
    return np.column_stack([order[found.arcs], directed])


def checked_threshold(threshold: Any) -> float:
    if not (is_number(threshold) and 0 <= threshold <= 1):
        raise PyscoreError(f"threshold cannot be {threshold!r}. It must be a number from 0 to 1.")
    return float(threshold)


class Bootstrap(Displayed):
    """`strength` is the share of resamples that join two nodes. Of those, `direction` is the share that
    point from tail to head, with an undirected edge counted half each way."""

    def __init__(
        self,
        dataset: Dataset,
        found: list[np.ndarray],
        score: Score,
        method: str,
        scheme: str,
        notes: tuple[str, ...],
    ) -> None:
        nodes, self.rows = dataset.names, dataset.rows
        self.nodes, self.resamples, self.scheme, self.notes = nodes, len(found), scheme, notes
        self.score, self.method = score, method
        counted = Counter(map(tuple, np.concatenate(found).tolist()))
        self._votes = {
            (nodes[a], nodes[b]): Votes(
                counted[a, b, 1], counted[b, a, 1], counted[a, b, 0] + counted[b, a, 0]
            )
            for a, b in sorted({(min(a, b), max(a, b)) for a, b, _ in counted})
        }
        # Scutari and Nagarajan's (2013) threshold brings the strengths' distribution nearest, in the L1
        # norm, to one of only zeros and ones. That has a closed form: the highest strength up to a half.
        strengths = (votes.total / self.resamples for votes in self._votes.values())
        self.threshold = max((strength for strength in strengths if strength <= 0.5), default=0.0)
        """The edges of `consensus()` are stronger than this."""

    @cached_property
    def edge_rows(self) -> list[tuple[str, str, float, float]]:
        """The rows of `edges`, without polars."""
        rows = []
        for (a, b), votes in sorted(self._votes.items(), key=lambda item: -item[1].total):
            strength = votes.total / self.resamples
            both = [(a, b, strength, votes.direction), (b, a, strength, votes.reversed().direction)]
            rows += sorted(both, key=lambda row: -row[3])
        return rows

    @property
    def edges(self) -> "pl.DataFrame":
        """Every pair that some resample joined, both ways round, strongest first."""
        return frame(_EDGES, self.edge_rows)

    def consensus(self, threshold: float | None = None) -> Graph:
        """The edges stronger than the threshold, or in every resample. Some DAG always fits the result."""
        limit = self.threshold if threshold is None else checked_threshold(threshold)
        kept = {
            pair: votes
            for pair, votes in self._votes.items()
            if votes.total / self.resamples > limit or votes.total == self.resamples
        }
        return consensus(self.nodes, kept)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        graph = self.consensus()
        return {
            "score": self.score.to_dict(),
            "method": self.method,
            "rows": self.rows,
            "scheme": self.scheme,
            "resamples": self.resamples,
            "threshold": self.threshold,
            "nodes": self.nodes,
            "edges": records(_EDGES, self.edge_rows),
            "consensus": {"edges": graph.edges, "undirected": graph.undirected},
            "notes": list(self.notes),
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the strengths, on these matplotlib axes or on new ones."""
        from pyscore._plots import plot_strengths

        return plot_strengths(ax, self.edge_rows[::2], self.threshold)

    def _describe(self) -> tuple[str, list[Section], tuple[str, ...]]:
        rows = self.edge_rows[::2]
        strong = sum(strength > self.threshold for _, _, strength, _ in rows)
        title = (
            f"{strong:,} of the {len(rows):,} edges seen are stronger than {self.threshold:.3g}, in "
            f"{self.resamples:,} resamples ({self.scheme}) under {self.score!r}, by {self.method}"
            + on_rows(self.rows)
        )
        return title, [Section(list(_EDGES), rows)], self.notes

    def _picture(self) -> str:
        return self.consensus()._repr_svg_(self) or ""
