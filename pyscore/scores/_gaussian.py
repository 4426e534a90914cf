"""The kernels behind the BICs that regress a node on its parents."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pyscore._jit import from_bits, inlined, reordered, routine, to_bits, with_methods
from pyscore._jit import kernel as compiled
from pyscore.errors import PyscoreError, listed
from pyscore.scores.base import Binding
from pyscore.stats.basis import Basis, basis, regress, removal_cost
from pyscore.stats.cholesky import (
    NEGLIGIBLE,
    Cholesky,
    cholesky,
    factor,
    floored,
    is_singular,
    log_determinant,
    ridge_residual,
)
from pyscore.stats.correlations import Stored, available, on_demand
from pyscore.stats.standard import Standard
from pyscore.stats.statistics import Statistics

LOG_2PI_E = float(np.log(2 * np.pi) + 1)
MOST_PRECOMPUTED = 5000


class Formula(NamedTuple):
    sample: float  # M
    per_parameter: float
    prior: np.ndarray  # by the number of parents


@with_methods
class Regression(NamedTuple):
    source: Any
    work: Cholesky
    starts: np.ndarray
    log_variance: np.ndarray
    ridge: np.ndarray  # per column, on the correlation scale; empty if there is none
    formula: Formula

    def terms(self, node: int, parents: np.ndarray) -> tuple[float, float, float, float, bool]:
        work = self.work
        own, size, rows = _factor_family(self, node, parents)
        width, singular = size - own, is_singular(work, size)
        parameters = width * own + width * (width + 1) / 2
        if self.log_variance[node] == -np.inf:
            fit, parameters = 0.0, parameters - 1
        elif not rows > 0 or (rows < self.source.rows and rows <= size):
            fit = -np.inf  # Gaps leave too few rows to tell a fit from an accident.
        else:
            if len(self.ridge):
                unexplained = ridge_residual(work, own, self.ridge, rows)
                singular |= unexplained <= NEGLIGIBLE * work.lower[own, own]
                log_unexplained = np.log(floored(work, own, unexplained))
            else:
                log_unexplained = log_determinant(work, own, size)
            fit = -self.formula.sample / 2 * (width * LOG_2PI_E + self.log_variance[node] + log_unexplained)
        return (
            fit,
            parameters,
            self.formula.per_parameter * parameters,
            self.formula.prior[len(parents)],
            singular,
        )


@routine
def _factor_family(kernel: Regression, node: int, parents: np.ndarray) -> tuple[int, int, float]:
    """Factor the parents' columns, then the node's. Gives where the node's start and end, and N."""
    own = size = _list_columns(kernel.starts, parents, kernel.work.columns)
    for column in range(kernel.starts[node], kernel.starts[node + 1]):
        kernel.work.columns[size] = column
        size += 1
    return own, size, factor(kernel.work, kernel.source, size, kernel.ridge)


@with_methods
class Sweeper(NamedTuple):
    """Every gain of a node at once. It leaves variables of several columns to `Regression`."""

    source: Any
    basis: Basis
    starts: np.ndarray
    log_variance: np.ndarray
    formula: Formula
    columns: np.ndarray
    by_column: np.ndarray  # gains; empty if each variable is one column

    def toggles(self, node: int, parents: np.ndarray, wanted: np.ndarray, gains: np.ndarray) -> float:
        starts, k = self.starts, len(parents)
        if starts[node + 1] - starts[node] != 1 or self.log_variance[node] == -np.inf:
            return np.nan
        size = _list_columns(starts, parents, self.columns)
        if not regress(self.basis, self.source, starts[node], self.columns[:size]):
            return np.nan
        sample, per_parameter, prior = self.formula
        out, residual = self.by_column if len(self.by_column) else gains, self.basis.residual[starts[node]]
        unexplained = max(residual, NEGLIGIBLE)
        _additions(self.basis.cross, self.basis.residual, unexplained, sample, _step(self.formula, k), out)
        for position in range(size):
            without = max(residual + removal_cost(self.basis, position), NEGLIGIBLE)
            out[self.basis.members[position]] = -sample * _log(without / unexplained) - _step(
                self.formula, k - 1
            )
        for other in range(len(gains) if len(self.by_column) else 0):
            gains[other] = out[starts[other]] if starts[other + 1] - starts[other] == 1 else np.nan
        fit = -sample * (LOG_2PI_E + self.log_variance[node] + np.log(unexplained))
        return fit - per_parameter * (size + 1) + prior[k]


@inlined
def _list_columns(starts: np.ndarray, variables: np.ndarray, out: np.ndarray) -> int:
    size = 0
    for variable in variables:
        for column in range(starts[variable], starts[variable + 1]):
            out[size] = column
            size += 1
    return size


@inlined
def _step(formula: Formula, parents: int) -> float:
    """What one more parent adds, apart from its fit."""
    return formula.prior[parents + 1] - formula.prior[parents] - formula.per_parameter


@reordered
def _additions(
    cross: np.ndarray, residual: np.ndarray, unexplained: float, sample: float, step: float, gains: np.ndarray
) -> None:
    floor = NEGLIGIBLE / unexplained
    for other in range(len(gains)):
        share = cross[other] ** 2 / (residual[other] * unexplained) if residual[other] > NEGLIGIBLE else 0.0
        gains[other] = step - sample * _log(1 - share if 1 - share > floor else floor)


