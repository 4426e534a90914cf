"""The order in which to eliminate a group's unknown nodes: greedily, by weighted minimum fill.

Eliminating a node joins its neighbours to each other. With them, it makes one clique of the junction tree.
"""

from typing import NamedTuple

import numpy as np

from pyscore._jit import inlined, routine, scramble, sliced
from pyscore.network.inference.network import Layout

NO_ROOM = -1.0
_MOST_NEIGHBOURS = 64  # No clique of more could be stored, so its fill is not worth counting.
_MOST_TRIALS = 48
_HOPELESS = 2.0**40  # cells. No other order would bring so many within the limit.
_CELLS_A_TRIAL = 4000  # for each node. Solving so many cells takes several times as long as a trial.

# The rows of `Elimination.nodes`.
ORDER, RANK, FIRST, DEGREE, _CAPACITY, _MARK, _FILL = range(7)
NODE_ROWS = 7
_ENDLESS = 2**60


class Elimination(NamedTuple):
    """Scratch space, and then the result: the ORDER, and each node's RANK in it and its later neighbours."""

    nodes: np.ndarray  # (NODE_ROWS, node)
    lists: np.ndarray  # How much is in use, and then the lists of neighbours, each at its node's FIRST.


@sliced
def neighbours(graph: Elimination, node: int) -> np.ndarray:
    first = graph.nodes[FIRST, node]
    return graph.lists[first : first + graph.nodes[DEGREE, node]]


@routine
def triangulate(layout: Layout, values: np.ndarray, families: np.ndarray, graph: Elimination) -> float:
    """The cells of all cliques, or NO_ROOM. The more there are, the more orders are tried."""
    best, least, trial, trials = 0, _HOPELESS, 0, 1
    while True:
        # One call serves the trials and the repeat of the best, so that it is compiled once.
        cells = _eliminate(layout, values, families, graph, trial if trial < trials else best, least)
        if cells == NO_ROOM or trial >= trials or (cells == np.inf and not trial):
            return cells
        if cells < least:
            best, least = trial, cells
        trial += 1
        trials = int(min(least / (_CELLS_A_TRIAL * len(families)), _MOST_TRIALS))
        if trial >= trials and best == trial - 1:
            return cells


@inlined
def _eliminate(
    layout: Layout, values: np.ndarray, families: np.ndarray, graph: Elimination, trial: int, most: float
) -> float:
    """As `triangulate`, for one order. It gives up past `most` cells, and returns infinity."""
    nodes, sizes, count = graph.nodes, layout.sizes, 0
    graph.lists[0] = 1
    for node in families:
        if np.isnan(values[node]):
            nodes[ORDER, count], nodes[RANK, node] = node, count
            nodes[FIRST, node] = nodes[DEGREE, node] = nodes[_CAPACITY, node] = nodes[_MARK, node] = 0
            count += 1
    if count == 1:
        return float(sizes[nodes[ORDER, 0]])
    for family in families:
        members = layout.members[layout.starts[family] : layout.starts[family + 1]]
        for at in range(len(members)):
            if np.isnan(values[members[at]]):
                for other in members[:at]:
                    if np.isnan(values[other]) and not _join(graph, members[at], other):
                        return NO_ROOM
    for node in nodes[ORDER, :count]:
        nodes[_FILL, node] = _fill(graph, sizes, node)
    total = 0.0
    for rank in range(count):
        node = _cheapest(graph, rank, count, trial)
        displaced, place = nodes[ORDER, rank], nodes[RANK, node]
        nodes[ORDER, place], nodes[RANK, displaced] = displaced, place
        nodes[ORDER, rank], nodes[RANK, node] = node, rank
        if nodes[_FILL, node] > _ENDLESS // 2:
            return np.inf
        if not _remove(graph, sizes, node):
            return NO_ROOM
        cells = float(sizes[node])
        for other in neighbours(graph, node):
            nodes[_FILL, other] = _fill(graph, sizes, other)
            cells *= sizes[other]
        total += cells
        if total > most:
            return np.inf
    return total


@inlined
def _cheapest(graph: Elimination, rank: int, count: int, trial: int) -> int:
    """A node that needs no new edge is always safe. Trials after the first blur the others' costs."""
    nodes = graph.nodes
    if rank:  # Looking here first makes chains and trees take linear time.
        for node in neighbours(graph, nodes[ORDER, rank - 1]):
            if not nodes[_FILL, node]:
                return node
    best, least = 0, np.inf
    for node in nodes[ORDER, rank:count]:
        cost = float(nodes[_FILL, node])
        if not cost:
            return node
        if trial:
            cost *= 1 + (scramble(node * _MOST_TRIALS + trial) & 1023) / 1024
        if cost < least:
            best, least = node, cost
    return best


@inlined
def _remove(graph: Elimination, sizes: np.ndarray, node: int) -> bool:
    """Take a node out of its neighbours' lists, and join them. False if there is no room."""
    nodes, around = graph.nodes, neighbours(graph, node)
    for other in around:
        theirs, at = neighbours(graph, other), 0
        while theirs[at] != node:
            at += 1
        theirs[at] = theirs[-1]
        nodes[DEGREE, other] -= 1
    for at in range(len(around) if nodes[_FILL, node] else 0):
        one = around[at]
        _mark(graph, one, 1)
        for other in around[:at]:
            if not nodes[_MARK, other]:
                for shared in neighbours(graph, other):
                    nodes[_FILL, shared] -= nodes[_MARK, shared] * sizes[one] * sizes[other]
                if not _join(graph, one, other):
                    return False
                nodes[_MARK, other] = 1
        _mark(graph, one, 0)
    return True


@inlined
def _mark(graph: Elimination, node: int, mark: int) -> None:
    for other in neighbours(graph, node):
        graph.nodes[_MARK, other] = mark


@routine
def _fill(graph: Elimination, sizes: np.ndarray, node: int) -> int:
    """Over the pairs of its neighbours that are not joined: the sum of the products of their sizes."""
    around = neighbours(graph, node)
    if len(around) < 2 or len(around) > _MOST_NEIGHBOURS:
        return 0 if len(around) < 2 else _ENDLESS
    marks, whole, twice = graph.nodes[_MARK], 0, 0
    for other in around:
        marks[other] = sizes[other]
        whole += sizes[other]
    for other in around:
        apart = whole - sizes[other]
        for joined in neighbours(graph, other):
            apart -= marks[joined]
        twice += sizes[other] * apart
    _mark(graph, node, 0)
    return twice // 2


@routine
def _join(graph: Elimination, one: int, other: int) -> bool:
    """Add an edge, unless it is there. False if there is no room."""
    nodes, lists = graph.nodes, graph.lists
    if nodes[DEGREE, one] > nodes[DEGREE, other]:
        one, other = other, one
    for known in neighbours(graph, one):
        if known == other:
            return True
    for _ in range(2):
        degree = nodes[DEGREE, one]
        if degree == nodes[_CAPACITY, one]:
            first, capacity = lists[0], 2 * degree + 6
            if first + capacity > len(lists):
                return False
            for at in range(degree):
                lists[first + at] = lists[nodes[FIRST, one] + at]
            nodes[FIRST, one], nodes[_CAPACITY, one], lists[0] = first, capacity, first + capacity
        lists[nodes[FIRST, one] + degree], nodes[DEGREE, one] = other, degree + 1
        one, other = other, one
    return True
