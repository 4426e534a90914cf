"""Add standard errors to a fitted node. Folds need none, so this is apart from fitting."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyscore.network.families import Family, Rows
from pyscore.network.fitting import moment_columns
from pyscore.network.gaussian import Line, LinearGaussian
from pyscore.network.logistic import Logistic
from pyscore.network.node import Node
from pyscore.network.probability_table import ProbabilityTable
from pyscore.network.transforms import NormalScores
from pyscore.stats import standard_errors
from pyscore.stats.configurations import positions_among, rows_by_position
from pyscore.stats.standard_errors import Predictors

MOST_COEFFICIENTS = 1000  # of one regression. The work grows with their cube.


def with_errors(fitted: Node, rows: Rows, node: int, parents: Sequence[int]) -> Node:
    """With missing values, they count only the family's complete rows, and so err on the large side."""
    own, sampled = fitted.distribution, rows.own.has_sampling_weights
    if isinstance(own, ProbabilityTable):
        return fitted
    if np.size(own.line.slopes if isinstance(own, LinearGaussian) else own.slopes) > MOST_COEFFICIENTS:
        return fitted
    if not (rows.own.missing.complete or len(rows.family(node, parents).outcome)):
        return fitted
    if isinstance(own, LinearGaussian):
        columns = moment_columns(rows, node, parents, fitted.transform, own.design.curves)
        if columns is None or sampled or not rows.own.missing.complete:
            return fitted._replace(distribution=_gaussian(fitted, own, rows.family(node, parents), sampled))
        moments, line = rows.scaled.moments, own.line
        scatter = moments.scatter[np.ix_(columns[:-1], columns[:-1])]
        errors = standard_errors.from_scatter(scatter, np.asarray(line.centre), moments.rows, line.variance)
        return fitted._replace(distribution=replace(own, line=replace(line, errors=errors)))
    family = rows.family(node, parents)
    given = Predictors(own.design.columns(family.parents), np.asarray(own.centre), family.weights, sampled)
    outcome = family.outcome.astype(int)
    if isinstance(own, Logistic):
        centred = np.column_stack([own.heights, own.slopes])
        errors = standard_errors.of_log_odds(given, outcome, centred[1:] - centred[0])
    else:
        errors = standard_errors.of_probit(given, outcome, own.thresholds, own.slopes)
    return fitted._replace(distribution=replace(own, errors=errors))


def _gaussian(fitted: Node, own: LinearGaussian, family: Family, sampled: bool) -> LinearGaussian:
    transform, columns = fitted.transform, own.design.columns(family.parents)
    if isinstance(transform, NormalScores) and transform.step and own.line.variance:
        given = Predictors(columns, np.asarray(own.line.centre), family.weights, sampled)
        low, high = transform.bounds(family.outcome) - own.line.mean(columns)
        errors = standard_errors.of_intervals(given, low, high, own.line.variance)
        return replace(own, line=replace(own.line, errors=errors))
    outcome = transform(family.outcome) if transform else family.outcome

    def assessed(line: Line, columns: np.ndarray, served: np.ndarray | slice) -> Line:
        given = Predictors(columns[:, served], np.asarray(line.centre), family.weights[served], sampled)
        residuals = outcome[served] - line.mean(given.columns)
        return replace(line, errors=standard_errors.of_least_squares(given, residuals, line.variance))

    lines = []
    if own.lines:
        served = rows_by_position(positions_among(own.configurations, family.parents.codes))
        continuous = own.design.continuous_columns(family.parents)
        lines = [assessed(line, continuous, served.get(at, slice(0))) for at, line in enumerate(own.lines)]
    return replace(own, line=assessed(own.line, columns, slice(None)), lines=lines)
