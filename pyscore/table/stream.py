"""Tables larger than memory, read in chunks that agree on their kinds and levels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyscore._files import reading as reading_file
from pyscore.table.coding import Variable, code_type, occurring
from pyscore.table.columns import reduce
from pyscore.table.dataset import Dataset, Reading
from pyscore.table.missing import Missing
from pyscore.table.options import Options
from pyscore.table.rows import (
    assemble,
    gap_counts,
    read_weights,
    refuse_empty_columns,
    refuse_length,
    report_doubts,
    report_dropped,
)
from pyscore.table.sources import Frame, Scan
from pyscore.table.weights import WeightKind, row_weight

CHUNK_CELLS = 2**22
PART_CELLS = 2**25
Levels = tuple[tuple[str, ...] | None, ...]


def run(scan: Scan, query: Any) -> Any:
    """Collect a query over a scan's rows."""
    import polars as pl

    with reading_file(scan.origin, pl.exceptions.PolarsError):
        return query.collect()


def lengths(scan: Scan) -> list[int]:
    """The number of rows in each of a scan's queries."""
    import polars as pl

    return [run(scan, query.select(pl.len())).item() for query in scan.queries]


def length(source: Frame | Scan) -> int:
    """The number of rows."""
    return source.length if isinstance(source, Frame) else sum(lengths(source))


def load(scan: Scan, names: Sequence[str], rows: int | None = None) -> Frame:
    """Read some columns, whole or down to a number of rows."""
    import polars as pl

    frame = run(
        scan, pl.concat([query.select(pl.selectors.by_name(names)) for query in scan.queries]).slice(0, rows)
    )
    return Frame(frame.columns, frame.get_columns(), frame.height)


