"""Copies of incomplete rows, to be filled in differently, and how much work that deserves."""

import math
from dataclasses import replace

import numpy as np

from pyscore.table import Dataset
from pyscore.table.missing import Missing

MUCH_MISSING = 0.3
"""With more than this share of a column drawn, its draws can mislead about the other columns too."""
_STACKED_ROWS = 30_000  # A longer table's edges stand so clear of the draws' noise that it needs no copies.
_MOST_COPIES = 10  # which leave a tenth of that noise
_UNMERGED_CELLS = 2**23  # Past this, observations share their draws, and edges pay for that noise.
_NOISY_SHARE = 0.01  # A copy for each such share of the emptiest column leaves noise that no edge feels.


def unmerged(dataset: Dataset) -> Dataset:
    """With a row that stands for several observations split, since each needs draws of its own."""
    units = dataset.units
    if units.max() == 1:
        return dataset
    grain = math.ceil(dataset.rows * len(dataset.names) / _UNMERGED_CELLS)
    pieces = np.ceil(units / grain).astype(np.int64)
    rows = np.arange(dataset.length).repeat(pieces)
    return replace(
        dataset,
        codes=dataset.codes.take(rows, axis=1),
        values=dataset.block(rows),
        weights=(units / pieces)[rows] if grain > 1 else None,
        positions=dataset.places[rows],
    )


def copies_for(dataset: Dataset) -> int:
    emptiest = dataset.absent.max() / dataset.length
    return max(math.ceil(min(_STACKED_ROWS / dataset.length, emptiest / _NOISY_SHARE, _MOST_COPIES)), 1)


def steps_for(dataset: Dataset) -> int:
    """For EM's error to pass below sampling's, if each step leaves the emptiest column's missing share."""
    emptiest = np.clip(dataset.absent.max() / dataset.length, 1e-9, 0.99)
    return math.ceil(math.log(10 * dataset.rows) / (-2 * math.log(emptiest)))


def copied(dataset: Dataset, copies: int) -> Dataset:
    """Fresh arrays, in which the caller must fill in every missing value. Copies share a row's weight."""
    return replace(
        dataset,
        codes=np.tile(dataset.codes, copies),
        values=np.tile(dataset.block(slice(None)), copies),
        weights=np.tile(dataset.weights_or_ones / copies, copies) if copies > 1 else dataset.weights,
        positions=np.tile(dataset.places, copies),
        copies=copies,
        missing=Missing.DROP,
    )


def filled_at_random(dataset: Dataset, copies: int, random: np.random.Generator) -> Dataset:
    """Each missing value as one of its column's others."""
    filled = copied(dataset, copies)
    for at in range(len(dataset.names)):
        rows, seen = np.flatnonzero(filled.is_missing(at)), dataset.column(at)[~dataset.is_missing(at)]
        filled.column(at)[rows] = random.choice(seen, len(rows))
    return filled
