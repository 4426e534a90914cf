"""Rows that stay where they are until asked for: Parquet and Arrow files, and polars' LazyFrames.

Files are read by Arrow, as its threads survive a fork and those of polars do not.
"""

import multiprocessing
import os
import re
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from pyscore._files import PARQUET_ENDINGS, parquet_files, reading
from pyscore.errors import PyscoreError
from pyscore.table.columns import Categories, Column, from_arrow

_INDEXES = ("", "Unnamed: 0", "__index_level_0__", "__null_dask_index__")
_IMPORTED_BY = os.getpid()
_PATIENCE = 5  # Seconds for polars to sort two numbers, on a busy machine.


class ParquetRows(NamedTuple):
    """One Parquet file."""

    path: Path
    folder_values: Mapping[str, Any] = {}
    """The columns that folders named key=value add, as arrays of one value."""

    def cuts(self, rows: int) -> list[int]:
        """Where to cut for parts of about so many rows, from 0 to the end. A row group is read whole."""
        with self._open() as file:
            sizes = [file.metadata.row_group(at).num_rows for at in range(file.num_row_groups)]
        cuts = [0]
        for start, stop in pairwise(accumulate(sizes, initial=0)):
            if stop - cuts[-1] > rows and start > cuts[-1]:
                cuts.append(start)
        return sorted({*cuts, sum(sizes)})

    def batches(self, names: Sequence[str], start: int, stop: int, rows: int) -> Iterator[Any]:
        """Some columns between two cuts, in Arrow tables of at most so many rows."""
        import pyarrow as pa

        stored = [name for name in names if name not in self.folder_values]
        with self._open(stored) as file:
            sizes = [file.metadata.row_group(at).num_rows for at in range(file.num_row_groups)]
            groups = [
                at for at, first in enumerate(accumulate(sizes[:-1], initial=0)) if start <= first < stop
            ]
            for batch in file.iter_batches(rows, groups, stored):
                added = {key: pa.repeat(value[0], len(batch)) for key, value in self.folder_values.items()}
                yield pa.table({name: added[name] if name in added else batch[name] for name in names})

    def _open(self, coded: Sequence[str] = ()) -> Any:
        """Those of the `coded` columns that hold text are read as codes, which is how they are stored."""
        from pyarrow import parquet

        metadata = parquet.read_metadata(self.path)
        coded = list(set(coded).intersection(column.path for column in metadata.schema))
        # With a buffer, pages are read as they are needed, and not a row group at a time.
        return parquet.ParquetFile(
            self.path, metadata=metadata, read_dictionary=coded, buffer_size=2**16, pre_buffer=False
        )


class ArrowRows(NamedTuple):
    """One Arrow file. It is mapped, so unless it is compressed, only what is used is read."""

    path: Path

    def cuts(self, rows: int) -> list[int]:
        return _even_cuts(sum(self._sizes()), rows)

    def batches(self, names: Sequence[str], start: int, stop: int, rows: int) -> Iterator[Any]:
        import pyarrow as pa

        file, batches = self.open(names), []
        for at, (first, end) in enumerate(pairwise(accumulate(self._sizes(), initial=0))):
            if first < stop and start < end:
                batches.append(file.get_batch(at)[max(start - first, 0) : stop - first])
                if end >= stop or sum(map(len, batches)) >= rows:
                    table, batches = pa.Table.from_batches(batches), []
                    yield from (table.slice(offset, rows) for offset in range(0, len(table), rows))
                    file = self.open(names)  # The pages that were read are let go with the old mapping.

    def open(self, names: Sequence[str] = ()) -> Any:
        """A reader of these columns, or of all."""
        import pyarrow as pa

        file = pa.memory_map(str(self.path))
        fields = list(map(pa.ipc.open_file(file).schema.get_field_index, names))
        return pa.ipc.open_file(file, options=pa.ipc.IpcReadOptions(included_fields=fields))

    def _sizes(self) -> list[int]:
        file = self.open(self.open().schema.names[:1])
        return [len(file.get_batch(at)) for at in range(file.num_record_batches)]


