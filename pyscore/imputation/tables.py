"""A network over the discrete columns, from which their missing values are drawn."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pyscore._jit import with_methods
from pyscore._work import Job
from pyscore.binding import Binding
from pyscore.graph import Knowledge
from pyscore.graph.edges import parent_lists
from pyscore.search.methods import search
from pyscore.search.objective import Problem
from pyscore.search.restarts import Restarts
from pyscore.stats.counts import Counter, Counts, free_parameters, multinomial_log_likelihood
from pyscore.table import Dataset

# In log-likelihood. A parameter costs about a third of what it does in BIC, and an edge half of ln V more.
_PARAMETER_PRICE, _EDGE_PRICE = 1.5, 0.5
_PRIOR_ROWS = 0.5  # in each configuration, spread as the node's own values are
_MOST_PARAMETERS = 2**22  # of one table
_MOST_PARENTS = 8


def generous_arcs(dataset: Dataset, observed: np.ndarray, start: np.ndarray, method: str) -> np.ndarray:
    """A DAG with every edge that the final search might want, and some that it will not.

    The dataset is completed, and `observed` is the share of each column that was not drawn.
    """
    counts, size = Counts(dataset), len(dataset.names)
    prices = _PARAMETER_PRICE, _EDGE_PRICE * np.log(size)
    binding = Binding(lambda _: Generous(counts.counter(), observed, *prices), counts.seconds)
    rules, cap = Knowledge().rules(dataset.names), min(size - 1, _MOST_PARENTS)
    problem = Problem(binding, 1.0, True, rules, cap, size, 1e-9 * dataset.rows, Job())
    return search(problem, method, start, method != "boss", Restarts(0, np.inf, 0))[0]


@with_methods
class Generous(NamedTuple):
    """Draws hide a relation that their network lacks. So it is charged only for the rows that can show it."""

    counter: Counter
    observed: np.ndarray
    parameter_price: float
    edge_price: float

    def terms(self, node: int, parents: np.ndarray) -> tuple[float, float, float, float, bool]:
        counter, observed = self.counter, self.observed
        count = free_parameters(counter, node, parents)
        if count > _MOST_PARAMETERS:
            return -np.inf, count, 0.0, 0.0, False
        price = self.parameter_price * count + self.edge_price * len(parents)
        shown, edges = observed[node] * (counter.levels[node] - 1), 0.0
        for parent in parents:
            shown *= 1 + observed[parent] * (counter.levels[parent] - 1)
            edges += observed[node] * observed[parent]
        shown_price = self.parameter_price * shown + self.edge_price * edges
        penalty = shown_price + (price - shown_price) / counter.copies  # The rest is the noise of the draws.
        return multinomial_log_likelihood(counter, node, parents), count, penalty, 0.0, False


class Tables:
    """The tables of a DAG, and the cell of each in which each row lies. It changes `codes` in place."""

    def __init__(self, codes: np.ndarray, levels: np.ndarray, arcs: np.ndarray) -> None:
        self._codes, self._levels = codes, levels
        self._cells = np.zeros(codes.shape, np.int32)
        self._sizes = np.empty(len(levels), np.int64)
        self._strides: list[list[tuple[int, int]]] = [[] for _ in levels]  # per variable: (table, stride)
        for node, parents in enumerate(parent_lists(len(levels), arcs)):
            stride = 1
            for member in (node, *parents):
                self._cells[node] += codes[member] * np.int32(stride)
                self._strides[member].append((node, stride))
                stride *= int(levels[member])
            self._sizes[node] = stride
        self._logs: list[np.ndarray] = []

    def fit(self, weights: Iterable[np.ndarray | None]) -> None:
        """Each table has its own weights for the rows."""
        self._logs = []
        for cells, own, size, levels in zip(self._cells, weights, self._sizes, self._levels, strict=True):
            counts = np.bincount(cells, own, size).reshape(-1, levels)
            counts = counts + _PRIOR_ROWS * counts.sum(axis=0) / counts.sum()
            with np.errstate(divide="ignore"):
                self._logs.append(np.log(counts / counts.sum(axis=1, keepdims=True)).ravel())

    def log_odds(self, variable: int, rows: np.ndarray) -> np.ndarray:
        """By (level, row), given the rest of each row."""
        own, levels = self._codes[variable, rows].astype(np.int32), np.arange(self._levels[variable])[:, None]
        logs = np.zeros((len(levels), len(rows)))
        for table, stride in self._strides[variable]:
            logs += self._logs[table].take(self._cells[table].take(rows) - stride * own + stride * levels)
        return logs

    def put(self, variable: int, rows: np.ndarray, codes: np.ndarray) -> None:
        change = (codes - self._codes[variable, rows]).astype(np.int32)
        self._codes[variable, rows] = codes
        for table, stride in self._strides[variable]:
            self._cells[table, rows] += stride * change
