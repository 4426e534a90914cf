"""The quotient normalised maximum likelihood score."""

import math
from typing import NamedTuple

import numpy as np

from pyscore._jit import routine, with_methods
from pyscore.scores._discrete import bind_counts
from pyscore.scores.base import Binding, Counterpart, Families, Score
from pyscore.stats.counts import Counter, configurations, free_parameters, multinomial_log_likelihood
from pyscore.stats.statistics import Statistics

_TABULATED_CELLS = 100
_EXACT_ROWS = 1000


class QNML(Score):
    """A minimum-description-length score for discrete columns, with nothing to tune.

        local = Σ n_jk·ln(n_jk / n_j) − regret(N, q·r) + regret(N, q)

    The regret of a multinomial is exact up to 1,000 rows and 100 cells, and asymptotic beyond.
    Silander, Leppä-aho, Jääsaari and Roos (2018).

    >>> round(QNML().bind({"x": list("aabb"), "y": list("uuvv")}).local("y", ["x"]), 3)
    -1.445
    """

    name = "qnml"
    reading = "discrete"

    def prepare(self, statistics: Statistics) -> Binding:
        regrets = first_regrets(statistics.rows)
        return bind_counts(self, statistics, lambda counter: Quotient(counter, regrets))

    def in_bnlearn(self, families: Families) -> Counterpart:
        return Counterpart(families.scores, {"type": "qnml"})


@with_methods
class Quotient(NamedTuple):
    counter: Counter
    regrets: np.ndarray  # by number of cells

    def terms(self, node: int, parents: np.ndarray) -> tuple[float, float, float, float, bool]:
        counter, q = self.counter, configurations(self.counter, parents)
        penalty = self.regret(q * counter.levels[node]) - self.regret(q)
        fit = multinomial_log_likelihood(counter, node, parents)
        return fit, free_parameters(counter, node, parents), penalty, 0.0, False

    def regret(self, cells: float) -> float:
        return (
            self.regrets[int(cells)] if cells < len(self.regrets) else _many_cells(self.counter.rows, cells)
        )


def first_regrets(rows: float) -> np.ndarray:
    """The regrets of 0, 1, 2, ... cells, as far as `_many_cells` is not the better formula."""
    regrets = [0.0, 0.0]
    if rows > _EXACT_ROWS:
        # Both expansions overestimate, so the lower is the nearer.
        while (regret := _many_rows(rows, len(regrets))) < _many_cells(rows, len(regrets)):
            regrets.append(regret)
        return np.array(regrets)
    # Mononen and Myllymäki (2008): a sum of N + 1 terms, each a simple multiple of the last.
    n, cells = round(rows), np.arange(2, _TABULATED_CELLS + 1)[:, None]
    k = np.arange(n)
    return np.array(
        [*regrets, *np.log1p(np.cumprod((n - k) * (cells - 1 + k) / (n * (k + 1)), axis=1).sum(axis=1))]
    )


def _many_rows(rows: float, cells: int) -> float:
    """Szpankowski's (1998) expansion in 1/√N."""
    ratio = cells * math.exp(math.lgamma(cells / 2) - math.lgamma((cells - 1) / 2)) / 3
    leading = (cells - 1) / 2 * math.log(rows / 2) + math.log(math.pi) / 2 - math.lgamma(cells / 2)
    return (
        leading
        + ratio * math.sqrt(2 / rows)
        + ((3 + cells * (cells - 2) * (2 * cells + 1)) / 36 - ratio**2) / rows
    )


@routine
def _many_cells(rows: float, cells: float) -> float:
    """Szpankowski and Weinberger (2012)."""
    alpha = cells / rows
    excess = 2 / (alpha * (1 + math.sqrt(1 + 4 / alpha)))  # C − 1, which would round to 0 for huge alpha
    main = math.log(alpha) + (alpha + 2) * math.log1p(excess) - 1 / (1 + excess)
    return rows * main - math.log(1 + excess + 2 / alpha) / 2
