"""The values of a node and of its parents, in the form that distributions take them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from pyscore.network.transforms import Transform
from pyscore.stats.recoding import Recoding
from pyscore.stats.statistics import Statistics
from pyscore.table import Dataset


class Parents(NamedTuple):
    codes: np.ndarray  # (discrete parent, row)
    values: np.ndarray  # (continuous parent, row). A ranked parent is here, as its normal scores.

    def take(self, rows: np.ndarray | slice) -> "Parents":
        return Parents(self.codes[:, rows], self.values[:, rows])


class Family(NamedTuple):
    """Over the `rows` of a dataset that are complete for it."""

    outcome: np.ndarray
    parents: Parents
    weights: np.ndarray
    rows: np.ndarray | slice


def by_kind(levels: Sequence[object], parents: Sequence[int]) -> tuple[list[int], list[int]]:
    """The discrete parents, and the continuous ones."""
    return [p for p in parents if levels[p] is not None], [p for p in parents if levels[p] is None]


def parents_of(dataset: Dataset, parents: Sequence[int]) -> Parents:
    discrete, continuous = by_kind(dataset.levels, parents)
    values = np.array([dataset.column(parent) for parent in continuous]).reshape(-1, dataset.length)
    return Parents(dataset.codes[dataset.slots[discrete]], values)


class Rows(NamedTuple):
    """The same rows in the user's `own` units and levels, and `scaled`, with ranked columns as scores."""

    own: Statistics
    scaled: Statistics

    @classmethod
    def of(cls, own: Statistics, transforms: Mapping[int, Transform]) -> Self:
        return cls(own, Statistics(Recoding(columns=transforms)(own.dataset)) if transforms else own)

    def family(self, node: int, parents: Sequence[int]) -> Family:
        """The outcome is in its own units."""
        dataset = self.own.dataset
        rows: np.ndarray | slice = slice(None)
        if not dataset.missing.complete:
            rows = np.flatnonzero(~np.any([dataset.is_missing(at) for at in (node, *parents)], axis=0))
        given = parents_of(self.scaled.dataset, parents).take(rows)
        return Family(dataset.column(node)[rows], given, dataset.weights_or_ones[rows], rows)
