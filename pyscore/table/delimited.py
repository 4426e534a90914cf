"""The columns of delimited text. Arrow parses it, as its threads survive a fork, unlike polars'."""

import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from pyscore._files import Row, find_separator, split_cells
from pyscore._work import thread_count
from pyscore.errors import PyscoreError
from pyscore.table.column_reader import MISSING_MARKERS
from pyscore.table.columns import Text, from_arrow
from pyscore.table.layout import HEAD_ROWS, Layout, Sheet, as_saved, checked_rows, lay_out
from pyscore.table.numerals import is_number

_COMMENT = re.compile(rb"(?m)^[ \t]*//.*")
# Instruments write pages of these. The last is left to the layout, as numpy puts the names there.
_PREAMBLE = re.compile(rb"(?:#+(?:[ \t].*)?\n(?=#+\s))+")
_QUOTED = re.compile(rb'"[^"]*"')
_WORD = re.compile(rb'(?:"[^"]*")+(?!\S)|\S+')
_SNIFFED_BYTES = 1500  # Sniffing is slow by the cell.
_BLOCK_BYTES = 2**20  # What is parsed at a time: it should stay in the processor's cache.
_BLOCK_ROWS = 2000  # But Arrow has a cost for each column of each block, which so many rows repay.


def head_of(raw: bytes, enough: int = 30_000) -> str:
    """The first lines of a file: enough to show its layout, and few if they are long."""
    lines: list[bytes] = []
    size = 0
    for line in islice((line for line in io.BytesIO(raw) if _COMMENT.sub(b"", line).strip()), HEAD_ROWS):
        if size > enough and len(lines) >= 8:  # Even then, a title must not fill the head.
            break
        lines.append(line)
        size += len(line)
    return b"".join(lines).decode()


def read_delimited(raw: bytes, as_text: bool = False) -> Sheet:
    """The columns of UTF-8 text. Lines that start with // are skipped, as in Tetrad."""
    if preamble := _PREAMBLE.match(raw):
        raw = b"\n" * preamble[0].count(b"\n") + raw[preamble.end() :]
    separator = find_separator(head_of(raw, _SNIFFED_BYTES))
    raw, comments = _without_comments(raw, separator.encode())
    layout, _ = lay_out(_rows(raw, separator))
    if as_text:
        layout = layout._replace(text_columns=list(range(len(layout.names))))
    if comments:
        layout.notes.append(f"Skipped the lines that start with //: {comments:,}.")
    if not layout.first_line:
        return Sheet(layout.names, [np.empty(0)] * len(layout.names), layout.notes)
    columns = [as_saved(from_arrow(cells), layout) for cells in _parse(raw, separator, layout)]
    repeats = [
        isinstance(cells, Text) and name in cells.labels
        for name, cells in zip(layout.names, columns, strict=True)
        if name not in MISSING_MARKERS and not is_number(name)
    ]
    if repeats and all(repeats):  # Some row may be the header again.
        _refuse_faulty_row(raw, separator)
    return Sheet(layout.names, columns, layout.notes)


def _without_comments(raw: bytes, separator: bytes) -> tuple[bytes, int]:
    if not (b"/" in raw and b"//" in raw and _COMMENT.search(raw)):
        return raw, 0
    text, comments = _COMMENT.subn(b"", _folded(raw, separator))
    return _unfolded(text), comments


def _folded(raw: bytes, separator: bytes) -> bytes:
    """Each row on one line: a line break in a quoted cell becomes a CR, of which decoding left none."""
    if b'"' not in raw:
        return raw
    # Comments are matched too, since a quote in one opens no cell.
    comment_or_cell = rb'\n[ \t]*//.*|[\n%b] *"(?:[^"]++|"")*+"' % separator
    return re.sub(comment_or_cell, lambda at: at[0][:1] + at[0][1:].replace(b"\n", b"\r"), b"\n" + raw)[1:]


def _unfolded(text: bytes) -> bytes:
    return text.replace(b"\r", b"\n")


def _rows(raw: bytes, separator: str) -> Iterator[Row]:
    return split_cells(io.TextIOWrapper(io.BytesIO(raw), "utf-8"), separator)


