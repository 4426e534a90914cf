"""A node and its parents over the rows that are complete for them, and configurations of discrete columns."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyscore.table import Dataset
from pyscore.validation.kernels import add_up


class Family(NamedTuple):
    groups: np.ndarray  # (discrete parent, row)
    inputs: np.ndarray  # (continuous parent, row)
    outcome: np.ndarray
    weights: np.ndarray

    def take(self, rows: np.ndarray) -> "Family":
        return Family(*(part[..., rows] for part in self))


def by_kind(levels: Sequence[object], parents: Sequence[int]) -> tuple[list[int], list[int]]:
    """The discrete parents, and the continuous ones."""
    return [p for p in parents if levels[p] is not None], [p for p in parents if levels[p] is None]


def family_of(dataset: Dataset, node: int, parents: Sequence[int]) -> tuple[Family, np.ndarray | slice]:
    """The family over its complete rows, and which rows those are."""
    groups, inputs = by_kind(dataset.levels, parents)
    family = Family(
        dataset.codes[dataset.slots[groups]],
        np.array([dataset.column(parent) for parent in inputs]).reshape(-1, dataset.length),
        dataset.column(node),
        np.ones(dataset.length) if dataset.weights is None else dataset.weights,
    )
    if dataset.missing.complete:
        return family, slice(None)
    complete = np.flatnonzero(~np.any([dataset.is_missing(member) for member in (node, *parents)], axis=0))
    return family.take(complete), complete


def configurations(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of a (column, row) array: the configurations that occur, in order, and each row's among them."""
    length = codes.shape[1]
    numbers, count = np.zeros(length, np.int64), 1
    for own in codes:
        levels = int(own.max(initial=0)) + 1
        numbers, count = numbers * levels + own, count * levels
        if count > 4 * length:  # So memory follows the rows, and nothing overflows.
            distinct, numbers = np.unique(numbers, return_inverse=True)
            count = len(distinct)
    example = np.full(count, -1)
    example[numbers] = np.arange(length)
    occurs = example >= 0
    return codes[:, example[occurs]], (occurs.cumsum() - 1)[numbers]


def counted(codes: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same configurations, and the weight of each."""
    shape = [highest + 1 for highest in codes.max(axis=1, initial=0).tolist()]
    if len(shape) > 16 or math.prod(shape) >= min(2**16, 256 + codes.shape[1]):
        cells, numbers = configurations(codes)
        return cells, np.bincount(numbers, weights, cells.shape[1])
    numbers = np.zeros(codes.shape[1], np.uint16)
    for own, levels in zip(codes, shape, strict=True):
        numbers *= levels
        numbers += own
    tallies = np.zeros(4 * math.prod(shape))
    add_up(numbers, np.require(weights, float, ["C", "W"]), tallies)
    counts = tallies.reshape(-1, 4).sum(axis=1)
    occupied = np.flatnonzero(counts)
    return np.array(np.unravel_index(occupied, shape), codes.dtype), counts[occupied]


def matched(known: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Each row's position among the known configurations, or -1."""
    count = known.shape[1]
    distinct, numbers = configurations(np.hstack([known, codes]))
    position = np.full(distinct.shape[1], -1)
    position[numbers[:count]] = np.arange(count)
    return position[numbers[count:]]


def rows_by_number(numbers: np.ndarray) -> dict[int, np.ndarray]:
    order = np.argsort(numbers, kind="stable")
    distinct, starts = np.unique(numbers[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts[1:]), strict=False))
