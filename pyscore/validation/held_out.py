"""Choose a score and learn a graph on a fold's training rows, and say how they do on the rest."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from pyscore.errors import PyscoreError, listed, warn
from pyscore.graph import Graph
from pyscore.learning import Search
from pyscore.learning.default import Default
from pyscore.network.columns import ModelledColumns, curve_rule
from pyscore.scores import Score
from pyscore.stats.derived import gross_rows_note
from pyscore.stats.folds import Folds
from pyscore.stats.outliers import Fences, fences_of, is_gross
from pyscore.stats.recoding import Categories, Recoding
from pyscore.stats.statistics import Statistics
from pyscore.validation.fitting import arcs_to_fit
from pyscore.validation.learner import Learner, needs_equivalence, quietly_recoded
from pyscore.validation.prediction import Target
from pyscore.validation.sides import Sides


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
        self._recoded: dict[Statistics, Sides] = {}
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
            columns = ModelledColumns(training, recoded.recoding)
            self._recoded[recoded] = Sides(
                self.folds, self.number, self.prior_size, columns, self.held_out, fences
            )
        sides, rule = self._recoded[recoded], curve_rule(score, training)
        losses = sides.losses(arcs, rule) if target is None else sides.predicted(arcs, rule, target)
        return Outcome(score, arcs, sides.fences, *losses)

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
