"""The maximum-likelihood covariance of incomplete rows, by expectation-maximisation."""

import numpy as np

from pyscore._work import Job, serial_blas
from pyscore.stats.moments import Moments, centre

_TOLERANCE = 1e-7  # on the correlation scale, far below any sampling error
_MOST_STEPS = 500  # Each closes about the observed share of the distance, so this serves columns 97% empty.
_JITTER = 1e-12  # keeps collinear columns invertible


def em_moments(block: np.ndarray, weights: np.ndarray) -> tuple[Moments, list[str]]:
    """Moments of a (columns, rows) array with NaN where missing, and notes on how they were reached."""
    rows, (origin, offset, variance, _) = float(weights.sum()), centre(block, weights)
    deviation, varies = np.sqrt(variance), variance > 0
    standard = (block[varies] / deviation[varies, None]).T
    missing = np.isnan(standard)

    # With no more rows than columns, a column is an exact fit of the rest and the likelihood is unbounded.
    width = int(varies.sum())
    prior_rows = 0.0 if (weights @ ~missing).min(initial=rows) > 2 * width else max(1.0, width / 10)
    with serial_blas(), Job("Estimating the covariance") as job:
        mean, covariance, settled = job.run(lambda: _iterate(standard, missing, weights, prior_rows, job))

    notes = []
    if prior_rows:
        share = prior_rows / (rows + prior_rows)
        notes.append(f"Too few rows for a stable covariance: EM shrank it {share:.0%} towards its diagonal.")
    if not settled:
        notes.append(f"EM had not quite settled after {_MOST_STEPS} steps. Leave out the emptiest columns.")
    scatter = np.zeros((len(block), len(block)))
    scatter[np.ix_(varies, varies)] = rows * covariance * np.outer(deviation[varies], deviation[varies])
    offset[varies] += mean * deviation[varies]
    return Moments(rows, origin, offset, scatter), notes


def _iterate(
    standard: np.ndarray, missing: np.ndarray, weights: np.ndarray, prior_rows: float, job: Job
) -> tuple[np.ndarray, np.ndarray, bool]:
    width, rows = standard.shape[1], weights.sum()
    groups = _by_missing_count(missing)
    mean, covariance = np.zeros(width), np.eye(width)
    for _ in range(_MOST_STEPS):
        precision = np.linalg.inv(covariance + _JITTER * np.eye(width))
        filled = np.where(missing, 0.0, standard - mean)
        pull = filled @ precision
        scatter = prior_rows * np.eye(width)
        for members, absent in groups:
            pairs = absent[:, :, None], absent[:, None, :]
            uncertainty = np.linalg.inv(precision[pairs])
            filled[members, absent] = -(uncertainty @ pull[members, absent][..., None])[..., 0]
            cells = (pairs[0] * width + pairs[1]).ravel()
            scatter += np.bincount(cells, (uncertainty * weights[members, None]).ravel(), width**2).reshape(
                width, width
            )
        shift = weights @ filled / rows
        filled = (filled - shift) * np.sqrt(weights)[:, None]
        updated = ((scatter + scatter.T) / 2 + filled.T @ filled) / (rows + prior_rows)
        change = np.abs(updated - covariance).max(initial=0)
        mean, covariance = mean + shift, updated
        job.steps[0] += 1
        if change < _TOLERANCE or job.stop[0]:
            return mean, covariance, True
    return mean, covariance, False


def _by_missing_count(missing: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Batches of rows with equally many missing values, and their columns, for stacked linear algebra."""
    counts = missing.sum(axis=1)
    groups = []
    for count in np.unique(counts[counts > 0]):
        members = np.flatnonzero(counts == count)
        for batch in np.array_split(members, min(len(members), 1 + len(members) * count**2 // 2**22)):
            groups.append((batch[:, None], np.nonzero(missing[batch])[1].reshape(-1, count)))
    return groups
