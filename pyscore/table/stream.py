"""Tables larger than memory, read in chunks that agree on their kinds and levels."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyscore.table.coding import Variable, code_type
from pyscore.table.columns import TELLING_ROWS, Unusable, from_arrow, occurring
from pyscore.table.dataset import Dataset, Order, Reading
from pyscore.table.missing import Missing
from pyscore.table.options import Options
from pyscore.table.rows import (
    assemble,
    missing_counts,
    read_weights,
    refuse_length,
    report_dropped,
    report_missing,
    report_warnings,
)
from pyscore.table.scans import Rows, Scan
from pyscore.table.sources import Frame
from pyscore.table.weights import WeightKind, row_weight

CHUNK_CELLS = 2**22  # 32 MB of floats are in memory at a time, in a few copies.
PART_CELLS = 2**25  # Enough work to repay sending it to a worker.
Levels = tuple[tuple[str, ...] | None, ...]


def load(scan: Scan, names: Sequence[str], rows: int = 2**62) -> Frame:
    """Read some columns, whole or down to a number of rows."""
    import pyarrow as pa

    step = min(rows, max(CHUNK_CELLS // len(names), 1))
    chunks: dict[str, list[Any]] = {name: [] for name in names}
    length = 0
    for batch in (batch for span in scan.spans(rows) for batch in scan.batches(span, names, step)):
        for name, cells in batch.items():
            chunks[name] += cells[: rows - length].chunks
        length = min(length + len(cells), rows)
        if length == rows:
            break
    columns = [scan.column(name, pa.chunked_array(chunks[name])) if length else np.empty(0) for name in names]
    return Frame(names, columns, length)


@dataclass(frozen=True, eq=False)
class Part:
    """A run of rows that any process can read by itself."""

    scan: Scan
    """Of one piece."""
    span: tuple[Rows, int, int]
    length: int
    position: int
    """Where the part's first row stands in the whole table."""
    names: tuple[str, ...]
    options: Options
    levels: Levels = ()
    order: tuple[Order, ...] = ()
    row_weight: float = 1.0
    """The weight that counts as one row."""
    changes: tuple[Callable[[Dataset], Dataset], ...] = ()
    """What is done to each chunk once it is read."""

    def chunks(self) -> Iterator[Dataset]:
        """The rows that count, a few at a time. A chunk may have none left."""
        for position, variables, weights in self.read():
            chunk = assemble(self.names, variables, weights, self.options)
            chunk = replace(chunk, positions=chunk.places + position)
            for change in self.changes:
                chunk = replace(change(chunk), dropped=0)  # The unchanged stream reports those.
            yield chunk

    def read(self) -> Iterator[tuple[int, list[Variable], np.ndarray | None]]:
        """Each chunk's position, variables and weights, before any row is dropped."""
        position, options = self.position, self.options
        column = options.weight_column
        for batch in self.batches(self.names if column is None else [*self.names, column]):
            variables, height = [], len(batch[self.names[0]])
            for name, levels, order in zip(self.names, self.levels, self.order, strict=True):
                column_reader = options.column_reader(name, "mixed", "this score", height, position + 1)
                variable = column_reader.read_as(self.scan.column(name, batch.pop(name)), levels, closed=True)
                variables.append(variable._replace(order=order))
            weights = None
            if options.weights is not None:
                offset = position - self.position
                raw = from_arrow(batch[column]) if column else options.weights[offset : offset + height]
                weights = read_weights(raw, column or "weights", options.weight_kind, position + 1)
                weights = weights / self.row_weight
            yield position, variables, weights
            position += height

    def batches(self, names: Sequence[str]) -> Iterator[dict[str, Any]]:
        """Some columns of this part, a chunk at a time."""
        return self.scan.batches(self.span, names, max(CHUNK_CELLS // len(self.names), 1))


@dataclass(frozen=True, eq=False)
class Stream:
    """A table that is read part by part."""

    names: tuple[str, ...]
    levels: Levels
    missing: Missing
    parts: tuple[Part, ...]
    notes: tuple[str, ...] = ()
    weight_kind: WeightKind = "frequency"
    order: tuple[Order, ...] = ()
    declared: tuple[bool, ...] = ()

    @property
    def length(self) -> int:
        """The number of rows before any is dropped."""
        return sum(part.length for part in self.parts)

    def changed(self, change: Callable[[Dataset], Dataset], example: Dataset) -> "Stream":
        """With each chunk changed, as some rows were to give `example`."""
        parts = tuple(replace(part, changes=(*part.changes, change)) for part in self.parts)
        fields = ("names", "levels", "notes", "order", "declared")
        return replace(self, parts=parts, **{name: getattr(example, name) for name in fields})

    def conclude(self, kept: int, dropped: int, absent: np.ndarray) -> tuple[str, ...]:
        """Given the rows kept and dropped and the values missing: warn or refuse, and give the notes."""
        counts: Counter[str] = Counter()
        for part in self.parts if dropped > kept else ():  # Only a refusal is worth a second pass.
            for _, variables, _ in part.read():
                counts.update(missing_counts(self.names, variables))
        return (
            *self.notes,
            *report_dropped(kept, dropped, counts),
            *report_missing(self.names, kept, absent),
        )

    def collect(self) -> Dataset:
        """Every row in memory, never held in another form than the final one."""
        total = self.length
        refuse_length(total)
        counts = [len(levels) for levels in self.levels if levels is not None]
        codes = np.empty((len(counts), total), code_type(max(counts, default=0)))
        values = np.empty((len(self.names) - len(counts), total))
        weights = None if self.parts[0].options.weights is None else np.empty(total)
        used = np.zeros(total, bool)
        missing: Missing = Missing.DROP
        kept = dropped = 0
        for chunk in (chunk for part in self.parts for chunk in part.chunks()):
            rows = slice(kept, kept + chunk.length)
            codes[:, rows] = chunk.codes
            for slot, column in enumerate(chunk.values):
                values[slot, rows] = column
            if weights is not None:
                weights[rows] = chunk.weights
            used[chunk.positions] = True
            missing = missing if chunk.missing.complete else chunk.missing
            kept, dropped = rows.stop, dropped + chunk.dropped
        dataset = replace(
            chunk,
            codes=np.ascontiguousarray(codes[:, :kept]),
            values=list(values[:, :kept]),
            weights=None if weights is None else weights[:kept],
            missing=missing,
            positions=None if kept == total else np.flatnonzero(used),
            dropped=dropped,
        )
        return replace(dataset, notes=self.conclude(kept, dropped, dataset.absent))


def open_stream(scan: Scan, names: Sequence[str], options: Options, reading: Reading, reader: str) -> Stream:
    """Cut a scan into parts, and read as little as settles its kinds, levels and weights."""
    parts, position = [], 0
    for span in scan.spans(max(PART_CELLS // len(names), 1)):
        piece, start, stop = span
        length, own = stop - start, options
        if isinstance(options.weights, np.ndarray):
            own = options._replace(weights=options.weights[position : position + length])
        one = scan._replace(pieces=[piece], names=())
        parts.append(Part(one, span, length, position, tuple(names), own))
        position += length
    variables = _read_distinct(parts, options, reading, reader, position)
    levels, order = tuple(v.levels for v in variables), tuple(v.order for v in variables)
    parts = [replace(part, levels=levels, order=order) for part in parts]
    levels = _levels_in_use(parts, variables)
    parts = [replace(part, levels=levels) for part in parts]
    notes = report_warnings(variables)
    if options.weight_kind:
        weights = (chunk.weights for part in parts for chunk in part.chunks() if chunk.weights is not None)
        unit, note = row_weight(options.weight_kind, weights)
        parts, notes = [replace(part, row_weight=unit) for part in parts], (*notes, note)
    kind, declared = options.weight_kind or "frequency", tuple(map(options.declares, names))
    return Stream(tuple(names), levels, options.missing, tuple(parts), notes, kind, order, declared)


def _read_distinct(
    parts: list[Part], options: Options, reading: Reading, reader: str, rows: int
) -> list[Variable]:
    """Read each column by its distinct values. One whose kind and levels are settled is read no further."""
    import pyarrow as pa

    names, scan = parts[0].names, parts[0].scan
    listed = {name for name, categories in scan.categories.items() if categories.levels is not None}
    readers = {name: options.column_reader(name, reading, reader, rows, first_row=None) for name in names}
    found = dict.fromkeys(names, Variable(np.empty(0)))
    distinct: dict[str, Any] = {name: None for name in names if readers[name].reading != "continuous"}

    def settled(name: str, column: Any) -> bool:
        seen = distinct[name]
        if seen is None and isinstance(first := scan.column(name, column), Unusable):
            readers[name].read(first)
        distinct[name] = (column if seen is None else pa.concat_arrays([seen, column.unique()])).unique()
        if seen is None or not distinct[name].equals(seen):
            found[name] = readers[name].read(scan.column(name, distinct[name]))
        return found[name].levels is None or name in listed

    for part in parts:
        for batch in part.batches(list(distinct)) if distinct else ():
            for name in list(distinct):
                if settled(name, batch[name][:TELLING_ROWS]) or settled(name, batch[name]):
                    del distinct[name]
            if not distinct:
                break
    for name, values in distinct.items():
        readers[name].read_whole(scan.column(name, values))
    return list(found.values())


def _levels_in_use(parts: list[Part], variables: list[Variable]) -> Levels:
    """Forget the levels that only dropped rows have. The first chunk usually shows that there are none."""
    used = [np.arange(len(v.levels)) < v.fixed for v in variables if v.levels is not None]
    chunks = (chunk for part in parts for chunk in part.chunks())
    while not all(map(np.all, used)) and (chunk := next(chunks, None)) is not None:
        for seen, codes in zip(used, chunk.codes, strict=True):
            seen |= occurring(codes, len(seen))
    masks = iter(used)
    return tuple(
        v.levels and tuple(level for level, keep in zip(v.levels, next(masks), strict=True) if keep)
        for v in variables
    )
