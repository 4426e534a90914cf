"""The distribution of a continuous node: linear in its parents, with Gaussian noise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from pyscore.network.design import Design
from pyscore.network.families import Parents
from pyscore.stats.configurations import positions_among, rows_by_position
from pyscore.stats.intervals import log_chance


def normal_log_density(squared_error: Any, variance: Any) -> Any:
    return -(np.log(2 * np.pi * variance) + squared_error / variance) / 2


@dataclass(frozen=True, eq=False)
class Line:
    """The mean is `height` where the design columns are at `centre`. By default, that is the intercept.

    A fitted line is centred on the columns' means, since far from them an intercept would cancel digits.
    """

    height: float
    slopes: Sequence[float] | np.ndarray
    variance: float
    centre: np.ndarray | float = 0.0
    errors: np.ndarray | None = None
    """The standard errors of the intercept and the slopes, or NaN where rows cannot tell."""

    @property
    def intercept(self) -> float:
        return float(self.height - np.multiply(self.slopes, self.centre).sum())

    def mean(self, columns: np.ndarray) -> np.ndarray:
        return self.height + np.asarray(self.slopes) @ (columns - np.reshape(self.centre, (-1, 1)))


@dataclass(frozen=True, eq=False)
class LinearGaussian:
    """Some `configurations` of the discrete parents have their own `lines`, on the continuous parents alone.

    All others share `line`, on all the columns of `design`.
    """

    kind: ClassVar[str] = "gaussian"
    line: Line
    design: Design = field(default_factory=Design)
    configurations: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.uint16))
    """(discrete parent, configuration)"""
    lines: Sequence[Line] = ()

    def log_density(self, outcome: np.ndarray, parents: Parents) -> np.ndarray:
        logs = np.zeros(len(outcome))
        with np.errstate(over="ignore"):
            for rows, mean, line in self._predictions(parents):
                if line.variance:  # As in the scores, a constant has nothing to explain.
                    logs[rows] = normal_log_density((outcome[rows] - mean) ** 2, line.variance)
        return logs

    def log_chance(self, low: np.ndarray, high: np.ndarray, parents: Parents) -> np.ndarray:
        """That the outcome lies between the two."""
        logs = np.zeros(len(low))
        for rows, mean, line in self._predictions(parents):
            if deviation := np.sqrt(line.variance):
                logs[rows] = log_chance((low[rows] - mean) / deviation, (high[rows] - mean) / deviation)
        return logs

    def draw(self, parents: Parents, random: np.random.Generator) -> np.ndarray:
        drawn: np.ndarray = random.standard_normal(parents.values.shape[1:])
        for rows, mean, line in self._predictions(parents):
            drawn[rows] = mean + np.sqrt(line.variance) * drawn[rows]
        return drawn

    def lines_at(self, parents: Parents) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row's mean and variance, and its slopes: (continuous parent, row), without their curves."""
        (means, variances), slopes = np.empty((2, parents.values.shape[1])), np.empty(parents.values.shape)
        for rows, mean, line in self._predictions(parents):
            means[rows], variances[rows] = mean, line.variance
            slopes[:, rows] = np.asarray(line.slopes)[: len(slopes), None]
        return means, variances, slopes

    def _predictions(self, parents: Parents) -> Iterator[tuple[np.ndarray | slice, np.ndarray, Line]]:
        """For each line: the rows that it serves, their means, and the line."""
        served: dict[int, Any] = {-1: slice(None)}
        if self.lines:
            served = rows_by_position(positions_among(self.configurations, parents.codes))
        for position, rows in served.items():
            line = self.line if position < 0 else self.lines[position]
            columns = self.design.columns if position < 0 else self.design.continuous_columns
            yield rows, line.mean(columns(parents.take(rows))), line
