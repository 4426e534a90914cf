"""Fit a graph on a fold's training rows, and measure its loss on the rest."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from pyscore.errors import PyscoreError
from pyscore.graph.edges import parent_lists
from pyscore.network.columns import CurveRule, ModelledColumns
from pyscore.network.em import Structure, fit_network
from pyscore.network.fitting import fit_node
from pyscore.network.gaussian import normal_log_density
from pyscore.network.inference.evidence import log_likelihood_parts
from pyscore.network.inference.network import Network
from pyscore.network.inference.sampling import ROW_SAMPLES, Sampling
from pyscore.network.likelihood import log_likelihood
from pyscore.network.node import Node
from pyscore.stats.curves import Curve
from pyscore.stats.folds import Folds
from pyscore.stats.outliers import Fences, is_gross
from pyscore.stats.regression import prediction_errors
from pyscore.stats.statistics import Statistics
from pyscore.table import Dataset
from pyscore.validation.prediction import Target, row_losses


class Losses(NamedTuple):
    """The last fields of an `Outcome`."""

    size: float
    losses: np.ndarray
    rows: np.ndarray
    variance: float = 0.0
    log_loss: float | None = None


class Sides:
    """A fold's two sides under one recoding, with the losses of the families that it has seen."""

    def __init__(
        self,
        folds: Folds,
        number: int,
        prior_size: float,
        training: ModelledColumns,
        held_out: Statistics,
        fences: Fences,
    ) -> None:
        self._folds, self._number, self._prior_size, self._columns = folds, number, prior_size, training
        self.fences, self.size = fences, float(folds.sizes[number])
        if fences:
            dataset, fold = folds.dataset, folds.folds[number]
            self.size = float(dataset.weights_of(*fold) @ ~is_gross(dataset, fences).any(axis=0)[fold.rows])
        self._held_out = self._columns.read(held_out, fences)
        self._known: dict[tuple[Any, ...], tuple[float, float]] = {}
        self._known_graphs: dict[tuple[Any, ...], Losses] = {}

    def losses(self, arcs: np.ndarray, rule: CurveRule | None) -> Losses:
        training, held_out = self._columns.rows.own, self._held_out.own
        size = len(training.names)
        if not self.size:
            return Losses(0, np.zeros(size), np.zeros(size), np.inf)
        if training.missing.estimated:
            return self._losses_of_observed(arcs, rule)
        if len(self._folds.folds) == 1:
            return self._losses_with_variance(arcs, rule)
        totals, rows = np.full(size, np.nan), np.full(size, held_out.rows)
        if self._folds.known_by_moments and not (self._columns.recoding.columns or rule):
            # All regular regressions in one call, which keeps tuning from taking half as long again.
            variances, errors = prediction_errors(training.moments, held_out.moments, arcs)
            with np.errstate(all="ignore"):
                totals = rows * normal_log_density(errors, variances)
        if left := np.flatnonzero(~np.isfinite(totals)).tolist():
            families = parent_lists(size, arcs)
            # Threads that start at opposite ends do not count the same family at once.
            for node in left[:: -1 if self._number % 2 else 1]:
                parents = families[node]
                curves = rule(node, parents) if rule else {}
                if (key := (node, parents, *curves.items())) not in self._known:
                    fitted = self._fitted(node, parents, curves)
                    self._known[key] = log_likelihood(fitted, self._held_out, node, parents)
                totals[node], rows[node] = self._known[key]
        return Losses(self.size, -totals, rows)

    def predicted(self, arcs: np.ndarray, rule: CurveRule | None, target: Target) -> Losses:
        """Over the held-out rows that hold the target."""
        training, rows = self._columns.rows.own, self._held_out.own.dataset
        rows, levels = rows.where(~rows.is_missing(target.node)), training.levels[target.node]
        if not rows.length:
            return Losses(0, np.zeros(1), np.zeros(1), np.inf, 0 if levels else None)
        whole = training.missing.complete and rows.missing.complete
        network = self._network(target.arcs_that_matter(arcs) if whole else arcs, rule)
        new_level = self._prior_size / len(levels) / (training.rows + self._prior_size) if levels else 0
        losses, log_losses = row_losses(network, rows, target, new_level)
        weights, total = rows.weights_or_ones, float((losses * rows.weights_or_ones).sum())
        size = rows.rows * self.size / self._held_out.own.rows  # A fold scales sampling weights by itself.
        variance = _variance_of_mean(losses, rows)
        log_loss = None if log_losses is None else float((log_losses * weights).sum())
        return Losses(size, np.array([total]), np.array([rows.rows]), variance, log_loss)

    def _fitted(self, node: int, parents: tuple[int, ...], curves: Mapping[int, Curve]) -> Node:
        with self._naming_the_fold():
            return fit_node(self._columns, node, parents, curves, self._prior_size)

    def _network(self, arcs: np.ndarray, rule: CurveRule | None) -> Network:
        structure = Structure.of(len(self._held_out.own.names), arcs, rule, self._prior_size)
        with self._naming_the_fold():
            return Network(fit_network(self._columns, structure), structure.parents)

    @contextmanager
    def _naming_the_fold(self) -> Iterator[None]:
        try:
            yield
        except PyscoreError as error:
            raise PyscoreError(f"In the training rows of fold {self._number}: {error}") from None

    def _losses_of_observed(self, arcs: np.ndarray, rule: CurveRule | None) -> Losses:
        """Every graph answers for the same cells: all that the held-out rows have."""
        dataset, key = self._held_out.own.dataset, (arcs.tobytes(), rule)
        if key not in self._known_graphs:
            by_node, by_row = log_likelihood_parts(
                self._network(arcs, rule), dataset, Sampling(ROW_SAMPLES, (0,))
            )
            rows, variance = np.full(len(by_node), dataset.rows), _variance_of_mean(by_row, dataset)
            self._known_graphs[key] = Losses(self.size, -by_node, rows, variance)
        return self._known_graphs[key]

    def _losses_with_variance(self, arcs: np.ndarray, rule: CurveRule | None) -> Losses:
        """A lone fold's rows must tell how uncertain its loss is."""
        dataset, sums = self._held_out.own.dataset, []
        deviations = np.zeros(dataset.length)
        with np.errstate(all="ignore"):
            for node, parents in enumerate(parent_lists(len(dataset.names), arcs)):
                fitted = self._fitted(node, parents, rule(node, parents) if rule else {})
                family = self._held_out.family(node, parents)
                total, rows = np.array(log_likelihood(fitted, self._held_out, node, parents))
                sums.append((-total, rows))
                logs = fitted.log_density(family.outcome, family.parents)
                deviations[family.rows] += (logs - total / rows) * dataset.rows / rows
        losses, counts = np.array(sums).T
        return Losses(self.size, losses, counts, _variance_of_mean(deviations, dataset))


def _variance_of_mean(by_row: np.ndarray, dataset: Dataset) -> float:
    """Infinite where the rows cannot tell."""
    with np.errstate(all="ignore"):
        deviations = by_row - np.average(by_row, weights=dataset.weights)
        squares = np.average(deviations**2, weights=dataset.weights)
    return float(squares / (dataset.rows - 1)) if dataset.rows > 1 and np.isfinite(squares) else np.inf
