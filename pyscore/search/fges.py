"""Greedy equivalence search (Chickering 2002), re-scoring only where the graph changed (Ramsey et al. 2017).

An operator on a node y picks a clique C of y's undirected neighbours. Some DAG of the class gives y
just its parents and C, so the operator's gain is that of toggling x in that set. For Insert(x, y, T),
C is NA(y, x) ∪ T; for Delete(x, y, H), it is NA(y, x) less H, with x itself if x − y is undirected.
"""

from typing import NamedTuple

import numpy as np

from pyscore._jit import inlined, kernel, routine, scramble
from pyscore.graph.pdag import (
    Pdag,
    complete,
    fix,
    from_parent,
    growable_pdag,
    join,
    load,
    orient,
    parents_of,
    part,
    unload,
)
from pyscore.graph.rules import has
from pyscore.search.objective import Objective, Problem, toggle_gains

MOST_CLIQUES = 2**14
_MOST_ROUNDS = 20  # Gains that are not differences of scores could go round for ever.


class Classes(NamedTuple):
    graph: Pdag
    gain: np.ndarray  # per node: of its best operator
    signature: np.ndarray  # per node: a hash of its parents and neighbours
    unsettled: np.ndarray  # per node: it may have an insertion that `gain` does not show
    neighbours: np.ndarray
    picks: np.ndarray  # the clique, as positions in `neighbours`
    in_clique: np.ndarray
    chosen: np.ndarray  # per neighbour: in the clique of the best operator
    reached: np.ndarray
    queue: np.ndarray


def fges(problem: Problem, start: np.ndarray, *, forward: bool = True) -> np.ndarray:
    """A DAG of the class where the search ends. Without `forward`, only the backward phase runs."""
    size = problem.size
    graph = growable_pdag(size)
    signature, neighbours, picks, queue = np.zeros((4, size), np.int64)
    in_clique, chosen, reached = np.zeros((3, size), bool)
    classes = Classes(
        graph,
        np.zeros(size),
        signature,
        np.ones(size, bool),
        neighbours,
        picks,
        in_clique,
        chosen,
        reached,
        queue,
    )
    arcs = np.empty((len(graph.fixed), 2), np.int64)

    def run() -> int:
        # Removals alone cost less one by one than in a sweep over every variable.
        deleting = problem.objective(sweeping=problem.ranked)
        return _search(problem.objective() if forward else deleting, deleting, classes, start, forward, arcs)

    return arcs[: problem.job.run(run, 10 * size * (size if forward else 10) * problem.seconds)].copy()


@kernel
def _search(
    inserting: Objective,
    deleting: Objective,
    classes: Classes,
    start: np.ndarray,
    forward: bool,
    arcs: np.ndarray,
) -> int:
    load(classes.graph, start, len(start))
    complete(classes.graph, inserting.rules)
    for node in range(len(classes.gain)):
        classes.signature[node] = _signature(classes.graph, node)
    for phase in range(0 if forward else 1, 2 * _MOST_ROUNDS if forward else 2):
        adding = phase % 2 == 0
        if not _phase(inserting if adding else deleting, classes, adding) and adding and phase:
            break
    return unload(classes.graph, arcs)


@routine
def _phase(objective: Objective, classes: Classes, adding: bool) -> bool:
    graph, size, changed = classes.graph, len(classes.gain), False
    for node in range(size):
        classes.gain[node] = 0.0
        if classes.unsettled[node] or not adding:
            _best_operator(objective, classes, node, adding)
    while not objective.stop[0]:
        node = 0
        for other in range(size):
            if classes.gain[other] > classes.gain[node]:
                node = other
        promised = classes.gain[node]
        if promised <= objective.tolerance:
            break
        # A distant change may have made the operator invalid.
        other = _best_operator(objective, classes, node, adding)
        if other < 0 or classes.gain[node] < promised - objective.tolerance:
            continue
        _apply(classes, other, node, adding)
        complete(graph, objective.rules)
        for end_node in (node, other):
            end = graph.first[end_node]
            while end >= 0:
                if not graph.fixed[end >> 1]:
                    classes.signature[graph.far[end]] += 1
                end = graph.following[end]
            classes.signature[end_node] += 1
        for node in range(size):
            signature = _signature(graph, node)
            if signature != classes.signature[node]:
                classes.signature[node], classes.unsettled[node] = signature, True
                _best_operator(objective, classes, node, adding)
        changed = True
        objective.steps[0] += 1
    return changed


@routine
def _apply(classes: Classes, other: int, node: int, adding: bool) -> None:
    """Move to a DAG of the class in which the node's parents are the operator's set, and toggle the edge."""
    graph = classes.graph
    end = graph.first[node]
    while end >= 0:
        if not graph.fixed[end >> 1]:
            fix(graph, end ^ 1 if classes.chosen[graph.far[end]] else end)
        end = graph.following[end]
    orient(graph)
    if adding:
        join(graph, other, node)
    else:
        part(graph, other, node)


