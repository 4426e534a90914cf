"""Columns as the regression for an effect takes them: in the user's units, as numbers or as categories."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from pyscore.stats.curves import Spline
from pyscore.stats.glm import Bounded, Linear, LogLinear, Multinomial
from pyscore.stats.survey import numbers
from pyscore.table import Dataset
from pyscore.table.columns import label_of

Form = Literal["line", "curve", "raw"]
"""A variable's main effect; the spline that bends it; and its own values, where the line is of their logs."""

_SKEWED, _HEAVY_TAILED = 1.0, 6.0  # skewness and kurtosis


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    cells: np.ndarray
    weights: np.ndarray
    levels: tuple[str, ...] | None = None
    """Those that occur, if the cells are codes."""
    ranked: bool = False
    """Whether the score found that its relations are not straight in its own units."""
    graded: bool = False
    """Whether its numbers are levels, as those of a rating are, and so have ends."""

    @classmethod
    def of(cls, dataset: Dataset, at: int, ranked: bool) -> Self:
        """Ranked levels that are numerals, such as counts and ratings, are numbers."""
        name, levels, weights = dataset.names[at], dataset.levels[at], dataset.weights_or_ones
        if levels is None:
            return cls(name, dataset.column(at), weights, None, ranked)
        occurring, codes = np.unique(dataset.column(at), return_inverse=True)
        labels, values = tuple(levels[code] for code in occurring), numbers(dataset, at)
        if ranked and len(labels) > 2 and labels == tuple(map(label_of, np.unique(values))):
            return cls(name, values, weights, None, ranked, graded=True)
        return cls(name, codes, weights, labels)

    def only(self, kept: list[str]) -> Self:
        """With all other levels merged into a last one."""
        codes = [kept.index(level) if level in kept else len(kept) for level in self.levels or ()]
        return replace(self, cells=np.array(codes)[self.cells], levels=(*kept, "(other)"))

    @property
    def deviation(self) -> float:
        return self._spread[1]

    def quantiles(self, shares: list[float]) -> np.ndarray:
        return np.quantile(self.cells, shares, method="inverted_cdf", weights=self.weights)

    @property
    def forms(self) -> list[Form]:
        if self.levels or not self._spline.width:
            return ["line"]
        return ["line", "curve", "raw"] if self.is_tamed else ["line", "curve"]

    def width(self, form: Form) -> int:
        return len(self.levels) - 1 if self.levels else self._spline.width if form == "curve" else 1

    def columns(self, form: Form, cells: np.ndarray | None = None) -> np.ndarray:
        """A (column, row) array, for its own cells or for others."""
        cells = self.cells if cells is None else cells
        if self.levels:
            return (cells == np.arange(1, len(self.levels))[:, None]).astype(float)
        if form == "raw":
            return (cells[None] - self._spread[0]) / self._spread[1]
        line = (self._scaled(cells) - self._scaled_spread[0]) / self._scaled_spread[1]
        return line[None] if form == "line" else self._spline(line)

    def responses(self) -> tuple[type[Linear], np.ndarray, float]:
        """As an outcome: its family, the responses, and how many of the user's units each of theirs is."""
        if self.levels:
            return Multinomial, self.columns("line"), 1.0
        if self._is_skewed_amount:
            return LogLinear, self.cells[None] / self._spread[0], self._spread[0]
        if self.graded:  # Each level is the middle of its step, so the ends lie half a step further out.
            step = np.diff(np.unique(self.cells)).min()
            span = np.ptp(self.cells) + step
            return Bounded, (self.cells[None] - self.cells.min() + step / 2) / span, span
        return Linear, self.columns("raw"), self._spread[1]

    def _scaled(self, cells: np.ndarray) -> np.ndarray:
        """Long tails are drawn in by a smooth function. Ranks would add a noise that no interval counts."""
        if not self.is_tamed:
            return cells
        lowest, middle, typical = self._landmarks
        if self._is_skewed_amount and lowest > 0:
            return np.log(cells)
        return np.arcsinh((cells - (0 if self._is_skewed_amount else middle)) / typical)

    @cached_property
    def _landmarks(self) -> tuple[float, float, float]:
        """The least value, the median, and the median distance from it of the values that differ from it."""
        middle = self.quantiles([0.5])[0]
        others = replace(
            self, cells=np.abs(self.cells - middle), weights=self.weights * (self.cells != middle)
        )
        return self.cells.min(), middle, others.quantiles([0.5])[0]

    @cached_property
    def _is_skewed_amount(self) -> bool:
        return self.ranked and self.cells.min() >= 0 and self._moment(3) > _SKEWED

    @cached_property
    def is_tamed(self) -> bool:
        """Whether its line is on a scale like that of logs."""
        return self._is_skewed_amount or (self.ranked and self._moment(4) > _HEAVY_TAILED)

    def _moment(self, order: int) -> float:
        return float(np.average(self.columns("raw")[0] ** order, weights=self.weights))

    @cached_property
    def _spread(self) -> tuple[float, float]:
        return _mean_and_deviation(self.cells, self.weights)

    @cached_property
    def _scaled_spread(self) -> tuple[float, float]:
        return _mean_and_deviation(self._scaled(self.cells), self.weights)

    @cached_property
    def _spline(self) -> Spline:
        line, width = self.columns("line")[0], min(max(round(self.weights.sum() ** 0.2) - 1, 2), 8)
        distinct = np.unique(line)
        return Spline(tuple(distinct)) if len(distinct) <= width + 2 else Spline.of(line, self.weights, width)


def _mean_and_deviation(cells: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """A constant gets the deviation 1."""
    mean = cells[0] + np.average(cells - cells[0], weights=weights)
    peak = np.abs(cells - mean).max()  # The distances' own squares could overflow.
    return mean, peak * np.sqrt(np.average(((cells - mean) / peak) ** 2, weights=weights)) if peak else 1.0
