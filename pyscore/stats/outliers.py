"""Gross values: those that lie far beyond any tail that the rest of their column suggests."""

from typing import NamedTuple

import numpy as np

from pyscore.stats.survey import numbers
from pyscore.table import Dataset

_LEAST_ROWS = 20  # Fewer do not show where a column ends.
_INNER, _OUTER = 0.6, 0.9  # quantiles of the distance from the median
_NORMAL_GROWTH = 1.95  # the ratio of those two in a normal column
_REACH = 2.5  # It puts a normal column's fence 8.7 standard deviations out, and a heavier tail's further.

Fences = dict[int, tuple[float, float]]
"""By column: the lowest and highest value that is not gross."""


class GrossRows(NamedTuple):
    places: np.ndarray
    """Where the rows stand in the user's table."""
    columns: np.ndarray
    """The first column in which each has a gross value."""
    values: np.ndarray


def fences_of(sample: Dataset, ranges: np.ndarray) -> Fences:
    """For the columns that have a gross value somewhere in the table, whose `ranges` are given."""
    cells = np.array([numbers(sample, variable) for variable in range(len(sample.names))])
    cells = cells.take(sample.unit_rows(max(sample.length, 2**14)), axis=1)
    seen = np.count_nonzero(~np.isnan(cells), axis=1)

    def quantile(rising: np.ndarray, share: float) -> np.ndarray:
        return rising[np.arange(len(rising)), (share * np.maximum(seen - 1, 0)).astype(int)]

    if cells.shape[1] < _LEAST_ROWS:
        return {}
    cells.sort()
    medians = quantile(cells, 0.5)
    distances = np.sort(np.abs(cells - medians[:, None]))
    inner, outer = quantile(distances, _INNER), quantile(distances, _OUTER)
    with np.errstate(all="ignore"):  # A column that is mostly one value has no spread to judge by.
        reaches = outer * np.maximum(outer / inner, _NORMAL_GROWTH) ** _REACH
    farthest, fences = np.abs(ranges - medians).max(axis=0), {}
    for variable in np.flatnonzero((farthest > reaches) & (seen >= _LEAST_ROWS)).tolist():
        reach, own = reaches[variable], distances[variable]
        # A real tail thins out step by step, so the fence moves out until the way up to it is nearly empty.
        while 2 * np.count_nonzero((own > reach / 2) & (own <= reach)) > max((own > reach).sum(), 1):
            reach *= 2
        if farthest[variable] > reach:
            fences[variable] = medians[variable] - reach, medians[variable] + reach
    return fences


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
