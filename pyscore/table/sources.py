"""Whatever the user calls data, opened as names and columns."""

import os
from collections.abc import Mapping, Sequence, Sized
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyscore._files import read_utf8, reading
from pyscore._names import name_of
from pyscore.errors import PyscoreError
from pyscore.table.column_reader import MISSING_MARKERS
from pyscore.table.columns import Factor, Text, Unusable, library_of
from pyscore.table.covariance import Covariance, is_covariance, parse_covariance, refuse_bare_covariance
from pyscore.table.delimited import head_of, read_delimited
from pyscore.table.scans import Scan, scan_arrow, scan_lazy, scan_parquet
from pyscore.table.workbook import read_workbook

_ROW_LABELS = ("", "Unnamed: 0")  # The second is what pandas calls the first on reading it back.


class Frame(NamedTuple):
    """Columns in memory, each in its own library's form."""

    names: Sequence[str]
    columns: Sequence[Any] | np.ndarray
    length: int
    notes: tuple[str, ...] = ()
    text_file: Path | None = None
    """Where the cells can be read again as they were written."""


Source = Frame | Scan | Covariance


def open_source(data: Any) -> Source:
    """Find the names and columns, and copy nothing that can be left where it is."""
    if isinstance(data, Covariance):
        return data
    if isinstance(data, str | os.PathLike):
        return _open_path(Path(data).expanduser())
    if isinstance(data, Mapping):
        return _from_mapping(data)
    library = library_of(data)
    if library == "polars" and hasattr(data, "get_columns"):
        return _frame(data.columns, data.get_columns(), data.height)
    if library == "polars" and hasattr(data, "collect_schema"):
        return scan_lazy(data)
    if library == "pandas" and data.ndim == 2:
        return _from_pandas(data)
    if isinstance(data, np.ndarray | list | tuple):
        return _from_array(data)
    raise PyscoreError(
        f"A {type(data).__name__} is not a table. Give a path, a polars or pandas frame, a 2-D array, "
        "a dict of columns or a Covariance."
    )


def _frame(names: Sequence[str], columns: Sequence[Any], length: int, notes: Sequence[str] = ()) -> Frame:
    """Set aside the columns that have no name."""
    if "" not in names and not (names and names[0] in _ROW_LABELS):  # A matrix then stays one.
        return Frame(names, columns, length, tuple(notes))
    kept: list[tuple[str, Any]] = []
    labelled = False
    for at, (name, column) in enumerate(zip(names, columns, strict=True)):
        if name in _ROW_LABELS and not kept:
            labelled = labelled or not _is_blank(column)
        elif name:
            kept.append((name, column))
        elif not _is_blank(column):
            kept.append((f"column {at + 1}", Unusable("has values but no name in the header")))
    notes = [*notes, "The first column has no name, so it is taken for row labels."] if labelled else notes
    return Frame([name for name, _ in kept], [column for _, column in kept], length, tuple(notes))


def _is_blank(column: Any) -> bool:
    if isinstance(column, Text):
        return MISSING_MARKERS.issuperset(column.labels)
    return isinstance(column, np.ndarray) and column.dtype.kind == "f" and bool(np.isnan(column).all())


def _length(column: Any) -> int:
    return len(column.codes if isinstance(column, Factor | Text) else column)


def _from_pandas(data: Any) -> Frame:
    # Making a Series of each column would double the time of reading a wide table.
    fetch = getattr(data, "_get_column_array", lambda at: data.iloc[:, at])
    columns = [fetch(at) for at in range(data.shape[1])]
    if all(type(c) is np.ndarray and c.dtype == np.float64 and not c.flags.contiguous for c in columns):
        columns = data.to_numpy().T  # They are views of one matrix in row order.
    return _frame(list(map(name_of, data.columns.tolist())), columns, len(data))


def _from_mapping(data: Mapping[Any, Any]) -> Frame:
    length = None
    for name, column in data.items():
        if isinstance(column, Unusable):
            continue
        sized = isinstance(column, Sized) and getattr(column, "ndim", 1) != 0
        if not sized or isinstance(column, str | Mapping | set):
            raise PyscoreError(f"Column {name!r} is a {type(column).__name__}. Give a list or array.")
        if length not in (None, _length(column)):
            raise PyscoreError(
                f"Column {name!r} has {_length(column):,} rows, and those before it have {length:,}. "
                "Give columns of one length."
            )
        length = _length(column)
    return _frame(list(map(name_of, data)), list(data.values()), len(data) if length is None else length)


def _from_array(data: Any) -> Frame:
    array = data if isinstance(data, np.ndarray) else np.array(data, dtype=object)
    if array.dtype.names:
        return _from_mapping({name: array[name] for name in array.dtype.names})
    if array.ndim != 2:
        raise PyscoreError(f"The array has the shape {array.shape}. Give one of rows by columns.")
    columns = array.T if isinstance(array, np.ma.MaskedArray) else np.asarray(array).T
    return Frame([f"X{at + 1}" for at in range(array.shape[1])], columns, len(array))


def _open_path(path: Path) -> Source:
    with reading(path):
        start, text_file = b"", None
        if path.is_file():  # A pipe can be read only once.
            with path.open("rb") as file:
                start = file.read(6)
        if path.is_dir() or start.startswith(b"PAR1"):
            return scan_parquet(path)
        if start == b"ARROW1":
            return scan_arrow(path)
        if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            sheet = read_workbook(path)  # A zip, as xlsx is, or the older xls.
        else:
            raw = read_utf8(path)
            if is_covariance(head_of(raw)):
                return parse_covariance(raw.decode())
            sheet, text_file = read_delimited(raw), path.absolute() if path.is_file() else None
    frame = _frame(sheet.names, sheet.columns, _length(sheet.columns[0]), sheet.notes)
    if frame.length == len(frame.names):
        refuse_bare_covariance(frame.columns)
    return frame._replace(text_file=text_file)
