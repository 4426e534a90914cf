"""Distributions of a continuous node: linear regressions with Gaussian noise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pyscore.stats.cholesky import cholesky
from pyscore.stats.moments import Moments, of_block
from pyscore.validation.families import Family, configurations, matched, rows_by_number
from pyscore.validation.kernels import LOG_2PI, regress

ROWS_PER_PARAMETER = 10
"""What a configuration needs for a regression of its own, unless plain maximum likelihood is asked for."""


@dataclass(frozen=True)
class Line:
    centre: np.ndarray  # the means of the predictors, and then of the outcome
    slopes: np.ndarray
    variance: float  # 0 for a constant, and -1 if the rows are too few
    exact: bool

    @classmethod
    def from_moments(cls, moments: Moments, columns: Sequence[int]) -> Self:
        """The last of the columns, regressed on the others."""
        work, last = cholesky(len(columns)), len(columns) - 1
        work.columns[:] = columns
        variance = regress(
            np.require(moments.scatter, requirements=["C", "W"]), float(moments.rows), work, last
        )
        return cls(
            moments.mean[work.columns], work.lower[last, :last].copy(), variance, work.inverse[last] == 0
        )

    @classmethod
    def from_rows(cls, predictors: np.ndarray, family: Family) -> Self:
        block = np.ascontiguousarray(np.vstack([predictors, family.outcome]))
        return cls.from_moments(of_block(block, family.weights), range(len(block)))

    @property
    def intercept(self) -> float:
        return float(self.centre[-1] - self.slopes @ self.centre[:-1])

    def mean(self, predictors: np.ndarray) -> np.ndarray:
        return self.centre[-1] + self.slopes @ (predictors - self.centre[:-1, None])


class Predictors:
    """Parents as numbers: the continuous ones, and an indicator for each level that occurs but the first."""

    def __init__(self, family: Family, parent_levels: Sequence[int]) -> None:
        self.indicated: list[np.ndarray] = []
        self._shares: list[np.ndarray] = []
        for codes, levels in zip(family.groups, parent_levels, strict=True):
            counts = np.bincount(codes, family.weights, levels)
            self.indicated.append(np.flatnonzero(counts)[1:])
            self._shares.append(np.append(counts / counts.sum(), 0))

    def block(self, groups: np.ndarray, inputs: np.ndarray) -> np.ndarray:
        blocks = [inputs]
        for codes, indicated, shares in zip(groups, self.indicated, self._shares, strict=True):
            # A level that training did not see gets the average effect, and not the first level's.
            seen = shares.take(codes, mode="clip") > 0
            blocks.append(np.where(seen, codes == indicated[:, None], shares[indicated, None]))
        return np.vstack(blocks)


class Gaussian:
    """A regression for each configuration of the discrete parents that has the rows for one.

    The other configurations share `pooled`, in which the discrete parents only shift the mean.
    """

    def __init__(
        self, family: Family, parent_levels: Sequence[int], prior_size: float, line: Line | None = None
    ) -> None:
        self.predictors = Predictors(family, parent_levels)
        self.pooled = line or Line.from_rows(self.predictors.block(family.groups, family.inputs), family)
        self.lines: list[Line] = []
        self.configurations = family.groups[:, :0]
        if not parent_levels:
            return
        seen, numbers = configurations(family.groups)
        enough = np.bincount(numbers, family.weights) >= (len(family.inputs) + 2) * (
            ROWS_PER_PARAMETER if prior_size else 1
        )
        parts = {
            number: family.take(rows) for number, rows in rows_by_number(numbers).items() if enough[number]
        }
        lines = {number: Line.from_rows(part.inputs, part) for number, part in parts.items()}
        kept = [number for number, own in lines.items() if not own.exact]
        self.lines, self.configurations = [lines[number] for number in kept], seen[:, kept]

    def _parts(
        self, groups: np.ndarray, inputs: np.ndarray
    ) -> Iterator[tuple[Line, np.ndarray, np.ndarray | slice]]:
        """Each regression, with its predictors over the rows that it serves, and those rows."""
        if not self.lines:
            yield self.pooled, self.predictors.block(groups, inputs), slice(None)
            return
        for number, rows in rows_by_number(matched(self.configurations, groups)).items():
            if number < 0:
                yield self.pooled, self.predictors.block(groups[:, rows], inputs[:, rows]), rows
            else:
                yield self.lines[number], inputs[:, rows], rows

    def log_density(self, family: Family) -> np.ndarray:
        logs = np.zeros(len(family.outcome))
        for line, predictors, rows in self._parts(family.groups, family.inputs):
            if line.variance:  # As in the scores, a constant has nothing to explain.
                squares = (family.outcome[rows] - line.mean(predictors)) ** 2
                logs[rows] = -(LOG_2PI + np.log(line.variance) + squares / line.variance) / 2
        return logs

    def draw(self, groups: np.ndarray, inputs: np.ndarray, random: np.random.Generator) -> np.ndarray:
        drawn: np.ndarray = random.standard_normal(inputs.shape[1:])
        for line, predictors, rows in self._parts(groups, inputs):
            drawn[rows] = line.mean(predictors) + np.sqrt(line.variance) * drawn[rows]
        return drawn
