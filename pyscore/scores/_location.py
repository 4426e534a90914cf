"""The location model (Olkin and Tate 1961), which MixedBic and its kin share.

A set of variables has the multinomial likelihood of its discrete members, and the Gaussian likelihood of
its continuous members regressed on the indicators of the discrete ones. A family's likelihood is that of
the set with the node less that of the set without.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pyscore._jit import with_methods
from pyscore.binding import Binding
from pyscore.errors import PyscoreError
from pyscore.scores import parameters
from pyscore.scores._gaussian import bind_regression
from pyscore.scores._prices import Prices, prices_for
from pyscore.scores.base import Score, binomial_prior
from pyscore.scores.parameters import Columns, Number
from pyscore.scores.qnml import Quotient, first_regrets
from pyscore.stats.chance import FALSE_EDGES
from pyscore.stats.derived import pooled, recoded, selected
from pyscore.stats.statistics import Statistics

# With evenly used levels, qNML's lead over noise starts to fade at 4 rows a cell, and at its worst falls by
# 0.09 a row for each unit of the set's entropy. This price keeps it rising.
_ROWS_A_CELL, _SPARSE_PRICE = 4, 0.25
Terms = tuple[float, float, float, float, bool]


class LocationScore(Score):
    reading = "mixed"
    scale = 2.0
    needs_only_moments = True

    penalty_discount = parameters.penalty_discount(2.0)
    structure_prior = parameters.structure_prior()
    false_edges = Number(
        FALSE_EDGES,
        "How many edges chance may put between the columns, if none is related to another.",
        low=1e-6,
        high=1e9,
        slider=(0.01, 100),
    )
    categories = Columns((), "Columns of numbers, or ordinal ones, to read as unordered categories.")
    trimmed = Columns((), "Columns in which a gross value marks its row as an error, to be left out.")

    def is_ranked(self, statistics: Statistics, variable: int) -> bool:
        """Whether a column becomes normal scores, unless `categories` names it."""
        raise TypeError(f"{type(self).__name__} must say which columns it ranks.")

    def recoded(self, statistics: Statistics) -> Statistics:
        names, categories, trimmed = statistics.names, set(self.categories or ()), set(self.trimmed or ())
        for name, levels, order in zip(names, statistics.levels, statistics.order, strict=True):
            if name in trimmed and levels is not None and order == "none":
                raise PyscoreError(f"trimmed= names {name!r}, whose levels are not numbers. Take it out.")
        return recoded(
            statistics,
            ranked=[
                at
                for at, name in enumerate(names)
                if self.is_ranked(statistics, at) and name not in categories
            ],
            categories=[at for at, name in enumerate(names) if name in categories],
            trimmed=[at for at, name in enumerate(names) if name in trimmed],
        )

    def prepare(self, statistics: Statistics) -> Binding:
        discrete, variables = statistics.discrete, len(statistics.names)
        if discrete.any() and statistics.missing.per_family:
            raise PyscoreError(
                f"{type(self).__name__} cannot score each family on its own rows where there are "
                f"categories, such as {statistics.names[discrete.argmax()]!r}. Use missing='em' or 'drop'."
            )
        prior = binomial_prior(self.structure_prior, variables, variables)
        indicated = statistics if discrete.all() else pooled(statistics)
        prices = prices_for(statistics, indicated.widths, self.penalty_discount, self.false_edges)
        if not discrete.any():
            return self.bind_regressions(indicated, prices, prior)
        counts, regrets = selected(statistics, discrete).counts, first_regrets(statistics.rows)
        entropies = counts.entropies()

        def tables(most_parents: int) -> Tables:
            return Tables(Quotient(counts.counter(), regrets), prices, prior, entropies)

        if discrete.all():
            return Binding(tables, counts.seconds)
        regressions, slots = self.bind_regressions(indicated, prices, prior), discrete.cumsum() - 1

        def kernel(most: int) -> Location:
            both = regressions.kernel(most), regressions.kernel(most)
            return Location(tables(most), *both, discrete, slots, np.empty(most, np.int64))

        def explain(node: int, parents: Sequence[int]) -> list[str]:
            """An exact relation between categories is no trouble for a table."""
            numbers = [parent for parent in parents if not discrete[parent]]
            return regressions.explain(node, numbers if discrete[node] else parents)

        seconds = counts.seconds + 2 * regressions.seconds
        return replace(regressions, kernel=kernel, seconds=seconds, explain=explain, linear=False)

    def bind_regressions(self, statistics: Statistics, prices: Prices, prior: np.ndarray) -> Binding:
        """Any node's columns, regressed on those of its parents."""
        plain = bind_regression(statistics, 0.0, prior)
        sweeper = plain.sweeper
        return replace(
            plain,
            kernel=lambda most_parents: Priced(plain.kernel(most_parents), prices),
            sweeper=sweeper and (lambda most_parents: Priced(sweeper(most_parents), prices)),
        )


