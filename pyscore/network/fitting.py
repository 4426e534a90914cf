"""Fit each node's distribution, of the kind that it and its parents call for."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pyscore._work import check_stopped
from pyscore.errors import PyscoreError, SingularityWarning, is_number, listed, warn
from pyscore.network.columns import ModelledColumns
from pyscore.network.design import Design
from pyscore.network.families import Family, Rows, by_kind
from pyscore.network.gaussian import Line, LinearGaussian
from pyscore.network.logistic import Logistic
from pyscore.network.node import Distribution, Node
from pyscore.network.probability_table import ProbabilityTable
from pyscore.network.probit import OrderedProbit
from pyscore.network.transforms import NormalScores, Transform
from pyscore.stats.configurations import configurations, rows_by_position
from pyscore.stats.contingency import Contingency
from pyscore.stats.curves import Curve
from pyscore.stats.intervals import regress_intervals, regress_probit
from pyscore.stats.regression import LeastSquares, regress, regress_logistic, regress_rows
from pyscore.stats.standardiser import SMALLEST_VARIANCE

ROWS_PER_PARAMETER = 10
"""The usual rule of thumb, for a configuration to get a regression of its own. With no prior, one will do."""
_MOST_FOR_ONE_PASS = 500  # Up to so many columns, one pass for all the moments beats one for each family.


def checked_prior(prior_size: Any) -> float:
    if not (is_number(prior_size) and 0 <= prior_size < math.inf):
        raise PyscoreError(
            f"prior_size cannot be {prior_size!r}. It must be a number from 0, where 0 is maximum likelihood."
        )
    return float(prior_size)


def fit_node(
    columns: ModelledColumns,
    node: int,
    parents: Sequence[int],
    curves: Mapping[int, Curve],
    prior_size: float,
) -> Node:
    """`curves` are those of the parents whose effects on it bend."""
    check_stopped()
    own, transform = columns.rows.own, columns.transforms.get(node)
    distribution = _distribution(columns.rows, node, parents, transform, curves, prior_size)
    return Node(own.names[node], distribution, [own.names[at] for at in parents], own.levels[node], transform)


def _distribution(
    rows: Rows,
    node: int,
    parents: Sequence[int],
    transform: Transform | None,
    curves: Mapping[int, Curve],
    prior_size: float,
) -> Distribution:
    scaled, levels = rows.scaled, rows.own.levels[node]
    discrete, continuous = by_kind(scaled.levels, parents)
    parent_levels = [len(scaled.levels[parent] or ()) for parent in discrete]
    if levels is not None and not (parents if transform else continuous):
        return fit_table(
            rows.own.contingency(node, parents), prior_size / math.prod(map(float, parent_levels))
        )
    if (members := moment_columns(rows, node, parents, transform, curves)) is not None:
        return LinearGaussian(_checked_line(regress(scaled.moments, members), rows, node, parents))
    family = rows.family(node, parents)
    if not len(family.outcome):
        raise _too_few_rows(rows, node, parents)
    design = Design(_shares(family, parent_levels), {continuous.index(at): curves[at] for at in curves})
    columns, weights = design.columns(family.parents), family.weights
    if levels is not None:
        given = columns, family.outcome, weights, len(levels), prior_size
        new_level = prior_size / len(levels) / (weights.sum() + prior_size)
        if transform:
            return OrderedProbit(*regress_probit(*given), design, new_level)
        return Logistic(*regress_logistic(*given), design, new_level)
    scores = scaled.dataset.column(node)[family.rows]
    found = regress_rows(columns, scores, weights)
    line = _checked_line(found, rows, node, parents)
    if isinstance(transform, NormalScores) and transform.step and not found.exact and found.variance:
        found = regress_intervals(columns, *transform.bounds(family.outcome), weights, found)
        return LinearGaussian(_line(found), design)
    if discrete:
        return LinearGaussian(line, design, *_own_lines(family._replace(outcome=scores), design, prior_size))
    return LinearGaussian(line, design)


def moment_columns(
    rows: Rows, node: int, parents: Sequence[int], transform: Transform | None, curves: Mapping[int, Curve]
) -> list[int] | None:
    """Where the parents and then the node stand in the table's moments, if those serve to fit the family."""
    scaled, rounded = rows.scaled, isinstance(transform, NormalScores) and transform.step
    if rows.own.levels[node] is not None or curves or rounded or scaled.discrete[list(parents)].any():
        return None
    narrow = len(scaled.names) <= _MOST_FOR_ONE_PASS and not scaled.discrete.any()
    if scaled.missing.estimated or (narrow and scaled.missing.complete):
        return (scaled.widths.cumsum() - 1)[[*parents, node]].tolist()
    return None


def fit_table(contingency: Contingency, prior: float) -> ProbabilityTable:
    """`prior` is the rows' worth of a uniform prior in each configuration."""
    counts, totals = contingency.counts, contingency.counts.sum(axis=1)
    priors = prior if prior else totals == 0  # With no rows and no prior, every level is equally likely.
    totals += priors
    floor = priors / counts.shape[1] / totals
    return ProbabilityTable(contingency.configurations, (counts.T / totals + floor).T, floor, counts)


def _shares(family: Family, parent_levels: Sequence[int]) -> list[np.ndarray]:
    shares = family.weights / family.weights.sum()
    pairs = zip(family.parents.codes, parent_levels, strict=True)
    return [np.bincount(codes, shares, levels) for codes, levels in pairs]


def _own_lines(family: Family, design: Design, prior_size: float) -> tuple[np.ndarray, list[Line]]:
    """The configurations that have the rows for a regression of their own, and those regressions."""
    occurring, positions = configurations(family.parents.codes)
    columns, lines = design.continuous_columns(family.parents), dict[int, Line]()
    needed = (len(columns) + 2) * (ROWS_PER_PARAMETER if prior_size else 1)
    for position, rows in rows_by_position(positions).items():
        if (weights := family.weights[rows]).sum() >= needed:
            found = regress_rows(columns[:, rows], family.outcome[rows], weights)
            lines |= {} if found.exact else {position: _line(found)}
    return occurring.take(list(lines), axis=1), list(lines.values())


def _line(found: LeastSquares) -> Line:
    return Line(found.means[-1], found.slopes, found.variance, found.means[:-1])


def _checked_line(found: LeastSquares, rows: Rows, node: int, parents: Sequence[int]) -> Line:
    name = rows.own.names[node]
    if found.variance < 0:
        raise _too_few_rows(rows, node, parents)
    underflows = found.variance < SMALLEST_VARIANCE and np.diff(rows.family(node, parents).outcome).any()
    if underflows or not np.isfinite([found.variance, *found.slopes]).all():
        names = listed(rows.own.names[member] for member in (node, *parents))
        raise PyscoreError(f"The values of {names} are too large or too small to square. Rescale them.")
    if found.variance == 0:
        warn(
            f"Column {name!r} is constant in the rows fitted, so it adds nothing to the likelihood.",
            SingularityWarning,
        )
    elif found.exact:
        warn(
            f"{name!r} is an exact linear function of its parents in the rows fitted, so its likelihood is "
            "capped. Leave it out unless you want that relation in the graph.",
            SingularityWarning,
        )
    return _line(found)


def _too_few_rows(rows: Rows, node: int, parents: Sequence[int]) -> PyscoreError:
    count, names = rows.family(node, parents).weights.sum(), rows.own.names
    given = f" on {listed(names[parent] for parent in parents)}" if parents else ""
    return PyscoreError(
        f"Too few complete rows ({count:g}) are left to fit {names[node]!r}{given}. "
        "Give it fewer parents, or more rows."
    )
