"""Choose, learn and fit on a fold's training rows, and measure the loss on the rest."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from pyscore.errors import PyscoreError, listed, warn
from pyscore.graph import Graph
from pyscore.graph.edges import parent_lists
from pyscore.learning import Search
from pyscore.learning.default import Default
from pyscore.network.columns import CurveRule, ModelledColumns, curve_rule
from pyscore.network.em import Structure, fit_network
from pyscore.network.fitting import fit_node
from pyscore.network.gaussian import normal_log_density
from pyscore.network.inference.evidence import log_likelihood_parts
from pyscore.network.inference.network import Network
from pyscore.network.inference.sampling import ROW_SAMPLES, Sampling
from pyscore.network.likelihood import log_likelihood
from pyscore.network.node import Node
from pyscore.scores import Score
from pyscore.stats.curves import Curve
from pyscore.stats.derived import gross_rows_note
from pyscore.stats.folds import Folds
from pyscore.stats.outliers import Fences, fences_of, is_gross
from pyscore.stats.recoding import Categories, Recoding
from pyscore.stats.regression import prediction_errors
from pyscore.stats.statistics import Statistics
from pyscore.validation.fitting import arcs_to_fit
from pyscore.validation.learner import Learner, needs_equivalence, quietly_recoded
from pyscore.validation.prediction import Target, row_losses


class Outcome(NamedTuple):
    """One graph on one fold."""

    score: Score
    arcs: np.ndarray
    fences: Fences  # Rows outside them were left out of both sides.
    size: float  # the weight of the held-out rows inside them
    losses: np.ndarray  # per node: summed over the held-out rows that are complete for its family
    rows: np.ndarray  # per node: how many those are
    variance: float = 0.0  # of the mean loss, if the fold has no others to be compared with
    log_loss: float | None = None  # summed, for a discrete target. With any target, it is the only node.


class Split:
    """One fold's two sides. Any number of graphs and scores share their statistics and losses."""

    def __init__(self, folds: Folds, number: int, prior_size: float) -> None:
        self.folds, self.number, self.prior_size = folds, number, prior_size
        self.training, self.held_out = folds.sides(number)
        self._recoded: dict[Statistics, _RecodedSplit] = {}
        if not self.training.missing.complete and (empty := self.training.dataset.empty_columns()):
            raise PyscoreError(
                f"Fold {number} holds out every value of {listed(self.training.names[at] for at in empty)}, "
                "and leaves none to fit. Leave so empty a column out."
            )

    def outcome(
        self,
        subject: Graph | Search,
        named: Score | None,
        settings: Mapping[str, Any] | None = None,
        quiet: bool = True,
        target: Target | None = None,
    ) -> Outcome:
        """Of a graph, or of what a search finds, under the named score or else the training rows' default."""
        training, settings = self.training, settings or {}
        score = _with(named or Default(training, needs_equivalence(subject)).score, settings)
        recoded = quietly_recoded(score, training)
        if isinstance(subject, Search):
            arcs = (
                Learner(score, subject).found(training, training.rows / self.folds.dataset.rows, quiet).arcs
            )
        else:
            arcs = arcs_to_fit(subject, score, training)
        if recoded not in self._recoded:
            open_to_choice = not named and "trimmed" not in settings
            watched = self._measured(recoded.recoding) if open_to_choice else self._trimmed(score)
            fences = recoded.recoding.fences | self._idle_fences(watched)
            self._recoded[recoded] = _RecodedSplit(self, recoded.recoding, fences)
        sides, rule = self._recoded[recoded], curve_rule(score, training)
        if target is None:
            return Outcome(score, arcs, sides.fences, sides.size, *sides.losses(arcs, rule))
        return sides.predicted(score, arcs, rule, target)

    def _measured(self, recoding: Recoding) -> list[int]:
        """The columns in which the default would look for errors."""
        changes, levels = recoding.columns, () if self.training.missing.per_family else self.training.levels
        return [
            at
            for at, own in enumerate(levels)
            if (own is None or at in changes) and not isinstance(changes.get(at), Categories)
        ]

    def _trimmed(self, score: Score) -> list[int]:
        return [at for at, name in enumerate(self.training.names) if name in getattr(score, "trimmed", ())]

    def _idle_fences(self, watched: list[int]) -> Fences:
        """The training rows' fences that only held-out rows pass, and that a recoding therefore lacks."""
        if not watched:
            return {}
        training = self.training
        found = fences_of(training.screened.bulk, self.held_out.ranges, training.by_chunk, idle=True)
        return {at: found[at] for at in watched if at in found and at not in training.fences}


def _with(score: Score, settings: Mapping[str, Any]) -> Score:
    if lacking := [name for name in settings if name not in score.parameters]:
        warn(
            f"Some folds chose {type(score).__name__}, which has no {listed(lacking)} to set. "
            "Name a score to tune it in every fold."
        )
    return score.replace(**{name: value for name, value in settings.items() if name not in lacking})