@inlined
def _log(x: float) -> float:
    """ln x for a normal x > 0, to 1e-15. Unlike a call to the C library, it vectorises."""
    exponent = (to_bits(x) - 0x3FE6A09E667F3BCD) >> 52  # so that the rest lies between √½ and √2
    rest = from_bits(to_bits(x) - (exponent << 52))
    t = (rest - 1) / (rest + 1)
    s = t * t
    tail = 1 / 9 + s * (1 / 11 + s * (1 / 13 + s * (1 / 15 + s * (1 / 17))))
    return exponent * 0.6931471805599453 + 2 * t * (1 + s * (1 / 3 + s * (1 / 5 + s * (1 / 7 + s * tail))))


@with_methods
class NandyRanker(NamedTuple):
    """Gains from partial correlations (Nandy, Hauser and Maathuis 2018)."""

    regression: Regression
    family: np.ndarray

    def toggles(self, node: int, parents: np.ndarray, wanted: np.ndarray, gains: np.ndarray) -> float:
        regression, work = self.regression, self.regression.work
        for other in range(len(wanted)):
            if not wanted[other]:
                continue
            k = 0
            for parent in parents:
                self.family[k] = parent
                k += parent != other
            self.family[k] = other
            own, size, rows = _factor_family(regression, node, self.family[: k + 1])
            gain = _step(regression.formula, k)
            if not rows > 0 or (rows < regression.source.rows and rows <= size):
                gain = -np.inf
            elif regression.log_variance[node] > -np.inf:
                before = work.residual[own] + work.lower[own, k] ** 2 * work.residual[k]
                gain -= regression.formula.sample * np.log(
                    floored(work, own, work.residual[own]) / floored(work, own, before)
                )
            gains[other] = gain if k == len(parents) else -gain
        fit, _, penalty, prior, _ = regression.terms(node, parents)
        return 2 * fit - penalty + prior


def bind_regression(
    statistics: Statistics,
    discount: float,
    prior: np.ndarray,
    *,
    sample: float | None = None,
    shrinkage: float = 0.0,
    precompute: bool | None = None,
    nandy: bool = False,
) -> Binding:
    """`shrinkage` is Tetrad's λ: above 0 a ridge, and below it the pseudoinverse, which needs no warning."""
    standard, source, seconds = _source(statistics, precompute)
    sample = float(sample or statistics.rows)
    formula = Formula(sample, discount * float(np.log(sample)), prior)
    ridge = shrinkage * standard.scale**2 if shrinkage > 0 else np.empty(0)
    widths = np.diff(standard.starts)
    widest = np.sort(widths)[::-1].cumsum()

    def regression(room: int) -> Regression:
        width = int(widest[min(room, len(widest) - 1)])
        return Regression(
            source(width), cholesky(width), standard.starts, standard.log_variance, ridge, formula
        )

    def sweeper(room: int) -> Sweeper:
        width = int(widest[min(room, len(widest) - 1)])
        by_column = np.empty(0 if (widths == 1).all() else len(standard.variance))
        work, columns = basis(standard.variance, width), np.empty(width, np.int64)
        return Sweeper(source(0), work, standard.starts, standard.log_variance, formula, columns, by_column)

    def ranker(room: int) -> NandyRanker:
        return NandyRanker(regression(room + 1), np.empty(room + 1, np.int64))

    def explain(node: int, parents: Sequence[int]) -> list[str]:
        return _singularities(statistics.names, regression(len(parents)), node, parents, shrinkage)

    plain = not len(ridge) and statistics.missing != "available"
    return Binding(
        regression,
        seconds,
        sweeper=sweeper if plain and (widths == 1).any() else None,
        ranker=ranker if nandy and not plain else None,
        widths=widths,
        explain=explain,
    )


def _source(statistics: Statistics, precompute: bool | None) -> tuple[Standard, Callable[[int], Any], float]:
    """Where correlations come from, as a function of the widest family, and what a family then takes."""
    if statistics.missing == "available":
        if precompute:
            raise PyscoreError(
                "With missing='available' each family has its own covariance. "
                "Leave precompute_covariances unset."
            )
        standard, rows = statistics.standard_rows()
        weights = statistics.weights
        return standard, lambda width: available(rows, weights, width), 1e-8 * len(weights)
    if precompute is None:
        wide = statistics.has_rows and statistics.widths.sum() > MOST_PRECOMPUTED
        precompute = not wide or statistics.missing == "em" or statistics.rows > statistics.widths.sum()
    elif not precompute and statistics.missing == "em":
        raise PyscoreError("missing='em' estimates the whole covariance. Leave precompute_covariances unset.")
    if precompute or not statistics.has_rows:
        standard, matrix = statistics.correlations
        return (
            standard,
            lambda width: Stored(matrix, float(statistics.rows)),
            2e-7 * (len(matrix) / len(statistics.names)) ** 2,
        )
    standard, unit = statistics.unit_columns
    return standard, lambda width: on_demand(unit, statistics.rows), 1e-9 * unit.shape[1]


_factored = compiled(_factor_family)


def _singularities(
    names: Sequence[str], kernel: Regression, node: int, parents: Sequence[int], shrinkage: float
) -> list[str]:
    family = [*parents, node]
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
        elif owners[position] == node:
            found.append(
                f"{name!r} is an exact linear function of {listed(others)}, so its likelihood is capped. "
                "Leave one of them out unless you want that relation in the graph."
            )
        elif shrinkage == 0:
            found.append(
                f"The parents {listed([*others, name])} of {names[node]!r} are collinear, so "
                f"{name!r} explains nothing more. Leave it out, or set SemBic's singularity_lambda."
            )
    return found
