"""Learn and fit on a fold's training rows, and measure the loss on the rest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyscore._work import Job
from pyscore.errors import PyscoreError, listed
from pyscore.graph.edges import parent_lists
from pyscore.stats.cholesky import cholesky
from pyscore.stats.moments import Moments, merged, moments_of
from pyscore.stats.partition import Columns, numbering
from pyscore.stats.statistics import Statistics
from pyscore.table import Dataset
from pyscore.table.weights import row_weight
from pyscore.validation import kernels
from pyscore.validation.discrete import prior_share
from pyscore.validation.folds import Fold
from pyscore.validation.nodes import fit_node, log_densities, summed_loss
from pyscore.validation.samples import Learner

_MOST_MOMENT_CELLS = 2**25
_WIDEST_MOMENTS = 1000
_ROWS_WORTH_A_MERGE = 30


class Outcome(NamedTuple):
    """One graph on one fold."""

    arcs: np.ndarray
    losses: np.ndarray  # per node: summed over the held-out rows that are complete for its family
    rows: np.ndarray  # per node: the weight of those rows
    variance: float  # of the loss of a held-out row, if the fold is its repeat's only one


class Repeat:
    """Folds that do not overlap, and what they can share."""

    def __init__(self, dataset: Dataset, folds: list[Fold], prior_size: float, repeats: int) -> None:
        self.dataset, self.folds, self.prior_size = dataset, folds, prior_size
        rest = self.without(Fold(*map(np.concatenate, zip(*folds, strict=True))))
        parts = [*folds, rest] if len(rest.rows) else folds
        rows, units = map(np.concatenate, zip(*parts, strict=True))
        stops = np.cumsum([0, *(len(one.rows) for one in parts)])
        self._parts = kernels.Parts(rows.astype(np.uint32), dataset.weights_of(rows, units), stops)
        self.row_weights = np.ones(len(folds))
        """Per fold: the weight that counts as one row among its training rows."""
        if dataset.weights is not None and dataset.weight_kind == "sampling":
            trained = (np.delete(dataset.weights, fold.rows) for fold in folds)
            self.row_weights[:] = [row_weight("sampling", [weights])[0] for weights in trained]
        self._tables: dict[tuple[int, ...], np.ndarray] = {}
        width = len(dataset.names)
        self.gaussian = not len(dataset.codes) and dataset.missing.complete and width <= _WIDEST_MOMENTS
        self.moments: list[Moments] = []
        """Of each fold and then of any rows in none, if merging them beats reading the rows again."""
        if (
            self.gaussian
            and repeats * len(folds) * width**2 <= _MOST_MOMENT_CELLS
            and dataset.length >= _ROWS_WORTH_A_MERGE * len(folds)
        ):
            seconds = 2e-9 * dataset.length * width
            self.moments = Job().map(
                lambda one: moments_of(dataset, one.rows, dataset.weights_of(*one)), parts, seconds
            )

    def without(self, fold: Fold) -> Fold:
        left = self.dataset.units - np.bincount(*fold, self.dataset.length).astype(np.int64)
        return Fold(np.flatnonzero(left), left[left > 0])

    def table_losses(self, family: tuple[int, ...]) -> np.ndarray:
        """Of a discrete node and its parents, by fold: the loss and the complete rows. It takes one pass."""
        if family not in self._tables:
            dataset, levels = self.dataset, [len(self.dataset.levels[member] or ()) for member in family]
            columns = Columns(dataset.codes[dataset.slots[list(family)]], np.array(levels), np.empty(0))
            numbers = np.empty((2, dataset.length), np.uint32)
            highest = kernels.number_cells(
                columns, numbering(dataset.length), np.arange(len(family)), numbers
            )
            counts, cells = np.zeros((4, highest + 1)), kernels.Parts(*map(np.empty_like, self._parts))
            kernels.merge_cells(numbers[1], self._parts, counts[3], cells)
            prior, out = prior_share(self.prior_size, levels[1:]), np.zeros((len(self.folds), 2))
            kernels.table_losses(numbers, cells, prior * self.row_weights, levels[0], counts, out)
            self._tables[family] = out
        return self._tables[family]


class Split:
    """One fold's two sides. Any number of scores share its statistics."""

    def __init__(self, repeat: Repeat, number: int) -> None:
        self._repeat, self._number, self._fold = repeat, number, repeat.folds[number]
        self._by_rows: tuple[Statistics, Dataset] | None = None
        self._by_moments: tuple[Statistics, kernels.HeldOutMoments] | None = None
        self._losses: dict[tuple[int, ...], tuple[float, float]] = {}

    def _rows(self) -> tuple[Statistics, Dataset]:
        if self._by_rows is None:
            dataset = self._repeat.dataset
            training = dataset.take(*self._repeat.without(self._fold))
            if empty := [dataset.names[variable] for variable in training.empty_columns()]:
                raise PyscoreError(
                    f"Fold {self._number} holds out every value of {listed(empty)}, and leaves none to fit. "
                    "Leave so empty a column out."
                )
            self._by_rows = Statistics(training), dataset.take(*self._fold)
        return self._by_rows

    def _moments(self) -> tuple[Statistics, kernels.HeldOutMoments]:
        if self._by_moments is None:
            dataset, parts, number = self._repeat.dataset, self._repeat.moments, self._number
            # Merged, and never subtracted from the whole: a held-out outlier would cancel every digit.
            if parts:
                training, unit = (
                    merged(parts[:number] + parts[number + 1 :]),
                    self._repeat.row_weights[number],
                )
                training = replace(training, rows=training.rows / unit, scatter=training.scatter / unit)
            else:
                training = self._rows()[0].moments
            held = (
                parts[number]
                if parts
                else moments_of(dataset, self._fold.rows, dataset.weights_of(*self._fold))
            )
            shift = (held.origin - training.origin) + (held.offset - training.offset)
            self._by_moments = (
                Statistics(dataset).with_moments(training),
                kernels.HeldOutMoments(held.scatter, shift, held.rows),
            )
        return self._by_moments

    def outcome(self, candidate: Learner | np.ndarray) -> Outcome:
        """Of a fixed graph's arcs, or of the graph that a learner finds in the training rows."""
        arcs = self._learned(candidate) if isinstance(candidate, Learner) else candidate
        repeat, size = self._repeat, len(self._repeat.dataset.names)
        if len(repeat.folds) == 1:
            return self._row_by_row(arcs)
        losses, rows = np.full(size, np.nan), np.full(size, repeat.dataset.weights_of(*self._fold).sum())
        if repeat.gaussian:
            training, held = self._moments()
            work = cholesky(int(np.bincount(arcs[:, 1], minlength=1).max()) + 1)
            by_head = arcs[np.lexsort(arcs.T)]
            kernels.gaussian_losses(training.moments.scatter, training.rows, held, by_head, work, losses)
        if len(left := np.flatnonzero(~np.isfinite(losses))):
            parents = parent_lists(size, arcs)
            # Threads that start at opposite ends do not repeat each other's tables.
            for node in left[:: -1 if self._number % 2 else 1].tolist():
                losses[node], rows[node] = self._family_loss(node, parents[node])
        return Outcome(arcs, losses, rows, 0.0)

    def _learned(self, learner: Learner) -> np.ndarray:
        by_moments = self._repeat.moments and not learner.score.needs_rows
        training = (self._moments() if by_moments else self._rows())[0]
        return learner.found(training, training.rows / self._repeat.dataset.rows).arcs

    def _family_loss(self, node: int, parents: tuple[int, ...]) -> Sequence[float]:
        family = (node, *parents)
        if all(map(self._repeat.dataset.levels.__getitem__, family)):
            return self._repeat.table_losses(family)[self._number].tolist()
        if family not in self._losses:
            self._losses[family] = summed_loss(self._log_densities(node, parents), self._rows()[1])
        return self._losses[family]

    def _log_densities(self, node: int, parents: tuple[int, ...]) -> np.ndarray:
        training, held = self._rows()
        try:
            return log_densities(
                fit_node(training, node, parents, self._repeat.prior_size), held, node, parents
            )
        except PyscoreError as error:
            raise PyscoreError(f"In the training rows of fold {self._number}: {error}") from None

    def _row_by_row(self, arcs: np.ndarray) -> Outcome:
        """A lone fold has no others to be compared with, so its rows must tell how uncertain the loss is."""
        held = self._rows()[1]
        sums, deviations = [], np.zeros(held.length)
        with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
            for node, parents in enumerate(parent_lists(len(held.names), arcs)):
                logs = self._log_densities(node, parents)
                loss, rows = np.array(summed_loss(logs, held))
                sums.append((loss, rows))
                deviations += np.where(np.isnan(logs), 0, (logs + loss / rows) * held.rows / rows)
            squares = np.average(deviations**2, weights=held.weights)
        variance = squares * held.rows / (held.rows - 1) if held.rows > 1 and np.isfinite(squares) else np.inf
        losses, counts = np.array(sums).T
        return Outcome(arcs, losses, counts, float(variance))
