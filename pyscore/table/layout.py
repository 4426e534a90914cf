"""What the rows of a text file or spreadsheet are for: a title, the header, or values."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np

from pyscore._files import Row
from pyscore.errors import PyscoreError, listed
from pyscore.table.column_reader import MISSING_MARKERS
from pyscore.table.columns import Column, Text
from pyscore.table.numerals import decimal_mark, is_number, may_be_grouped

HEAD_ROWS = 40  # More than twice the length of any usual title, so that the lower half is values.


class Sheet(NamedTuple):
    """A file's table."""

    names: list[str]
    columns: Sequence[Column]
    notes: list[str]


class Layout(NamedTuple):
    """What the first rows show."""

    names: list[str]
    """Empty for a column of row labels."""
    line: int
    """The header's line."""
    first_line: int
    """That of the first values, or 0 if there are none."""
    text_columns: list[int]
    """Those that start with a word, or with numerals that have two readings."""
    mark: str
    """The decimal mark, if the first rows show it."""
    notes: list[str]


def lay_out(rows: Iterator[Row]) -> tuple[Layout, Iterable[Row]]:
    """Tell the title, the header and the body apart."""
    head = list(islice(rows, HEAD_ROWS))
    if not head:
        raise PyscoreError("The table is empty. It needs a row of column names, then rows of values.")
    cells = [row for _, row in head]
    lower = cells[len(cells) // 2 :]
    width = Counter(map(len, lower)).most_common(1)[0][0]
    used = len({at for row in lower for at, cell in enumerate(row[:width]) if cell})
    start = next((at for at in range(len(cells)) if _is_header(cells[at:], width, used)), 0)
    if start and _holds_values(cells[start:]) and len(words := " ".join(cells[start - 1]).split()) == width:
        start -= 1  # Tetrad takes any white space for a separator, so a header may differ from its rows.
        cells[start] = words
    line, names, sample = head[start][0], cells[start], cells[start + 1 :]
    if len(names) == width - 1 and any(row[-1] for row in sample) and _has_row_labels(sample):
        names = ["", *names]  # R's write.table gives them no cell in the header.
    elif _holds_values([names, *sample]):
        raise PyscoreError(
            f"Line {line} holds values ({listed(names, 3)}), not names. Add a row of column names."
        )
    while not names[-1]:  # Some programs end each row with a separator.
        names = names[:-1]
    notes = [f"Skipped the title above the column names in line {line}."] if start else []
    mark = decimal_mark([cell for row in sample for cell in row[:500]])  # More columns would only cost time.
    cells_by_column = islice(zip_longest(*sample, fillvalue=""), len(names))
    worded = [at for at, column in enumerate(cells_by_column) if _needs_text(column, mark)]
    first_line = head[start + 1][0] if sample else 0
    return Layout(names, line, first_line, worded, mark, notes), chain(head[start + 1 :], rows)


def as_saved(column: Column, layout: Layout) -> Column:
    """In a file, text may well be numbers."""
    return column._replace(typed=False, decimal_mark=layout.mark) if isinstance(column, Text) else column


def _needs_text(cells: Sequence[str], mark: str) -> bool:
    first = next((cell for cell in cells if cell not in MISSING_MARKERS), "0")
    return not is_number(first) or (not mark and may_be_grouped(cells))


def _is_header(rows: list[list[str]], width: int, used: int) -> bool:
    """A title fills few of the columns. A header fills most, though not that of the row labels."""
    row, below = rows[0], rows[1:]
    filled = sum(map(bool, row))
    if row[0].startswith("#") and len(below) > 2 and (below[0][0].startswith("# ") or _holds_names(below)):
        return False  # A comment. Otherwise # is part of a name, as numpy writes it.
    if len(row) != width and len(below) > 1 and len(below[0]) == width:
        numeric = [any(map(is_number, cells[1:])) for cells in below[:2]]
        if numeric == [False, True] and not MISSING_MARKERS.intersection(below[0][1:]):
            return False
    if len(row) == width - 1 and all(cells[-1] for cells in below) and filled == 1:
        return _has_row_labels(below) and any(map(is_number, below[0]))
    return filled > used / 2 or (not row[0] and filled >= used - 1)


def _holds_names(rows: list[list[str]]) -> bool:
    """Whether the first row is of words that do not come again in their columns."""
    return not any(is_number(first) or first in rest for first, *rest in zip(*rows, strict=False))


def _has_row_labels(rows: list[list[str]]) -> bool:
    labels = {row[0] for row in rows}
    measurements = all(map(is_number, labels)) and not all(map(str.isdecimal, labels))
    return len(labels) == len(rows) and not measurements


def _holds_values(rows: list[list[str]]) -> bool:
    """Whether each cell of the first row is a number, is missing, or comes again in its column."""
    first, below = rows[0], [row for row in rows if row != rows[0]]
    filled = [cell for cell in first if cell]
    if all(map(str.isdecimal, filled)) and (np.diff([float(cell) for cell in filled]) == 1).all():
        return False  # pandas numbers its columns from 0, and years may be names.
    return all(
        is_number(cell) or cell in MISSING_MARKERS or any(row[at : at + 1] == [cell] for row in below)
        for at, cell in enumerate(first)
    )


def checked_rows(body: Iterable[Row], layout: Layout) -> Iterator[list[str]]:
    """The rows of values, without their spare empty cells."""
    width = len(layout.names)
    for line, row in body:
        if len(row) < width or any(row[width:]):
            raise PyscoreError(
                f"Line {line} has {len(row)} cells ({listed(row, 3)}), and the header in line {layout.line} "
                f"has {width}. Give each row one cell a column, and quote cells that hold the separator."
            )
        if row[:width] == layout.names and not all(map(is_number, filter(None, row))):
            raise PyscoreError(f"Line {line} repeats the column names. Delete it.")
        yield row[:width]
