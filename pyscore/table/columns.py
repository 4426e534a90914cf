"""Any library's column reduced to numbers, or to codes and distinct labels. No meaning is decided here."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

TELLING_ROWS = 512  # The first rows usually show every level, which spares a pass over the rest.


class Factor(NamedTuple):
    """A category with declared levels. Codes count from 0, and a negative one is missing."""

    codes: np.ndarray
    levels: Sequence[str]
    ordered: bool | None = False
    """Whether the order of the levels means something. None if it may."""


class Categories(NamedTuple):
    """What a schema declares about a category."""

    ordered: bool | None
    levels: Sequence[str] | None = None
    """None if they are stored with the cells."""

    @classmethod
    def of_enum(cls, dtype: Any) -> "Categories":
        """polars has one type for ordered and unordered levels."""
        return cls(None, dtype.categories.to_list())


class Text(NamedTuple):
    """Cells as codes into their distinct labels, which may yet prove to be numbers or missing."""

    codes: np.ndarray
    labels: Sequence[str]
    typed: bool = True
    """Whether the user's frame says that this is text. In a file everything is."""
    decimal_mark: str = ""
    """The one that the rest of the file uses, if it is known."""


class Unusable(NamedTuple):
    """A column that can be no variable."""

    reason: str


Column = np.ndarray | Factor | Text | Unusable


def label_of(value: object) -> str:
    """The name of a level, which is the same for 2 and 2.0."""
    if (
        isinstance(value, float | np.floating) and value.is_integer() and abs(float(value)) < 1e18
    ):  # As an int64.
        return str(int(value))
    return "" if value is None else str(value)


def occurring(codes: np.ndarray, count: int) -> np.ndarray:
    """Which of the codes below `count` occur."""
    seen = np.bincount(codes[:TELLING_ROWS], minlength=count)[:count]
    return (seen if seen.all() else np.bincount(codes, minlength=count)[:count]) > 0


def library_of(value: object) -> str:
    """Which of polars and pandas an object belongs to, if either, found without importing them."""
    for kind in type(value).__mro__:
        library = kind.__module__.partition(".")[0]
        if library in ("polars", "pandas"):
            return library
    return ""


def as_column(column: Any) -> Column:
    """Numbers are not copied, and polars is called only for a polars column."""
    if type(column) is np.ndarray:
        return _from_numpy(column)
    if isinstance(column, Factor):
        return _checked(column)
    if isinstance(column, Text | Unusable):
        return column
    match library_of(column):
        case "polars":
            return _from_polars(column)
        case "pandas":
            return _from_pandas(getattr(column, "array", column))
    if isinstance(column, np.ma.MaskedArray):
        numeric = column.dtype.kind in "fiu"
        return as_column(np.ma.filled(column.astype(float), np.nan) if numeric else column.tolist())
    if isinstance(column, np.ndarray) or all(type(cell) in (int, float) for cell in column):
        return _from_numpy(np.asarray(column))
    return from_cells(column)


def from_cells(cells: Sequence[Any]) -> Text | Unusable:
    """Python objects as text."""
    try:
        index = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
    except TypeError:
        return Unusable("holds lists or other nested values")
    return _text(np.fromiter(map(index.__getitem__, cells), np.intp, len(cells)), index)


def _text(codes: np.ndarray, distinct: Iterable[Any]) -> Text:
    typed = all(isinstance(cell, str) or cell is None or str(cell) == "nan" for cell in distinct)
    mark = "." if any(isinstance(cell, float) and "." in label_of(cell) for cell in distinct) else ""
    return Text(codes, [label_of(cell) for cell in distinct], typed, mark)


def _checked(factor: Factor) -> Factor | Unusable:
    codes, count = np.asarray(factor.codes), len(factor.levels)
    if codes.ndim != 1 or codes.dtype.kind not in "iu" or (len(codes) and codes.max() >= count):
        return Unusable(f"is a Factor whose codes are not whole numbers below its {count} levels")
    codes = codes.astype(np.intp) if codes.dtype == np.uint64 else codes
    return Factor(codes, [label_of(level) for level in factor.levels], factor.ordered)


