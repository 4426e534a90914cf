"""Hill climbing and tabu search over DAGs, breaking ties as bnlearn does.

Of moves whose gains differ by no more than the tolerance, the first wins: additions, then deletions,
then reversals; by tail, and then by head.
"""

from typing import NamedTuple

import numpy as np

from pyscore._jit import copy, inlined, kernel, routine, scramble
from pyscore.graph.pdag import Pdag, growable_pdag, join, load, orient, parents_of, part, unload
from pyscore.graph.rules import bit_matrix, flip, has, pinned
from pyscore.search.objective import Objective, Problem, toggle_gains

TABU_LENGTH = 10  # bnlearn's default
_ADD, _DELETE, _REVERSE = 0, 1, 2


class ClimbState(NamedTuple):
    graph: Pdag
    ancestors: np.ndarray  # bit matrix by (node, ancestor); a node is among its own
    gains: np.ndarray  # by (head, tail)
    bound: np.ndarray  # per head: no legal addition gains more
    cyclic: np.ndarray  # per head: nor does any that would close a cycle, unless `bound` covers it
    scores: np.ndarray
    recent: np.ndarray  # the keys of the last few DAGs, the present one first


def climb(problem: Problem, start: np.ndarray, tabu: int) -> np.ndarray:
    """With `tabu` above 0, go on past a peak for that many steps downhill, avoiding as many recent DAGs."""
    size = problem.size
    graph = growable_pdag(size)
    gains, recent = np.empty((size, size)), np.zeros(tabu + 1, np.int64)
    bound, cyclic, scores = np.zeros((3, size))
    state = ClimbState(graph, bit_matrix(size), gains, bound, cyclic, scores, recent)
    arcs = np.empty((len(graph.fixed), 2), np.int64)
    count = problem.job.run(lambda: _climb(problem.objective(problem.binding.sweeper), state, start, arcs))
    return arcs[:count].copy()


@kernel
def _climb(objective: Objective, state: ClimbState, start: np.ndarray, arcs: np.ndarray) -> int:
    graph, size, patience = state.graph, len(state.scores), len(state.recent) - 1
    load(graph, start, len(start))
    _find_ancestors(objective, state)
    for node in range(size):
        _refresh(objective, state, node)
    record, count, downhill, stalls = -np.inf, 0, 0, 0
    while True:
        total = state.scores.sum()
        stalls += 1
        if total > record + objective.tolerance:
            record, count, downhill, stalls = total, unload(graph, arcs), 0, 0
        gain, move = _best_move(objective, state, 0.0 if patience == 0 else -np.inf)
        downhill += gain <= objective.tolerance
        # Stalls end a loop of "gains" that are only rounding errors.
        if move < 0 or downhill > patience or stalls > 10 * (patience + 1) or objective.stop[0]:
            return count
        kind, tail, head = move // size**2, move // size % size, move % size
        key = _key_after(state, kind, tail, head)
        for age in range(patience, 0, -1):
            state.recent[age] = state.recent[age - 1]
        state.recent[0] = key
        if kind == _ADD:
            join(graph, tail, head)
            for node in range(size):
                if has(state.ancestors, head, node):
                    _inherit(state, tail, node)
        else:
            part(graph, tail, head)
            if kind == _REVERSE:
                join(graph, head, tail)
                _refresh(objective, state, tail)
            _find_ancestors(objective, state)
            state.bound[tail] = np.inf  # It left out the head, which was adjacent.
            for node in range(size):  # An addition that closed a cycle may now be legal.
                state.bound[node] = max(state.bound[node], state.cyclic[node])
        _refresh(objective, state, head)
        objective.steps[0] += 1


@routine
def _refresh(objective: Objective, state: ClimbState, node: int) -> None:
    state.scores[node] = toggle_gains(objective, node, parents_of(state.graph, node, objective.parents), True)
    copy(state.gains[node], objective.gains)
    state.bound[node] = np.inf


@routine
def _find_ancestors(objective: Objective, state: ClimbState) -> None:
    orient(state.graph)
    for node in state.graph.order:
        state.ancestors[node].fill(0)
        flip(state.ancestors, node, node)
        for parent in objective.parents[: parents_of(state.graph, node, objective.parents)]:
            _inherit(state, parent, node)


@inlined
def _inherit(state: ClimbState, parent: int, node: int) -> None:
    own, theirs = state.ancestors[node], state.ancestors[parent]
    for octet in range(len(own)):
        own[octet] |= theirs[octet]


@routine
def _best_move(objective: Objective, state: ClimbState, least: float) -> tuple[float, int]:
    """The best legal move that gains more than `least`, as its gain and its rank, or -1."""
    graph, rules, size, tolerance = state.graph, objective.rules, len(state.scores), objective.tolerance
    best = least, -1
    for head in range(size):
        row = state.gains[head]
        if state.bound[head] >= best[0] - tolerance:
            bound = cyclic = -np.inf
            for tail in range(size):
                gain = row[tail]
                if gain < min(bound, best[0] - tolerance) or has(graph.adjacent, tail, head):
                    continue
                if has(state.ancestors, head, tail):
                    cyclic = max(cyclic, gain)
                else:
                    bound = max(bound, gain)
                    best = _better(state, best, gain, _ADD, tail, head, tolerance)
            state.bound[head], state.cyclic[head] = bound, cyclic
        parents = objective.parents[: parents_of(graph, head, objective.parents)]
        for tail in parents:
            if max(row[tail], row[tail] + state.gains[tail, head]) < best[0] - tolerance:
                continue
            if not has(rules.required, tail, head):
                best = _better(state, best, row[tail], _DELETE, tail, head, tolerance)
            reversible = not pinned(rules, tail, head)
            for other in parents:
                reversible &= other == tail or not has(state.ancestors, tail, other)
            if reversible:
                best = _better(
                    state, best, row[tail] + state.gains[tail, head], _REVERSE, tail, head, tolerance
                )
    return best


@inlined
def _better(
    state: ClimbState, best: tuple[float, int], gain: float, kind: int, tail: int, head: int, tolerance: float
) -> tuple[float, int]:
    size = len(state.scores)
    rank = (kind * size + tail) * size + head
    if not (gain > best[0] + tolerance or (gain >= best[0] - tolerance and rank < best[1])):
        return best
    return best if _key_after(state, kind, tail, head) in state.recent[:-1] else (gain, rank)


@inlined
def _key_after(state: ClimbState, kind: int, tail: int, head: int) -> int:
    key = state.recent[0] ^ scramble(tail << 32 | head)
    return key ^ scramble(head << 32 | tail) if kind == _REVERSE else key
