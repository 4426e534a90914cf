"""Basis functions that, beside a column itself, let a regression on it bend."""

from dataclasses import dataclass
from typing import Self

import numpy as np

_OUTER_KNOT = 0.03  # The share of the rows beyond each end, where the curve runs straight on.


@dataclass(frozen=True)
class Spline:
    """A natural cubic spline, in the truncated power basis."""

    knots: tuple[float, ...]

    @classmethod
    def of(cls, cells: np.ndarray, weights: np.ndarray, width: int) -> Self:
        """With knots at evenly spaced quantiles. Ties merge knots, and leave it narrower."""
        shares, seen = np.linspace(_OUTER_KNOT, 1 - _OUTER_KNOT, width + 2), ~np.isnan(cells)
        if not seen.any():
            return cls(())
        knots = np.quantile(cells[seen], shares, method="inverted_cdf", weights=weights[seen])
        return cls(tuple(np.unique(knots).tolist()))

    @property
    def width(self) -> int:
        return max(len(self.knots) - 2, 0)

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        """A (basis function, row) array."""
        if not self.width:
            return np.empty((0, len(cells)))
        first, span = self.knots[0], self.knots[-1] - self.knots[0]
        place, knots = (cells - first) / span, (np.array(self.knots)[:-1, None] - first) / span
        # Past the last knot the cubic terms cancel, and would take every digit with them.
        inside = np.minimum(place, 1)
        ramps = np.maximum(inside - knots, 0) ** 3 / (1 - knots) + 3 * (1 - knots) * (place - inside)
        return ramps[:-1] - ramps[-1]


@dataclass(frozen=True)
class Legendre:
    """The Legendre polynomials of degree 2 and up, of a column whose range is scaled to run from -1 to 1."""

    low: float
    high: float
    width: int

    def __call__(self, cells: np.ndarray) -> np.ndarray:
        """A (basis function, row) array. Outside the range, where polynomials explode, they stay level."""
        place = np.interp(cells, [self.low, self.high], [-1, 1])
        return np.polynomial.legendre.legvander(place, self.width + 1).T[2:]


Curve = Spline | Legendre
