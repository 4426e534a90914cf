"""A user's columns as they were given, to be passed on beside a result. An identifier such as 007 stays."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from pyscore._files import read_utf8
from pyscore.errors import PyscoreError, warn
from pyscore.table.columns import Factor, Text, Unusable, from_cells, library_of
from pyscore.table.delimited import read_delimited
from pyscore.table.scans import Scan
from pyscore.table.sources import Frame

if TYPE_CHECKING:
    import polars as pl


def as_given(source: Frame | Scan, names: Sequence[str]) -> "dict[str, pl.Series]":
    if isinstance(source, Scan):
        return _scanned(source, names)
    cells = dict(zip(source.names, source.columns, strict=True))
    if source.text_file:
        sheet = read_delimited(read_utf8(source.text_file), as_text=True)
        cells |= zip(sheet.names, sheet.columns, strict=True)
    found = {}
    for name in names:
        if isinstance(own := cells[name], Unusable):
            warn(f"Column {name!r} {own.reason}, and is left out of the result.")
            continue
        found[name] = _series(own).alias(name)
        if len(found[name]) != source.length:
            raise PyscoreError(f"{str(source.text_file)!r} has changed since it was read. Read it again.")
    return found


def _scanned(scan: Scan, names: Sequence[str]) -> "dict[str, pl.Series]":
    import polars as pl

    batches = [batch for span in scan.spans(2**62) for batch in scan.batches(span, names, 2**20)]
    return {name: pl.concat([pl.Series(name, batch[name]) for batch in batches]) for name in names}


def _series(cells: Any) -> "pl.Series":
    import polars as pl
    import pyarrow as pa

    if library_of(cells) == "polars":
        return cells
    if not isinstance(cells, Text | Factor):
        with suppress(pa.ArrowException, OverflowError):
            return pl.Series(pa.array(cells, from_pandas=True))
        cells = from_cells([None if cell is None else str(cell) for cell in cells])
    codes, labels = cells[:2]
    distinct = pl.Series([*(label or None for label in labels), None], dtype=pl.String)
    if isinstance(cells, Text) and not cells.typed:
        distinct = _as_numbers(distinct)
    return distinct.gather(np.asarray(codes, np.int64))


def _as_numbers(texts: "pl.Series") -> "pl.Series":
    """A file's text as numbers, if they would be written the same way again."""
    import polars as pl

    for kind in pl.Int64, pl.Float64:
        if (numbers := texts.cast(kind, strict=False)).cast(pl.String).equals(texts):
            return numbers
    return texts
