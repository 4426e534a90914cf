"""The cliques of a junction tree, and how a smaller table lines up with one.

Each unknown node has a clique: a table whose slowest axis is the node, and whose others are its later
neighbours. Its message, a table over those neighbours, is stored right after it. A clique's sources are
the families and the messages that are multiplied into it. Family f is source f, and node v's message is
source v plus the number of nodes.
"""

from typing import NamedTuple

import numpy as np

from pyscore._jit import inlined, routine, sliced
from pyscore.network.inference.network import Layout
from pyscore.network.inference.triangulation import ORDER, RANK, Elimination, neighbours

END = -1
_RUN = 128  # Inner loops of this length hide the cost of starting them.

# The rows of `Tree.nodes`.
START, WIDTH, SOURCE, _STEP = range(4)
TREE_ROWS = 4


class Tree(NamedTuple):
    nodes: np.ndarray  # (TREE_ROWS, node): its clique's START, its message's WIDTH, and its first SOURCE
    following: np.ndarray  # per source: the next of the same clique, or END
    cells: np.ndarray
    places: np.ndarray  # see `align`


class Row(NamedTuple):
    """A row's values, and the families that were worked out for it, over their unknown members alone."""

    values: np.ndarray
    offsets: np.ndarray  # per family: where it begins in `logs`, or -1 to use its table
    logs: np.ndarray


@inlined
def plant(layout: Layout, row: Row, families: np.ndarray, graph: Elimination, tree: Tree, count: int) -> int:
    """Give each source to the clique of its first eliminated node. Returns the cells that the tree takes."""
    ranks, order, used = graph.nodes[RANK], graph.nodes[ORDER, :count], 0
    for node in order:
        tree.nodes[SOURCE, node], tree.nodes[_STEP, node] = END, 0
    for node in order:
        around, width = neighbours(graph, node), 1
        for at in range(len(around)):  # One order of axes for all cliques keeps their reads close together.
            width *= layout.sizes[around[at]]
            while at and ranks[around[at - 1]] > ranks[around[at]]:
                around[at - 1], around[at] = around[at], around[at - 1]
                at -= 1
        tree.nodes[START, node], tree.nodes[WIDTH, node] = used, width
        used += (layout.sizes[node] + 1) * width
        if len(around):
            _attach(tree, len(layout.sizes) + node, around[0])
    for family in families:
        first = count
        for member in layout.members[layout.starts[family] : layout.starts[family + 1]]:
            if np.isnan(row.values[member]):
                first = min(first, ranks[member])
        _attach(tree, family, order[first])
    return used


@inlined
def _attach(tree: Tree, source: int, node: int) -> None:
    tree.following[source], tree.nodes[SOURCE, node] = tree.nodes[SOURCE, node], source


@sliced
def clique_of(layout: Layout, tree: Tree, node: int) -> np.ndarray:
    start = tree.nodes[START, node]
    return tree.cells[start : start + layout.sizes[node] * tree.nodes[WIDTH, node]]


@sliced
def message_of(layout: Layout, tree: Tree, node: int) -> np.ndarray:
    start = tree.nodes[START, node] + layout.sizes[node] * tree.nodes[WIDTH, node]
    return tree.cells[start : start + tree.nodes[WIDTH, node]]


@inlined
def first_cell(layout: Layout, row: Row, family: int, steps: np.ndarray) -> int:
    """Where a family's entry is with its unknown members at level 0. Their strides go to `steps`."""
    whole = row.offsets[family] < 0
    cell, stride = layout.offsets[family] if whole else row.offsets[family], 1
    for at in range(layout.starts[family + 1] - 1, layout.starts[family] - 1, -1):
        member = layout.members[at]
        if np.isnan(row.values[member]):
            steps[member] = stride
            stride *= layout.sizes[member]
        elif whole:
            cell += stride * int(row.values[member])
            stride *= layout.sizes[member]
    return cell


@inlined
def align(
    layout: Layout, row: Row, graph: Elimination, tree: Tree, source: int, node: int
) -> tuple[int, np.ndarray, np.ndarray]:
    """Cell i * len(inner) + j of a node's clique meets cell first + outer[i] + inner[j] of a source."""
    steps, first, stride = tree.nodes[_STEP], 0, 1
    if source < len(layout.sizes):
        first = first_cell(layout, row, source, steps)
    else:
        for axis in neighbours(graph, source - len(layout.sizes))[::-1]:
            steps[axis] = stride
            stride *= layout.sizes[axis]
    inner, outer = _expand(layout.sizes, steps, node, neighbours(graph, node), tree.places)
    return first, tree.places[inner : inner + outer], tree.places[:inner]


@routine
def _expand(
    sizes: np.ndarray, steps: np.ndarray, node: int, around: np.ndarray, places: np.ndarray
) -> tuple[int, int]:
    """Write the inner places and then the outer ones, clear the steps, and return the two lengths."""
    start, length = 0, 1
    places[0] = 0
    for at in range(len(around) - 1, -2, -1):
        axis = around[at] if at >= 0 else node
        if not start and length >= _RUN:
            start, length = length, 1
            places[start] = 0
        step, steps[axis] = steps[axis], 0
        for cell in range(start, start + length * (sizes[axis] - 1)):
            places[np.uint64(cell + length)] = places[np.uint64(cell)] + step
        length *= sizes[axis]
    if start:
        return start, length
    places[length] = 0
    return length, 1