@inlined
def _signature(graph: Pdag, node: int) -> int:
    signature, end = 0, graph.first[node]
    while end >= 0:
        if not (graph.fixed[end >> 1] and graph.outward[end]):
            signature ^= scramble(2 * graph.far[end] + graph.fixed[end >> 1])
        end = graph.following[end]
    return signature


@routine
def _best_operator(objective: Objective, classes: Classes, node: int, adding: bool) -> int:
    """Set the node's `gain` and `chosen`, and give the other end of the edge, or -1."""
    graph, picks = classes.graph, classes.picks
    count, end = 0, graph.first[node]
    while end >= 0:
        if not graph.fixed[end >> 1]:
            classes.neighbours[count] = graph.far[end]
            count += 1
        end = graph.following[end]
    neighbours, fixed = classes.neighbours[:count], parents_of(graph, node, objective.parents)
    best, classes.gain[node], size = -1, 0.0, 0
    classes.unsettled[node] &= not adding
    for _ in range(MOST_CLIQUES):
        if objective.stop[0]:
            break
        for neighbour in neighbours:
            classes.in_clique[neighbour] = False
        for position in range(size):
            objective.parents[fixed + position] = member = neighbours[picks[position]]
            classes.in_clique[member] = True
        if _is_closed(classes, neighbours):
            other = _best_toggle(objective, classes, node, fixed + size, neighbours, adding)
            if other >= 0:
                best, classes.gain[node] = other, objective.gains[other]
                for neighbour in neighbours:
                    classes.chosen[neighbour] = classes.in_clique[neighbour]
        size = _next_clique(graph, neighbours, picks, size)
        if size == 0:
            break
    for neighbour in neighbours:
        classes.in_clique[neighbour] = False
    return best


@inlined
def _next_clique(graph: Pdag, neighbours: np.ndarray, picks: np.ndarray, size: int) -> int:
    """Advance `picks` to the next clique in lexical order. Gives its size, or 0 after the last."""
    candidate = picks[size - 1] + 1 if size else 0
    while size or candidate < len(neighbours):
        if candidate == len(neighbours):
            size -= 1
            candidate = picks[size] + 1
            continue
        joined = True
        for position in range(size):
            joined &= has(graph.adjacent, neighbours[picks[position]], neighbours[candidate])
        if joined:
            picks[size] = candidate
            return size + 1
        candidate += 1
    return 0


@inlined
def _is_closed(classes: Classes, neighbours: np.ndarray) -> bool:
    """Knowledge can direct an edge between neighbours, and then its head is a parent only with its tail."""
    graph = classes.graph
    for member in neighbours:
        end = graph.first[member] if classes.in_clique[member] else -1
        while end >= 0:
            if from_parent(graph, end) and not classes.in_clique[graph.far[end]]:
                for neighbour in neighbours:
                    if neighbour == graph.far[end]:
                        return False
            end = graph.following[end]
    return True


@routine
def _best_toggle(
    objective: Objective, classes: Classes, node: int, count: int, neighbours: np.ndarray, adding: bool
) -> int:
    """The valid x that beats the node's `gain` so far under the present clique, or -1."""
    graph, gains = classes.graph, objective.gains
    if count == 0 and not adding:
        return -1
    toggle_gains(objective, node, count, adding)
    best, most, searched = -1, classes.gain[node] + objective.tolerance, False
    for other in range(len(gains)):
        if not gains[other] > most or has(graph.adjacent, other, node) == adding:
            continue
        valid = adding or not has(objective.rules.required, other, node)
        for neighbour in neighbours:
            # To insert, C holds every neighbour that is adjacent to x. To delete, it holds only such.
            if neighbour != other and classes.in_clique[neighbour] != adding:
                valid &= has(graph.adjacent, neighbour, other) != adding
        if valid and adding:
            if not searched:
                _reach(classes, node)
                searched = True
            valid = not classes.reached[other]
            classes.unsettled[node] |= not valid
        if valid:
            best, most = other, gains[other] + objective.tolerance
    return best


@routine
def _reach(classes: Classes, node: int) -> None:
    """Mark the ends of the semi-directed paths from the node that avoid the clique."""
    graph, reached = classes.graph, classes.reached
    for other in range(len(reached)):
        reached[other] = classes.in_clique[other]
    classes.queue[0], reached[node], top = node, True, 1
    while top:
        top -= 1
        end = graph.first[classes.queue[top]]
        while end >= 0:
            if not (from_parent(graph, end) or reached[graph.far[end]]):
                classes.queue[top], reached[graph.far[end]] = graph.far[end], True
                top += 1
            end = graph.following[end]
