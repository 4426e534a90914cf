"""A table's columns, modelled as a score reads them. All is learned from these rows, and applies to any."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pyscore.network.families import Rows
from pyscore.network.transforms import LevelScores, NormalScores, Transform
from pyscore.scorer import Scorer
from pyscore.scores import Score
from pyscore.stats.curves import Curve
from pyscore.stats.outliers import Fences
from pyscore.stats.ranks import Ranks
from pyscore.stats.recoding import Categories, Recoding, ranks_of
from pyscore.stats.statistics import Statistics
from pyscore.stats.survey import level_numbers
from pyscore.table import Dataset

CurveRule = Callable[[int, Sequence[int]], dict[int, Curve]]
"""For a node and its parents: the curves that the family uses, by parent."""


class ModelledColumns:
    """`rows` are those of the statistics that the recoding's fences keep."""

    def __init__(self, statistics: Statistics, recoding: Recoding) -> None:
        self.recoding, self._cleaning = (
            recoding,
            cleaning(statistics.dataset, recoding) if recoding else recoding,
        )
        own = Statistics(self._cleaning(statistics.dataset)) if self._cleaning else statistics
        ranked = [at for at, change in recoding.columns.items() if isinstance(change, Ranks)]
        self.transforms = {at: found for at in ranked if (found := _transform(own, at))}
        self.rows = Rows.of(own, self.transforms)

    def read(self, statistics: Statistics, fences: Fences) -> Rows:
        """Other rows of the table, inside the `fences`. Values that are no level of ours share a new one."""
        opened = {
            at: replace(own, levels=(*own.levels, "(new)"), rarest=len(own.levels))
            for at, own in self._cleaning.columns.items()
            if isinstance(own, Categories)
        }
        recoding = Recoding(fences, opened)
        return Rows.of(Statistics(recoding(statistics.dataset)) if recoding else statistics, self.transforms)


def cleaning(dataset: Dataset, recoding: Recoding) -> Recoding:
    """The part of a recoding that keeps the user's units: errors go, and codes become levels."""
    kept, columns = Recoding(recoding.fences)(dataset), {}
    for at, levels in enumerate(dataset.levels):
        if levels is None and isinstance(recoding.columns.get(at), Categories):
            columns[at] = Categories.of(kept, at)
        elif levels and recoding.fences and dataset.order[at] != "none":
            # A code such as 999 goes with its rows, but a level that was only declared stays.
            before, after = (np.isin(np.arange(len(levels)), rows.column(at)) for rows in (dataset, kept))
            (low, high), numbers = recoding.fences.get(at, (-np.inf, np.inf)), level_numbers(dataset, at)
            if not (stay := after | (~before & (low <= numbers) & (numbers <= high))).all():
                codes = np.flatnonzero(stay)
                columns[at] = Categories(codes, tuple(levels[code] for code in codes), 0)
    return Recoding(recoding.fences, columns)


def _transform(statistics: Statistics, variable: int) -> Transform | None:
    sample = statistics.sample()
    if levels := sample.levels[variable]:
        return LevelScores(ranks_of(sample, variable)(np.arange(len(levels))))
    seen = ~sample.is_missing(variable)
    return NormalScores.of(sample.column(variable)[seen], sample.weights_or_ones[seen], sample.units[seen])


def curve_rule(score: Score, statistics: Statistics) -> CurveRule | None:
    """None if all effects are straight."""
    curves = {at: curve for at, curve in score.curves(score.recoded(statistics)).items() if curve.width}
    if not curves:
        return None
    bent = Scorer(score, statistics).binding.bent
    return lambda node, parents: {at: curves[at] for at in bent(node, parents) if at in curves}
