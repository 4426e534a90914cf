"""Bind a BIC that regresses a node on its parents to a table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyscore._jit import kernel as compiled
from pyscore.errors import PyscoreError, listed
from pyscore.scores._regression import Formula, Regression, factor_family
from pyscore.scores._sweeper import Sweeper
from pyscore.scores.base import Binding, Score
from pyscore.stats.basis import basis
from pyscore.stats.cholesky import cholesky
from pyscore.stats.correlations import Stored, available, on_demand
from pyscore.stats.derived import expanded
from pyscore.stats.recoding import Expansion
from pyscore.stats.standardiser import Standardiser
from pyscore.stats.statistics import Statistics

MOST_PRECOMPUTED = 5000  # columns, whose correlations take 200 MB
MOST_LEVELS = 1000  # A family takes time cubic in its levels, and a time limit cannot interrupt it.


def bind_regression(
    statistics: Statistics,
    discount: float,
    prior: np.ndarray,
    *,
    sample: float | None = None,
    shrinkage: float = 0.0,
    precompute: bool | None = None,
) -> Binding:
    """`shrinkage` is Tetrad's λ: above 0 a ridge, and below it the pseudoinverse, which needs no warning."""
    if statistics.widths.max(initial=0) >= MOST_LEVELS:
        raise PyscoreError(
            f"Column {statistics.names[statistics.widths.argmax()]!r} has {statistics.widths.max() + 1:,} "
            f"levels, and a score that regresses on each level takes at most {MOST_LEVELS:,}. "
            "Use MixedBic, merge levels, or leave the column out."
        )
    standard, source, seconds = _source(statistics, precompute)
    sample = float(sample or statistics.rows)
    formula = Formula(sample, discount * float(np.log(sample)), prior)
    ridge = shrinkage * standard.scale**2 if shrinkage > 0 else np.empty(0)
    widths = np.diff(standard.starts)
    widest = np.sort(widths)[::-1].cumsum()

    def regression(most_parents: int) -> Regression:
        width = int(widest[min(most_parents, len(widest) - 1)])
        return Regression(
            source(width), cholesky(width), standard.starts, standard.log_variance, ridge, formula
        )

    def sweeper(most_parents: int) -> Sweeper:
        width = int(widest[min(most_parents, len(widest) - 1)])
        by_column = np.empty(0 if (widths == 1).all() else len(standard.variance))
        work, columns = basis(standard.variance, width), np.empty(width, np.int64)
        pair = cholesky(2 * int(widths.max()))
        return Sweeper(
            source(0), work, pair, standard.starts, standard.log_variance, formula, columns, by_column
        )

    def explain(node: int, parents: Sequence[int]) -> list[str]:
        return _singularities(statistics, regression(len(parents)), node, parents, shrinkage)

    plain = not len(ridge) and not statistics.missing.per_family
    return Binding(
        regression,
        seconds,
        sweeper=sweeper if plain else None,
        widths=widths,
        explain=explain,
        linear=plain and bool(widths.max() <= 1),
    )


def bind_expansion(score: Score, statistics: Statistics, discount: float) -> tuple[Binding, np.ndarray]:
    """Regressions among the variables and their basis functions, and where each one's start among those.

    The binding's kernel is for a score's own to call. The rest speaks of the variables alone.
    """
    if statistics.missing.per_family:
        raise PyscoreError(f"{type(score).__name__} needs the same rows for all families. Use missing='em'.")
    curves = score.curves(statistics)
    wide, starts = expanded(statistics, curves), Expansion(curves).starts(len(statistics.names))
    binding = bind_regression(wide, discount, np.zeros(len(wide.names) + 1))
    widths = statistics.widths + np.diff(starts)
    return replace(binding, sweeper=None, widths=widths, linear=False), starts


def _source(
    statistics: Statistics, precompute: bool | None
) -> tuple[Standardiser, Callable[[int], Any], float]:
    """Where correlations come from, as a function of the widest family, and what a family then takes."""
    if statistics.missing.per_family:
        if precompute:
            raise PyscoreError(
                "With missing='available' each family has its own covariance. "
                "Leave precompute_covariances unset."
            )
        standard, rows = statistics.standard_rows
        return standard, available(rows, statistics.dataset.weights), 1e-8 * rows.shape[1]
    if precompute is None:
        wide = statistics.has_rows and statistics.widths.sum() > MOST_PRECOMPUTED
        precompute = not wide or statistics.missing.estimated or statistics.rows > statistics.widths.sum()
    if precompute or not statistics.has_rows:
        standard, matrix = statistics.correlations
        return (
            standard,
            lambda width: Stored(matrix, float(statistics.rows)),
            2e-7 * (len(matrix) / len(statistics.names)) ** 2,
        )
    standard, unit = statistics.unit_columns
    return standard, lambda width: on_demand(unit, statistics.rows), 1e-9 * unit.shape[1]


_factored = compiled(factor_family)


def _singularities(
    statistics: Statistics, kernel: Regression, node: int, parents: Sequence[int], shrinkage: float
) -> list[str]:
    names, family = statistics.names, [*parents, node]
    owners = np.repeat(family, np.diff(kernel.starts)[family])
    _, size, _ = _factored(kernel, node, np.array(parents, np.int64))
    # Row i makes column i's residual out of the columns up to it.
    weights = np.linalg.inv(np.tril(kernel.work.lower[:size, :size], -1) + np.eye(size))
    found = []
    for position in np.flatnonzero(kernel.work.inverse[:size] == 0):
        name = names[owners[position]]
        others = dict.fromkeys(
            names[owner] for owner in owners[abs(weights[position]) > 1e-6] if names[owner] != name
        )
        if not others:
            found.append(f"Column {name!r} is constant, so it explains nothing and has nothing to explain.")
        elif owners[position] == node and statistics.discrete[node]:
            found.append(
                f"Some level of {name!r} is an exact function of {listed(others)}, which gives a huge "
                "gain however few those rows are. Unless you want it, merge or drop that level, or use "
                "MixedBic."
            )
        elif owners[position] == node:
            found.append(
                f"{name!r} is an exact linear function of {listed(others)}, so its likelihood is capped. "
                "Leave one of them out unless you want that relation in the graph."
            )
        elif shrinkage == 0 and not statistics.discrete[owners[position]]:
            found.append(
                f"The parents {listed([*others, name])} of {names[node]!r} are collinear, so "
                f"{name!r} explains nothing more. Leave it out, or set SemBic's singularity_lambda."
            )
    return found