class _RecodedSplit:
    """A fold's two sides under one recoding, with the losses of the families that it has seen."""

    def __init__(self, split: Split, recoding: Recoding, fences: Fences) -> None:
        self._folds, self._number, self._prior_size = split.folds, split.number, split.prior_size
        self._columns = ModelledColumns(split.training, recoding)
        self.fences, self.size = fences, float(split.folds.sizes[split.number])
        if fences:
            dataset, fold = split.folds.dataset, split.folds.folds[split.number]
            self.size = float(dataset.weights_of(*fold) @ ~is_gross(dataset, fences).any(axis=0)[fold.rows])
        self._held_out = self._columns.read(split.held_out, fences)
        self._known: dict[tuple[Any, ...], tuple[float, float]] = {}
        self._known_graphs: dict[tuple[Any, ...], tuple[np.ndarray, np.ndarray, float]] = {}

    def losses(self, arcs: np.ndarray, rule: CurveRule | None) -> tuple[np.ndarray, np.ndarray, float]:
        """The last three parts of an `Outcome`."""
        training, held_out = self._columns.rows.own, self._held_out.own
        size = len(training.names)
        if not self.size:
            return np.zeros(size), np.zeros(size), np.inf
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
        return -totals, rows, 0.0

    def predicted(self, score: Score, arcs: np.ndarray, rule: CurveRule | None, target: Target) -> Outcome:
        """Over the held-out rows that hold the target."""
        training, rows = self._columns.rows.own, self._held_out.own.dataset
        rows, levels = rows.where(~rows.is_missing(target.node)), training.levels[target.node]
        if not rows.length:
            return Outcome(
                score, arcs, self.fences, 0, np.zeros(1), np.zeros(1), np.inf, 0 if levels else None
            )
        whole = training.missing.complete and rows.missing.complete
        network = self._network(target.arcs_that_matter(arcs) if whole else arcs, rule)
        new_level = self._prior_size / len(levels) / (training.rows + self._prior_size) if levels else 0
        losses, log_losses = row_losses(network, rows, target, new_level)
        weights, total = rows.weights_or_ones, float((losses * rows.weights_or_ones).sum())
        size = rows.rows * self.size / self._held_out.own.rows  # A fold scales sampling weights by itself.
        variance = np.inf
        if rows.rows > 1 and np.isfinite(total):
            variance = float(np.average((losses - total / rows.rows) ** 2, weights=weights)) / (rows.rows - 1)
        log_loss = None if log_losses is None else float((log_losses * weights).sum())
        return Outcome(
            score, arcs, self.fences, size, np.array([total]), np.array([rows.rows]), variance, log_loss
        )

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

    def _losses_of_observed(
        self, arcs: np.ndarray, rule: CurveRule | None
    ) -> tuple[np.ndarray, np.ndarray, float]:
        """Every graph answers for the same cells: all that the held-out rows have."""
        dataset, key = self._held_out.own.dataset, (arcs.tobytes(), rule)
        if key not in self._known_graphs:
            by_node, by_row = log_likelihood_parts(
                self._network(arcs, rule), dataset, Sampling(ROW_SAMPLES, (0,))
            )
            variance = np.inf
            if dataset.rows > 1 and np.isfinite(by_row).all():
                squares = (by_row - by_node.sum() / dataset.rows) ** 2
                variance = float(np.average(squares, weights=dataset.weights)) / (dataset.rows - 1)
            self._known_graphs[key] = -by_node, np.full(len(by_node), dataset.rows), variance
        return self._known_graphs[key]

    def _losses_with_variance(
        self, arcs: np.ndarray, rule: CurveRule | None
    ) -> tuple[np.ndarray, np.ndarray, float]:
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
            squares = np.average(deviations**2, weights=dataset.weights)
        variance = squares / (dataset.rows - 1) if dataset.rows > 1 and np.isfinite(squares) else np.inf
        losses, counts = np.array(sums).T
        return losses, counts, float(variance)


def fold_notes(statistics: Statistics, outcomes: list[Outcome], named: bool) -> tuple[str, ...]:
    """What the folds chose, and a warning of the rows that any left out, by the whole table's numbers."""
    notes, fences = [], Fences()
    if not named:
        kinds = " or ".join(sorted({type(one.score).__name__ for one in outcomes}))
        notes.append(f"Each fold chose again from its training rows alone, and took {kinds}.")
    for at, (low, high) in (pair for one in outcomes for pair in one.fences.items()):
        known = fences.get(at, (low, high))
        fences[at] = max(low, known[0]), min(high, known[1])
    if fences and is_gross(statistics.dataset, fences).any():
        notes.append(
            f"{gross_rows_note(statistics, fences)}. Where a fold's training rows showed them to be errors, "
            "they were left out of its fit and its loss. To keep them, name a score that trims no column."
        )
        warn(notes[-1])
    return tuple(notes)
