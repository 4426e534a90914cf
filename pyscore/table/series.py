"""A user's column as a polars series, with no reading of what it means."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pyscore.errors import warn
from pyscore.table.columns import Unusable, as_column, library_of

if TYPE_CHECKING:
    import polars as pl


def as_series(name: str, cells: Any) -> "pl.Series | None":
    """None, with a warning, if it cannot be passed on."""
    import polars as pl
    import pyarrow as pa

    if library_of(cells) == "polars":
        return cells.alias(name)
    if isinstance(cells, Unusable):
        warn(f"Column {name!r} {cells.reason}, and is left out of the result. Give a frame to keep it.")
        return None
    if isinstance(column := as_column(cells), Unusable):
        return pl.Series(name, pa.array(cells))
    if isinstance(column, np.ndarray):
        return pl.Series(name, column, nan_to_null=True)
    labels = [label or None for label in column[1]]
    return pl.Series(name, [*labels, None], pl.String).gather(column.codes.astype(np.int64))
