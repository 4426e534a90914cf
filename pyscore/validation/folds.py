"""Which rows are held out or resampled."""

from typing import Any

import numpy as np

from pyscore.errors import PyscoreError, is_number, whole_number
from pyscore.stats.folds import Fold, Folds
from pyscore.table import Dataset

DEFAULT_FOLDS = 10
MOST_LISTED_UNITS = 2**24
"""Up to this many counted units are drawn one by one, so that they fall exactly as repeated rows would."""


def make_folds(
    dataset: Dataset, length: int, folds: Any, repeats: Any, holdout: Any, seed: int
) -> list[Folds]:
    """One set of folds for each repeat. `length` counts the table's rows, with those that `dataset` lacks."""
    repeats, listed = whole_number("repeats", repeats, 1), np.iterable(folds) and not isinstance(folds, str)
    if holdout is not None and (listed or folds != DEFAULT_FOLDS):
        raise PyscoreError("holdout= and folds= are two ways to split the rows. Give one of them.")
    if listed:
        if repeats > 1:
            raise PyscoreError(f"repeats={repeats} would repeat the very same folds. Give folds as a number.")
        return [Folds(dataset, _given(dataset, length, list(folds)))]
    counts = dataset.units
    total = int(counts.sum())
    sizes = _fold_sizes(folds, total) if holdout is None else _holdout_sizes(holdout, total)
    random = np.random.default_rng(seed)
    return [Folds(dataset, draw_without_replacement(counts, sizes, random), repeats) for _ in range(repeats)]


def draw_without_replacement(counts: np.ndarray, sizes: list[int], random: np.random.Generator) -> list[Fold]:
    """Samples of these sizes that share no unit, from rows that hold `counts` of units."""
    total = int(counts.sum())
    if total > max(MOST_LISTED_UNITS, len(counts)):
        # Too many to list, so each unit picks a sample for itself, and the sizes come out nearly right.
        taken = random.multinomial(counts, np.array([*sizes, total - sum(sizes)]) / total).T[:-1]
        return [Fold(np.flatnonzero(units), units[units > 0]) for units in taken]
    samples = np.split(random.permutation(total), np.cumsum(sizes))[:-1]
    if total == len(counts):
        return [Fold(np.sort(sample), np.ones(len(sample), np.int64)) for sample in samples]
    row_of_unit = np.arange(len(counts)).repeat(counts)
    return [Fold(*np.unique(row_of_unit[sample], return_counts=True)) for sample in samples]


def draw_with_replacement(counts: np.ndarray, random: np.random.Generator) -> Fold:
    """As many units as there are."""
    total = int(counts.sum())
    if total > MOST_LISTED_UNITS:
        units = random.multinomial(total, counts / total)
    else:
        times = np.bincount(random.integers(total, size=total), minlength=total)
        units = np.add.reduceat(times, counts.cumsum() - counts)
    return Fold(np.flatnonzero(units), units[units > 0])


def _fold_sizes(folds: Any, total: int) -> list[int]:
    count = whole_number("folds", folds, 2)
    if count > total:
        raise PyscoreError(f"There are {count:,} folds for {total:,} rows. Give no more folds than rows.")
    return [total // count + (fold < total % count) for fold in range(count)]


def _holdout_sizes(holdout: Any, total: int) -> list[int]:
    share = is_number(holdout) and 0 < holdout < 1
    if not (share or (is_number(holdout) and float(holdout) % 1 == 0)):
        raise PyscoreError(f"holdout cannot be {holdout!r}. Give a share such as 0.2, or a number of rows.")
    size = round(holdout * total) if share else int(holdout)
    if not 0 < size < total:
        raise PyscoreError(
            f"holdout={holdout!r} would hold out {size:,} of the {total:,} rows. Leave some on both sides."
        )
    return [size]


def _given(dataset: Dataset, length: int, folds: list[Any]) -> list[Fold]:
    if not folds:
        raise PyscoreError("folds is an empty list. Give a number, or a list of arrays of row positions.")
    owner, stored = np.full(length, -1), np.full(length, -1)
    stored[dataset.places] = np.arange(dataset.length)
    made = []
    for number, fold in enumerate(folds):
        positions = _positions(number, fold, length)
        repeated = np.concatenate([positions[owner[positions] >= 0], positions[1:][np.diff(positions) == 0]])
        if len(repeated):
            other = owner[repeated[0]]
            where = f"twice in fold {number}" if other < 0 else f"in both fold {other} and fold {number}"
            raise PyscoreError(f"Row {repeated[0]} is {where}. Folds must not overlap, so list it once.")
        owner[positions] = number
        rows = stored[positions][stored[positions] >= 0]
        if not len(rows):
            raise PyscoreError(
                f"Fold {number} is empty, as all its rows lack a value or a weight. Merge it with another."
            )
        if len(rows) == dataset.length:
            raise PyscoreError(f"Fold {number} holds out every row. Leave some to train on.")
        made.append(Fold(rows, dataset.units[rows]))
    return made


def _positions(number: int, fold: Any, length: int) -> np.ndarray:
    try:
        positions = np.asarray(list(fold) if isinstance(fold, set | frozenset) else fold)
    except ValueError:
        positions = np.array(None)
    if positions.ndim != 1 or positions.dtype.kind not in "iuf" or (positions != np.floor(positions)).any():
        raise PyscoreError(
            f"Fold {number} is {fold!r:.60}, and not an array of row positions. "
            "Give folds such as [[0, 2], [1, 3]]."
        )
    if not len(positions):
        raise PyscoreError(f"Fold {number} is empty. Give it some rows, or leave it out.")
    if len(outside := positions[(positions < 0) | (positions >= length)]):
        raise PyscoreError(
            f"Fold {number} has row {outside[0]:.0f}, but the rows are counted from 0 to {length - 1}. "
            "Correct it."
        )
    return np.sort(positions.astype(np.int64))
