"""Any library's column reduced to numbers, or to codes and distinct labels. No meaning is decided here."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

_SHORT = 1500  # Below this many rows a Python dict beats starting a polars query.


class Factor(NamedTuple):
    """A category with declared levels. Codes count from 0, and a negative one is a gap."""

    codes: np.ndarray
    levels: Sequence[str]


class Text(NamedTuple):
    """Cells as codes into their distinct labels, which may yet prove to be numbers or gaps."""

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
    if isinstance(value, float | np.floating) and value.is_integer() and abs(float(value)) < 1e18:
        return str(int(value))
    return "" if value is None else str(value)


def library_of(value: object) -> str:
    """Which of polars and pandas an object belongs to, if either, found without importing them."""
    for kind in type(value).__mro__:
        library = kind.__module__.partition(".")[0]
        if library in ("polars", "pandas"):
            return library
    return ""


def reduce(column: Any) -> Column:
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
        return reduce(np.ma.filled(column.astype(float), np.nan) if numeric else column.tolist())
    if isinstance(column, np.ndarray) or all(type(cell) in (int, float) for cell in column):
        return _from_numpy(np.asarray(column))
    return from_cells(column)


def from_cells(cells: Sequence[Any]) -> Text | Unusable:
    """Reduce Python objects."""
    try:
        index = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
    except TypeError:
        return Unusable("holds lists or other nested values")
    return _text(np.fromiter(map(index.__getitem__, cells), np.intp, len(cells)), index)


def _text(codes: np.ndarray, distinct: Iterable[Any]) -> Text:
    typed = all(isinstance(cell, str) or cell is None or str(cell) == "nan" for cell in distinct)
    return Text(codes, [label_of(cell) for cell in distinct], typed)


def _checked(factor: Factor) -> Factor | Unusable:
    codes, count = np.asarray(factor.codes), len(factor.levels)
    if codes.ndim != 1 or codes.dtype.kind not in "iu" or (len(codes) and codes.max() >= count):
        return Unusable(f"is a Factor whose codes are not whole numbers below its {count} levels")
    return Factor(
        codes.astype(np.intp) if codes.dtype == np.uint64 else codes,
        [label_of(level) for level in factor.levels],
    )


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
        return Factor(array.codes, [label_of(level) for level in dtype.categories.tolist()])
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
    import polars as pl

    dtype = series.dtype
    if dtype.is_float():
        return series.to_numpy()
    if isinstance(dtype, pl.Enum):
        codes = series.to_physical()
        if codes.null_count():
            codes = codes.cast(pl.Int32).fill_null(-1)
        return Factor(codes.to_numpy(), dtype.categories.to_list())
    if dtype.is_numeric():
        exotic = dtype.is_decimal() or str(dtype).endswith("128")
        return (series.cast(pl.Float64) if exotic or series.null_count() else series).to_numpy()
    if dtype.is_temporal():
        return Unusable("holds dates or times")
    if dtype == pl.Boolean and not series.null_count():
        return series.to_numpy()
    if dtype not in (pl.String, pl.Categorical, pl.Boolean, pl.Null):
        return Unusable(f"holds values of type {dtype}")
    if len(series) < _SHORT:
        return from_cells(series.to_list())
    if dtype == pl.Categorical:  # Its codes may be shared with other columns, so keep those that occur.
        distinct = series.drop_nulls().unique()
        shared = distinct.to_physical().to_numpy()
        lookup = np.full(int(shared.max(initial=0)) + 2, -1, np.int32)
        lookup[shared] = np.arange(len(shared))
        return Text(
            lookup.take(series.to_physical().fill_null(len(lookup) - 1).to_numpy()), distinct.to_list()
        )
    series = series.cast(pl.String)
    labels = series.head(_SHORT).drop_nulls().unique()
    codes = series.cast(pl.Enum(labels), strict=False)
    if codes.null_count() > series.null_count():  # The first rows did not show every label.
        labels = series.drop_nulls().unique()
        codes = series.cast(pl.Enum(labels))
    return Text(*_from_polars(codes))  # type: ignore[arg-type]