@dataclass(frozen=True, eq=False)
class Part:
    """A run of rows that any process can read by itself."""

    scan: Scan
    """Of one query."""
    start: int
    length: int
    position: int
    """Where the part's first row stands in the whole table."""
    names: tuple[str, ...]
    levels: Levels
    options: Options
    row_weight: float = 1.0
    """The weight that counts as one row."""

    def chunks(self) -> Iterator[Dataset]:
        """The rows that count, a few at a time. A chunk may have none left."""
        for position, variables, weights in self.read():
            chunk = assemble(self.names, variables, weights, self.options.missing, self.options.weight_kind)
            yield chunk if chunk.positions is None else replace(chunk, positions=chunk.positions + position)

    def read(self) -> Iterator[tuple[int, list[Variable], np.ndarray | None]]:
        """Each chunk's position, variables and weights, before any row is dropped."""
        position, options = self.position, self.options
        column = options.weight_column
        for frame in self.frames(self.names if column is None else [*self.names, column]):
            variables = []
            for name, levels, series in zip(self.names, self.levels, frame.get_columns(), strict=False):
                judge = options.judge(name, "mixed", "this score", frame.height, position + 1)
                variables.append(judge.read_as(reduce(series), levels, closed=True))
            weights = None
            if options.weights is not None:
                offset = position - self.position
                raw = options.weights[offset : offset + frame.height] if column is None else frame[column]
                weights = read_weights(reduce(raw), column or "weights", options.weight_kind, position + 1)
                weights = weights / self.row_weight
            yield position, variables, weights
            position += frame.height

    def frames(self, names: Sequence[str]) -> Iterator[Any]:
        """Some columns of this part, as small polars frames."""
        import polars as pl

        query = self.scan.queries[0]
        step, end = max(CHUNK_CELLS // len(self.names), 1), self.start + self.length
        if self.scan.seekable:
            # polars maps whole row groups of the columns that it reads, so ask for a quarter at a time.
            width = max(len(names) // 4 + 1, 8)
            groups = [pl.selectors.by_name(names[at : at + width]) for at in range(0, len(names), width)]
            for start in range(self.start, end, step):
                rows = query.slice(start, min(step, end - start))
                yield pl.DataFrame(
                    [column for group in groups for column in run(self.scan, rows.select(group))]
                )
        else:
            with reading_file(self.scan.origin, pl.exceptions.PolarsError):
                yield from filter(
                    len, query.select(pl.selectors.by_name(names)).collect_batches(chunk_size=step)
                )


@dataclass(frozen=True, eq=False)
class Stream:
    """A table that is read part by part."""

    names: tuple[str, ...]
    levels: Levels
    missing: Missing
    parts: tuple[Part, ...]
    notes: tuple[str, ...] = ()
    weight_kind: WeightKind = "frequency"

    def conclude(self, kept: int, dropped: int) -> tuple[str, ...]:
        """Given the stored and dropped rows of all chunks, warn or refuse, and return the notes."""
        gaps: Counter[str] = Counter()
        for part in self.parts if dropped > kept else ():  # Only a refusal is worth a second pass.
            for _, variables, _ in part.read():
                gaps.update(gap_counts(self.names, variables))
        return (*self.notes, *report_dropped(kept, dropped, gaps))

    def collect(self) -> Dataset:
        """Every row in memory, never held in another form than the final one."""
        total = sum(part.length for part in self.parts)
        refuse_length(total)
        counts = [len(levels) for levels in self.levels if levels is not None]
        codes = np.empty((len(counts), total), code_type(max(counts, default=0)))
        values = np.empty((len(self.names) - len(counts), total))
        weights = None if self.parts[0].options.weights is None else np.empty(total)
        used = np.zeros(total, bool)
        missing: Missing = Missing.DROP
        kept = dropped = 0
        for part in self.parts:
            for position, variables, shares in part.read():
                chunk = assemble(self.names, variables, shares, self.missing, None)
                rows = slice(kept, kept + chunk.length)
                codes[:, rows] = chunk.codes
                for slot, column in enumerate(chunk.values):
                    values[slot, rows] = column
                if weights is not None:
                    weights[rows] = chunk.weights
                used[position:][slice(chunk.length) if chunk.positions is None else chunk.positions] = True
                missing = missing if chunk.missing.complete else chunk.missing
                kept, dropped = rows.stop, dropped + chunk.dropped
        dataset = Dataset(
            self.names,
            self.levels,
            np.ascontiguousarray(codes[:, :kept]),
            list(values[:, :kept]),
            None if weights is None else weights[:kept],
            missing,
            None if kept == total else np.flatnonzero(used),
            dropped,
            self.conclude(kept, dropped),
            self.weight_kind,
        )
        refuse_empty_columns(dataset)
        return dataset


def open_stream(
    scan: Scan, sizes: Sequence[int], names: Sequence[str], options: Options, reading: Reading, reader: str
) -> Stream:
    """Cut a scan into parts, and read as little as settles its kinds, levels and weights."""
    parts, position = [], 0
    for query, size in zip(scan.queries, sizes, strict=True):
        step = max(PART_CELLS // len(names) if scan.seekable else size, 1)
        for start in range(0, size, step):
            length, own = min(step, size - start), options
            if isinstance(options.weights, np.ndarray):
                own = options._replace(weights=options.weights[position : position + length])
            one = scan._replace(queries=[query], names=())
            parts.append(Part(one, start, length, position, tuple(names), (), own))
            position += length
    variables = _survey(parts, options, reading, reader, position)
    levels = tuple(variable.levels for variable in variables)
    levels = _levels_in_use([replace(part, levels=levels) for part in parts], variables)
    parts = [replace(part, levels=levels) for part in parts]
    notes = report_doubts(variables)
    if options.weight_kind:
        weights = (chunk.weights for part in parts for chunk in part.chunks() if chunk.weights is not None)
        unit, note = row_weight(options.weight_kind, weights)
        parts, notes = [replace(part, row_weight=unit) for part in parts], (*notes, note)
    return Stream(
        tuple(names), levels, options.missing, tuple(parts), notes, options.weight_kind or "frequency"
    )


def _survey(parts: list[Part], options: Options, reading: Reading, reader: str, rows: int) -> list[Variable]:
    """Judge each column by its distinct values. One whose kind and levels are settled is read no further."""
    import polars as pl

    names = parts[0].names
    judges = {name: options.judge(name, reading, reader, rows, first_row=None) for name in names}
    found = dict.fromkeys(names, Variable(np.empty(0)))
    distinct: dict[str, Any] = {name: None for name in names if judges[name].reading != "continuous"}

    def settled(name: str, column: Any) -> bool:
        seen = distinct[name]
        distinct[name] = (column if seen is None else pl.concat([seen, column.unique()])).unique()
        if seen is None or len(distinct[name]) > len(seen):
            found[name] = judges[name].read(reduce(distinct[name]))
        return found[name].levels is None or found[name].declared > 0

    for part in parts:
        for frame in part.frames(list(distinct)) if distinct else ():
            for name in list(distinct):
                if settled(name, frame[name].head(1000)) or settled(name, frame[name]):
                    del distinct[name]
            if not distinct:
                break
    for name, values in distinct.items():
        judges[name].read_whole(reduce(values))
    return list(found.values())


def _levels_in_use(parts: list[Part], variables: list[Variable]) -> Levels:
    """Forget the levels that only dropped rows have. The first chunk usually shows that there are none."""
    used = [np.arange(len(v.levels)) < v.declared for v in variables if v.levels is not None]
    chunks = (chunk for part in parts for chunk in part.chunks())
    while not all(map(np.all, used)) and (chunk := next(chunks, None)) is not None:
        for seen, codes in zip(used, chunk.codes, strict=True):
            seen |= occurring(codes, len(seen))
    masks = iter(used)
    return tuple(
        v.levels and tuple(level for level, keep in zip(v.levels, next(masks), strict=True) if keep)
        for v in variables
    )
