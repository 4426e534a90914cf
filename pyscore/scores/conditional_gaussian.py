"""The BIC of a conditional linear Gaussian network."""

from typing import NamedTuple

import numpy as np

from pyscore._jit import routine, scramble, sort, with_methods
from pyscore.scores import parameters
from pyscore.scores._regression import LOG_2PI_E
from pyscore.scores.base import Binding, Counterpart, Families, NoCounterpart, Score, bnlearn_penalty
from pyscore.stats.cholesky import NEGLIGIBLE, Cholesky, cholesky, eliminate, ill_conditioned
from pyscore.stats.configurations import configurations
from pyscore.stats.correlations import Available, Stored, available, fill_from_rows
from pyscore.stats.counts import Counter, free_parameters, multinomial_log_likelihood
from pyscore.stats.derived import selected
from pyscore.stats.partition import Groups, group_rows, groups
from pyscore.stats.statistics import Statistics

_MOST_STORED = 1000  # continuous columns; correlating them all takes time quadratic in their number
_ROWS_PER_COEFFICIENT = 10  # With fewer, rounded or repeated values fit exactly by chance.


class ConditionalGaussianBic(Score):
    """BIC for mixed columns, with one regression per configuration of a node's discrete parents.

        local = −Σ_j n_j·(ln(2π·σ_j²) + 1) − c·q·(p + 2)·ln N

    The node has p continuous parents. A configuration of under 10·(p + 1) rows that fits exactly is taken
    for an accident, and gets the node's overall variance. A discrete node scores as in DiscreteBic, and
    may have no continuous parent. Lauritzen and Wermuth (1989).

    >>> data = {"x": list("aabb"), "y": [1.5, 1.0, 4.5, 3.0]}
    >>> round(ConditionalGaussianBic().bind(data).local("y", ["x"]), 3)
    -10.201
    """

    name = "conditional-gaussian-bic"
    aliases = {"bic-cg": {}, "cg-bic-score": {}, "cg-bic": {}}
    reading = "mixed"
    scale = 2.0

    penalty_discount = parameters.penalty_discount(1.0)

    def prepare(self, statistics: Statistics) -> Binding:
        counts, continuous = statistics.counts, selected(statistics, ~statistics.discrete)
        standard, values = continuous.standard_rows
        source, rows = available(values, statistics.dataset.weights), float(statistics.rows)
        per_parameter, length = self.penalty_discount * float(np.log(rows)), statistics.dataset.length
        storable = statistics.missing.complete and 0 < len(values) <= _MOST_STORED
        ungrouped = Stored(continuous.correlations[1] if storable else np.empty((0, 0)), rows)

        def kernel(most_parents: int) -> Conditional:
            width = min(most_parents + 1, len(values))
            grouped = groups(counts.columns), (source(width), source(width)), np.zeros((2, width), np.int64)
            return Conditional(
                counts.counter(), *grouped, ungrouped, cholesky(width), standard.log_variance, per_parameter
            )

        def explain(node: int, parents: object) -> list[str]:
            return [
                f"{statistics.names[node]!r} is constant, or an exact function of its parents, in some of "
                "their configurations. Their likelihood is capped, and small ones explain nothing."
            ]

        def forbidden_parents(node: int) -> np.ndarray:
            return ~statistics.discrete & statistics.discrete[node]

        return Binding(kernel, 1e-6 + 5e-9 * length, forbidden_parents=forbidden_parents, explain=explain)

    def in_bnlearn(self, families: Families) -> Counterpart:
        statistics, penalty = families.statistics, bnlearn_penalty(self.penalty_discount, families)
        dataset, discrete = statistics.dataset, statistics.discrete
        values = families.scores / 2
        for node in np.flatnonzero(~discrete):
            keys = [dataset.slots[parent] for parent in families.parents[node] if discrete[parent]]
            used = len(families.parents[node]) - len(keys) + 1
            sizes = np.bincount(configurations(dataset.codes[keys])[1], dataset.weights)
            if families.singular or sizes.min() <= used:
                raise NoCounterpart("bnlearn", "our handling of configurations that fit exactly")
            # It divides each residual sum of squares by n − p − 1.
            values[node] += (sizes * np.log1p(-used / sizes) + used).sum() / 2
        kind = "bic" if discrete.all() else "bic-cg" if discrete.any() else "bic-g"
        return Counterpart(values, {"type": kind, "k": penalty})


