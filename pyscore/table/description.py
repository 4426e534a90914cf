"""How a table's columns are read, for people to check."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyscore.errors import PyscoreError
from pyscore.table import stream as streams
from pyscore.table.columns import as_column
from pyscore.table.covariance import Covariance
from pyscore.table.options import Options
from pyscore.table.scans import Scan
from pyscore.table.sources import Source

_SCANNED = 1_000_000  # Rows of a scan to describe, or fewer if they would not fit in four chunks.


class Line(NamedTuple):
    """What is said about one column."""

    column: str
    kind: str
    levels: int | None = None
    missing: int | None = None
    values: str = ""
    note: str = ""


def describe(source: Source, options: Options, most: int | None = None) -> Iterator[Line]:
    """A line for each of the first `most` variables. Of a long scan, only the first rows are read."""
    positions = [at for at, name in enumerate(source.names) if options.uses(name)][:most]
    counts, caveat = Counter(source.names), ""
    if isinstance(source, Covariance):
        for at in positions:
            yield Line(source.names[at], "continuous", values=f"variance {source.matrix[at, at]:.6g}")
        return
    if not positions:
        return
    if isinstance(source, Scan):
        rows = min(_SCANNED, 4 * streams.CHUNK_CELLS // len(positions))
        source = streams.load(source, [source.names[at] for at in positions], rows)
        positions, caveat = list(range(len(positions))), f"First {rows:,} rows." * (source.length == rows)
    for at in positions:
        name = source.names[at]
        try:
            if counts[name] > 1:
                raise PyscoreError("More than one column has this name. Give each its own.")
            variable = options.column_reader(name, "mixed", "", source.length).read_whole(
                as_column(source.columns[at])
            )
        except PyscoreError as error:
            yield Line(name, "refused", note=str(error))
            continue
        absent = 0 if variable.missing is None else int(variable.missing.sum())
        note = f"{variable.warning} {caveat}".strip()
        if variable.levels is None:
            span = f"{np.nanmin(variable.cells):.6g} to {np.nanmax(variable.cells):.6g}"
            yield Line(name, "continuous", None, absent, span, note)
        else:
            shown = ", ".join(variable.levels[:6]) + ", …" * (len(variable.levels) > 6)
            kind = "ordinal" if variable.order == "ordinal" else "discrete"
            yield Line(name, kind, len(variable.levels), absent, shown, note)