@with_methods
class Priced(NamedTuple):
    """A regression's kernel or sweeper, which charges nothing itself."""

    free: Any
    prices: Prices

    def terms(self, node: int, parents: np.ndarray) -> Terms:
        fit, count, _, prior, singular = self.free.terms(node, parents)
        return fit, count, self.penalty(node, parents), prior, singular

    def toggles(self, node: int, parents: np.ndarray, wanted: np.ndarray, gains: np.ndarray) -> float:
        if self.prices.discrete[node]:
            return np.nan
        score = self.free.toggles(node, parents, wanted, gains)
        for other in range(len(gains)):
            gains[other] -= self.prices.slopes(node, other)
        for parent in parents:
            gains[parent] += 2 * self.prices.slopes(node, parent)
        return score - self.penalty(node, parents)

    def penalty(self, node: int, parents: np.ndarray) -> float:
        total = self.prices.variance()
        for parent in parents:
            total += self.prices.slopes(node, parent)
        return total


@with_methods
class Tables(NamedTuple):
    """qNML, in which each edge pays at least the G² that chance reaches."""

    quotient: Quotient
    prices: Prices
    prior: np.ndarray
    entropies: np.ndarray

    def terms(self, node: int, parents: np.ndarray) -> Terms:
        quotient, chance = self.quotient, self.prices.chance
        fit, count, regret, _, _ = quotient.terms(node, parents)
        penalty, own = 2 * (regret + self.sparseness(node, parents)), quotient.counter.levels[node]
        for parent in parents:
            other = quotient.counter.levels[parent]
            if (own - 1) * (other - 1) < len(chance):
                # Williams's (1976) factor, by which G² exceeds χ² in a table with few rows a cell.
                floor = chance[(own - 1) * (other - 1)] * (
                    1 + (own + 1) * (other + 1) / (6 * self.prices.rows)
                )
                paid = (
                    quotient.regret(1.0 * own * other)
                    - quotient.regret(1.0 * own)
                    - quotient.regret(1.0 * other)
                )
                penalty += max(floor - 2 * paid, 0.0)
        return fit, count, self.prices.unit * penalty, self.prior[len(parents)], False

    def sparseness(self, node: int, parents: np.ndarray) -> float:
        """Once most cells hold a row or two, the regret grows more slowly than what noise gains."""
        excess = self.entropies[node] - np.log(self.prices.rows / _ROWS_A_CELL)
        for parent in parents:
            excess += self.entropies[parent]
        return _SPARSE_PRICE * self.prices.rows * min(max(excess, 0.0), self.entropies[node])


@with_methods
class Location(NamedTuple):
    """A discrete node has its table on its discrete parents, and what its continuous parents add to those."""

    tables: Tables
    on_all: Any
    on_discrete: Any  # A kernel of its own, so that each keeps its last factorisation.
    discrete: np.ndarray
    slots: np.ndarray  # per variable: its place among the discrete ones
    chosen: np.ndarray

    def terms(self, node: int, parents: np.ndarray) -> Terms:
        if not self.discrete[node]:
            return self.on_all.terms(node, parents)
        size = 0
        for parent in parents:
            self.chosen[size] = parent
            size += self.discrete[parent]
        chosen, fit, count, penalty, singular = self.chosen[:size], 0.0, 0.0, 0.0, False
        if size < len(parents):
            whole, part = self.on_all.terms(node, parents), self.on_discrete.terms(node, chosen)
            fit, count, penalty = whole[0] - part[0], whole[1] - part[1], whole[2] - part[2]
            singular = whole[4] and not part[4]
        for position in range(size):
            chosen[position] = self.slots[chosen[position]]
        table = self.tables.terms(self.slots[node], chosen)
        return fit + table[0], count + table[1], penalty + table[2], self.tables.prior[len(parents)], singular
