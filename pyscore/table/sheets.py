"""Tables saved as delimited text or as a spreadsheet: what their rows are for, and their columns."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyscore._files import find_separator, reading, split_cells
from pyscore.errors import PyscoreError, listed, warn
from pyscore.table.columns import Text, from_cells, label_of, reduce
from pyscore.table.meaning import GAP_MARKERS
from pyscore.table.numerals import decimal_mark, is_number

Row = tuple[int, list[str]]
Sheet = tuple[list[str], Sequence[Any], list[str]]
"""Names, columns and notes."""

_LARGE = 200_000  # bytes; under this, starting polars costs more than it saves.
_PLAIN_NUMBER = re.compile(r"[+-]?[\d.,]+([eE][+-]?\d+)?")


class _Layout(NamedTuple):
    names: list[str]
    line: int
    """The header's line."""
    sample: list[list[str]]
    """The first rows below it."""
    mark: str
    """The decimal mark, if the first rows show it."""
    notes: list[str]


def head_of(raw: bytes, enough: int = 30_000) -> str:
    """The first lines of a file: enough to show its layout, and few if they are long."""
    lines: list[bytes] = []
    size = 0
    for line in islice(filter(bytes.strip, io.BytesIO(raw)), 40):
        if size > enough and len(lines) >= 8:
            break
        lines.append(line)
        size += len(line)
    return b"".join(lines).decode()


def read_delimited(raw: bytes) -> Sheet:
    """The columns of UTF-8 text."""
    separator = find_separator(head_of(raw, 1500))  # Sniffing is slow by the cell.
    rows = split_cells(io.TextIOWrapper(io.BytesIO(raw), "utf-8"), separator)
    layout, body = _lay_out(rows)
    columns = _parse_regular(raw, separator, layout) if len(raw) > _LARGE else None
    return layout.names, columns or _transpose(body, layout), layout.notes


def read_workbook(path: Path) -> Sheet:
    """The columns of the largest sheet, as the others are mostly covers and notes."""
    from python_calamine import CalamineError, CalamineWorkbook

    with reading(path, CalamineError), path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
        cells = sheet.to_python(skip_empty_area=False) if sheet.end else []
    rows = ((line, [label_of(cell).strip() for cell in row]) for line, row in enumerate(cells, 1))
    layout, body = _lay_out(row for row in rows if any(row[1]))
    notes = layout.notes
    if others := [other.name for other in sheets if other.end and other is not sheet]:
        notes = [f"Read the largest sheet, {sheet.name!r}, and not {listed(others)}.", *notes]
        warn(notes[0])
    return layout.names, _transpose(body, layout), notes


