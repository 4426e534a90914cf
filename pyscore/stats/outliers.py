"""Gross values: those that lie far beyond any tail that the rest of their column suggests."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from pyscore.stats.survey import numbers
from pyscore.table import Dataset

_LEAST_ROWS = 20  # Fewer do not show where a column ends.
_MOST_UNITS = 2**14  # of a table of counts, written out
_MOST_DOUBLINGS = 40
_INNER, _OUTER = 0.6, 0.9  # quantiles of the distance from the median
_NORMAL_GROWTH = 1.95  # the ratio of those two in a normal column
_REACH = 2.5  # It puts a normal column's fence 8.7 standard deviations out, and a heavier tail's further.

Fences = dict[int, tuple[float, float]]
"""By column: the lowest and highest value that is not gross."""


class Bulk(NamedTuple):
    """By column: its median, and how far from that a value is still likely. NaN if a sample cannot tell."""

    medians: np.ndarray
    reaches: np.ndarray


class GrossRows(NamedTuple):
    places: np.ndarray
    """Where the rows stand in the user's table."""
    columns: np.ndarray
    """The first column in which each has a gross value."""
    values: np.ndarray


def fences_of(
    bulk: Bulk, ranges: np.ndarray, by_chunk: Callable[..., list[np.ndarray]], idle: bool = False
) -> Fences:
    """For the columns that have a gross value. `ranges` and `by_chunk` speak for the whole table.

    With `idle`, also those that none of its values pass, for other rows whose `ranges` these are.
    """
    medians, reaches = bulk
    suspects = np.flatnonzero(np.abs(ranges - medians).max(axis=0) > reaches).tolist()
    if not suspects:
        return {}
    tails = np.sum(by_chunk(partial(_doublings, {at: (medians[at], reaches[at]) for at in suspects})), axis=0)
    fences = {}
    for at, tail in zip(suspects, tails, strict=True):
        # A real tail thins out step by step, so the fence moves out until the way up to it is nearly empty.
        beyond = tail.sum() - tail.cumsum()
        steps = int((4 * tail <= beyond).argmax())
        if beyond[steps] or idle:
            fences[at] = medians[at] - reaches[at] * 2**steps, medians[at] + reaches[at] * 2**steps
    return fences


def bulk_of(sample: Dataset) -> Bulk:
    cells = np.array([numbers(sample, variable) for variable in range(len(sample.names))])
    cells = cells.take(sample.unit_rows(max(sample.length, _MOST_UNITS)), axis=1)
    seen = np.count_nonzero(~np.isnan(cells), axis=1)

    def quantile(rising: np.ndarray, share: float) -> np.ndarray:
        places = (share * np.maximum(seen - 1, 0)).astype(int)
        return np.where(seen >= _LEAST_ROWS, rising[np.arange(len(rising)), places], np.nan)

    cells.sort()
    medians = quantile(cells, 0.5)
    distances = np.sort(np.abs(cells - medians[:, None]))
    inner, outer = quantile(distances, _INNER), quantile(distances, _OUTER)
    with np.errstate(all="ignore"):  # A column that is mostly one value has no spread to judge by.
        return Bulk(medians, outer * np.maximum(outer / inner, _NORMAL_GROWTH) ** _REACH)


def _doublings(bulks: dict[int, tuple[float, float]], dataset: Dataset) -> np.ndarray:
    """By column: how many values lie between half its reach and all of it, between that and double, ..."""
    counts, units = np.zeros((len(bulks), _MOST_DOUBLINGS + 1)), dataset.units
    for own, (variable, (median, reach)) in zip(counts, bulks.items(), strict=True):
        distances = np.abs(numbers(dataset, variable) - median)
        far = np.flatnonzero(distances > reach / 2)
        steps = np.ceil(np.log2(distances[far]) - np.log2(reach)).clip(0, _MOST_DOUBLINGS)
        own[:] = np.bincount(steps.astype(int), units[far], len(own))
    return counts


def is_gross(dataset: Dataset, fences: Fences) -> np.ndarray:
    """A (fenced column, row) array."""
    found = np.empty((len(fences), dataset.length), bool)
    for marks, (variable, (low, high)) in zip(found, fences.items(), strict=True):
        cells = numbers(dataset, variable)
        marks[:] = (cells < low) | (cells > high)
    return found


def gross_rows(dataset: Dataset, fences: Fences) -> GrossRows:
    rows = dataset.where(is_gross(dataset, fences).any(axis=0))
    first = is_gross(rows, fences).argmax(axis=0)
    values = np.array([numbers(rows, variable) for variable in fences])[first, np.arange(rows.length)]
    return GrossRows(rows.places, np.array(list(fences))[first], values)
