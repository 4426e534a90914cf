"""From a ranked column's own units or levels to its normal scores, on which the regressions are."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pyscore.stats.intervals import log_chance, moments_within

_MOST_SEGMENTS = 48
_LEAST_ROWS = 5  # Fewer give a segment no steady slope, and make no pile on one value.
_TAIL = 0.5  # Far outside the knots, a score grows by this much for each factor of e in the distance.
_BEYOND_A_PILE = 1e-9  # A pile at the end of a column, as of zeros, is taken for its limit.
_EMPTY_ROWS = 0.1  # Each segment gets so many more, since no stretch of values may be impossible.
_ROUNDING = 1e-9  # Values that differ by less than this share of the largest are one value.
_MOST_DECIMALS = 6
_SINGLE = 1e-7  # the rounding of a decimal that was stored in single precision


@dataclass(frozen=True, eq=False)
class NormalScores:
    """A rising function that is linear between the knots (`values`, `scores`), and logarithmic outside.

    With a `step`, values are rounded to `origin` plus its multiples, and each stands for an interval.
    """

    values: np.ndarray
    scores: np.ndarray
    step: float = 0.0
    origin: float = 0.0

    @classmethod
    def of(cls, cells: np.ndarray, weights: np.ndarray, units: np.ndarray) -> Self | None:
        """Through some quantiles, and both sides of each pile of tied values. A constant has none."""
        from scipy.special import ndtr, ndtri

        values, groups = np.unique(cells, return_inverse=True)
        if len(values) < 2:
            return None
        counts, rows = np.bincount(groups, units), float(units.sum())
        # More segments follow the shape better, and have noisier slopes. This about balances the two.
        segments = int(min(1.5 * rows ** (1 / 3), _MOST_SEGMENTS))
        step, origin = _step(values, any(_piles(counts, segments))), float(values[counts.argmax()])
        if step:
            values, groups = np.unique(np.round((cells - origin) / step), return_inverse=True)
        piles = _piles(np.bincount(groups, units), segments) & (step > 0)
        shares = np.bincount(groups, weights) / weights.sum()
        upto, outer = shares.cumsum(), ndtri(min(_LEAST_ROWS / rows, 0.5))
        chosen = upto[:-1].searchsorted([0, *ndtr(np.linspace(outer, -outer, segments)), np.inf])
        chosen = chosen[~piles[chosen]]
        knots, first = np.unique(
            np.r_[values[chosen], values[piles] - 0.5, values[piles] + 0.5], return_index=True
        )
        below = np.r_[(upto - shares / 2)[chosen], (upto - shares)[piles], upto[piles]][first]
        added = max(_EMPTY_ROWS / rows, 10 * _BEYOND_A_PILE) * np.arange(len(knots))
        scores = ndtri(((below + added) / (1 + added[-1])).clip(_BEYOND_A_PILE, 1 - _BEYOND_A_PILE))
        return cls(origin + step * knots, scores, step, origin) if step else cls(knots, scores)

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        """The scores. That of an interval is the mean of a standard normal within it."""
        return moments_within(*self.bounds(cells))[0] if self.step else self._forward(cells)

    def bounds(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The lowest and the highest score that each value stands for."""
        cells = self._rounded(cells)
        return self._forward(cells - self.step / 2), self._forward(cells + self.step / 2)

    def log_slope(self, cells: np.ndarray) -> np.ndarray:
        """The Jacobian, which turns a density of scores into one of values."""
        slopes, beyond = self._slopes(cells, self.values), self._beyond(cells, self.values)
        return np.log(slopes) - np.log1p(np.abs(beyond) * slopes / _TAIL)

    def inverse(self, scores: np.ndarray) -> np.ndarray:
        slopes, beyond = self._slopes(scores, self.scores), self._beyond(scores, self.scores)
        tails = np.sign(beyond) * np.expm1(np.abs(beyond) / _TAIL) * _TAIL / slopes
        return self._rounded(np.interp(scores, self.scores, self.values) + tails)

    @property
    def limits(self) -> np.ndarray:
        """Answers are held between these: the ends of the values, each moved out by their range.

        The inverse grows exponentially, so one odd value of a neighbour could otherwise give any answer.
        """
        return self.values[[0, -1]] + np.ptp(self.values) * np.array([-1, 1])

    def moments(self, mean: np.ndarray, deviation: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean and variance of the values, held to `limits` and not rounded, for normal scores."""
        from scipy.special import ndtr

        # Moments about the median, since the column may lie far from 0.
        farthest = self._forward(self.limits)
        median = self.inverse(mean.clip(*farthest))
        slopes = (np.diff(self.values) / np.diff(self.scores))[:, None]
        knots = ((self.scores[:, None] - mean) / deviation).clip(-1e10, 1e10)
        density = np.exp(-(knots**2) / 2) / np.sqrt(2 * np.pi)
        mass, linear = np.diff(ndtr(knots), axis=0), -np.diff(density, axis=0)
        square = mass - np.diff(knots * density, axis=0)
        height = self.values[:-1, None] - median + slopes * (mean - self.scores[:-1, None])
        rise = slopes * deviation
        first = (height * mass + rise * linear).sum(axis=0)
        second = (height**2 * mass + 2 * height * rise * linear + rise**2 * square).sum(axis=0)
        for end, sign in (0, -1), (-1, 1):
            # In a tail, the value is height + rise × exp(the score's distance past the end / _TAIL).
            past, rise = sign * (mean - self.scores[end]), sign * _TAIL * slopes[end]
            length = abs(farthest[end] - self.scores[end])
            mass, linear, square = (_mean_exp(power / _TAIL, past, deviation, length) for power in range(3))
            height = self.values[end] - median - rise
            held, limit = ndtr((past - length) / deviation), self.limits[end] - median
            first += height * mass + rise * linear + limit * held
            second += height**2 * mass + 2 * height * rise * linear + rise**2 * square + limit**2 * held
        return median + first, np.maximum(second - first**2, 0)

    def _rounded(self, cells: np.ndarray) -> np.ndarray:
        if not self.step:
            return cells
        # The second rounding gives 0.3, where three steps of 0.1 do not.
        decimals = _MOST_DECIMALS - min(int(np.log10(self.step)), 0)
        return np.round(self.origin + self.step * np.round((cells - self.origin) / self.step), decimals)

    def _forward(self, cells: np.ndarray) -> np.ndarray:
        slopes, beyond = self._slopes(cells, self.values), self._beyond(cells, self.values)
        tails = np.sign(beyond) * _TAIL * np.log1p(np.abs(beyond) * slopes / _TAIL)
        return np.interp(cells, self.values, self.scores) + tails

    def _slopes(self, points: np.ndarray, knots: np.ndarray) -> np.ndarray:
        """Of each point's segment, or of the nearest one."""
        return (np.diff(self.scores) / np.diff(self.values))[knots[1:-1].searchsorted(points)]

    @staticmethod
    def _beyond(points: np.ndarray, knots: np.ndarray) -> np.ndarray:
        return points - points.clip(knots[0], knots[-1])


def _mean_exp(rate: float, mean: np.ndarray, deviation: np.ndarray, length: float) -> np.ndarray:
    """The mean of exp(rate × a normal), which counts as 0 unless the normal lies from 0 to `length`."""
    low = -mean / deviation - rate * deviation
    return np.exp(rate * mean + (rate * deviation) ** 2 / 2 + log_chance(low, low + length / deviation))


def _piles(counts: np.ndarray, segments: int) -> np.ndarray:
    """The values that hold a segment's worth of rows, or several rows at an end."""
    piles = counts >= max(counts.sum() / segments, _LEAST_ROWS)
    piles[[0, -1]] = counts[[0, -1]] >= _LEAST_ROWS
    return piles


def _step(values: np.ndarray, piled: bool) -> float:
    """The spacing of whole numbers and, if values pile up, that of decimals or else the least gap."""
    for decimals in range(1 + _MOST_DECIMALS * piled):
        shifted = values * 10**decimals
        whole = np.round(shifted)
        if np.abs(whole).max() < 1 / _ROUNDING and np.allclose(whole, shifted, _SINGLE * piled, 0):
            return float(np.gcd.reduce(np.diff(whole).astype(np.int64)) / 10**decimals)
    gaps = np.diff(values)
    gaps = gaps[gaps > _ROUNDING * np.abs(values).max()]
    return float(gaps.min()) if piled and len(gaps) else 0.0


@dataclass(frozen=True, eq=False)
class LevelScores:
    """The normal score of each ordered level. A level that is not among them gets the average, 0."""

    scores: np.ndarray

    def __call__(self, codes: np.ndarray) -> np.ndarray:
        return np.append(self.scores, 0).take(codes, mode="clip")


Transform = NormalScores | LevelScores
