"""The maximum-likelihood moments of incomplete rows, by expectation-maximisation."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from pyscore._work import Job, check_stopped, serial_blas
from pyscore.errors import PyscoreError
from pyscore.stats.moments import Moments, centre, design, merged, moments_of, of_block
from pyscore.table import Dataset

_TOLERANCE = 1e-7  # on the correlation scale, far below any sampling error
_TOLERANCE_IN_ERRORS = 0.05  # of a correlation's standard error, where each step is a pass over a long table
_QUICK_STEPS, _SLOW_TOLERANCE = 80, 0.002  # likewise, once EM has proved slow
_MOST_STEPS = 500  # Each closes about the observed share of the distance, so this serves columns 97% empty.
_JITTER = 1e-12  # keeps collinear columns invertible
_VALUES_A_COLUMN = 4  # With fewer, a regression on all the other columns would largely fit noise.
_BATCH_CELLS = 2**22
_MOST_COLUMNS = 5000  # Each step inverts their covariance, which then takes seconds.


def check_width(columns: int) -> None:
    if columns > _MOST_COLUMNS:
        raise PyscoreError(
            f"Missing values can be estimated among {_MOST_COLUMNS:,} columns, and there are {columns:,}, "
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

    def standardised(self, block: np.ndarray) -> np.ndarray:
        """A (column, row) array as a fresh (row, column) one, in standard deviations from the mean."""
        centred = block.T - self.moments.origin - self.moments.offset
        return centred / np.where(self.deviation > 0, self.deviation, np.inf)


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

    def expect(self, standard: np.ndarray, precision: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Put in the conditional means, and give the weighted sum of the conditional covariances."""
        width = len(precision)
        total = np.zeros(width * width)
        for rows, columns, covariances in self._conditionals(standard, precision):
            cells = columns[:, :, None] * width + columns[:, None, :]
            total += np.bincount(cells.ravel(), (covariances * weights[rows, None]).ravel(), width * width)
        return total.reshape(width, width)

    def draw(self, standard: np.ndarray, precision: np.ndarray, random: np.random.Generator) -> None:
        """Put in draws from the conditional distributions."""
        for rows, columns, covariances in self._conditionals(standard, precision):
            # Columns that are exact functions of each other leave a covariance singular but for rounding.
            roots = np.linalg.cholesky(covariances + 1e-8 * np.eye(columns.shape[1]))
            standard[rows, columns] += (roots @ random.standard_normal((*columns.shape, 1)))[..., 0]

    def _conditionals(self, standard: np.ndarray, precision: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
        """Each batch's rows, missing columns and their covariances, once their means are put in."""
        standard[self.missing] = 0
        pull = standard @ precision
        for rows, columns in self._batches:
            check_stopped()
            covariances = np.linalg.inv(precision[columns[:, :, None], columns[:, None, :]])
            standard[rows, columns] = -(covariances @ pull[rows, columns][..., None])[..., 0]
            yield rows, columns, (covariances + covariances.swapaxes(1, 2)) / 2


class Expectation:
    """Gives the moments that some rows would be expected to have if they were complete."""

    def __init__(self, dataset: Dataset) -> None:
        block, weights = design(dataset, slice(None)), dataset.weights_or_ones
        missing = np.isnan(block)
        incomplete = missing.any(axis=0)
        self._block, self._weights = block[:, incomplete], weights[incomplete]
        self._holes = Holes(missing[:, incomplete].T)
        whole = np.flatnonzero(~incomplete)
        self._complete = [moments_of(dataset, whole, weights[whole])] if len(whole) else []

    def __call__(self, normal: Normal) -> list[Moments]:
        if not len(self._weights):
            return self._complete
        standard, deviation = normal.standardised(self._block), normal.deviation
        doubt = self._holes.expect(standard, normal.precision, self._weights)
        filled = of_block(np.ascontiguousarray(standard.T), self._weights)
        offset = normal.moments.offset + filled.mean * deviation
        scatter = (filled.scatter + doubt) * np.outer(deviation, deviation)
        return [Moments(filled.rows, normal.moments.origin, offset, scatter), *self._complete]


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
            return converged(unrelated(sample), of_sample, job)
        tolerance = _TOLERANCE_IN_ERRORS / np.sqrt(observed.max())
        return converged(converged(unrelated(sample), of_sample, job, tolerance)[0], of_table, job, tolerance)

    with serial_blas(), Job("Estimating missing values") as job:
        moments, settled = job.run(estimate)
    unsettled = f"EM had not quite settled after {_MOST_STEPS} steps. Leave out the emptiest columns."
    return moments, [] if settled else [unsettled]


def converged(
    moments: Moments, expected: Callable[[Moments], list[Moments]], job: Job, tolerance: float = _TOLERANCE
) -> tuple[Moments, bool]:
    """The moments that expect themselves, and whether the steps sufficed to reach them."""
    for step in range(_MOST_STEPS):
        if step == _QUICK_STEPS:
            tolerance = max(tolerance, _SLOW_TOLERANCE / np.sqrt(moments.rows))
        before, moments = moments, merged(expected(moments))
        job.steps[0] += 1
        if not _distance(before, moments) > tolerance:
            return moments, True
    return moments, False


def _expected(normal: Normal, chunk: Dataset) -> list[Moments]:
    return Expectation(chunk)(normal)


def unrelated(dataset: Dataset) -> Moments:
    """The observed means and variances, with no correlations."""
    origin, offset, variance, _ = np.nan_to_num(centre(design(dataset, slice(None)), dataset.weights))
    return Moments(dataset.rows, origin, offset, np.diag(variance * dataset.rows))


def _distance(first: Moments, second: Moments) -> float:
    """The largest change of a covariance, on the correlation scale."""
    deviation = np.sqrt(second.scatter.diagonal() / second.rows)
    change = np.abs(first.scatter / first.rows - second.scatter / second.rows)
    varies = deviation > 0
    return float(
        (change[np.ix_(varies, varies)] / np.outer(deviation[varies], deviation[varies])).max(initial=0)
    )
