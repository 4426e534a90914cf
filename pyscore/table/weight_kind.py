"""Which kind of weights a table has, when the user did not say."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyscore.errors import PyscoreError
from pyscore.table import stream as streams
from pyscore.table.columns import as_column
from pyscore.table.options import Options
from pyscore.table.rows import read_weights
from pyscore.table.sources import Frame, Scan
from pyscore.table.weights import WeightKind, fractional

_MOST_SCANNED = 1_000_000  # rows: a scan may not fit in memory, and tables of counts are far shorter


def inferred_weight_kind(source: Frame | Scan, options: Options) -> WeightKind:
    """It is decided once for the table, so the columns that a graph selects play no part."""
    name = options.weight_column
    weights = options.weights if name is None else read_weights(as_column(_column(source, name)), name)
    # Counts that were computed from shares are off in the last digit. As sampling weights they would shrink.
    if fractional(np.where(weights > 1.5, weights.round(6), weights)):
        return "sampling"
    if isinstance(source, Frame) or len(weights) < _MOST_SCANNED:
        others = [other for other in source.names if other != name]
        if (
            weights.max(initial=0) <= 1  # Both kinds then give the same result.
            or _cross_tabulates(source, others, options, weights)
            or _cross_tabulates(source, list(filter(options.uses, others)), options, weights)
        ):
            return "frequency"
    raise PyscoreError(
        f"The weights{f' in {name!r}' if name else ''} are whole numbers, and the table is not plainly one "
        "of counts. Give weight_kind='frequency' if a weight says how many times its row was observed, or "
        "weight_kind='sampling' if it says how much of a population the row stands for, as in a survey."
    )


def _cross_tabulates(
    source: Frame | Scan, names: Sequence[str], options: Options, weights: np.ndarray
) -> bool:
    """Whether the columns are discrete, no configuration repeats, and more than half of them occur.

    Respondents would repeat long before they filled half the grid. An identifier keeps them apart, but
    then it fixes each other column, so at most half can occur.
    """
    cell, cells = np.zeros(len(weights), np.int64), 1
    for name in names:
        column_reader = options.column_reader(
            name, "mixed", "weights=", max(len(weights), float(weights.max()))
        )
        try:
            variable = column_reader.read(as_column(_column(source, name)))
        except PyscoreError:
            return False
        values, codes = np.unique(variable.cells, return_inverse=True)
        cell, cells = cell * len(values) + codes, cells * len(values)
        if variable.levels is None or cells >= 2 * len(weights):
            return False
    return len(np.unique(cell)) == len(weights)


def _column(source: Frame | Scan, name: str) -> Any:
    frame = streams.load(source, [name], _MOST_SCANNED) if isinstance(source, Scan) else source
    return frame.columns[frame.names.index(name)]
