"""Normal scores: a column's values replaced by those of a standard normal variable of the same ranks."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

_COARSE_STEP = 1 / 64  # standard deviations; interpolation within a step errs less than a sample does


def thresholds(weights: np.ndarray) -> np.ndarray:
    """The points, from -inf to inf, that cut a standard normal into successive shares of these weights."""
    from scipy.special import ndtri

    below = np.append(0, weights.cumsum())
    return ndtri(below / below[-1])


def normal_scores(weights: np.ndarray) -> np.ndarray:
    """The mean of a standard normal within each share. For tied values it beats the middle rank's score."""
    cuts = thresholds(weights)
    means = -np.diff(np.exp(-(cuts**2) / 2)) / np.sqrt(2 * np.pi) * (weights.sum() / weights)
    # Rounding could push a minute share's mean out of it, or leave a last one only infinity.
    return means.clip(cuts[:-1], cuts[1:]).clip(-40, 40)


@dataclass(frozen=True, eq=False)
class Ranks:
    """A column's distinct values, rising, and the weight of each. Codes serve as values too."""

    values: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, cells: np.ndarray, weights: np.ndarray) -> Self:
        values, groups = np.unique(cells, return_inverse=True)
        return cls(values.astype(float), np.bincount(groups, weights))

    @cached_property
    def scores(self) -> np.ndarray:
        return normal_scores(self.weights)

    def coarsened(self) -> Self:
        """With neighbours of nearly one score merged. That leaves about a thousand values to look among."""
        _, firsts, sizes = np.unique(self.scores // _COARSE_STEP, return_index=True, return_counts=True)
        # The ends of each step stay, so that the jump at a tied value is not smeared over its neighbours.
        starts = np.unique([firsts, firsts + (sizes > 1), firsts + sizes - 1])
        sizes = np.diff(starts, append=len(self.values))
        return type(self)(self.values[starts + sizes // 2], np.add.reduceat(self.weights, starts))

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        """A value between two known ones gets a score between theirs, and one outside gets the last score."""
        return np.interp(cells, self.values, self.scores)
