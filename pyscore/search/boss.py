"""Best order score search (Andrews et al. 2023): move each variable to its best place in the order."""

from pyscore._jit import copy, inlined, kernel, routine
from pyscore.graph.rules import has, pinned
from pyscore.search.objective import Objective
from pyscore.search.orders import NOW, Ordering, adopt, drop, fetch, join, move, settle


@kernel
def boss(objective: Objective, state: Ordering, try_all: bool) -> float:
    """Climb to a local optimum, and give its score. Unless `try_all`, try only pending variables."""
    reached = state.score.sum()
    while not objective.stop[0]:
        copy(state.agenda, state.order[NOW])
        for node in state.agenda:
            if (state.pending[node] or try_all) and not objective.stop[0]:
                _reinsert(objective, state, node)
        if state.score.sum() <= reached + objective.tolerance:
            break
        reached = state.score.sum()
    return state.score.sum()


@routine
def _reinsert(objective: Objective, state: Ordering, node: int) -> None:
    start = state.position[node]
    best, target = 0.0, start
    for step in (-1, 1):
        end = _carry(objective, state, node, 0 if step < 0 else len(state.score) - 1, step, False)
        change = 0.0
        for position in range(start + step, end + step, step):
            change += state.change[position]
            # Of equally good places the last wins. Drifting over plateaus finds far better optima.
            if change > best - step * objective.tolerance:
                best, target = max(best, change), position
    if target != start:
        _carry(objective, state, node, target, 1 if target > start else -1, True)
        move(state, start, target)
        objective.steps[0] += 1
    state.pending[node] = False


@routine
def _carry(objective: Objective, state: Ordering, node: int, end: int, step: int, commit: bool) -> int:
    """Note in `change` what passing each position changes, up to `end`. Gives the last position reached."""
    order, start, rules = state.order[NOW], state.position[node], objective.rules
    count, score, slot = fetch(objective, state, NOW, node), state.score[node], -1
    # The node's own parents first, and then those of the others, so the kernel stays on one family.
    for position in range(start + step, end + step, step):
        other = order[position]
        if rules.any_required and (pinned(rules, other, node) if step < 0 else pinned(rules, node, other)):
            end = position - step
            break
        helps = (state.additions[node, other] if slot < 0 else state.memory.additions[slot, other]) != 0
        changed = _pass(objective, state, node, count, other, step > 0, helps)
        state.change[position] = 0.0
        if changed >= 0:
            count, slot = settle(objective, state, node, changed, position + (step > 0))
            state.change[position] = state.memory.score[slot] - score
            score = state.memory.score[slot]
    if commit and slot >= 0:
        adopt(objective, state, node, count, slot)
    state.position[node] = -1 if step < 0 else len(order)
    for position in range(start + step, end + step, step):
        other = order[position]
        helps = state.additions[other, node] != 0
        if step < 0 and not (helps or objective.rules.any_required):
            continue
        changed = _pass(objective, state, other, fetch(objective, state, NOW, other), node, step < 0, helps)
        if changed >= 0:
            count, slot = settle(objective, state, other, changed, position)
            state.change[position] += state.memory.score[slot] - state.score[other]
            if commit:
                adopt(objective, state, other, count, slot)
    state.position[node] = start
    return end


@inlined
def _pass(
    objective: Objective, state: Ordering, node: int, count: int, other: int, joins: bool, helps: bool
) -> int:
    """`other` joins or leaves the node's predecessors. Gives the new parent count, or -1 for no change."""
    if not joins:
        kept = drop(objective.parents, count, other)
        return kept if kept < count else -1
    if not (helps or (objective.rules.any_required and has(objective.rules.required, other, node))):
        return -1
    return join(objective, state, node, count, other)