@with_methods
class Conditional(NamedTuple):
    counter: Counter
    groups: Groups
    sources: tuple[Available, Available]  # the second is for a discrete last parent, which regroups the rows
    gathered: np.ndarray  # per position: the grouping and column that each source holds there
    ungrouped: Stored  # for families without a discrete parent; it may be empty
    work: Cholesky
    log_variance: np.ndarray
    per_parameter: float

    def terms(self, node: int, parents: np.ndarray) -> tuple[float, float, float, float, bool]:
        counter, grouped, work = self.counter, self.groups, self.work
        size = p = 0
        q = 1.0
        for parent in parents:
            if counter.levels[parent]:
                grouped.members[size] = counter.slots[parent]
                size, q = size + 1, q * counter.levels[parent]
            else:
                work.columns[p] = counter.slots[parent]
                p += 1
        if counter.levels[node]:
            count = free_parameters(counter, node, parents)
            fit = -np.inf if p else multinomial_log_likelihood(counter, node, parents)
            return fit, count, self.per_parameter * count, 0.0, False
        own = work.columns[p] = counter.slots[node]
        count = q * (p + 2)
        if self.log_variance[own] == -np.inf:
            return 0.0, count, self.per_parameter * count, 0.0, True
        slot, side = group_rows(grouped, size), 1 if size and counter.levels[parents[-1]] else 0
        stored = size == 0 and len(self.ungrouped.matrix) > 0
        log_unexplained, singular, doubtful = _regress_cells(self, p, slot, side, stored)
        if doubtful and sort(work.columns[:p]):
            log_unexplained, singular, _ = _regress_cells(self, p, slot, side, stored)
        fit = -counter.rows / 2 * (LOG_2PI_E + self.log_variance[own] + log_unexplained)
        return fit, count, self.per_parameter * count, 0.0, singular


@routine
def _regress_cells(
    kernel: Conditional, p: int, slot: int, side: int, stored: bool
) -> tuple[float, bool, bool]:
    """The rows' mean log unexplained variance, and whether any cell fits exactly or is ill-conditioned."""
    counter, grouped, work, source = kernel.counter, kernel.groups, kernel.work, kernel.sources[side]
    for position in range(0 if stored else p + 1):
        # A search changes one parent at a time. With no missing values the other columns' rows stay the same.
        tag = grouped.keys[slot] ^ scramble(work.columns[position])
        source.stale[position] = counter.incomplete or kernel.gathered[side, position] != tag
        kernel.gathered[side, position] = tag
    used = log_unexplained = 0.0
    singular = doubtful = False
    for cell in range(1, grouped.cells[slot] + 1):
        if stored:
            rows = kernel.ungrouped.fill(work.columns[: p + 1], 0, work.lower)[1]
        else:
            start = int(grouped.stops[slot, cell - 1])
            members = grouped.rows[slot, start : grouped.stops[slot, cell]]
            rows = fill_from_rows(source, work.columns[: p + 1], members, start, work.lower)
        used += rows
        if rows > p + 1:
            eliminate(work, 0, p + 1)
            exact = work.residual[p] <= NEGLIGIBLE
            singular |= exact
            doubtful |= ill_conditioned(work, p + 1)
            if not exact or rows >= min(_ROWS_PER_COEFFICIENT * (p + 1), counter.rows):
                log_unexplained += rows * np.log(max(work.residual[p], NEGLIGIBLE))
    return log_unexplained / used if used else np.inf, singular, doubtful
