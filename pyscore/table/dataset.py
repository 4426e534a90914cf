"""Validated rows as plain arrays: what every layer after `table` works on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from pyscore.table.missing import Missing
from pyscore.table.weights import WeightKind, row_weight

Reading = Literal["continuous", "discrete", "mixed"]
Order = Literal["ordinal", "undecided", "none"]
"""Whether a column's codes rise with what it measures. Whole numbers and Enums may, so are "undecided"."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Columns as numpy arrays. It holds nothing of polars, which hangs in a forked child."""

    names: tuple[str, ...]
    levels: tuple[tuple[str, ...] | None, ...]
    """Per column: the names of its levels, or None if it is continuous."""
    codes: np.ndarray
    """(discrete columns, rows), C order, uint8 or uint16. A missing value has the level count."""
    values: Sequence[np.ndarray] | np.ndarray
    """One float64 array per continuous column, NaN where missing. They may be views of the user's data."""
    weights: np.ndarray | None = None
    """Positive float64 per row. They sum to the sample size."""
    missing: Missing = Missing.DROP
    positions: np.ndarray | None = None
    """Where each row stood in the user's table, if any were dropped."""
    dropped: int = 0
    """How many of the user's rows are left out."""
    notes: tuple[str, ...] = ()
    """What results should say about the reading, such as rows dropped."""
    weight_kind: WeightKind = "frequency"
    order: tuple[Order, ...] = ()
    """Per column. It is "none" for a continuous one."""
    declared: tuple[bool, ...] = ()
    """Per column: whether the user named its kind, with discrete=, continuous= or ordinal=."""
    copies: int = 1
    """How often each of the user's rows stands here, with its share of the weight and its own imputations."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "order", self.order or ("none",) * len(self.names))
        object.__setattr__(self, "declared", self.declared or (False,) * len(self.names))

    @property
    def length(self) -> int:
        """The number of stored rows."""
        return self.codes.shape[1]

    @cached_property
    def rows(self) -> float:
        """The sample size N."""
        return float(self.length if self.weights is None else self.weights.sum())

    @cached_property
    def slots(self) -> np.ndarray:
        """Each column's position within `codes` or within `values`."""
        discrete = np.array([levels is not None for levels in self.levels])
        return np.where(discrete, discrete.cumsum(), (~discrete).cumsum()) - 1

    def column(self, variable: int) -> np.ndarray:
        """A variable's codes or values."""
        return (self.values if self.levels[variable] is None else self.codes)[self.slots[variable]]

    def is_missing(self, variable: int) -> np.ndarray:
        cells, levels = self.column(variable), self.levels[variable]
        return np.isnan(cells) if levels is None else cells == len(levels)

    @property
    def absent(self) -> np.ndarray:
        """Per column: the number of stored rows that lack it."""
        if self.missing.complete:
            return np.zeros(len(self.names), np.int64)
        return np.array([np.count_nonzero(self.is_missing(at)) for at in range(len(self.names))])

    @property
    def incomplete(self) -> np.ndarray:
        """Marks the rows that lack some value."""
        return np.any([self.is_missing(at) for at in range(len(self.names))], axis=0)

    def complete_rows(self) -> "Dataset":
        return replace(self.where(~self.incomplete), missing=Missing.DROP)

    def empty_columns(self) -> list[int]:
        """The variables that have no value at all."""
        return [] if self.missing.complete else np.flatnonzero(self.absent == self.length).tolist()

    def select(self, variables: np.ndarray) -> "Dataset":
        """These columns, in this order."""
        names, levels = tuple(self.names[at] for at in variables), tuple(self.levels[at] for at in variables)
        discrete, slots = np.array([own is not None for own in levels], bool), self.slots[variables]
        values = [self.values[slot] for slot in slots[~discrete]]
        return replace(
            self,
            names=names,
            levels=levels,
            codes=self.codes[slots[discrete]],
            values=values,
            order=tuple(self.order[at] for at in variables),
            declared=tuple(self.declared[at] for at in variables),
        )

    def block(self, rows: slice | np.ndarray) -> np.ndarray:
        """A fresh (continuous columns, rows) array."""
        if isinstance(self.values, np.ndarray):
            return np.array(self.values[:, rows], order="C")
        if not self.values:
            return np.empty((0, self.codes[:, rows].shape[1]))
        return np.array([column[rows] for column in self.values])

    @property
    def weights_or_ones(self) -> np.ndarray:
        return np.ones(self.length) if self.weights is None else self.weights

    @property
    def units(self) -> np.ndarray:
        """How many observations each row holds. They are what folds and resamples draw."""
        if self.weights is None or self.weight_kind == "sampling":
            return np.ones(self.length, np.int64)
        return self.weights.astype(np.int64)

    def weights_of(self, rows: np.ndarray, units: np.ndarray) -> np.ndarray:
        """The weight of so many units from each of these rows."""
        if self.weights is None or self.weight_kind == "frequency":
            return units.astype(float)
        return self.weights[rows] * units

    def unit_rows(self, most: int) -> np.ndarray:
        """The row of each unit or, if there are more than `most`, of so many evenly spaced units."""
        stops = self.units.cumsum()
        count = min(most, int(stops[-1])) if len(stops) else 0
        return stops.searchsorted((np.arange(count) + 0.5) * (stops[-1:] / max(count, 1)))

    @property
    def places(self) -> np.ndarray:
        """Where each row stood in the user's table."""
        return np.arange(self.length) if self.positions is None else self.positions

    def where(self, marks: np.ndarray) -> "Dataset":
        """The marked rows, which keep their weights and their places."""
        rows = np.flatnonzero(marks)
        return replace(
            self,
            codes=self.codes.take(rows, axis=1),
            values=self.block(rows),
            weights=None if self.weights is None else self.weights[rows],
            positions=rows if self.positions is None else self.positions[rows],
        )

    def take(self, rows: np.ndarray, units: np.ndarray | None = None) -> "Dataset":
        """These rows, or so many units from each, as a table of its own with the levels of the whole."""
        weights, units = None, self.units[rows] if units is None else units
        if self.weights is not None and self.weight_kind == "sampling":
            rows = rows.repeat(units)
            weights = self.weights[rows] / row_weight("sampling", [self.weights[rows]])[0]
        elif (units > 1).any():
            if self.weights is None and len(self.codes):  # Only unweighted rows can be counted by bitmaps.
                rows = rows.repeat(units)
            else:
                weights = units.astype(float)
        codes = self.codes.take(rows, axis=1)
        return replace(self, codes=codes, values=self.block(rows), weights=weights, positions=None, dropped=0)