def _from_numpy(array: np.ndarray) -> Column:
    kind = array.dtype.kind
    if array.ndim != 1:
        return Unusable(f"has the shape {array.shape}, not one value a row")
    if kind in "fiub":
        return array if kind == "f" else np.ascontiguousarray(array)  # Codes take several passes.
    if kind in "OUST":
        return from_cells((array.astype(str) if kind == "S" else array).tolist())
    return Unusable("holds dates or times" if kind in "Mm" else f"holds values of type {array.dtype}")


def _from_pandas(array: Any) -> Column:
    dtype = array.dtype
    if dtype.name == "category":
        return Factor(array.codes, [label_of(level) for level in dtype.categories.tolist()], dtype.ordered)
    if dtype.kind in "Mm" or dtype.name.startswith("period"):
        return Unusable("holds dates or times")
    if dtype.kind in "fiu":
        plain = np.asarray(array)
        return _from_numpy(plain if plain.dtype.kind != "O" else array.to_numpy(float, na_value=np.nan))
    try:
        codes, distinct = array.factorize()
    except (TypeError, NotImplementedError):
        return Unusable("holds lists or other nested values")
    return _text(codes, distinct.tolist())


def _from_polars(series: Any) -> Column:
    """Most of polars' methods hang in a forked child. Those used here start no threads."""
    import polars as pl

    dtype = series.dtype
    if dtype.is_numeric():
        unknown_to_numpy = dtype.is_decimal() or str(dtype).endswith("128")
        return (series.cast(pl.Float64) if unknown_to_numpy else series).to_numpy()
    if dtype == pl.Object:
        return from_cells(series.to_list())
    cells = series.to_arrow(compat_level=pl.CompatLevel.newest())
    return from_arrow(cells, Categories.of_enum(dtype) if dtype == pl.Enum else None)


def from_arrow(cells: Any, declared: Categories | None = None) -> Column:
    """An Arrow array, whole or in chunks."""
    import pyarrow as pa
    from pyarrow import types

    kind = cells.type
    if types.is_temporal(kind):
        return Unusable("holds dates or times")
    if types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType):
        return Unusable(f"holds values of type {kind}")
    if types.is_decimal(kind) or types.is_null(kind):
        cells = cells.cast(pa.float64(), safe=False)
    if declared is None and (types.is_integer(kind) or types.is_floating(cells.type)):
        return _as_numpy(cells)
    if declared is None and types.is_boolean(kind) and not cells.null_count:
        return _as_numpy(cells.cast(pa.uint8())).view(bool)
    coded = (
        pa.chunked_array(getattr(cells, "chunks", [cells]), cells.type).dictionary_encode().combine_chunks()
    )
    indices, values = coded.indices, coded.dictionary.to_pylist()
    codes = _as_numpy(indices.cast(pa.int32()).fill_null(-1) if indices.null_count else indices)
    if declared is None:  # A dictionary may be shared with other columns, so keep the labels that occur.
        present = codes[codes >= 0] if indices.null_count else codes
        kept = list(compress(values, occurring(present, len(values))))
    else:
        kept = list(declared.levels or (values if types.is_dictionary(kind) else sorted(values)))
    if kept != values:
        position = {value: code for code, value in enumerate(kept)}
        codes = np.array([*(position.get(value, -1) for value in values), -1], np.int32).take(codes)
    labels = list(map(label_of, kept))
    return Text(codes, labels) if declared is None else Factor(codes, labels, declared.ordered)


def _as_numpy(numbers: Any) -> np.ndarray:
    """NaN stands for a null. Arrow's own `to_numpy` imports pandas, which is slow, so it is put off."""
    if numbers.null_count or not len(numbers):
        return numbers.to_numpy(zero_copy_only=False)
    chunks = getattr(numbers, "chunks", [numbers])
    # Arrow joins them in memory that parsing has just freed, which is twice as fast as in fresh pages.
    return np.from_dlpack(chunks[0] if len(chunks) == 1 else numbers.combine_chunks())
