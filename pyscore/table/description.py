"""How a table's columns are read, for people to check."""

import html
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyscore.errors import PyscoreError
from pyscore.table import stream as streams
from pyscore.table.columns import reduce
from pyscore.table.covariance import Covariance
from pyscore.table.options import Options
from pyscore.table.scans import Scan
from pyscore.table.sources import Source

_SHOWN = 40
_SCANNED = 1_000_000


class Line(NamedTuple):
    """What is said about one column."""

    column: str
    kind: str
    levels: int | None = None
    gaps: int | None = None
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
            variable = options.judge(name, "mixed", "", source.length).read_whole(reduce(source.columns[at]))
        except PyscoreError as error:
            yield Line(name, "refused", note=str(error))
            continue
        gaps = 0 if variable.gaps is None else int(variable.gaps.sum())
        note = f"{variable.doubt} {caveat}".strip()
        if variable.levels is None:
            span = f"{np.nanmin(variable.cells):.6g} to {np.nanmax(variable.cells):.6g}"
            yield Line(name, "continuous", None, gaps, span, note)
        else:
            shown = ", ".join(variable.levels[:6]) + ", …" * (len(variable.levels) > 6)
            kind = "ordinal" if variable.order == "ordinal" else "discrete"
            yield Line(name, kind, len(variable.levels), gaps, shown, note)


def _display(
    source: Source, options: Options, names: Sequence[str]
) -> tuple[str, list[list[str]], list[str]]:
    """A title, a grid of cells, and remarks to go below."""
    rows = source.rows if isinstance(source, Covariance) else source.length
    kind = "Covariance" if isinstance(source, Covariance) else "Table"
    title = f"{kind} of {rows:,} rows and {len(names):,} columns"
    title += "" if options.missing.complete else f", missing={options.missing!r}"
    title += "" if options.weights is None else f", with {options.weight_kind} weights"
    lines = list(describe(source, options, _SHOWN))
    grid = [["" if cell is None else str(cell) for cell in line[:-1]] for line in (Line._fields, *lines)]
    remarks = [f"… and {len(names) - _SHOWN:,} more columns: see describe()."] * (len(names) > _SHOWN)
    return title, grid, [*remarks, *source.notes, *dict.fromkeys(line.note for line in lines if line.note)]


def as_text(source: Source, options: Options, names: Sequence[str]) -> str:
    """The description for a terminal."""
    title, grid, remarks = _display(source, options, names)
    widths = [max(map(len, cells)) for cells in zip(*grid, strict=True)]
    return "\n".join([title, *("  ".join(map(str.ljust, row, widths)).rstrip() for row in grid), *remarks])


def as_html(source: Source, options: Options, names: Sequence[str]) -> str:
    """The description for a notebook."""
    title, grid, remarks = _display(source, options, names)

    def tagged(tag: str, texts: Sequence[str]) -> str:
        return "".join(f"<{tag} style='text-align:left'>{html.escape(text)}</{tag}>" for text in texts)

    body = "".join(f"<tr>{tagged('td' if at else 'th', row)}</tr>" for at, row in enumerate(grid))
    return f"{tagged('p', [title])}<table>{body}</table>{tagged('p', remarks)}"
