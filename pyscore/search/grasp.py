"""Greedy relaxations of the sparsest permutation (Lam, Andrews and Ramsey 2022): search by tucks.

Any edge may be tucked. While the score stays level, covered edges beside it are tucked next, to a depth of 3.
"""

from pyscore._jit import inlined, kernel, routine
from pyscore.graph.rules import pinned
from pyscore.search.objective import Objective
from pyscore.search.orders import NOW, Ordering, move, refit, restore, save

_AGAIN = 2  # On the agenda: 1 is to try in this pass, and this is to try in the next too.
_FIRST, _SECOND, _THIRD = 1, 2, 3  # Snapshot 0 is the caller's.


@kernel
def grasp(objective: Objective, state: Ordering, try_all: bool) -> float:
    """Climb to a local optimum, and give its score. Unless `try_all`, try only pending variables."""
    reached, improved = state.score.sum(), True
    while improved and not objective.stop[0]:
        improved = False
        for node in range(len(state.score)):
            state.agenda[node] = state.pending[node] or try_all
        fresh = False
        for head in range(len(state.score)):
            index = 0
            while index < state.counts[NOW, head] and not objective.stop[0]:
                tail = state.parents[NOW, head, index]
                index += 1
                if not (state.agenda[head] or state.agenda[tail]):
                    continue
                if not fresh:
                    save(state, _FIRST)
                fresh = not _improves(objective, state, tail, head, reached)
                if fresh:
                    restore(objective, state, _FIRST)
                else:
                    reached, improved = state.score.sum(), True
                    objective.steps[0] += 1
                    for node in range(len(state.score)):
                        if state.key[NOW, node] != state.key[_FIRST, node]:
                            state.agenda[node] = _AGAIN
        for node in range(len(state.score)):
            state.pending[node] = state.agenda[node] == _AGAIN
    return state.score.sum()


@routine
def _improves(objective: Objective, state: Ordering, tail: int, head: int, reached: float) -> bool:
    outcome = _tuck(objective, state, tail, head, reached)
    if outcome != 0:
        return outcome > 0
    save(state, _SECOND)
    for second in range(len(state.score)):
        before = _covering(state, _SECOND, second, tail, head)
        if before < 0:
            continue
        outcome = _tuck(objective, state, before, second, reached)
        if outcome > 0:
            return True
        if outcome == 0:
            save(state, _THIRD)
            for third in range(len(state.score)):
                earlier = _covering(state, _THIRD, third, before, second)
                if earlier >= 0:
                    if _tuck(objective, state, earlier, third, reached) > 0:
                        return True
                    restore(objective, state, _THIRD)
        restore(objective, state, _SECOND)
    return False


@inlined
def _covering(state: Ordering, row: int, node: int, tail: int, head: int) -> int:
    """The tail of a covered edge into the node that touches tail - head and is not that edge, or -1."""
    parents = state.parents[row, node, : state.counts[row, node]]
    for parent in parents:
        touches = (parent in (tail, head)) != (node in (tail, head))
        if touches and state.counts[row, parent] == len(parents) - 1:
            shared = 0
            for grandparent in state.parents[row, parent, : len(parents) - 1]:
                shared += grandparent in parents
            if shared == len(parents) - 1:
                return parent
    return -1


@routine
def _tuck(objective: Objective, state: Ordering, tail: int, head: int, reached: float) -> int:
    """Move the head, and its ancestors after the tail, to before the tail. Gives the sign of the gain."""
    order, first, last = state.order[NOW], state.position[tail], state.position[head]
    moving = state.change
    moving[first:last], moving[last] = False, True
    for position in range(last, first, -1):
        if moving[position]:
            node = order[position]
            if pinned(objective.rules, tail, node):
                return -1
            for parent in state.parents[NOW, node, : state.counts[NOW, node]]:
                moving[max(state.position[parent], first)] = True
    for position in range(first + 1, last + 1):
        if moving[position]:
            move(state, position, state.position[tail])
    for position in range(first, last + 1):
        refit(objective, state, order[position], position)
    gain = state.score.sum() - reached
    return 1 if gain > objective.tolerance else 0 if gain >= -objective.tolerance else -1
