"""Which rows count and for how much: missing values, weights, and packing variables into a `Dataset`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pyscore.errors import PyscoreError, listed, warn
from pyscore.table.coding import Variable, code_type, without_unused_levels
from pyscore.table.column_reader import ColumnReader
from pyscore.table.columns import Column
from pyscore.table.dataset import Dataset
from pyscore.table.missing import Missing
from pyscore.table.options import Options
from pyscore.table.weights import WeightKind, row_weight

MAX_ROWS = 2**31 - 1
_FEW_VALUES = 100  # which show no correlation below about 0.4


def read_weights(column: Column, name: str, kind: WeightKind | None = None, first_row: int = 1) -> np.ndarray:
    """One finite number of at least 0 a row."""
    weights = ColumnReader(name, "continuous", "weights=", 0, first_row=first_row).read(column).cells
    wrong = ~(weights >= 0)
    if wrong.any():
        row = int(wrong.argmax())
        found = "missing" if np.isnan(weights[row]) else f"{weights[row]:g}"
        raise PyscoreError(f"The weight in row {first_row + row:,} is {found}. Give a number of at least 0.")
    if kind == "frequency" and (wrong := weights != np.floor(weights)).any():
        row = int(wrong.argmax())
        raise PyscoreError(
            f"The weight in row {first_row + row:,} is {weights[row]}, and a frequency is a whole number. "
            "Round it, or give weight_kind='sampling'."
        )
    return weights


def assemble(
    names: Sequence[str],
    variables: list[Variable],
    weights: np.ndarray | None,
    options: Options,
) -> Dataset:
    """Pack the rows that count. `dropped` counts the incomplete ones, but none of weight 0."""
    length, dropped, positions, missing = len(variables[0].cells), 0, None, options.missing
    masks = [variable.missing for variable in variables if variable.missing is not None]
    incomplete = np.logical_or.reduce(masks) if masks else None
    keep = None if weights is None or weights.all() else weights > 0
    if missing.estimated and len(masks) == len(variables) and (blank := np.logical_and.reduce(masks)).any():
        keep = ~blank if keep is None else keep & ~blank  # An empty row is no observation.
    if incomplete is not None and keep is not None:
        incomplete &= keep
    if incomplete is None or not incomplete.any():
        missing = Missing.DROP
    elif missing.complete:
        dropped, keep = int(incomplete.sum()), ~incomplete if keep is None else keep & ~incomplete
    if keep is not None:
        positions = np.flatnonzero(keep)
        variables = [without_unused_levels(v._replace(cells=v.cells.take(positions))) for v in variables]
        length, weights = len(positions), None if weights is None else weights.take(positions)
    discrete = [variable for variable in variables if variable.levels is not None]
    codes = np.empty(
        (len(discrete), length), code_type(max((len(v.levels or ()) for v in discrete), default=0))
    )
    for slot, variable in enumerate(discrete):
        codes[slot] = variable.cells
    levels = tuple([variable.levels for variable in variables])
    values = [variable.cells for variable in variables if variable.levels is None]
    weights = None if weights is None else np.array(weights)
    return Dataset(
        tuple(names),
        levels,
        codes,
        values,
        weights,
        missing,
        positions,
        dropped,
        weight_kind=options.weight_kind or "frequency",
        order=tuple(variable.order for variable in variables),
        declared=tuple(map(options.declares, names)),
    )


def missing_counts(names: Sequence[str], variables: Sequence[Variable]) -> dict[str, int]:
    """The number of missing values in each column that has any."""
    return {
        name: int(v.missing.sum()) for name, v in zip(names, variables, strict=True) if v.missing is not None
    }


def refuse_length(length: int) -> None:
    """Refuse to store more rows than 32-bit counts can hold."""
    if length > MAX_ROWS:
        raise PyscoreError(
            f"The table has {length:,} rows, and at most {MAX_ROWS:,} can be held in memory. "
            "Merge repeated rows and give their counts as weights=."
        )


def report_warnings(variables: Sequence[Variable]) -> tuple[str, ...]:
    """Warn of each doubtful reading, and return the notes."""
    warnings = tuple(variable.warning for variable in variables if variable.warning)
    for warning in warnings:
        warn(warning)
    return warnings


def report_dropped(kept: int, dropped: int, counts: Mapping[str, int]) -> tuple[str, ...]:
    """Warn of the rows lost to missing values and return the note, or refuse if most are lost."""
    if not kept and not dropped:
        raise PyscoreError("Every row has a weight of 0. Give some rows a positive weight.")
    if not dropped:
        return ()
    worst = ", ".join(f"{name!r} ({count:,})" for name, count in Counter(counts).most_common(5))
    counted = f"{dropped:,} of {kept + dropped:,} rows"
    if dropped > kept:
        raise PyscoreError(
            f"{counted} have missing values, so missing='drop' would lose most of the table. "
            f"Most are in {worst}. Leave such columns out with exclude=, or keep every row with missing='em'."
        )
    note = f"Dropped {counted} for missing values" + (f" in {worst}" if worst else "")
    note += f" and {len(counts) - 5:,} more columns." if len(counts) > 5 else "."
    warn(note)
    return (note,)


def report_missing(names: Sequence[str], rows: int, absent: np.ndarray) -> tuple[str, ...]:
    """Say how much the kept rows lack, warn of columns that are too empty to judge, and refuse empty ones."""
    if not absent.any():
        return ()
    if absent.max() == rows:  # Its only values may have stood in rows of no weight.
        name = names[int(absent.argmax())]
        raise PyscoreError(
            f"Column {name!r} has no values in the rows that count. Leave it out with exclude=."
        )
    emptiest = np.argsort(-absent, kind="stable")[: np.count_nonzero(absent)].tolist()
    worst = (
        "most " * (len(emptiest) > 3)
        + "in "
        + ", ".join(f"{names[at]!r} ({absent[at]:,})" for at in emptiest[:3])
    )
    notes = [
        f"Missing values: {absent.sum():,} of {rows * len(names):,}, {worst}. "
        "Every row was used, which assumes that they are missing at random."
    ]
    if sparse := [names[at] for at in emptiest if rows - absent[at] < min(_FEW_VALUES, rows / 2)]:
        notes.append(
            f"Too empty to judge, with under {_FEW_VALUES} values in {rows:,} rows: {listed(sparse)}. "
            "Only a very strong relation can give such a column an edge."
        )
        warn(notes[-1])
    return tuple(notes)


def finish(
    dataset: Dataset, counts: Mapping[str, int], notes: Sequence[str], may_be_empty: bool = False
) -> Dataset:
    """Account for the dropped rows and the weights of a whole table."""
    notes, weights = (*notes, *report_dropped(dataset.length, dataset.dropped, counts)), dataset.weights
    if not may_be_empty:
        notes += report_missing(dataset.names, dataset.length, dataset.absent)
    if weights is not None:
        unit, note = row_weight(dataset.weight_kind, [weights])
        weights, notes = weights / unit, (*notes, note)
    return replace(dataset, weights=weights, notes=tuple(notes)) if notes else dataset
