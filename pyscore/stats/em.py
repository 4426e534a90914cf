"""The maximum-likelihood moments of incomplete rows, by expectation-maximisation."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from pyscore._work import Job, check_stopped, serial_blas
from pyscore.errors import PyscoreError
from pyscore.stats.fixed_point import MOST_STEPS, converged
from pyscore.stats.moments import Moments, centre, design, moments_of, of_block
from pyscore.table import Dataset

_TOLERANCE_IN_ERRORS = 0.05  # of a correlation's standard error, where each step is a pass over a long table
_JITTER = 1e-12  # keeps collinear columns invertible
_VALUES_A_COLUMN = 4  # With fewer, a regression on all the other columns would largely fit noise.
_BATCH_CELLS = 2**22
MOST_COLUMNS = 5000  # Each step inverts their covariance, which then takes seconds.


def check_width(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise PyscoreError(
            f"Missing values can be estimated among {MOST_COLUMNS:,} columns, and there are {columns:,}, "
            "counting each level or term of a curve. Leave columns out, or use missing='drop'."
        )


class Normal(NamedTuple):
    """The distribution that missing values are taken to have."""

    moments: Moments
    deviation: np.ndarray
    precision: np.ndarray  # on the correlation scale

    @classmethod
    def of(cls, moments: Moments, observed: np.ndarray) -> Self:
        """`observed` counts each column's values. The correlations of one with too few are shrunk."""
        deviation = np.sqrt(moments.scatter.diagonal() / moments.rows)
        scale = np.divide(1, deviation, np.zeros(len(deviation)), where=deviation > 0)
        # This comes to Zellner's g-prior on the column's regression, worth so many rows.
        prior_rows = np.maximum(len(deviation) - observed / _VALUES_A_COLUMN, 0)
        scale *= moments.rows / (moments.rows + prior_rows)
        correlations = moments.scatter * np.outer(scale, scale / moments.rows)
        np.fill_diagonal(correlations, 1 + _JITTER)
        return cls(moments, deviation, np.linalg.inv(correlations))

    @property
    def unit(self) -> np.ndarray:
        """The deviation to divide by, which takes a constant to zero."""
        return np.where(self.deviation > 0, self.deviation, np.inf)

    def standardised(self, block: np.ndarray, columns: np.ndarray | slice = slice(None)) -> np.ndarray:
        """A (column, row) array as a fresh (row, column) one, in standard deviations from the mean."""
        return (block.T - self.moments.origin[columns] - self.moments.offset[columns]) / self.unit[columns]


