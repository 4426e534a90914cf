"""The statistics of folds and of their training rows, from one pass over the table where that is enough."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyscore._work import Job
from pyscore.stats.cached import cached
from pyscore.stats.contingency import Contingency, NumberedFamily
from pyscore.stats.moments import Moments, merged, moments_of
from pyscore.stats.statistics import Statistics
from pyscore.stats.survey import SAMPLE_CELLS, SCREENING_CELLS, in_sample, ranges_of, sample_rows
from pyscore.table import Dataset
from pyscore.table.weights import row_weight

_MOST_MOMENT_CELLS = 2**25  # 256 MB for all folds
_MOST_COUNT_CELLS = 2**22  # 32 MB for all folds of one family
_ROWS_WORTH_A_MERGE = 30  # Merging two matrices costs as much as the products of about so many rows.
_WIDEST = 1000  # With more columns, a covariance costs more than regressing each family on its rows.


class Fold(NamedTuple):
    rows: np.ndarray  # rising positions in the dataset
    units: np.ndarray  # how many of each row's observations


class Folds:
    """Folds that do not overlap. `repeats` is how many such sets must fit in memory."""

    def __init__(self, dataset: Dataset, folds: Sequence[Fold], repeats: int = 1) -> None:
        self.dataset, self.folds = dataset, folds
        rest = self.complement(Fold(*map(np.concatenate, zip(*folds, strict=True))))
        parts = [*folds, rest] if len(rest.rows) else folds
        self._parts = [(part.rows, dataset.weights_of(*part)) for part in parts]
        self.sizes = np.array([weights.sum() for _, weights in self._parts[: len(folds)]])
        width = len(dataset.names)
        self.known_by_moments = not len(dataset.codes) and dataset.missing.complete and width <= _WIDEST
        self._counts: dict[tuple[int, ...], tuple[Contingency, list[np.ndarray]] | None] = {}
        self._screened: dict[int, Statistics] = {}
        self._moments: list[Moments] = []
        if (
            self.known_by_moments
            and repeats * len(folds) * width**2 <= _MOST_MOMENT_CELLS
            and dataset.length >= _ROWS_WORTH_A_MERGE * len(folds)
        ):
            seconds = 2e-9 * dataset.length * width
            self._moments = Job().map(lambda part: moments_of(dataset, *part), self._parts, seconds)

    def sides(self, number: int) -> tuple[Statistics, Statistics]:
        """A fold's training rows and its held-out rows, each as a table of its own."""
        return _Side(self, number, held_out=False), _Side(self, number, held_out=True)

    def whole(self) -> Statistics:
        """Of all rows, with no second pass for their moments."""
        statistics = Statistics(self.dataset)
        if self._moments:
            statistics.moments = merged(self._moments)
        return statistics

    def complement(self, fold: Fold) -> Fold:
        left = self.dataset.units - np.bincount(*fold, self.dataset.length).astype(np.int64)
        return Fold(np.flatnonzero(left), left[left > 0])

    def moments(self, number: int, held_out: bool) -> Moments | None:
        if not self._moments:
            return None
        # Merged, and never subtracted from the whole: a held-out outlier would cancel every digit.
        return (
            self._moments[number]
            if held_out
            else merged(self._moments[:number] + self._moments[number + 1 :])
        )

    def ranges(self, number: int, held_out: bool) -> np.ndarray:
        ranges = self._ranges[[number]] if held_out else np.delete(self._ranges, number, axis=0)
        return np.array([np.fmin.reduce(ranges[:, 0]), np.fmax.reduce(ranges[:, 1])])

    @cached
    def _ranges(self) -> np.ndarray:
        return np.array([ranges_of(self.dataset.take(rows)) for rows, _ in self._parts])

    def screened(self, number: int) -> Statistics | None:
        """A full sample for screening that several folds share, since it has no row that any holds out.

        The folds form as few groups as leave rows enough outside each. None if that is a group a fold.
        """
        dataset, wanted = self.dataset, sample_rows(SCREENING_CELLS, len(self.dataset.names))
        if dataset.weights is not None:
            return None
        for groups in range(2, len(self.folds)):
            if dataset.length - max(self.sizes[first::groups].sum() for first in range(groups)) >= wanted:
                break
        else:
            return None
        if (group := number % groups) not in self._screened:
            held_out = np.concatenate([fold.rows for fold in self.folds[group::groups]])
            rows = np.delete(np.arange(dataset.length), held_out)
            sample = dataset.take(rows[in_sample(np.arange(len(rows)), wanted / len(rows))])
            self._screened.setdefault(group, Statistics(sample))
        return self._screened[group]

    def counts(self, node: int, parents: Sequence[int]) -> tuple[Contingency, list[np.ndarray]] | None:
        """Of the whole table and of each fold, unless they are too large to keep."""
        if (key := (node, *parents)) not in self._counts:
            family, found = NumberedFamily(self.dataset, node, parents), None
            if len(self._parts) * family.shape[0] * family.shape[1] <= _MOST_COUNT_CELLS:
                counts = [family.count(*part) for part in self._parts]
                found = Contingency(family.configurations, np.sum(counts, axis=0)), counts
            self._counts.setdefault(key, found)
        return self._counts[key]


class _Side(Statistics):
    """Its rows are copied only for what the folds' moments and counts cannot answer."""

    def __init__(self, folds: Folds, number: int, held_out: bool) -> None:
        super().__init__(folds.dataset)
        self._folds, self._number, self._held_out, self._row_weight = folds, number, held_out, 1.0
        if self.has_sampling_weights:
            self._row_weight, _ = row_weight("sampling", [folds.dataset.weights_of(*self._fold())])
        size = folds.sizes[number] if held_out else folds.dataset.rows - folds.sizes[number]
        self.rows = float(size / self._row_weight)

    def _fold(self) -> Fold:
        fold = self._folds.folds[self._number]
        return fold if self._held_out else self._folds.complement(fold)

    @cached
    def dataset(self) -> Dataset:
        return self._folds.dataset.take(*self._fold())

    @cached
    def ranges(self) -> np.ndarray:
        return self._folds.ranges(self._number, self._held_out)

    @cached
    def screened(self) -> Statistics:
        shared = None if self._held_out else self._folds.screened(self._number)
        return shared or Statistics(self.sample(SCREENING_CELLS))

    def sample(self, cells: int | None = None) -> Dataset:
        whole, share = self._folds.dataset, sample_rows(cells or SAMPLE_CELLS, len(self.names)) / self.rows
        if whole.weights is not None or share >= 1:
            return super().sample(cells)

        def drawn() -> Dataset:
            rows = self._fold().rows
            return whole.take(rows[in_sample(np.arange(len(rows)), share)])

        return self.remembered((in_sample, cells), drawn)

    @cached
    def moments(self) -> Moments:
        if (moments := self._folds.moments(self._number, self._held_out)) is None:
            return self._moments_and_notes[0]
        if not self.has_sampling_weights:
            return moments
        return replace(moments, rows=self.rows, scatter=moments.scatter / self._row_weight)

    def contingency(self, node: int, parents: Sequence[int]) -> Contingency:
        if (known := self._folds.counts(node, parents)) is None:
            return super().contingency(node, parents)
        whole, held_out = known[0], known[1][self._number]
        counts = held_out if self._held_out else whole.counts - held_out
        return Contingency(whole.configurations, counts / self._row_weight)
