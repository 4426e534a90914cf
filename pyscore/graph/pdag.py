"""Partially directed graphs: consistent extensions and compelled edges, in time linear for sparse graphs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyscore._jit import inlined, kernel, routine
from pyscore.errors import PyscoreError
from pyscore.graph.rules import Rules, allowed, bit_matrix, flip, has, make_rules, pinned


class Pdag(NamedTuple):
    """Each edge is two ends, `end` and `end ^ 1`, linked into the lists of the two nodes.

    Every edge has a direction. Those that are not `fixed` count as undirected.
    """

    first: np.ndarray  # per node: the first end in its list, or -1
    following: np.ndarray  # per end: the next in that list, or -1
    far: np.ndarray  # per end: the node that it leads to
    outward: np.ndarray  # per end: the edge points at `far`
    fixed: np.ndarray  # per edge, `end >> 1`
    adjacent: np.ndarray  # bit matrix
    order: np.ndarray  # topological, after `orient`
    stack: np.ndarray
    mark: np.ndarray
    spare: np.ndarray  # [the last edge number freed, or -1; how many numbers were ever used]


def empty_pdag(size: int, capacity: int) -> Pdag:
    return Pdag(
        np.full(size, -1, np.int64),
        np.zeros(2 * capacity, np.int64),
        np.zeros(2 * capacity, np.int64),
        np.zeros(2 * capacity, bool),
        np.zeros(capacity, bool),
        bit_matrix(size),
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
        np.array([-1, 0]),
    )


def growable_pdag(size: int) -> Pdag:
    """An empty graph for a search to fill. Capacity that it does not use is never touched."""
    return empty_pdag(size, size * min(size // 2 + 1, 200))  # No denser network could be read or fitted.


def compelled(size: int, arcs: np.ndarray, rules: Rules | None = None) -> np.ndarray:
    """Which arcs of a DAG point the same way in every equivalent DAG that obeys the rules."""
    graph = empty_pdag(size, len(arcs))
    _compelled(graph, _pairs(arcs), rules or make_rules(size))
    return graph.fixed


def extend(size: int, arcs: np.ndarray, undirected: np.ndarray) -> np.ndarray | None:
    """Direct the undirected edges without a cycle or a new collider, if that can be done."""
    pairs = np.concatenate([_pairs(arcs), _pairs(undirected)])
    graph = empty_pdag(size, len(pairs))
    if not _loaded(graph, pairs, len(arcs)):
        return None
    return np.where(graph.outward[::2, None], pairs, pairs[:, ::-1])


def sorted_nodes(size: int, arcs: np.ndarray) -> np.ndarray:
    """A topological order of a DAG."""
    graph = empty_pdag(size, len(arcs))
    _loaded(graph, _pairs(arcs), len(arcs))
    return graph.order


def _pairs(arcs: np.ndarray) -> np.ndarray:
    return np.array(arcs, np.int64, order="C").reshape(-1, 2)


@kernel
def _compelled(graph: Pdag, arcs: np.ndarray, rules: Rules) -> None:
    load(graph, arcs, len(arcs))
    complete(graph, rules)


@inlined
def ends(graph: Pdag, node: int) -> Iterator[int]:
    """The ends of a node's edges. A generator copies its arguments, so it is not given the whole graph."""
    return _linked(graph.first[node], graph.following)


@inlined
def _linked(end: int, following: np.ndarray) -> Iterator[int]:
    while end >= 0:
        yield end
        end = following[end]


@routine
def load(graph: Pdag, pairs: np.ndarray, directed: int) -> bool:
    """Fill an empty graph with edges, of which the first `directed` are fixed, and orient it."""
    for edge in range(len(pairs)):
        join(graph, pairs[edge, 0], pairs[edge, 1])
        graph.fixed[edge] = edge < directed
    return orient(graph)


_loaded = kernel(load)


@routine
def join(graph: Pdag, tail: int, head: int) -> None:
    edge = graph.spare[0]
    if edge >= 0:
        graph.spare[0] = graph.following[2 * edge]
    else:
        edge = graph.spare[1]
        graph.spare[1] += 1
        if edge == len(graph.fixed):
            raise PyscoreError(
                "The graph has grown past 200 edges a node. Raise the penalty or set max_parents."
            )
    for end, near, far in ((2 * edge, tail, head), (2 * edge + 1, head, tail)):
        graph.far[end] = far
        graph.following[end] = graph.first[near]
        graph.first[near] = end
        flip(graph.adjacent, near, far)
    fix(graph, 2 * edge)