def _refuse_faulty_row(raw: bytes, separator: str) -> None:
    """Name the line at fault, which Arrow's threads cannot."""
    layout, body = lay_out(_rows(raw, separator))
    for _ in checked_rows(body, layout):
        pass


def _parse(raw: bytes, separator: str, layout: Layout) -> list[Any]:
    """The cells below the header, as Arrow columns of numbers or of text."""
    import pyarrow as pa
    from pyarrow import csv

    names = [str(at) for at in range(len(layout.names))]
    text = _regular(raw, separator.encode(), len(names))
    lines, quoted = io.BytesIO(text), b'"' in text
    start = sum(map(len, islice(lines, layout.first_line - 1)))
    block = min(max(_BLOCK_BYTES, _BLOCK_ROWS * len(lines.readline())), 2**30)  # Its size is an int32.
    # The types of the other columns are left to Arrow, which gives text if a word comes among the numbers.
    worded = {str(at): pa.dictionary(pa.int32(), pa.string()) for at in layout.text_columns}
    try:
        columns = csv.read_csv(
            pa.BufferReader(pa.py_buffer(text)[start:]),
            csv.ReadOptions(column_names=names, block_size=block, use_threads=thread_count() > 1),
            csv.ParseOptions(delimiter=separator, quote_char=quoted and '"', newlines_in_values=quoted),
            csv.ConvertOptions(
                column_types=worded,
                null_values=sorted(MISSING_MARKERS),
                true_values=[],
                false_values=[],
                decimal_point=layout.mark or ".",
                check_utf8=False,
            ),
        ).columns
    except pa.ArrowInvalid as error:
        _refuse_faulty_row(raw, separator)
        raise PyscoreError(f"The rows cannot be told apart ({error}). Check the file's quotes.") from None
    if "\n" in str(columns[-1][-1]):  # A quote that is never closed takes in all that follows.
        _refuse_faulty_row(raw, separator)
    return columns


def _regular(raw: bytes, separator: bytes, width: int) -> bytes:
    """The same lines as Arrow needs them: no padding before quotes, and no empty cells to spare."""
    raw = raw if raw.endswith(b"\n") else raw + b"\n"
    if separator == b" ":
        if any(padding in raw for padding in (b"  ", b" \n", b"\n ", b"\t")):
            lines = io.BytesIO(_folded(raw, separator))
            return _unfolded(b"".join(b" ".join(_WORD.findall(line)) + b"\n" for line in lines))
        return raw
    if b'"' in raw and b" " in raw and b' "' in raw:  # A single byte is found far faster than two.
        raw = re.sub(rb'(?<=[\n%b]) +"(?!"[^\n%b])' % (separator, separator), b'"', raw)
    if not any(_trimmings(raw, separator, width)):  # Folding is slow, and few files need it.
        return raw
    raw, pieces, done = _folded(raw, separator), [], 0
    for start, end, line in _trimmings(raw, separator, width):
        pieces.append(raw[done:start] + line)
        done = end
    return _unfolded(b"".join([*pieces, raw[done:]]))


def _trimmings(raw: bytes, separator: bytes, width: int) -> Iterator[tuple[int, int, bytes]]:
    """The start and end of each line that has empty cells to spare, and what is left of it."""
    text = np.frombuffer(raw, np.uint8)
    padding = np.isin(np.arange(256), list(separator + b" \t"))
    for at in range(0, len(text), _BLOCK_BYTES):
        ends = at + np.flatnonzero(text[at : at + _BLOCK_BYTES] == ord("\n"))
        last = text[ends - 1]
        for end in ends[padding[last] | ((last == ord('"')) & (text[ends - 2] == ord('"')))].tolist():
            start = raw.rfind(b"\n", 0, end) + 1
            if len(line := _trimmed(raw[start:end], separator, width)) < end - start:
                yield start, end, line


def _trimmed(line: bytes, separator: bytes, width: int) -> bytes:
    """A line without the empty cells beyond the table's width, or nothing if all are empty."""
    if not line.replace(b'""', b"").strip(separator + b" \t"):
        return b""
    spare = _QUOTED.sub(b"", line).count(separator) + 1 - width
    kept, *rest = line.rsplit(separator, max(spare, 0))
    return line if any(cell.strip() not in (b"", b'""') for cell in rest) else kept
