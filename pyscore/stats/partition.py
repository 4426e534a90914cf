"""Number the rows by their configuration of some discrete columns. Number 0 marks a missing value."""

from typing import NamedTuple

import numpy as np

from pyscore._jit import inlined, routine, scramble

_GROUPED_ROWS = 2**22  # kept by each thread, at some 20 bytes a row


class Columns(NamedTuple):
    codes: np.ndarray  # (column, row); a missing value's code is the column's level count
    levels: np.ndarray
    weights: np.ndarray  # per row; empty if all are 1


class Numbering(NamedTuple):
    """A hash table that renumbers the configurations that occur, when possible ones outnumber rows."""

    keys: np.ndarray
    numbers: np.ndarray


def numbering(length: int) -> Numbering:
    slots = 2 << length.bit_length()
    return Numbering(np.empty(slots, np.int64), np.empty(slots, np.uint32))


@inlined
def most_cells(length: int) -> int:
    """Past this many, clearing a count for every possible cell costs more than hashing the rows."""
    return min(4 * length + 256, 2**31)


@routine
def partition(columns: Columns, table: Numbering, members: np.ndarray, cell: np.ndarray) -> int:
    """Number each row's configuration of the members, from 1. Gives the highest possible number."""
    cell.fill(1)
    cells = 1
    for column in members:
        cells = refine(columns, table, column, cell, cells)
    return cells


@routine
def refine(columns: Columns, table: Numbering, column: int, cell: np.ndarray, cells: int) -> int:
    codes, levels = columns.codes[column], columns.levels[column]
    if cells * levels <= most_cells(len(cell)):
        for row in range(len(cell)):
            cell[row] = split(cell[row], codes[row], levels)
        return cells * levels
    table.keys.fill(0)
    mask, cells = len(table.keys) - 1, 0
    for row in range(len(cell)):
        if cell[row] == 0 or codes[row] == levels:
            cell[row] = 0
            continue
        key = cell[row] * levels + codes[row]
        slot = (key * 0x1E3779B97F4A7C15 >> 31) & mask  # Fibonacci hashing
        while table.keys[slot] != key and table.keys[slot] != 0:
            slot = (slot + 1) & mask
        if table.keys[slot] == 0:
            cells += 1
            table.keys[slot], table.numbers[slot] = key, cells
        cell[row] = table.numbers[slot]
    return cells


@inlined
def split(cell: int, code: int, levels: int) -> np.uint32:
    """A row's cell once one more column counts."""
    return (
        np.uint32((cell - 1) * levels + code + 1)
        if (cell != 0) & (code != np.uint16(levels))
        else np.uint32(0)
    )


class Groups(NamedTuple):
    """The rows sorted by their configuration of some columns, for the last few sets asked about."""

    columns: Columns
    table: Numbering
    members: np.ndarray  # the question
    cell: np.ndarray
    keys: np.ndarray  # per slot
    cells: np.ndarray  # per slot
    rows: np.ndarray  # per slot: those of cell c are rows[stops[c - 1] : stops[c]]
    stops: np.ndarray  # per slot


def groups(columns: Columns) -> Groups:
    length = columns.codes.shape[1]
    slots = max(2, min(64, _GROUPED_ROWS // length))
    return Groups(
        columns,
        numbering(length),
        np.empty(len(columns.levels), np.int64),
        np.empty(length, np.uint32),
        np.zeros(slots, np.int64),
        np.empty(slots, np.int64),
        np.empty((slots, length), np.uint32),
        np.empty((slots, most_cells(length) + 2), np.uint32),
    )


@routine
def group_rows(work: Groups, size: int) -> int:
    """Sort the rows by the first `size` of `members`, unless that is done. Gives the slot."""
    key = scramble(-2)
    for column in work.members[:size]:
        key = scramble(key ^ column)
    slot = key % len(work.keys)
    if work.keys[slot] == key:
        return slot
    cell, rows, stops = work.cell, work.rows[slot], work.stops[slot]
    work.keys[slot], work.cells[slot] = key, partition(work.columns, work.table, work.members[:size], cell)
    stops[: work.cells[slot] + 2] = 0
    for number in cell:
        stops[number + 1] += 1
    for number in range(work.cells[slot]):
        stops[number + 1] += stops[number]
    for row in range(len(cell)):
        rows[stops[cell[row]]] = row
        stops[cell[row]] += 1
    return slot
