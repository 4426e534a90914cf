"""Copies of incomplete rows, to be filled in differently, and how much work that deserves."""

import math
from dataclasses import replace

import numpy as np

from pyscore.table import Dataset
from pyscore.table.missing import Missing

_STACKED_ROWS = 30_000  # A longer table's edges stand so clear of the draws' noise that it needs no copies.
_MOST_COPIES = 10  # which leave a tenth of that noise


def copies_for(dataset: Dataset) -> int:
    return min(math.ceil(_STACKED_ROWS / dataset.length), _MOST_COPIES)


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
