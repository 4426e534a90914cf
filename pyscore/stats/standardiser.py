"""From design columns to the correlation scale, where a column's unit cannot matter."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyscore.errors import PyscoreError, listed
from pyscore.stats.moments import Moments, centre, design, widths_of
from pyscore.table import Dataset

SMALLEST_VARIANCE = 1e-290  # Products of two columns must stay well inside the range of a float, 1e±308.


@dataclass(frozen=True, eq=False)
class Standardiser:
    """Each variable as a block of columns: one if it is continuous, else one per observed level less one.

    The columns of a block are uncorrelated, with variance 1. A constant keeps one column of zeros.
    """

    starts: np.ndarray
    """Variable v has the columns starts[v] to starts[v + 1]."""
    log_variance: np.ndarray
    """Per variable: the log determinant of its maximum-likelihood covariance, or -inf if it is constant."""
    kept: np.ndarray
    """The design columns behind the columns."""
    scale: np.ndarray
    whiteners: dict[int, np.ndarray]
    """By first column: the matrices that decorrelate the blocks of more than one column."""

    def apply(self, centred: np.ndarray) -> np.ndarray:
        """Take an array with a row per design column to one with a row per column. It may be overwritten."""
        standard = centred if len(self.kept) == len(centred) else centred[self.kept]
        standard *= self.scale[:, None]
        for start, whitener in self.whiteners.items():
            standard[start : start + len(whitener)] = whitener @ standard[start : start + len(whitener)]
        return standard

    def correlations(self, moments: Moments) -> np.ndarray:
        matrix = self.apply(self.apply(moments.scatter / moments.rows).T).T
        np.fill_diagonal(matrix, self.variance)
        return np.ascontiguousarray(matrix)

    @cached_property
    def variance(self) -> np.ndarray:
        return (self.scale > 0).astype(float)


def standardiser_of(
    variance: np.ndarray,
    mean: np.ndarray,
    widths: np.ndarray,
    discrete: np.ndarray,
    scatter: np.ndarray | None = None,
) -> Standardiser:
    """From the design columns' variances and means.

    Indicators' correlations follow from their means, unless a `scatter` matrix says otherwise.
    """
    stops = widths.cumsum()
    keep = (variance > 0) | ~np.repeat(discrete, widths)
    for stop, width in zip(stops[discrete], widths[discrete], strict=True):
        own = slice(stop - width, stop)
        if keep[own].any() and mean[own].sum() > 1 - 1e-10:  # The level left out does not occur.
            keep[stop - width + keep[own].argmax()] = False
    starts = np.concatenate([[0], keep.cumsum()])[np.concatenate([[0], stops])]
    kept = np.flatnonzero(keep)
    with np.errstate(divide="ignore"):
        scale = np.where(variance > 0, variance**-0.5, 0.0)[kept]
        owners = np.repeat(np.arange(len(widths)), np.diff(starts))
        log_variance = np.bincount(owners, np.log(variance[kept]), len(widths)).astype(float)
    whiteners = {}
    for variable in np.flatnonzero(np.diff(starts) > 1):
        columns = kept[starts[variable] : starts[variable + 1]]
        shares = mean[columns]
        block = (
            np.diag(shares) - np.outer(shares, shares)
            if scatter is None
            else scatter[np.ix_(columns, columns)]
        )
        deviations = np.sqrt(block.diagonal())
        lower = np.linalg.cholesky(block / np.outer(deviations, deviations))
        whiteners[int(starts[variable])] = np.linalg.inv(lower)
        log_variance[variable] += 2 * np.log(lower.diagonal()).sum()
    return Standardiser(starts, log_variance, kept, scale, whiteners)


def standardised(dataset: Dataset) -> tuple[Standardiser, np.ndarray]:
    """A fresh (column, row) array of mean 0 and variance 1, with NaN where missing."""
    block, widths = design(dataset, slice(None)), widths_of(dataset.levels)
    origin, offset, variance, _ = centre(block, dataset.weights)
    check_range(np.repeat(dataset.names, widths), dataset.rows, variance, offset)
    discrete = np.array([levels is not None for levels in dataset.levels], bool)
    standardiser = standardiser_of(variance, origin + offset, widths, discrete)
    return standardiser, standardiser.apply(block)


def check_range(names: np.ndarray, rows: float, variance: np.ndarray, offset: np.ndarray) -> None:
    """The arrays are by design column."""
    if rows < 2:
        raise PyscoreError(f"A variance needs at least 2 rows, and there is {rows:g}. Give more.")
    beyond = ~(variance < 1 / SMALLEST_VARIANCE) | ((variance < SMALLEST_VARIANCE) & (offset != 0))
    if beyond.any():
        named = listed(names[beyond].tolist())
        raise PyscoreError(f"The values of {named} are too large or too small to square. Rescale them.")
