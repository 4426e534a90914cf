"""The results of cross-validation."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from pyscore._display import Displayed, Section, finite, frame, on_rows, records
from pyscore.errors import PyscoreError, listed, warn
from pyscore.graph import Graph
from pyscore.scores import Score
from pyscore.stats.folds import Folds
from pyscore.validation.held_out import Outcome
from pyscore.validation.losses import Losses

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes

_FOLDS = {"repeat": int, "fold": int, "rows": float, "edges": int, "loss": float}
_NODES = {"node": str, "loss": float}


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

    def _headline(self) -> str:
        return f"loss {self.loss:.4f} per row (standard error {self.standard_error:.4f})"

    def _describe(self) -> tuple[str, list[Section], tuple[str, ...]]:
        subject = f"{self.score!r}, by {self.method}"
        if self.method is None:
            subject = "a fixed graph" + f" under {self.score!r}" * (self.score is not None)
        title = f"Held-out {self._headline()} of {subject}{on_rows(self.rows)}"
        first = int(self.repeats == 1)
        folds = [(repeat, fold, round(rows), *rest)[first:] for repeat, fold, rows, *rest in self.fold_rows]
        sections = [Section(list(_FOLDS)[first:], folds), Section(list(_NODES), self.node_rows)]
        return title, sections, self.notes


class PredictionLoss(CrossValidation):
    """`loss` is the share of rows whose `target` is misclassified, or its mean squared error."""

    def __init__(
        self,
        target: str,
        plan: list[Folds],
        outcomes: list[Outcome],
        score: Score | None,
        method: str | None,
        notes: tuple[str, ...],
    ) -> None:
        if not any(one.size for one in outcomes):
            raise PyscoreError(f"No held-out row has a value of {target!r}. Hold out others.")
        if len({one.log_loss is None for one in outcomes}) > 1:
            raise PyscoreError(
                f"Some folds read {target!r} as categories, and others as numbers. "
                "Say which it is with discrete= or continuous=."
            )
        self.target, self.kind = target, "squared error"
        self.log_loss: float | None = None
        """For a discrete target: minus the mean log probability of its true level."""
        super().__init__(plan, outcomes, score, method, notes)
        self.rows = (
            float(sum(one.size for one in outcomes) / len(plan)) if len(outcomes) > len(plan) else self.rows
        )
        if outcomes[0].log_loss is not None:
            logs = Losses(plan, [one._replace(losses=np.array([one.log_loss])) for one in outcomes])
            self.kind, self.log_loss = "classification error", logs.loss
        if self.log_loss == math.inf:
            self.notes += ("The log loss is infinite: a held-out row has probability 0. Raise prior_size.",)
            warn(self.notes[-1])

    @property
    def node_rows(self) -> list[tuple[str, float]]:
        return [(self.target, self.loss)]

    def to_dict(self) -> dict[str, Any]:
        return {
            "target": self.target,
            "kind": self.kind,
            "log_loss": finite(self.log_loss),
        } | super().to_dict()

    def _headline(self) -> str:
        logs = "" if self.log_loss is None else f" and log loss {self.log_loss:.4f}"
        return (
            f"{self.kind} {self.loss:.4f} (standard error {self.standard_error:.4f}){logs} for {self.target},"
        )
