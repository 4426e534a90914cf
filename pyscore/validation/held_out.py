"""Learn and fit on a fold's training rows, and measure the loss on the rest."""

from typing import NamedTuple

import numpy as np

from pyscore.errors import PyscoreError, listed
from pyscore.graph.edges import parent_lists
from pyscore.network.families import family_of
from pyscore.network.fitting import fit_node
from pyscore.network.gaussian import normal_log_density
from pyscore.network.likelihood import log_likelihood
from pyscore.network.node import Distribution
from pyscore.stats.folds import Folds
from pyscore.stats.regression import prediction_errors
from pyscore.validation.learner import Learner


class Outcome(NamedTuple):
    """One graph on one fold."""

    arcs: np.ndarray
    losses: np.ndarray  # per node: summed over the held-out rows that are complete for its family
    rows: np.ndarray  # per node: how many those are
    variance: float = 0.0  # of the mean loss, if the fold has no others to be compared with


class Split:
    """One fold's two sides. Any number of graphs and scores share their statistics and losses."""

    def __init__(self, folds: Folds, number: int, prior_size: float) -> None:
        self._folds, self._number, self._prior_size = folds, number, prior_size
        self.training, self.held_out = folds.sides(number)
        self._known: dict[tuple[int, ...], tuple[float, float]] = {}
        if not self.training.missing.complete and (empty := self.training.dataset.empty_columns()):
            raise PyscoreError(
                f"Fold {number} holds out every value of {listed(self.training.names[at] for at in empty)}, "
                "and leaves none to fit. Leave so empty a column out."
            )

    def learn(self, learner: Learner, quiet: bool) -> np.ndarray:
        """The arcs that a learner finds in the training rows."""
        return learner.found(self.training, self.training.rows / self._folds.dataset.rows, quiet).arcs

    def outcome(self, arcs: np.ndarray) -> Outcome:
        size = len(self.training.names)
        if len(self._folds.folds) == 1:
            return self._outcome_with_variance(arcs)
        totals, rows = np.full(size, np.nan), np.full(size, self.held_out.rows)
        if self._folds.known_by_moments:
            # All regular regressions in one call, which keeps tuning from taking half as long again.
            variances, errors = prediction_errors(self.training.moments, self.held_out.moments, arcs)
            with np.errstate(all="ignore"):
                totals = rows * normal_log_density(errors, variances)
        if left := np.flatnonzero(~np.isfinite(totals)).tolist():
            parents = parent_lists(size, arcs)
            # Threads that start at opposite ends do not count the same family at once.
            for node in left[:: -1 if self._number % 2 else 1]:
                if (family := (node, *parents[node])) not in self._known:
                    fitted = self._fitted(node, parents[node])
                    self._known[family] = log_likelihood(fitted, self.held_out, node, parents[node])
                totals[node], rows[node] = self._known[family]
        return Outcome(arcs, -totals, rows)

    def _fitted(self, node: int, parents: tuple[int, ...]) -> Distribution:
        try:
            return fit_node(self.training, node, parents, self._prior_size)
        except PyscoreError as error:
            raise PyscoreError(f"In the training rows of fold {self._number}: {error}") from None

    def _outcome_with_variance(self, arcs: np.ndarray) -> Outcome:
        """A lone fold's rows must tell how uncertain its loss is."""
        dataset, sums = self.held_out.dataset, []
        deviations = np.zeros(dataset.length)
        with np.errstate(all="ignore"):
            for node, parents in enumerate(parent_lists(len(dataset.names), arcs)):
                fitted, family = self._fitted(node, parents), family_of(dataset, node, parents)
                total, rows = np.array(log_likelihood(fitted, self.held_out, node, parents))
                sums.append((-total, rows))
                logs = fitted.log_density(family.outcome, family.parents)
                deviations[family.rows] += (logs - total / rows) * dataset.rows / rows
            squares = np.average(deviations**2, weights=dataset.weights)
        variance = squares / (dataset.rows - 1) if dataset.rows > 1 and np.isfinite(squares) else np.inf
        losses, counts = np.array(sums).T
        return Outcome(arcs, losses, counts, float(variance))