def _lay_out(rows: Iterator[Row]) -> tuple[_Layout, Iterable[Row]]:
    """Tell the title, the header and the body apart."""
    head = list(islice(rows, 40))
    if not head:
        raise PyscoreError("The table is empty. It needs a row of column names, then rows of values.")
    cells = [row for _, row in head]
    lower = cells[len(cells) // 2 :]
    width = Counter(map(len, lower)).most_common(1)[0][0]
    used = len({at for row in lower for at, cell in enumerate(row[:width]) if cell})
    start = next((at for at in range(len(cells)) if _is_header(cells[at:], width, used)), 0)
    (line, names), sample = head[start], cells[start + 1 :]
    if len(names) == width - 1 and not any(row[-1] for row in sample):
        names = [*names, ""]  # Some programs end each row with a separator.
    elif len(names) == width - 1 and _has_row_labels(sample):
        names = ["", *names]  # R's write.table gives them no cell in the header.
    _refuse_values_as_names([name for name in names if name], line)
    notes = [f"Skipped the title above the column names in line {line}."] if start else []
    mark = decimal_mark([cell for row in sample for cell in row[:500]])
    return _Layout(names, line, sample, mark, notes), chain(head[start + 1 :], rows)


def _is_header(rows: list[list[str]], width: int, used: int) -> bool:
    """A title fills few of the columns. A header fills most, though not that of the row labels."""
    row, below = rows[0], rows[1:]
    filled = sum(map(bool, row))
    if len(row) != width and len(below) > 1 and len(below[0]) == width:
        numeric = [any(map(is_number, cells[1:])) for cells in below[:2]]
        if numeric == [False, True] and not GAP_MARKERS.intersection(below[0][1:]):
            return False
    if len(row) == width - 1 and all(cells[-1] for cells in below) and filled == 1:
        return _has_row_labels(below) and any(map(is_number, below[0]))
    return filled > used / 2 or (not row[0] and filled >= used - 1)


def _has_row_labels(rows: list[list[str]]) -> bool:
    labels = {row[0] for row in rows}
    measurements = all(map(is_number, labels)) and not all(map(str.isdecimal, labels))
    return len(labels) == len(rows) and not measurements


def _refuse_values_as_names(names: list[str], line: int) -> None:
    if not all(is_number(name) or name in GAP_MARKERS for name in names):
        return
    # pandas numbers its columns from 0, and years may be names.
    if not (all(map(str.isdecimal, names)) and (np.diff([float(name) for name in names]) == 1).all()):
        raise PyscoreError(
            f"Line {line} holds values ({listed(names, 3)}), not names. Add a row of column names."
        )


def _transpose(body: Iterable[Row], layout: _Layout) -> list[Any]:
    width, rows = len(layout.names), []
    named = max(at for at, name in enumerate(layout.names) if name) + 1
    for line, row in body:
        if len(row) < named or any(row[width:]):
            raise PyscoreError(
                f"Line {line} has {len(row)} cells ({listed(row, 3)}), and the header in line {layout.line} "
                f"has {width}. Give each row one cell a column, and quote cells that hold the separator."
            )
        if row == layout.names and not all(map(is_number, row)):
            raise PyscoreError(f"Line {line} repeats the column names. Delete it.")
        rows.append(row if len(row) == width else (row + [""] * width)[:width])
    return [_untyped(from_cells(cells), layout) for cells in list(zip(*rows, strict=True)) or [()] * width]


def _untyped(column: Any, layout: _Layout) -> Any:
    if isinstance(column, Text):
        return column._replace(typed=False, decimal_mark=layout.mark)
    return column


def _parse_regular(raw: bytes, separator: str, layout: _Layout) -> Sequence[Any] | None:
    """Parse with polars. None if some row is irregular, and must be looked at cell by cell."""
    import polars as pl

    width = len(layout.names)
    if {len(row) for row in layout.sample} != {width} or _is_loose(raw, separator):
        return None
    other_mark = "." if layout.mark == "," else ","
    numeric = [
        all(
            cell in GAP_MARKERS or (_PLAIN_NUMBER.fullmatch(cell) and other_mark not in cell)
            for cell in cells
        )
        for cells in zip(*layout.sample, strict=True)
    ]
    # Fastest first: each marker slows every cell, and a stray word further down needs its column as text.
    seen = GAP_MARKERS.intersection(chain.from_iterable(layout.sample))
    for kinds, markers in ((numeric, seen), (numeric, GAP_MARKERS), ([False] * width, GAP_MARKERS)):
        try:
            frame = pl.read_csv(
                raw,
                has_header=False,
                skip_lines=layout.line,
                separator=separator,
                schema={str(at): pl.Float64 if kind else pl.String for at, kind in enumerate(kinds)},
                null_values=sorted(markers) or None,
                decimal_comma=layout.mark == "," and separator != ",",
            )
            break
        except pl.exceptions.PolarsError:
            continue
    else:
        return None
    ends = zip((frame[:, 0], frame[:, -1]), (layout.names[0], layout.names[-1]), strict=True)
    if all(column.dtype == pl.String and (column == name).any() for column, name in ends):
        return None  # The header may be repeated.
    if frame[:, -1].null_count():  # polars pads short and empty rows with gaps.
        frame = frame.filter(~pl.all_horizontal(pl.all().is_null()))
        body = sum(map(len, islice(io.BytesIO(raw), layout.line)))
        if raw.count(separator.encode(), body) != frame.height * (width - 1):
            return None
    return [_untyped(reduce(_as_numbers(column, layout)), layout) for column in frame.get_columns()]


def _is_loose(raw: bytes, separator: str) -> bool:
    """Whether spaces stand where polars would take them for cells, or for part of one."""
    if separator == " ":
        return any(gap in raw for gap in (b"  ", b" \n", b"\n ", b"\t"))
    return b'"' in raw and f'{separator} "'.encode() in raw


def _as_numbers(column: Any, layout: _Layout) -> Any:
    """Spare a long column of padded numbers the trip through Python strings."""
    if column.dtype.is_float() or layout.mark == ",":
        return column
    if column.head(40).str.strip_chars().cast(float, strict=False).is_null().all():
        return column
    numbers = column.str.strip_chars().cast(float, strict=False)
    return numbers if numbers.null_count() == column.null_count() else column