@routine
def part(graph: Pdag, tail: int, head: int) -> None:
    end = graph.first[head]
    while graph.far[end] != tail:
        end = graph.following[end]
    edge = end >> 1
    for end in range(2 * edge, 2 * edge + 2):
        near = graph.far[end ^ 1]
        flip(graph.adjacent, near, graph.far[end])
        before = graph.first[near]
        if before == end:
            graph.first[near] = graph.following[end]
        else:
            while graph.following[before] != end:
                before = graph.following[before]
            graph.following[before] = graph.following[end]
    graph.following[2 * edge] = graph.spare[0]
    graph.spare[0] = edge


@routine
def parents_of(graph: Pdag, node: int, out: np.ndarray) -> int:
    """Write the tails of the fixed edges into a node, and give their number."""
    count = 0
    for end in ends(graph, node):
        if from_parent(graph, end):
            out[count] = graph.far[end]
            count += 1
    return count


@routine
def unload(graph: Pdag, arcs: np.ndarray) -> int:
    """Write every edge as it now points, and give their number."""
    count = 0
    for head in range(len(graph.first)):
        for end in ends(graph, head):
            if not graph.outward[end]:
                arcs[count, 0], arcs[count, 1] = graph.far[end], head
                count += 1
    return count


@inlined
def fix(graph: Pdag, end: int) -> None:
    """Direct an edge towards the far node of this end."""
    graph.outward[end] = True
    graph.outward[end ^ 1] = False
    graph.fixed[end >> 1] = True


@inlined
def from_parent(graph: Pdag, end: int) -> bool:
    return graph.fixed[end >> 1] and not graph.outward[end]


@routine
def orient(graph: Pdag) -> bool:
    """Turn the unfixed edges to make a consistent DAG, by peeling off sinks (Dor and Tarsi 1992)."""
    idle, waiting, peeled = 0, 1, 2
    left = top = len(graph.first)
    for node in range(left):
        graph.stack[node] = node
        graph.mark[node] = waiting
    while top:
        top -= 1
        node = graph.stack[top]
        graph.mark[node] = idle
        if not _can_be_sink(graph, node, peeled):
            continue
        graph.mark[node] = peeled
        left -= 1
        graph.order[left] = node
        for end in ends(graph, node):
            far = graph.far[end]
            if graph.mark[far] != peeled:
                graph.outward[end] = False
                graph.outward[end ^ 1] = True
            if graph.mark[far] == idle:
                graph.mark[far] = waiting
                graph.stack[top] = far
                top += 1
    return left == 0


@inlined
def _can_be_sink(graph: Pdag, node: int, peeled: int) -> bool:
    for end in ends(graph, node):
        far = graph.far[end]
        if graph.mark[far] != peeled and not from_parent(graph, end):
            if graph.fixed[end >> 1]:
                return False
            for rival in ends(graph, node):
                other = graph.far[rival]
                if other != far and graph.mark[other] != peeled and not has(graph.adjacent, other, far):
                    return False
    return True


@routine
def complete(graph: Pdag, rules: Rules) -> None:
    """After `orient`, fix just the edges that colliders, the rules and their consequences compel."""
    for head in graph.order:
        for end in ends(graph, head):
            if not graph.outward[end]:
                tail = graph.far[end]
                known = pinned(rules, tail, head) or not allowed(rules, head, tail)
                graph.fixed[end >> 1] = known or _collides(graph, tail, head)
    changed = True
    while changed:
        changed = False
        for head in graph.order:
            for end in ends(graph, head):
                if not (graph.outward[end] or graph.fixed[end >> 1]) and _meek(graph, graph.far[end], head):
                    graph.fixed[end >> 1] = changed = True


@inlined
def _collides(graph: Pdag, tail: int, head: int) -> bool:
    for end in ends(graph, head):
        if (
            not graph.outward[end]
            and graph.far[end] != tail
            and not has(graph.adjacent, graph.far[end], tail)
        ):
            return True
    return False


@routine
def _meek(graph: Pdag, tail: int, head: int) -> bool:
    """Whether one of Meek's (1995) four rules directs tail - head as tail -> head."""
    for end in ends(graph, tail):
        if from_parent(graph, end) and not has(graph.adjacent, graph.far[end], head):
            return True
        graph.mark[graph.far[end]] = end
    middles = 0
    for end in ends(graph, head):
        middle = graph.far[end]
        if from_parent(graph, end) and has(graph.adjacent, middle, tail):
            side = graph.mark[middle]
            if from_parent(graph, side ^ 1):
                return True
            if not graph.fixed[side >> 1]:
                for earlier in graph.stack[:middles]:
                    if not has(graph.adjacent, earlier, middle):
                        return True
                graph.stack[middles] = middle
                middles += 1
            for behind in ends(graph, middle):
                source = graph.far[behind]
                if from_parent(graph, behind) and has(graph.adjacent, source, tail) > has(
                    graph.adjacent, source, head
                ):
                    return True
    return False
