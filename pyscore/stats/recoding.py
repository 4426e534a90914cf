"""Changes to a table's rows and columns. Each is learned from some rows, and can then be applied to any."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from pyscore.stats.curves import Curve
from pyscore.stats.outliers import Fences, is_gross
from pyscore.stats.ranks import Ranks
from pyscore.table import Dataset
from pyscore.table.coding import code_type
from pyscore.table.columns import label_of


@dataclass(frozen=True, eq=False)
class Categories:
    """Numbers or codes as levels. Any value that is not among them counts as the rarest level."""

    values: np.ndarray
    levels: tuple[str, ...]
    rarest: int

    @classmethod
    def of(cls, sample: Dataset, variable: int, most: int | None = None) -> Self:
        """The values that occur, or the `most` commonest."""
        found = ranks_of(sample, variable)
        kept = np.sort(np.argsort(-found.weights, kind="stable")[:most])
        values, labels = found.values[kept], sample.levels[variable]
        levels = tuple(label_of(value) if labels is None else labels[int(value)] for value in values)
        return cls(values, levels, int(found.weights[kept].argmin()))

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        codes = self.values.searchsorted(cells)
        return np.where(self.values.take(codes, mode="clip") == cells, codes, self.rarest)


def ranks_of(sample: Dataset, variable: int) -> Ranks:
    seen = ~sample.is_missing(variable)
    return Ranks.of(sample.column(variable)[seen], sample.weights_or_ones[seen])


@dataclass(frozen=True, eq=False)
class Recoding:
    """Rows outside the `fences` go, and then some `columns` become normal scores or categories."""

    fences: Fences = field(default_factory=dict)
    columns: Mapping[int, Callable[[np.ndarray], np.ndarray]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.fences or self.columns)

    def __call__(self, dataset: Dataset) -> Dataset:
        if self.fences:
            dataset = dataset.where(~is_gross(dataset, self.fences).any(axis=0))
        if not self.columns:
            return dataset
        levels = list(dataset.levels)
        cells = [dataset.column(variable) for variable in range(len(levels))]
        for variable, change in self.columns.items():
            own = levels[variable] = change.levels if isinstance(change, Categories) else None
            cells[variable] = change(cells[variable])
            if not dataset.missing.complete:
                cells[variable][dataset.is_missing(variable)] = np.nan if own is None else len(own)
        codes = [column for column, own in zip(cells, levels, strict=True) if own is not None]
        kind = code_type(max(len(own or ()) for own in levels))
        return replace(
            dataset,
            levels=tuple(levels),
            order=tuple(
                "none" if own is None else order for own, order in zip(levels, dataset.order, strict=True)
            ),
            codes=np.array(codes, kind).reshape(len(codes), dataset.length),
            values=[column for column, own in zip(cells, levels, strict=True) if own is None],
        )


@dataclass(frozen=True, eq=False)
class Expansion:
    """The basis functions of some continuous columns, as further variables after the table's own."""

    curves: Mapping[int, Curve]

    def starts(self, variables: int) -> np.ndarray:
        """The basis functions of variable v are the variables starts[v] to starts[v + 1]."""
        widths = [self.curves[at].width if at in self.curves else 0 for at in range(variables)]
        return variables + np.cumsum([0, *widths])

    def __call__(self, dataset: Dataset) -> Dataset:
        added = [
            (dataset.names[variable], column)
            for variable, curve in sorted(self.curves.items())
            for column in curve(dataset.column(variable))
        ]
        return replace(
            dataset,
            names=(*dataset.names, *(name for name, _ in added)),
            levels=(*dataset.levels, *[None] * len(added)),
            order=(),
            declared=(),
            values=[*dataset.values, *(column for _, column in added)],
        )
