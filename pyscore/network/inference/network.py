"""A model's nodes as inference reads them. Nothing here depends on the evidence."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from pyscore.network.families import Parents
from pyscore.network.node import Node
from pyscore.network.probability_table import ProbabilityTable
from pyscore.network.transforms import NormalScores

MOST_TABLE_CELLS = 2**22
_SMALL_TABLE, _SPARSEST = 2**16, 8  # A larger table is laid out only if it lists an eighth of its cells.


class Layout(NamedTuple):
    """The families and their tables, for compiled code. A family has its node's number."""

    sizes: np.ndarray  # per node: its levels, or 0 if it is continuous
    starts: np.ndarray  # per family, and one more: where it begins in `members`
    members: np.ndarray  # the parents, and then the node
    offsets: np.ndarray  # per family: where it begins in `tables`, or -1 if it has no table there
    tables: np.ndarray  # each with an axis for each member
    order: np.ndarray  # the nodes, each after its parents


class Network:
    """Tables of up to `small_table` cells are laid out in full, however few configurations they list."""

    def __init__(
        self, nodes: Sequence[Node], parents: Sequence[Sequence[int]], small_table: int = _SMALL_TABLE
    ) -> None:
        self.nodes, self.parents = nodes, parents
        self.names = [node.name for node in nodes]
        self.positions = {name: at for at, name in enumerate(self.names)}
        self.families = [[*own, at] for at, own in enumerate(parents)]
        sizes = [len(node.levels or ()) for node in nodes]
        tables = [
            _full_table(node, [sizes[at] for at in family], small_table)
            for node, family in zip(nodes, self.families, strict=True)
        ]
        lengths = np.array([len(table) for table in tables], np.int64)
        self.layout = Layout(
            np.array(sizes, np.int64),
            np.array([0, *accumulate(map(len, self.families))], np.int64),
            np.array([member for family in self.families for member in family], np.int64),
            np.where(lengths > 0, lengths.cumsum() - lengths, -1),
            np.concatenate([np.empty(0), *tables]),
            np.array(_parents_first(parents), np.int64),
        )
        self.tabular = bool(lengths.all())
        """Whether the layout holds every distribution."""
        self.limits = {
            at: node.transform.limits
            for at, node in enumerate(nodes)
            if isinstance(node.transform, NormalScores)
        }
        """Between which each ranked node's answers are held."""
        self.widths = np.array([size or 2 for size in sizes], np.int64)
        """The numbers in a node's posterior: its levels' probabilities, or its mean and variance."""

    def scaled(self, node: int, cells: np.ndarray) -> np.ndarray:
        """A node's values or codes as its children take them. NaN stays."""
        transform = self.nodes[node].transform
        if transform is None:
            return cells
        seen, scores = ~np.isnan(cells), np.full(cells.shape, np.nan)
        scores[seen] = transform(cells[seen].astype(np.intp) if self.layout.sizes[node] else cells[seen])
        return scores

    def step(self, node: int) -> float:
        """That to which a ranked node's values are rounded, or 0."""
        transform = self.nodes[node].transform
        return transform.step if isinstance(transform, NormalScores) else 0.0

    def regressors(self, node: int) -> list[int]:
        """The parents that it takes as continuous."""
        return [parent for parent in self.parents[node] if not self.nodes[parent].is_categorical]

    def given(self, node: int, scaled: Sequence[np.ndarray], shape: tuple[int, ...]) -> Parents:
        """From an array for each parent. All are broadcast to `shape`, and flattened."""
        kinds = [not self.nodes[parent].is_categorical for parent in self.parents[node]]
        codes, values = np.empty((kinds.count(False), *shape), np.uint16), np.empty((sum(kinds), *shape))
        for block, kind in ((codes, False), (values, True)):
            for at, cells in enumerate(one for one, own in zip(scaled, kinds, strict=True) if own == kind):
                block[at] = cells
        return Parents(codes.reshape(-1, math.prod(shape)), values.reshape(-1, math.prod(shape)))

    def log_density(self, node: int, own: np.ndarray, scaled: Sequence[np.ndarray]) -> np.ndarray:
        """Of a node's `own` values or codes, given an array for each parent. They broadcast."""
        shape = np.broadcast_shapes(own.shape, *(cells.shape for cells in scaled))
        outcome = np.broadcast_to(own.astype(np.intp) if self.layout.sizes[node] else own, shape)
        return self.nodes[node].log_density(outcome.ravel(), self.given(node, scaled, shape)).reshape(shape)

    def over_families(self, operation: np.ufunc, cells: np.ndarray) -> np.ndarray:
        """A (row, node) array reduced over the members of each family."""
        return operation.reduceat(cells[:, self.layout.members], self.layout.starts[:-1], axis=1)


def _full_table(node: Node, shape: list[int], small_table: int) -> np.ndarray:
    """Flat, or empty if the node has no table or one that is too large or too sparse."""
    own = node.distribution
    if not isinstance(own, ProbabilityTable):
        return np.empty(0)
    if math.prod(shape) > max(small_table, min(_SPARSEST * own.probabilities.size, MOST_TABLE_CELLS)):
        return np.empty(0)
    table, listed = np.full((math.prod(shape[:-1]), shape[-1]), 1 / shape[-1]), 0
    for codes, size in zip(own.configurations, shape, strict=False):
        listed = listed * size + codes.astype(np.intp)
    if len(own.probabilities):
        table[listed] = own.probabilities
    return table.ravel()


def _parents_first(parents: Sequence[Sequence[int]]) -> list[int]:
    """Depth first from the childless nodes, so that a sampler draws a node shortly before it is needed."""
    with_children = {parent for own in parents for parent in own}
    order, entered = [], set()
    stack = [(node, False) for node in range(len(parents)) if node not in with_children]
    while stack:
        node, finished = stack.pop()
        if finished:
            order.append(node)
        elif node not in entered:
            entered.add(node)
            stack.append((node, True))
            stack.extend((parent, False) for parent in parents[node])
    return order
