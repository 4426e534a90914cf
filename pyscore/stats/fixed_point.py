"""Repeat a step of EM until the moments settle, with Varadhan and Roland's (2008) leaps between steps."""

from collections.abc import Callable

import numpy as np

from pyscore._work import Job
from pyscore.stats.moments import Moments, merged

MOST_STEPS = 500
_TOLERANCE = 1e-7  # on the correlation scale, far below any sampling error
_QUICK_STEPS, _SLOW_TOLERANCE = 40, 0.002  # of a correlation's standard error, once EM has proved slow
_DRIFT = 0.01  # likewise
_FEW_VALUES = 100  # With fewer, a moment may drift for hundreds of steps, and all within its error.
_GROWTH = 4  # of the longest leap allowed, as long as leaps do well
_ROUNDING = 1e-9  # Exact relations leave a correlation matrix this far from positive definite.


def converged(
    moments: Moments,
    expected: Callable[[Moments], list[Moments]],
    observed: np.ndarray,
    job: Job,
    tolerance: float = _TOLERANCE,
) -> tuple[Moments, bool]:
    """The moments that expect themselves, and whether the steps sufficed to reach them.

    `observed` counts each column's values.
    """
    sureness = np.minimum(np.minimum.outer(observed, observed) / _FEW_VALUES, 1)
    path, longest, last_change = [], 1.0, np.inf
    for step in range(MOST_STEPS):
        if step == _QUICK_STEPS:
            tolerance = max(tolerance, _SLOW_TOLERANCE / np.sqrt(moments.rows))
        path.append(reached := merged(expected(moments)))
        job.steps[0] += 1
        change = float(np.abs(sureness * _difference(moments, reached, reached)).max(initial=0))
        if not change > tolerance:
            return reached, True
        moments = reached
        if len(path) == 3:
            # A small change that no leap lessens is drift, in a direction that the rows say nothing about.
            if change < _DRIFT / np.sqrt(moments.rows) and abs(change - last_change) < change / 100:
                return reached, True
            longest = longest * _GROWTH if change < last_change else max(longest / _GROWTH**2, 1.0)
            moments, path, last_change = _leap(*path, longest=longest), [], change
    return reached, False


def _leap(first: Moments, second: Moments, third: Moments, *, longest: float) -> Moments:
    """Where the steps are heading, or as far that way as the covariance stays a possible one."""
    step = _difference(first, second, third)
    bend = _difference(second, third, third) - step
    length = min(np.linalg.norm(step) / max(np.linalg.norm(bend), 1e-300), longest)
    while length > 1:
        on_second, on_third = 2 * length * (1 - length), length**2
        offset = first.offset + on_second * second.mean_less(first) + on_third * third.mean_less(first)
        shift = on_second * (second.scatter - first.scatter) + on_third * (third.scatter - first.scatter)
        if _is_possible(scatter := first.scatter + shift, third):
            return Moments(third.rows, first.origin, offset, scatter)
        length /= 2
    return third


def _is_possible(scatter: np.ndarray, unit: Moments) -> bool:
    if (scatter.diagonal() < unit.scatter.diagonal() / _GROWTH).any():
        return False
    try:
        np.linalg.cholesky(_scaled(scatter, unit) + _ROUNDING * np.eye(len(scatter)))
    except np.linalg.LinAlgError:
        return False
    return True


def _difference(before: Moments, after: Moments, unit: Moments) -> np.ndarray:
    return _scaled(after.scatter - before.scatter * (after.rows / before.rows), unit)


def _scaled(scatter: np.ndarray, unit: Moments) -> np.ndarray:
    """On the scale of the unit's correlations. A constant column has zeros."""
    root = np.sqrt(unit.scatter.diagonal())
    root[root == 0] = np.inf
    return scatter / root / root[:, None]
