"""Whatever the user calls data, opened as names and columns."""

import os
import re
from collections.abc import Mapping, Sequence, Sized
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyscore._files import read_utf8, reading
from pyscore._names import name_of
from pyscore.errors import PyscoreError
from pyscore.table.columns import Factor, Text, Unusable, library_of
from pyscore.table.covariance import Covariance, is_covariance, parse_covariance
from pyscore.table.meaning import GAP_MARKERS
from pyscore.table.sheets import head_of, read_delimited, read_workbook

_ROW_LABELS = ("", "Unnamed: 0")  # The second is what pandas calls the first on reading it back.


class Frame(NamedTuple):
    """Columns in memory, each in its own library's form."""

    names: Sequence[str]
    columns: Sequence[Any] | np.ndarray
    length: int
    notes: tuple[str, ...] = ()


class Scan(NamedTuple):
    """Rows that are not read yet."""

    names: Sequence[str]
    queries: Sequence[Any]
    """polars LazyFrames, whose rows follow one another."""
    origin: str
    seekable: bool
    """Whether a slice of a query can be read without running all that comes before it."""
    notes: tuple[str, ...] = ()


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
        return _scan([data], "the LazyFrame", _is_seekable(data))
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
    if "" not in names and not (names and names[0] in _ROW_LABELS):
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
        return GAP_MARKERS.issuperset(column.labels)
    return isinstance(column, np.ndarray) and column.dtype.kind == "f" and bool(np.isnan(column).all())


def _length(column: Any) -> int:
    return len(column.codes if isinstance(column, Factor | Text) else column)


def _from_pandas(data: Any) -> Frame:
    # A Series for each column would cost more than all the rest of reading a small table.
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
        if (
            isinstance(column, str | Mapping | set)
            or not isinstance(column, Sized)
            or not getattr(column, "ndim", 1)
        ):
            raise PyscoreError(
                f"Column {name!r} is a {type(column).__name__}. Give a list or array of values."
            )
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
        if path.is_dir():
            return _scan_files(_parquet_files(path), "scan_parquet", path)
        start = b""
        if path.is_file():  # A pipe can be read only once.
            with path.open("rb") as file:
                start = file.read(6)
        if start.startswith(b"PAR1"):
            return _scan_files([path], "scan_parquet", path)
        if start == b"ARROW1":
            return _scan_files([path], "scan_ipc", path)
        if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            names, columns, notes = read_workbook(path)
        else:
            raw = read_utf8(path)
            if is_covariance(head_of(raw)):
                return parse_covariance(raw.decode())
            names, columns, notes = read_delimited(raw)
    return _frame(names, columns, _length(columns[0]), notes)


def _parquet_files(folder: Path) -> list[Path]:
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if file.suffix in (".parquet", ".parq", ".pq")
        and file.is_file()
        and not any(part.startswith((".", "_")) for part in file.relative_to(folder).parts)
    ]
    if not files:
        raise PyscoreError(f"The folder {str(folder)!r} holds no Parquet files. Name a file in it.")
    return files


def _scan_files(files: list[Path], scanner: str, origin: Path) -> Scan:
    import polars as pl

    # Folders named key=value hold a column that the files themselves lack.
    hive = origin.is_dir() and "=" in str(files[0].parent.relative_to(origin))
    groups = [files] if hive else [[file] for file in files]
    scan = getattr(pl, scanner)
    queries = [
        scan([file.resolve() for file in group], glob=False, hive_partitioning=hive) for group in groups
    ]
    return _scan(queries, str(origin), seekable=True)


def _is_seekable(query: Any) -> bool:
    """Whether polars would hand a slice of this query straight to the reader of a Parquet or Arrow file."""
    import polars as pl

    with reading("the LazyFrame", pl.exceptions.PolarsError):
        plan = query.slice(1, 1).explain()
    pushed = re.search(r"(Parquet|Ipc) SCAN(?s:.*)SLICE: Positive \{ offset: 1, len: 1 \}", plan)
    return bool(pushed) and plan.count(" SCAN ") == 1 and "SELECTION" not in plan


def _scan(queries: list[Any], origin: str, seekable: bool) -> Scan:
    import polars as pl

    with reading(origin, pl.exceptions.PolarsError):
        schemas = [query.collect_schema() for query in queries]
        if any(schema != schemas[0] for schema in schemas):
            common = pl.concat([pl.DataFrame(schema=s) for s in schemas], how="diagonal_relaxed").schema
            for name in common:
                if not all(name in schema for schema in schemas):
                    raise PyscoreError(
                        f"Only some files in {origin!r} have the column {name!r}. Make them agree."
                    )
            queries = [query.cast(dict(common)) for query in queries]
    names = [
        name for name in schemas[0] if name not in (*_ROW_LABELS, "__index_level_0__", "__null_dask_index__")
    ]
    return Scan(names, queries, origin, seekable)