class LazyRows(NamedTuple):
    """A polars LazyFrame."""

    query: Any
    seekable: bool
    """Whether a slice can be read without running all that comes before it."""

    def cuts(self, rows: int) -> list[int]:
        import polars as pl

        _refuse_forked_polars(os.getpid())
        length = self.query.select(pl.len()).collect().item()
        return _even_cuts(length, rows if self.seekable else max(length, 1))

    def batches(self, names: Sequence[str], start: int, stop: int, rows: int) -> Iterator[Any]:
        import polars as pl

        _refuse_forked_polars(os.getpid())
        query = self.query.select(pl.selectors.by_name(names)).cast({pl.Int128: pl.Float64})
        if not self.seekable:
            yield from (frame.to_arrow() for frame in query.collect_batches(chunk_size=rows) if len(frame))
            return
        # polars maps whole row groups of the columns that it reads, so ask for a quarter at a time.
        width = max(len(names) // 4 + 1, 8)
        groups = [pl.selectors.by_name(names[at : at + width]) for at in range(0, len(names), width)]
        for first in range(start, stop, rows):
            piece = query.slice(first, min(rows, stop - first))
            yield pl.DataFrame(
                [column for group in groups for column in piece.select(group).collect()]
            ).to_arrow()


Rows = ParquetRows | ArrowRows | LazyRows


class Scan(NamedTuple):
    """Rows that are not read yet."""

    names: Sequence[str]
    pieces: Sequence[Rows]
    """Their rows follow one another."""
    origin: str
    categories: Mapping[str, Categories]
    """The columns whose levels are declared."""
    types: Mapping[str, Any] = {}
    """The Arrow type that suits every piece, for the columns on which they differ."""
    notes: tuple[str, ...] = ()

    @property
    def length(self) -> int:
        """The number of rows."""
        return sum(stop - start for _, start, stop in self.spans(2**62))

    def spans(self, rows: int) -> list[tuple[Rows, int, int]]:
        """Runs of about so many rows that can each be read alone: a piece, a start and a stop."""
        with self._reading():
            return [(piece, *span) for piece in self.pieces for span in pairwise(piece.cuts(rows))]

    def batches(
        self, span: tuple[Rows, int, int], names: Sequence[str], rows: int
    ) -> Iterator[dict[str, Any]]:
        """Some columns of a span as Arrow arrays, at most so many rows at a time."""
        piece, start, stop = span
        with self._reading():
            for table in piece.batches(names, start, stop, rows):
                yield {name: _computable(table[name], self.types.get(name)) for name in names}

    def column(self, name: str, cells: Any) -> Column:
        """Some of a column's cells, with what is declared about it."""
        return from_arrow(cells, self.categories.get(name))

    def _reading(self) -> Any:
        return _reading(self.origin, lazy=isinstance(self.pieces[0], LazyRows))


def scan_parquet(path: Path) -> Scan:
    """A Parquet file, or a folder of them."""
    from pyarrow import parquet

    files = parquet_files(path) if path.is_dir() else [path]
    if not files:
        endings = ", ".join(PARQUET_ENDINGS)
        raise PyscoreError(f"The folder {str(path)!r} holds no Parquet files ({endings}). Name a file in it.")
    with _reading(path):
        schemas = [parquet.read_schema(file) for file in files]
        added = _folder_columns([file.relative_to(path).parts[:-1] for file in files])
        added = {key: values for key, values in added.items() if key not in schemas[0].names}
        pieces = [
            ParquetRows(file.resolve(), {key: values.take([at]) for key, values in added.items()})
            for at, file in enumerate(files)
        ]
        scan = _scan_files(pieces, schemas, str(path))
    return scan._replace(names=[*scan.names, *added])


def scan_arrow(path: Path) -> Scan:
    """An Arrow file, also known as Feather."""
    piece = ArrowRows(path.resolve())
    with _reading(path):
        return _scan_files([piece], [piece.open().schema], str(path))


def scan_lazy(query: Any) -> Scan:
    """A polars LazyFrame."""
    import polars as pl

    _refuse_forked_polars(os.getpid())
    with _reading("the LazyFrame", lazy=True):
        schema, plan = query.collect_schema(), query.slice(1, 1).explain()
    # Would polars hand a slice of this query straight to the reader of a Parquet or Arrow file?
    pushed = re.search(r"(Parquet|Ipc) SCAN(?s:.*)SLICE: Positive \{ offset: 1, len: 1 \}", plan)
    seekable = bool(pushed) and plan.count(" SCAN ") == 1 and "SELECTION" not in plan
    enums = {name: Categories.of_enum(kind) for name, kind in schema.items() if kind == pl.Enum}
    names = [name for name in schema if name not in _INDEXES]
    return Scan(names, [LazyRows(query, seekable)], "the LazyFrame", enums)


def _scan_files(pieces: Sequence[Rows], schemas: Sequence[Any], origin: str) -> Scan:
    import pyarrow as pa

    pandas = schemas[0].pandas_metadata or {}
    indexes = (*_INDEXES, *pandas.get("index_columns", ()))
    names = [name for name in schemas[0].names if name not in indexes]
    types = {}
    if any(schema != schemas[0] for schema in schemas):
        for name in dict.fromkeys(name for schema in schemas for name in schema.names if name not in indexes):
            if any(schema.get_field_index(name) < 0 for schema in schemas):
                raise PyscoreError(
                    f"Only some files in {origin!r} have the column {name!r}. Make them agree."
                )
            types[name] = pa.large_string()
            with suppress(pa.ArrowTypeError, pa.ArrowInvalid):
                kinds = [pa.schema([schema.field(name)]) for schema in schemas]
                types[name] = pa.unify_schemas(kinds, promote_options="permissive").field(0).type
    return Scan(names, pieces, origin, _declared_categories(schemas[0]), types)


def _declared_categories(schema: Any) -> dict[str, Categories]:
    """R's factors, polars' Enums and pandas' categoricals. A polars Categorical is only text."""
    import pyarrow as pa

    declared = {}
    for field in schema:
        marks = b" ".join(field.metadata or ())
        if b"_PL_ENUM" in marks:
            import polars as pl

            declared[field.name] = Categories.of_enum(pl.Schema(pa.schema([field]))[field.name])
        elif pa.types.is_dictionary(field.type) and b"_PL_CATEGORICAL" not in marks:
            declared[field.name] = Categories(field.type.ordered)
    for column in (schema.pandas_metadata or {}).get("columns", ()):
        if column.get("pandas_type") == "categorical":  # One of numbers is stored as plain numbers.
            declared[column.get("field_name", column["name"])] = Categories(column["metadata"]["ordered"])
    return declared


def _folder_columns(folders: Sequence[Sequence[str]]) -> dict[str, Any]:
    """For each key of the folders named key=value, every file's value."""
    import pyarrow as pa

    pairs = [
        dict(re.findall("([^=]*)=(.*)", unquote(part))[0] for part in parts if "=" in part)
        for parts in folders
    ]
    columns = {}
    for key in dict.fromkeys(key for found in pairs for key in found):
        labels = [found.get(key) for found in pairs]
        columns[key] = pa.array(
            [None if x == "__HIVE_DEFAULT_PARTITION__" else x for x in labels], pa.string()
        )
        with suppress(pa.ArrowInvalid):
            columns[key] = columns[key].cast(pa.float64())
    return columns


def _computable(cells: Any, kind: Any) -> Any:
    """Cast cells to the given type, if any. Arrow lacks some functions for half floats and for nulls."""
    import pyarrow as pa

    kind = kind or cells.type
    if pa.types.is_float16(kind) or pa.types.is_null(kind):
        kind = pa.float32()
    return cells if cells.type == kind else cells.cast(kind, safe=False)


def _even_cuts(length: int, rows: int) -> list[int]:
    return [*range(0, length, rows), length]


def _reading(origin: Path | str, lazy: bool = False) -> Any:
    import pyarrow as pa

    if not lazy:
        return reading(origin, pa.ArrowException)
    import polars as pl

    return reading(origin, pa.ArrowException, pl.exceptions.PolarsError)


@cache
def _refuse_forked_polars(process: int) -> None:
    """A forked child lacks the threads that polars started in its parent, and would wait for ever."""
    import polars as pl

    if process == _IMPORTED_BY and multiprocessing.parent_process() is None:
        return
    trial = threading.Thread(target=pl.LazyFrame({"a": [1, 0]}).sort("a").collect, daemon=True)
    trial.start()
    trial.join(_PATIENCE)
    if trial.is_alive():
        raise PyscoreError(
            "polars cannot run a LazyFrame in a forked process once it has run in the parent. "
            "Give the file's path or a collected frame, or start the workers with 'spawn'."
        )
