"""Count the rows in each cell of a set of discrete columns.

A set is a base and one more column. Searches try many columns on one base, so the base is kept: as
a bitmap of rows for each occupied cell while those are few, and otherwise as a cell number per row.
"""

import math
from typing import NamedTuple

import numpy as np

from pyscore._jit import copy, kernel, popcount, routine
from pyscore.stats.partition import Columns, Numbering, most_cells, numbering, partition, refine, split

MOST_BITMAP_LEVELS = 16  # where a column's bitmaps take twice the memory of its codes
_MOST_BITMAP_PASSES = 256  # where AND and popcount stop beating a histogram
_BITMAP_BYTES = 2**25  # for the cells of one base, so that long tables keep fewer
_BLOCK = 2048  # rows at a time, whose cell numbers stay in the fastest cache
_BITMAP_KEY, _BITMAP_CELLS, _NUMBER_KEY, _NUMBER_CELLS = range(4)


class Bitmaps(NamedTuple):
    bits: np.ndarray  # (level of any column, word); the last has every row
    first: np.ndarray  # per column: its first level's row in `bits`, or -1 if it has none
    incomplete: np.ndarray  # per column


class Tally(NamedTuple):
    """One thread's scratch. The arrays marked * have two halves: for families and for parent sets."""

    columns: Columns
    bitmaps: Bitmaps
    table: Numbering
    state: np.ndarray  # * the keys and sizes of the bases held
    base_bits: np.ndarray  # *
    base_counts: np.ndarray  # *
    base_cell: np.ndarray  # *
    cell: np.ndarray
    counts: np.ndarray


