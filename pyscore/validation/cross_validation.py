"""The held-out loss of a fixed graph, or of a way to learn one."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from pyscore._display import Displayed, Section, finite, frame, on_rows, records
from pyscore.errors import PyscoreError, listed, warn
from pyscore.graph import Graph, as_graph
from pyscore.learning import Search
from pyscore.network.fitting import checked_prior
from pyscore.scores import Score
from pyscore.stats.folds import Folds
from pyscore.table import as_table
from pyscore.validation.fitting import graph_notes
from pyscore.validation.folds import DEFAULT_FOLDS, make_folds
from pyscore.validation.held_out import Outcome, Split, fold_notes
from pyscore.validation.learner import doubt_notes, score_statistics
from pyscore.validation.losses import Losses
from pyscore.validation.tasks import run_tasks

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes

_FOLDS = {"repeat": int, "fold": int, "rows": float, "edges": int, "loss": float}
_NODES = {"node": str, "loss": float}


def cross_validate(
    data: Any,
    graph: Any = None,
    score: Any = None,
    *,
    method: str = "auto",
    folds: Any = DEFAULT_FOLDS,
    repeats: int = 1,
    holdout: float | None = None,
    prior_size: float = 1.0,
    knowledge: Any = None,
    max_parents: int | None = None,
    seed: int = 0,
    executor: Any = None,
) -> "CrossValidation":
    """The loss on held-out rows of `graph` or, without one, of a graph learned again inside each fold.

    score: it learns the graphs, and says how columns are modelled, as in `fit`. Without one, each fold
        chooses the default from its training rows.
    folds: how many, or a list of arrays of held-out row positions, counted from 0.
    repeats: how many times to split the rows afresh.
    holdout: instead of folds, hold out this share or number of the rows.
    prior_size: as in `fit`.
    executor: a Dask client or a `concurrent.futures` executor.
    """
    search, prior_size = Search(method, knowledge, max_parents, seed), checked_prior(prior_size)
    if graph is not None:
        given = {"knowledge": knowledge, "max_parents": max_parents}
        given["method"] = None if search.method == "auto" else method
        if idle := [name for name, value in given.items() if value is not None]:
            raise PyscoreError(
                f"A fixed graph is not learned, so {listed(idle)} would play no part. "
                "Leave that out, or leave the graph out to learn one in each fold."
            )
    table, subject = as_table(data), search if graph is None else as_graph(graph)
    statistics, whole_score, notes = score_statistics(table, score, subject, doubted=False)
    named = None if score is None else whole_score
    plan = make_folds(statistics.dataset, folds, repeats, holdout, search.seed)
    if named:
        notes = doubt_notes(named, plan[0].whole())
    items = [(repeat, fold) for repeat, own in enumerate(plan) for fold in range(len(own.folds))]
    shared = plan, subject, named, prior_size
    outcomes, warned = run_tasks("Cross-validating", "fold", _outcome, items, shared, executor)
    notes = statistics.dataset.notes + notes + fold_notes(statistics, outcomes, named is not None)
    if isinstance(subject, Graph):
        notes += graph_notes(table, subject, statistics)
        return CrossValidation(plan, outcomes, named, None, notes + warned)
    return CrossValidation(plan, outcomes, whole_score, search.method, notes + warned)


def _outcome(
    item: tuple[int, int], shared: tuple[list[Folds], Graph | Search, Score | None, float]
) -> Outcome:
    (repeat, fold), (plan, subject, named, prior_size) = item, shared
    return Split(plan[repeat], fold, prior_size).outcome(subject, named, quiet=item != (0, 0))


class CrossValidation(Displayed):
    """`loss` is minus the held-out log-likelihood per row. Smaller is better."""

    def __init__(
        self,
        plan: list[Folds],
        outcomes: list[Outcome],
        score: Score | None,
        method: str | None,
        notes: tuple[str, ...],
    ) -> None:
        dataset, losses = plan[0].dataset, Losses(plan, outcomes)
        self.names, self.repeats, self._arcs = dataset.names, len(plan), [one.arcs for one in outcomes]
        self.score, self.method = score, method
        """The named score and the search. With a search and no score, it is the whole table's default."""
        self.scores = [one.score for one in outcomes]
        """The score of each fold."""
        self.rows, self.loss, self.standard_error = dataset.rows, losses.loss, losses.standard_error
        self.fold_losses, self.node_losses, self._sizes = losses.by_fold, losses.by_node, losses.sizes
        folds = [fold for repeat in plan for fold in repeat.folds]
        self.held_out = [
            fold.rows if dataset.positions is None else dataset.positions[fold.rows] for fold in folds
        ]
        """Each fold's positions in the user's table, repeat after repeat."""
        self.held_out_weights = [dataset.weights_of(*fold) for fold in folds]
        """How much of each of those rows was held out: a row of counts is split between folds."""
        if math.isinf(self.loss):
            nodes = listed(name for name, loss in self.node_rows if math.isinf(loss))
            notes += (
                f"The loss is infinite: a held-out value of {nodes} has probability 0. Raise prior_size.",
            )
            warn(notes[-1])
        self.notes = notes

    @cached_property
    def graphs(self) -> list[Graph]:
        """The DAG of each fold."""
        return [Graph.from_indices(self.names, arcs) for arcs in self._arcs]

    @property
    def repeat_losses(self) -> list[float]:
        """The loss of each repeat."""
        losses, sizes = (each.reshape(self.repeats, -1) for each in (self.fold_losses, self._sizes))
        return np.average(losses, 1, np.where(sizes.any(axis=1, keepdims=True), sizes, 1)).tolist()

    @property
    def fold_rows(self) -> list[tuple[int, int, float, int, float]]:
        each = len(self._arcs) // self.repeats
        columns = zip(self._sizes.tolist(), map(len, self._arcs), self.fold_losses.tolist(), strict=True)
        return [(at // each, at % each, *row) for at, row in enumerate(columns)]

    @property
    def node_rows(self) -> list[tuple[str, float]]:
        return list(zip(self.names, self.node_losses.tolist(), strict=True))

    @property
    def folds(self) -> "pl.DataFrame":
        """Per fold: its held-out rows, the edges of its graph, and its loss."""
        return frame(_FOLDS, self.fold_rows)

    @property
    def nodes(self) -> "pl.DataFrame":
        """Per node: its share of `loss`."""
        return frame(_NODES, self.node_rows)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON, in which an infinite loss is None."""
        return {
            "loss": finite(self.loss),
            "standard_error": finite(self.standard_error),
            "score": self.score and self.score.to_dict(),
            "method": self.method,
            "rows": self.rows,
            "repeats": self.repeats,
            "folds": records(_FOLDS, self.fold_rows),
            "nodes": records(_NODES, self.node_rows),
            "notes": list(self.notes),
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each fold's loss, on these matplotlib axes or on new ones."""
        from pyscore._plots import plot_losses

        return plot_losses(ax, self.fold_losses.reshape(self.repeats, -1), self.loss, self.standard_error)

    def _describe(self) -> tuple[str, list[Section], tuple[str, ...]]:
        subject = f"{self.score!r}, by {self.method}"
        if self.method is None:
            subject = "a fixed graph" + f" under {self.score!r}" * (self.score is not None)
        title = (
            f"Held-out loss {self.loss:.4f} per row (standard error {self.standard_error:.4f}) of {subject}"
            + on_rows(self.rows)
        )
        first = int(self.repeats == 1)
        folds = [(repeat, fold, round(rows), *rest)[first:] for repeat, fold, rows, *rest in self.fold_rows]
        sections = [Section(list(_FOLDS)[first:], folds), Section(list(_NODES), self.node_rows)]
        return title, sections, self.notes
