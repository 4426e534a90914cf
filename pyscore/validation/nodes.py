"""Fit one node, with the distribution that its kind and its parents' kinds call for."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from pyscore._work import check_stopped
from pyscore.errors import PyscoreError, SingularityWarning, listed, warn
from pyscore.stats.statistics import Statistics
from pyscore.table import Dataset
from pyscore.validation.continuous import Gaussian, Line
from pyscore.validation.discrete import Logistic, Multinomial, prior_share
from pyscore.validation.families import by_kind, family_of

_MOST_FOR_ONE_PASS = 500
Distribution = Gaussian | Multinomial | Logistic


def checked_prior(prior_size: Any) -> float:
    if (
        isinstance(prior_size, bool)
        or not isinstance(prior_size, Real)
        or not 0 <= float(prior_size) < math.inf
    ):
        raise PyscoreError(
            f"prior_size cannot be {prior_size!r}. It must be a number from 0, where 0 is maximum likelihood."
        )
    return float(prior_size)


def fit_node(statistics: Statistics, node: int, parents: Sequence[int], prior_size: float) -> Distribution:
    check_stopped()
    dataset, names = statistics.dataset, statistics.names
    levels, (groups, inputs) = dataset.levels[node], by_kind(dataset.levels, parents)
    parent_levels = [len(dataset.levels[parent] or ()) for parent in groups]
    # With few columns, one pass for all the moments beats a pass for each family.
    narrow = dataset.missing.complete and not len(dataset.codes) and len(names) <= _MOST_FOR_ONE_PASS
    from_moments = narrow or (dataset.missing.estimated and levels is None and not groups)
    family, _ = family_of(dataset, node, () if narrow else parents)
    if levels is not None and not inputs:
        return Multinomial(family, len(levels), prior_share(prior_size, parent_levels))
    line = None
    if from_moments:
        line = Line.from_moments(statistics.moments, (statistics.widths.cumsum() - 1)[[*parents, node]])
    if line or len(family.outcome):
        if levels is not None:
            return Logistic(family, len(levels), parent_levels, prior_size)
        fitted = Gaussian(family, parent_levels, prior_size, line)
        if fitted.pooled.variance >= 0 or not math.isfinite(fitted.pooled.variance):
            _check(fitted.pooled, family.outcome, [names[member] for member in (node, *parents)])
            return fitted
    given = f" on {listed(names[parent] for parent in parents)}" if parents else ""
    raise PyscoreError(
        f"Too few complete rows ({family.weights.sum():g}) are left to fit {names[node]!r}{given}. "
        "Give it fewer parents, or more rows."
    )


def _check(line: Line, outcome: np.ndarray, names: Sequence[str]) -> None:
    name, vanished = names[0], line.variance < 1e-290 and (outcome != outcome[:1]).any()
    if vanished or not np.isfinite([line.variance, *line.slopes]).all():
        raise PyscoreError(
            f"The values of {listed(names)} are too large or too small to square. Rescale them."
        )
    if line.variance == 0:
        warn(
            f"Column {name!r} is constant in the rows fitted, so it adds nothing to the likelihood.",
            SingularityWarning,
        )
    elif line.exact:
        warn(
            f"{name!r} is an exact linear function of its parents in the rows fitted, so its likelihood is "
            "capped. Leave it out unless you want that relation in the graph.",
            SingularityWarning,
        )


def log_densities(fitted: Distribution, dataset: Dataset, node: int, parents: Sequence[int]) -> np.ndarray:
    """One a row, and NaN where the family has a gap."""
    family, rows = family_of(dataset, node, parents)
    logs = np.full(dataset.length, np.nan)
    with np.errstate(over="ignore"):
        logs[rows] = fitted.log_density(family)
    return logs


def summed_loss(logs: np.ndarray, dataset: Dataset) -> tuple[float, float]:
    """Minus the sum of some log densities, and the weight of the rows that have one."""
    seen = ~np.isnan(logs)
    weights = np.ones(seen.sum()) if dataset.weights is None else dataset.weights[seen]
    return -float((logs[seen] * weights).sum()), float(weights.sum())