def bitmaps(columns: Columns) -> Bitmaps:
    suited = (columns.levels <= MOST_BITMAP_LEVELS) & (len(columns.weights) == 0)
    sizes = columns.levels * suited
    length = columns.codes.shape[1]
    bits = _aligned_words(sizes.sum() + 1, (length + 511) // 512 * 8)
    incomplete = columns.codes.max(axis=1, initial=0) == columns.levels
    made = Bitmaps(bits, np.where(suited, sizes.cumsum() - sizes, -1), incomplete)
    flags = np.zeros(_BLOCK, np.uint8)
    _set_bits(columns, made, bits.view(np.uint8), flags, flags.view(np.uint64))
    return made


def _aligned_words(*shape: int) -> np.ndarray:
    """Zeros that start on a cache line. Otherwise each vector would straddle two."""
    words = np.zeros(math.prod(shape) + 8, np.uint64)
    start = -words.ctypes.data % 64 // 8
    return words[start : start - 8].reshape(shape)


@kernel
def _set_bits(
    columns: Columns, made: Bitmaps, octets: np.ndarray, flags: np.ndarray, eights: np.ndarray
) -> None:
    length = columns.codes.shape[1]
    for row in range(0, length, 8):
        octets[-1, row >> 3] = (1 << min(8, length - row)) - 1
    for column in range(len(columns.levels)):
        for start in range(0, length if made.first[column] >= 0 else 0, _BLOCK):
            codes = columns.codes[column, start : start + _BLOCK]
            flags[len(codes) :] = 0
            for level in range(columns.levels[column]):
                for row in range(len(codes)):
                    flags[row] = codes[row] == np.uint8(level)
                out = octets[made.first[column] + level, start >> 3 : (start + len(codes) + 7) >> 3]
                for octet in range(len(out)):
                    # The product moves the low bit of each of eight bytes into the top byte.
                    out[octet] = (eights[octet] * np.uint64(0x0102040810204080)) >> np.uint64(56)


def tally(columns: Columns, bits: Bitmaps) -> Tally:
    length, words = columns.codes.shape[1], bits.bits.shape[1]
    capacity = min(_MOST_BITMAP_PASSES, max(2, _BITMAP_BYTES // (8 * words)))
    return Tally(
        columns,
        bits,
        numbering(length),
        np.full((2, 4), -1),
        _aligned_words(2, capacity, words),
        np.empty((2, capacity), np.int64),
        np.empty((2, length), np.uint32),
        np.empty(max(length, _BLOCK), np.uint32),
        np.empty(max(most_cells(length), capacity * MOST_BITMAP_LEVELS) + 1),
    )


@routine
def count(work: Tally, half: int, key: int, base: np.ndarray, column: int) -> int:
    """Count base + column into `counts[1:]`, with zeros, and give the cells. `key` identifies the base."""
    if _has_bitmaps(work, half, key, base, column):
        return _count_bits(work, half, column)
    cells = _numbered(work, half, key, base)
    return _count_numbers(work, work.base_cell[half], cells, column)


@routine
def count_present(work: Tally, key: int, base: np.ndarray, column: int) -> int:
    """The same for the base alone, over the rows where `column` is not missing."""
    counts, levels, weights = work.counts, work.columns.levels[column], work.columns.weights
    if _has_bitmaps(work, 1, key, base, column):
        cells = _count_bits(work, 1, column) // levels
        for cell in range(cells):
            counts[1 + cell] = counts[1 + cell * levels : 1 + (cell + 1) * levels].sum()
        return cells
    cells = _numbered(work, 1, key, base)
    counts[: cells + 1] = 0.0
    for row in range(work.base_cell.shape[1]):
        if work.columns.codes[column, row] != levels:
            counts[work.base_cell[1, row]] += weights[row] if len(weights) else 1.0
    return cells


@routine
def _has_bitmaps(work: Tally, half: int, key: int, base: np.ndarray, column: int) -> bool:
    """Whether bitmaps are the quicker way. If so, the base's are ready."""
    if work.bitmaps.first[column] < 0:
        return False
    state = work.state[half]
    if state[_BITMAP_KEY] != key:
        state[_BITMAP_KEY], state[_BITMAP_CELLS] = key, _build_bitmaps(work, half, base)
    return 0 <= state[_BITMAP_CELLS] * max(1, work.columns.levels[column] - 1) <= 2 * _MOST_BITMAP_PASSES


@routine
def _numbered(work: Tally, half: int, key: int, base: np.ndarray) -> int:
    state = work.state[half]
    if state[_NUMBER_KEY] != key:
        state[_NUMBER_KEY] = key
        state[_NUMBER_CELLS] = partition(work.columns, work.table, base, work.base_cell[half])
    return state[_NUMBER_CELLS]


@routine
def _build_bitmaps(work: Tally, half: int, base: np.ndarray) -> int:
    """A bitmap for each occupied cell of the base. Gives their number, or -1 if they are too many."""
    cells, counts, bits = work.base_bits[half], work.base_counts[half], work.bitmaps.bits
    possible = 1.0
    for column in base:
        possible *= work.columns.levels[column] if work.bitmaps.first[column] >= 0 else np.inf
    if possible > 4 * len(cells):
        return -1
    counts[0], size = _intersect(bits[-1], bits[-1], cells[0]), 1
    for column in base:
        first = work.bitmaps.first[column]
        for cell in range(size - 1, -1, -1):
            for level in range(1, work.columns.levels[column]):
                if size == len(cells):
                    return -1
                counts[size] = _intersect(cells[cell], bits[first + level], cells[size])
                size += counts[size] > 0
            counts[cell] = _narrow(cells[cell], bits[first])
            if counts[cell] == 0:
                size -= 1
                counts[cell] = _intersect(cells[size], cells[size], cells[cell])
    return size


@routine
def _count_bits(work: Tally, half: int, column: int) -> int:
    levels, first = work.columns.levels[column], work.bitmaps.first[column]
    cells = work.state[half, _BITMAP_CELLS]
    for cell in range(cells):
        rows, left = work.base_bits[half, cell], work.base_counts[half, cell]
        for level in range(levels):
            found = left
            if left and (level < levels - 1 or work.bitmaps.incomplete[column]):
                found, other = 0, work.bitmaps.bits[first + level]
                for word in range(len(rows)):
                    found += popcount(rows[word] & other[word])
            work.counts[1 + cell * levels + level] = found
            left -= found
    return cells * levels


@routine
def _intersect(left: np.ndarray, right: np.ndarray, out: np.ndarray) -> int:
    found = 0
    for word in range(len(out)):
        out[word] = both = left[word] & right[word]
        found += popcount(both)
    return found


@routine
def _narrow(rows: np.ndarray, other: np.ndarray) -> int:
    """`_intersect` in place, which LLVM vectorises only when it can see that the arrays are one."""
    found = 0
    for word in range(len(rows)):
        rows[word] &= other[word]
        found += popcount(rows[word])
    return found


@routine
def _count_numbers(work: Tally, base: np.ndarray, cells: int, column: int) -> int:
    codes, levels, weights = work.columns.codes[column], work.columns.levels[column], work.columns.weights
    dense = cells * levels <= most_cells(len(base))
    if dense:
        cells *= levels
    else:
        copy(work.cell, base)
        cells = refine(work.columns, work.table, column, work.cell[: len(base)], cells)
    counts = work.counts[: cells + 1]
    counts.fill(0.0)
    for start in range(0, len(base), _BLOCK):
        stop = min(start + _BLOCK, len(base))
        block = work.cell[: stop - start] if dense else work.cell[start:stop]
        if dense:
            coarse, detail = base[start:stop], codes[start:stop]
            for row in range(len(block)):
                block[row] = split(coarse[row], detail[row], levels)
        if len(weights):
            shares = weights[start:stop]
            for row in range(len(block)):
                counts[block[row]] += shares[row]
        else:
            for row in range(len(block)):
                counts[block[row]] += 1.0
    return cells
