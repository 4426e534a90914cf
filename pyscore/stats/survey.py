"""A first look at a table of any size: a sample of its rows, and the range of each column."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyscore._work import Job, serial_blas
from pyscore.table import Dataset
from pyscore.table.numerals import number_in

SAMPLE_CELLS = 2**22  # Smaller tables, which are never streamed, are their own sample.
SCREENING_CELLS = 2**17  # which take some 20 ms to screen
_LEAST_ROWS = 2000  # however many the columns
_GOLDEN = np.uint32(0x9E3779B9)  # 2³² times the golden ratio's fractional part


def sample_rows(cells: int, columns: int) -> int:
    return max(cells // columns, _LEAST_ROWS)


def thinned(dataset: Dataset, share: float) -> Dataset:
    """About this share of the rows, spread evenly and with no period that the table could have too.

    A row's place in the user's table decides, so it makes no difference how the table is cut into chunks,
    and a thinner sample is part of a thicker one.
    """
    if share >= 1:
        return dataset
    return dataset.where(in_sample(dataset.places, share))


def in_sample(places: np.ndarray, share: float) -> np.ndarray:
    """Marks the places that `thinned` keeps."""
    return places.astype(np.uint32) * _GOLDEN < share * 2**32


def stacked(chunks: Sequence[Dataset]) -> Dataset:
    """The rows of several chunks as one dataset."""
    return replace(
        chunks[0],
        codes=np.hstack([chunk.codes for chunk in chunks]),
        values=np.hstack([chunk.block(slice(None)) for chunk in chunks]),
        weights=None if chunks[0].weights is None else np.concatenate([chunk.weights for chunk in chunks]),
        positions=np.concatenate([chunk.places for chunk in chunks]),
    )


def level_numbers(dataset: Dataset, variable: int) -> np.ndarray:
    """The number that each level stands for: its own if they are ordered numerals, and otherwise its code."""
    levels = dataset.levels[variable] or ()
    if dataset.order[variable] != "none":
        numerals = np.array([number_in(level) for level in levels])
        if (np.diff(numerals) > 0).all() and np.isfinite(numerals).all():
            return numerals
    return np.arange(len(levels), dtype=float)


def numbers(dataset: Dataset, variable: int) -> np.ndarray:
    """Any column as numbers, with NaN where missing."""
    cells = dataset.column(variable)
    if dataset.levels[variable] is None:
        return cells
    return np.append(level_numbers(dataset, variable), np.nan).take(cells)


def ranges_of(dataset: Dataset) -> np.ndarray:
    """The lowest and highest of each column's `numbers`. Levels count whether or not they occur."""
    found = np.empty((2, len(dataset.names)))
    continuous, values = np.array([levels is None for levels in dataset.levels]), dataset.values

    def of_columns(cells: np.ndarray) -> np.ndarray:
        """In pieces that are still in the cache for the second extreme."""
        pieces = np.array_split(cells, 1 + cells.size // SCREENING_CELLS, axis=-1)
        ends = [[end.reduce(piece, -1, initial=np.nan) for end in (np.fmin, np.fmax)] for piece in pieces]
        return np.array([np.fmin.reduce(ends)[0], np.fmax.reduce(ends)[1]])

    if isinstance(values, np.ndarray):  # In row order, it would be read many times over column by column.
        found[:, continuous] = of_columns(values)
    elif values:
        found[:, continuous] = np.transpose(
            Job().map(of_columns, values, 2e-10 * len(values) * dataset.length)
        )
    for variable in np.flatnonzero(~continuous).tolist():
        found[:, variable] = level_numbers(dataset, variable)[[0, -1]] if dataset.levels[variable] else 0
    return found


def observed_together(dataset: Dataset) -> np.ndarray:
    """By pair of variables: the weight of the rows that have both."""
    seen, weights = (
        np.array([~dataset.is_missing(at) for at in range(len(dataset.names))]),
        dataset.weights_or_ones,
    )
    complete = seen.all(axis=0)
    total, rest = np.full((len(seen), len(seen)), weights[complete].sum()), np.flatnonzero(~complete)
    with serial_blas():
        for rows in np.array_split(rest, 1 + len(rest) // _LEAST_ROWS):
            total += (seen[:, rows] * weights[rows]) @ seen[:, rows].T
    return total