class Holes:
    """Where a (row, column) array lacks values, in batches of rows that lack equally many."""

    def __init__(self, missing: np.ndarray) -> None:
        self.missing, counts = missing, missing.sum(axis=1)
        self._batches = []
        for count in np.unique(counts[counts > 0]):
            members = np.flatnonzero(counts == count)
            pieces = min(len(members), 1 + len(members) * count**2 // _BATCH_CELLS)
            for rows in np.array_split(members, pieces):
                self._batches.append((rows[:, None], np.nonzero(missing[rows])[1].reshape(-1, count)))

    def expect(
        self, standard: np.ndarray, precision: np.ndarray, pull: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        """Put in the conditional means, and give the weighted sum of the conditional covariances.

        `pull` is what any further columns add to `standard @ precision`.
        """
        width = len(precision)
        total = np.zeros(width * width)
        for rows, columns, covariances in self._conditionals(standard, precision, pull):
            cells = columns[:, :, None] * width + columns[:, None, :]
            total += np.bincount(cells.ravel(), (covariances * weights[rows, None]).ravel(), width * width)
        return total.reshape(width, width)

    def draw(self, standard: np.ndarray, precision: np.ndarray, random: np.random.Generator) -> None:
        """Put in draws from the conditional distributions."""
        for rows, columns, covariances in self._conditionals(standard, precision, 0.0):
            # Columns that are exact functions of each other leave a covariance singular but for rounding.
            roots = np.linalg.cholesky(covariances + 1e-8 * np.eye(columns.shape[1]))
            standard[rows, columns] += (roots @ random.standard_normal((*columns.shape, 1)))[..., 0]

    def _conditionals(
        self, standard: np.ndarray, precision: np.ndarray, pull: np.ndarray | float
    ) -> Iterator[tuple[np.ndarray, ...]]:
        """Each batch's rows, missing columns and their covariances, once their means are put in."""
        standard[self.missing] = 0
        total = standard @ precision + pull
        for rows, columns in self._batches:
            check_stopped()
            covariances = np.linalg.inv(precision[columns[:, :, None], columns[:, None, :]])
            standard[rows, columns] = -(covariances @ total[rows, columns][..., None])[..., 0]
            yield rows, columns, (covariances + covariances.swapaxes(1, 2)) / 2


class Expectation:
    """Gives the moments that some rows would be expected to have if they were complete.

    Complete rows, and the columns that lack nothing, are summed once for all steps.
    """

    def __init__(self, dataset: Dataset) -> None:
        block, weights = design(dataset, slice(None)), dataset.weights_or_ones
        missing = np.isnan(block)
        incomplete, self._holed = missing.any(axis=0), missing.any(axis=1)
        whole, self._weights = np.flatnonzero(~incomplete), weights[incomplete]
        self._complete = [moments_of(dataset, whole, weights[whole])] if len(whole) else []
        if incomplete.any():
            self._block = block[np.ix_(self._holed, incomplete)]
            self._holes = Holes(np.isnan(self._block).T)
            self._full = block[np.ix_(~self._holed, incomplete)]
            self._full_moments = of_block(self._full, self._weights)  # That centres and weighs the block.

    def __call__(self, normal: Normal) -> list[Moments]:
        if not len(self._weights):
            return self._complete
        holed, full, origin = self._holed, ~self._holed, normal.moments.origin
        offset, deviation = normal.moments.offset.copy(), normal.deviation[holed]
        offset[full] = self._full_moments.origin - origin[full] + self._full_moments.offset
        per_unit = normal.precision[np.ix_(full, holed)] / normal.unit[full, None]
        pull = self._full.T @ per_unit / np.sqrt(self._weights)[:, None]
        pull += (offset - normal.moments.offset)[full] @ per_unit

        standard = normal.standardised(self._block, holed)
        doubt = self._holes.expect(standard, normal.precision[np.ix_(holed, holed)], pull, self._weights)
        filled = of_block(centred := np.ascontiguousarray(standard.T), self._weights)
        offset[holed] += filled.mean * deviation
        scatter, across = np.empty_like(normal.precision), self._full @ centred.T * deviation
        scatter[np.ix_(holed, holed)] = (filled.scatter + doubt) * np.outer(deviation, deviation)
        scatter[np.ix_(full, holed)], scatter[np.ix_(holed, full)] = across, across.T
        scatter[np.ix_(full, full)] = self._full_moments.scatter
        return [Moments(filled.rows, origin, offset, scatter), *self._complete]


def em_moments(
    sample: Dataset, observed: np.ndarray, by_chunk: Callable[..., list[list[Moments]]] | None
) -> tuple[Moments, list[str]]:
    """The moments of the design columns, and any note on them. `observed` counts each one's values.

    Given `by_chunk`, the sample is only part of the table, and the last few steps go over the whole.
    """
    expectation = Expectation(sample)

    def of_sample(moments: Moments) -> list[Moments]:
        return expectation(Normal.of(moments, observed))

    def of_table(moments: Moments) -> list[Moments]:
        assert by_chunk
        return [
            part for parts in by_chunk(partial(_expected, Normal.of(moments, observed))) for part in parts
        ]

    def estimate() -> tuple[Moments, bool]:
        if by_chunk is None:
            return converged(unrelated(sample), of_sample, observed, job)
        tolerance = _TOLERANCE_IN_ERRORS / np.sqrt(observed.max())
        start, _ = converged(unrelated(sample), of_sample, observed, job, tolerance)
        return converged(start, of_table, observed, job, tolerance)

    with serial_blas(), Job("Estimating missing values") as job:
        moments, settled = job.run(estimate)
    unsettled = f"EM had not quite settled after {MOST_STEPS} steps. Leave out the emptiest columns."
    return moments, [] if settled else [unsettled]


def _expected(normal: Normal, chunk: Dataset) -> list[Moments]:
    return Expectation(chunk)(normal)


def unrelated(dataset: Dataset) -> Moments:
    """The observed means and variances, with no correlations."""
    origin, offset, variance, _ = np.nan_to_num(centre(design(dataset, slice(None)), dataset.weights))
    return Moments(dataset.rows, origin, offset, np.diag(variance * dataset.rows))
