"""Greedy equivalence search (Chickering 2002), re-scoring only where the graph changed (Ramsey et al. 2017).

Insert(x, y, T) adds x → y and directs T into y. Delete(x, y, H) removes the edge and directs H away from y.
NA(y, x) are the undirected neighbours of y that are adjacent to x. Either operator needs a clique C of y's
neighbours: NA(y, x) ∪ T, or NA(y, x) less H, with x itself if x − y is undirected. Some DAG of the class
gives y just its parents and C, and the operator toggles x there. So we go through the cliques, and get the
gains of every x at once.
"""

from typing import NamedTuple

import numpy as np

from pyscore._jit import copy, inlined, kernel, routine, scramble
from pyscore.binding import KernelMaker
from pyscore.graph.pdag import (
    Pdag,
    complete,
    ends,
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

MOST_CLIQUES = 2**14  # all of them up to 14 neighbours; each further one could double the time
_MOST_ROUNDS = 20  # Gains that are not differences of scores could go round for ever.


class GesState(NamedTuple):
    graph: Pdag
    gain: np.ndarray  # per node: of its best operator
    signature: np.ndarray  # per node: a hash of its parents and neighbours
    neighbours: np.ndarray
    picks: np.ndarray  # the clique, as positions in `neighbours`
    in_clique: np.ndarray
    chosen: np.ndarray  # per neighbour: in the clique of the best operator
    reached: np.ndarray
    settled: np.ndarray  # per node: it has no Insert that `gain` does not show


def fges(
    problem: Problem, start: np.ndarray, *, forward: bool = True, ranker: KernelMaker | None = None
) -> np.ndarray:
    """A DAG of the class where the search ends. Without `forward`, only the backward phase runs."""
    size = problem.size
    graph = growable_pdag(size)
    state = GesState(graph, np.zeros(size), *np.zeros((3, size), np.int64), *np.zeros((4, size), bool))
    arcs = np.empty((len(graph.fixed), 2), np.int64)

    def run() -> int:
        # Removals alone cost less one by one than in a sweep over every variable.
        deleting = problem.objective(ranker)
        inserting = problem.objective(ranker or problem.binding.sweeper) if forward else deleting
        return _search(inserting, deleting, state, start, forward, arcs)

    return arcs[: problem.job.run(run)].copy()


@kernel
def _search(
    inserting: Objective,
    deleting: Objective,
    state: GesState,
    start: np.ndarray,
    forward: bool,
    arcs: np.ndarray,
) -> int:
    """Forward and backward phases take turns, until a later forward phase finds nothing."""
    load(state.graph, start, len(start))
    complete(state.graph, inserting.rules)
    for y in range(len(state.gain)):
        state.signature[y] = _signature(state.graph, y)
    for phase in range(0 if forward else 1, 2 * _MOST_ROUNDS if forward else 2):
        insert = phase % 2 == 0
        if not _phase(inserting if insert else deleting, state, insert) and insert and phase:
            break
    return unload(state.graph, arcs)


@routine
def _phase(objective: Objective, state: GesState, insert: bool) -> bool:
    """Apply the best Insert, or else Delete, until none gains. True if any did."""
    graph, size, changed = state.graph, len(state.gain), False
    for y in range(size):
        state.gain[y] = 0.0
        if not (insert and state.settled[y]):
            _best_operator(objective, state, y, insert)
    while not objective.stop[0]:
        y = int(state.gain.argmax())
        promised = state.gain[y]
        if promised <= objective.tolerance:
            break
        # A distant change may have made the operator invalid.
        x = _best_operator(objective, state, y, insert)
        if x < 0 or state.gain[y] < promised - objective.tolerance:
            continue
        _apply(state, x, y, insert)
        complete(graph, objective.rules)
        _outdate_around(state, x)
        _outdate_around(state, y)
        for node in range(size):
            signature = _signature(graph, node)
            if signature != state.signature[node]:
                state.signature[node], state.settled[node] = signature, False
                _best_operator(objective, state, node, insert)
        changed = True
        objective.steps[0] += 1
    return changed


@routine
def _apply(state: GesState, x: int, y: int, insert: bool) -> None:
    """Move to a DAG of the class in which y has its parents and the chosen clique, and toggle x → y."""
    graph = state.graph
    for end in ends(graph, y):
        if not graph.fixed[end >> 1]:
            fix(graph, end ^ 1 if state.chosen[graph.far[end]] else end)
    orient(graph)
    if insert:
        join(graph, x, y)
    else:
        part(graph, x, y)


@inlined
def _outdate_around(state: GesState, node: int) -> None:
    """The node's adjacencies changed, and with them its neighbours' cliques and NA sets."""
    state.signature[node] += 1
    for neighbour in state.neighbours[: _list_neighbours(state, node)]:
        state.signature[neighbour] += 1


@inlined
def _list_neighbours(state: GesState, node: int) -> int:
    """Write the far ends of its undirected edges in `neighbours`, and give their number."""
    graph, count = state.graph, 0
    for end in ends(graph, node):
        if not graph.fixed[end >> 1]:
            state.neighbours[count] = graph.far[end]
            count += 1
    return count


@inlined
def _signature(graph: Pdag, node: int) -> int:
    signature = 0
    for end in ends(graph, node):
        if not (graph.fixed[end >> 1] and graph.outward[end]):
            signature ^= scramble(2 * graph.far[end] + graph.fixed[end >> 1])
    return signature


@routine
def _best_operator(objective: Objective, state: GesState, y: int, insert: bool) -> int:
    """Set the `gain` and `chosen` of y, and give x, or -1."""
    graph, picks = state.graph, state.picks
    neighbours = state.neighbours[: _list_neighbours(state, y)]
    parents = parents_of(graph, y, objective.parents)
    best, state.gain[y], size = -1, 0.0, 0
    state.settled[y] |= insert
    for _ in range(MOST_CLIQUES):
        if objective.stop[0]:
            break
        for position in range(size):
            objective.parents[parents + position] = member = neighbours[picks[position]]
            state.in_clique[member] = True
        if (insert or parents + size > 0) and _is_closed(state, neighbours):
            toggle_gains(objective, y, parents + size, insert)
            x = (
                _best_insert(objective, state, y, neighbours)
                if insert
                else _best_delete(objective, state, y, neighbours)
            )
            if x >= 0:
                best, state.gain[y] = x, objective.gains[x]
                for neighbour in neighbours:
                    state.chosen[neighbour] = state.in_clique[neighbour]
        for neighbour in neighbours:
            state.in_clique[neighbour] = False
        size = _next_clique(graph, neighbours, picks, size)
        if size == 0:
            break
    return best


@routine
def _best_insert(objective: Objective, state: GesState, y: int, neighbours: np.ndarray) -> int:
    """The x of the best Insert(x, y, T) with NA(y, x) ∪ T the clique, if it beats y's `gain`; or -1.

    It is valid if every semi-directed path from y to x meets the clique (Theorem 15).
    """
    adjacent, gains = state.graph.adjacent, objective.gains
    best, most, searched = -1, state.gain[y] + objective.tolerance, False
    for x in range(len(gains)):
        if not gains[x] > most or has(adjacent, x, y):
            continue
        holds_na = True
        for neighbour in neighbours:
            holds_na &= state.in_clique[neighbour] or not has(adjacent, neighbour, x)
        if not holds_na:
            continue
        if not searched:
            _reach(state, y)
            searched = True
        if state.reached[x]:
            state.settled[y] = False  # A distant change may cut the path.
        else:
            best, most = x, gains[x] + objective.tolerance
    return best


@routine
def _best_delete(objective: Objective, state: GesState, y: int, neighbours: np.ndarray) -> int:
    """The x of the best Delete(x, y, H) with NA(y, x) less H the clique, if it beats y's `gain`; or -1.

    That this is a clique makes it valid (Theorem 17).
    """
    adjacent, gains = state.graph.adjacent, objective.gains
    best, most = -1, state.gain[y] + objective.tolerance
    for x in range(len(gains)):
        if not gains[x] > most or has(objective.rules.required, x, y):
            continue
        within_na = True
        for neighbour in neighbours:
            within_na &= neighbour == x or not state.in_clique[neighbour] or has(adjacent, neighbour, x)
        if within_na:
            best, most = x, gains[x] + objective.tolerance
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
def _is_closed(state: GesState, neighbours: np.ndarray) -> bool:
    """Knowledge can direct an edge between neighbours, and then its head is a parent only with its tail."""
    graph = state.graph
    for member in neighbours:
        if not state.in_clique[member]:
            continue
        for end in ends(graph, member):
            if (
                from_parent(graph, end)
                and not state.in_clique[graph.far[end]]
                and graph.far[end] in neighbours
            ):
                return False
    return True


@routine
def _reach(state: GesState, node: int) -> None:
    """Mark the ends of the semi-directed paths from the node that avoid the clique."""
    graph, reached = state.graph, state.reached
    copy(reached, state.in_clique)
    graph.stack[0], reached[node], top = node, True, 1
    while top:
        top -= 1
        for end in ends(graph, graph.stack[top]):
            if not (from_parent(graph, end) or reached[graph.far[end]]):
                graph.stack[top], reached[graph.far[end]] = graph.far[end], True
                top += 1
