"""Sums over the cells of a family, or of its parents, which is all that scores need of counts.

A sum belongs to a set of columns, so one table remembers it for every family, score and thread.
"""

import math
from typing import NamedTuple

import numpy as np

from pyscore._jit import from_bits, inlined, routine, scramble, to_bits
from pyscore.stats.configurations import discrete_columns, merge_repeats
from pyscore.stats.partition import Columns
from pyscore.stats.tally import Tally, bitmaps, count, count_present, tally
from pyscore.table.dataset import Dataset
from pyscore.table.weights import fractional

# What to sum over the occupied cells, of count n. Any a > 0 stands for lnΓ(a + n) − lnΓ(a).
N_LOG_N = -1.0
ROWS = -2.0
OCCUPIED = -3.0

_FEW = 32  # Most cells have fewer rows, and the term of each such count is computed only once.
_ROWS_WORTH_MERGING = 32  # per possible configuration: bitmaps count about so many rows for one weighted row
_MOST_REPEATS = 8  # per row on average, which keeps well below that
_MOST_REPEATED_CELLS = 2**28  # a byte each
_MOST_REMEMBERED = 2**22  # 16 bytes each


class Counter(NamedTuple):
    """One thread's access to the counts."""

    tally: Tally
    memory: np.ndarray  # (slot, 2), shared: key XOR value, and value
    base: np.ndarray
    few: np.ndarray
    slots: np.ndarray  # per variable: its column among the discrete ones
    levels: np.ndarray  # per variable
    rows: float
    copies: int  # The tally counts each row so many times.
    incomplete: bool


class Counts:
    """The discrete columns of a dataset, indexed for counting, with a bounded memory of sums."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self.levels = np.array([len(names or ()) for names in dataset.levels], np.int64)
        self.columns, width = discrete_columns(dataset), len(dataset.codes)
        possible = math.prod(map(float, self.columns.levels))
        repetitive = width and dataset.missing.complete and possible * _ROWS_WORTH_MERGING <= dataset.length
        whole = self.columns._replace(weights=self.columns.weights * dataset.copies)
        self._merged = _repeated(merge_repeats(whole) if repetitive else whole)
        self._bitmaps = bitmaps(self._merged)
        self._memory = np.zeros((0, 2), np.int64)
        self.expect(min(64 * width**2, 2**width))

    @property
    def seconds(self) -> float:
        """Roughly what a family takes."""
        return 5e-7 + self._merged.codes.shape[1] * (2e-9 if len(self._merged.weights) else 2e-10)

    def expect(self, sets: int) -> None:
        """Make room to remember about this many sums."""
        if (slots := min(2 << sets.bit_length(), _MOST_REMEMBERED)) > len(self._memory):
            self._memory = np.zeros((slots, 2), np.int64)

    def entropies(self) -> np.ndarray:
        """Of each discrete column, in nats."""
        weights = self._merged.weights if len(self._merged.weights) else None
        sizes = [own[own > 0] for own in (np.bincount(codes, weights) for codes in self._merged.codes)]
        return np.array([np.log(own.sum()) - np.average(np.log(own), weights=own) for own in sizes])

    def counter(self) -> Counter:
        return Counter(
            tally(self._merged, self._bitmaps),
            self._memory,
            np.empty(len(self.levels), np.int64),
            np.zeros(_FEW, np.int64),
            self._dataset.slots,
            self.levels,
            self._dataset.rows,
            self._dataset.copies,
            not self._dataset.missing.complete,
        )


def _repeated(columns: Columns) -> Columns:
    """Small whole weights as repeated rows, which bitmaps count far faster than a weighted histogram."""
    weights = columns.weights
    few = (
        len(weights)
        and weights.mean() <= _MOST_REPEATS
        and weights.sum() * len(columns.codes) <= _MOST_REPEATED_CELLS
    )
    if not few or fractional(weights):
        return columns
    rows = np.repeat(np.arange(len(weights)), weights.astype(np.int64))
    return Columns(columns.codes.take(rows, axis=1), columns.levels, np.empty(0))


@inlined
def configurations(counter: Counter, parents: np.ndarray) -> float:
    """How many the parents can take, seen or not. A float, because it can pass 2**63."""
    product = 1.0
    for parent in parents:
        product *= counter.levels[parent]
    return product


@inlined
def free_parameters(counter: Counter, node: int, parents: np.ndarray) -> float:
    return configurations(counter, parents) * (counter.levels[node] - 1)


@inlined
def family_sum(counter: Counter, node: int, parents: np.ndarray, term: float) -> float:
    return _set_sum(counter, node, parents, True, term)


@inlined
def parents_sum(counter: Counter, node: int, parents: np.ndarray, term: float) -> float:
    """Over the parents' configurations, in the rows where the node is not missing."""
    return _set_sum(counter, node, parents, False, term)


