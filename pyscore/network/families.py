"""The values of a node and of its parents, in the form that distributions take them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyscore.table import Dataset


class Parents(NamedTuple):
    codes: np.ndarray  # (discrete parent, row)
    values: np.ndarray  # (continuous parent, row)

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


def family_of(dataset: Dataset, node: int, parents: Sequence[int]) -> Family:
    rows: np.ndarray | slice = slice(None)
    if not dataset.missing.complete:
        rows = np.flatnonzero(~np.any([dataset.is_missing(member) for member in (node, *parents)], axis=0))
    given = parents_of(dataset, parents).take(rows)
    return Family(dataset.column(node)[rows], given, dataset.weights_or_ones[rows], rows)