@inlined
def scaled_to_all_rows(counter: Counter, node: int, parents: np.ndarray, log_likelihood: float) -> float:
    """An incomplete family is scored on its complete rows, and then counts as if it had them all."""
    if not counter.incomplete:
        return log_likelihood
    rows = family_sum(counter, node, parents, ROWS)
    return log_likelihood * counter.rows / rows if rows > 0 else -np.inf


@routine
def multinomial_log_likelihood(counter: Counter, node: int, parents: np.ndarray) -> float:
    fit = family_sum(counter, node, parents, N_LOG_N) - parents_sum(counter, node, parents, N_LOG_N)
    return scaled_to_all_rows(counter, node, parents, fit)


@routine
def dirichlet_log_likelihood(
    counter: Counter, node: int, parents: np.ndarray, per_cell: float, per_configuration: float
) -> float:
    """The marginal likelihood under a Dirichlet prior that puts these weights on cells and their rows."""
    if not 0 < per_cell < np.inf:
        return -np.inf
    cells = family_sum(counter, node, parents, per_cell)
    fit = cells - parents_sum(counter, node, parents, per_configuration)
    return scaled_to_all_rows(counter, node, parents, fit)


@inlined
def _set_sum(counter: Counter, node: int, parents: np.ndarray, with_node: bool, term: float) -> float:
    key = scramble(to_bits(term))
    for parent in parents:
        key ^= scramble(parent)
    if with_node:
        key ^= scramble(node)
    elif counter.tally.bitmaps.incomplete[counter.slots[node]]:
        key ^= scramble(-2 - node)
    # Threads share the table without a lock: an entry that two of them tore fails the XOR check.
    memory = counter.memory
    pair = key & (len(memory) - 2)
    for slot in range(pair, pair + 2):
        value = memory[slot, 1]
        if memory[slot, 0] ^ value == key:
            return from_bits(value)
    total = _summed(counter, _cells(counter, node, parents, with_node), term)
    slot = pair + (0 if memory[pair, 0] == 0 else 1 if memory[pair + 1, 0] == 0 else (key >> 40) & 1)
    memory[slot, 0], memory[slot, 1] = key ^ to_bits(total), to_bits(total)
    return total


@routine
def _cells(counter: Counter, node: int, parents: np.ndarray, with_node: bool) -> int:
    own, base = counter.slots[node], counter.base
    size = key = 0
    if with_node and len(parents):
        base[0], size, key = own, 1, scramble(own)
    by_presence = not with_node and (len(parents) == 0 or counter.tally.bitmaps.incomplete[own])
    for parent in parents[: len(parents) if by_presence else -1]:
        base[size] = counter.slots[parent]
        key ^= scramble(base[size])
        size += 1
    if by_presence:
        return count_present(counter.tally, key, base[:size], own)
    last = counter.slots[parents[-1]] if len(parents) else own
    return count(counter.tally, 0 if with_node else 1, key, base[:size], last)


@routine
def _summed(counter: Counter, cells: int, term: float) -> float:
    """Summed in fixed point, so that the order of the cells, which varies, cannot change a bit."""
    rows = counter.rows + len(counter.tally.cell)
    bound = rows * (2 + np.log(rows) + abs(np.log(abs(term))))
    scale = math.ldexp(1.0, 61 - math.frexp(bound)[1])
    start = math.lgamma(term) if term > 0 else 0.0
    total = 0
    for n in counter.tally.counts[1 : cells + 1]:
        if n < _FEW and n == int(n):
            counter.few[int(n)] += 1
        else:
            total += round(scale * _term(n / counter.copies, term, start))
    for n in range(1, _FEW):
        if counter.few[n]:
            total += counter.few[n] * round(scale * _term(n / counter.copies, term, start))
            counter.few[n] = 0
    return total / scale


@inlined
def _term(n: float, term: float, start: float) -> float:
    if term > 1e4:  # Stirling's series, because the difference of two huge values would lose its digits.
        return (term + n - 0.5) * np.log1p(n / term) + n * (np.log(term) - 1 - 1 / (12 * term * (term + n)))
    if term > 0:
        return math.lgamma(term + n) - start
    return n * np.log(n) if term == N_LOG_N else n if term == ROWS else 1.0
