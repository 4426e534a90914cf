"""An order of the variables in which each has locally best parents among those before it.

Parents are never sought from scratch: they grow and shrink from the set held a moment ago, as in FLOP
(Wienöbst, Henckel and Weichwald 2025). What one step from a set can gain is remembered.
"""

from typing import NamedTuple

import numpy as np

from pyscore._calls import SCORE
from pyscore._jit import copy, inlined, routine, scramble, to_bits
from pyscore.graph.rules import has
from pyscore.search.objective import Objective, family_terms, fits, toggle_gains

SNAPSHOTS = 4  # the best order so far, and one for each depth of GRaSP's tucks
NOW = SNAPSHOTS
_MEMORY_BYTES = 2**24  # about what a processor's cache holds
_SWAP_MEMORY_BYTES = 2**26  # There a family costs far more to work out again than to fetch.
_MISS_EFFORT = 8  # a rough weight for computing a family's gains, against 1 for recalling them


class Memory(NamedTuple):
    """By the hash of a family, each overwriting whatever had its slot."""

    key: np.ndarray
    score: np.ndarray
    removal: np.ndarray  # the parent best removed, or -1
    additions: np.ndarray  # per variable: 0, or if it helps, its gain's leading bits and then its number


class Ordering(NamedTuple):
    """The arrays marked * hold a row for each snapshot, and then the row NOW."""

    order: np.ndarray  # *
    parents: np.ndarray  # *
    counts: np.ndarray  # *
    key: np.ndarray  # *
    position: np.ndarray
    score: np.ndarray
    additions: np.ndarray  # per node: those of its present parents
    pending: np.ndarray  # per node: something near it has changed since it was last tried
    change: np.ndarray  # scratch
    agenda: np.ndarray  # scratch
    best_gains: np.ndarray  # scratch
    swaps: bool  # whether a variable may also join in place of a parent
    memory: Memory
    number_mask: int
    random: np.ndarray
    effort: np.ndarray  # [how many families were asked about, with those not remembered counting more]


def ordering(size: int, max_parents: int, seed: int, swaps: bool) -> Ordering:
    memory_bytes = _SWAP_MEMORY_BYTES if swaps else _MEMORY_BYTES
    slots = 1 << (min(memory_bytes // (4 * size), 8 * size**2).bit_length() - 1)
    return Ordering(
        np.zeros((NOW + 1, size), np.int64),
        np.empty((NOW + 1, size, max_parents + 1), np.int64),
        np.zeros((NOW + 1, size), np.int64),
        np.zeros((NOW + 1, size), np.int64),
        np.zeros(size, np.int32),
        np.zeros(size),
        np.zeros((size, size), np.int32),
        np.ones(size, bool),
        np.zeros(size),
        np.zeros(size, np.int64),
        np.zeros(size),
        swaps,
        Memory(
            np.zeros(slots, np.int64),
            np.empty(slots),
            np.empty(slots, np.int64),
            np.empty((slots, size), np.int32),
        ),
        (1 << size.bit_length()) - 1,
        np.array([seed]),
        np.zeros(1, np.int64),
    )


def arcs_in(state: Ordering, row: int) -> np.ndarray:
    count = state.counts[row]
    heads, slots = np.nonzero(np.arange(count.max()) < count[:, None])
    return np.column_stack([state.parents[row, heads, slots], heads])


@inlined
def draw(state: Ordering, bound: int) -> int:
    state.random[0] += 1
    return (scramble(state.random[0]) & 0x7FFFFFFFFFFF) % bound


@routine
def recall(objective: Objective, state: Ordering, node: int, count: int) -> int:
    """The memory's slot for a node with the first `count` of `objective.parents`."""
    memory, key = state.memory, scramble(-2 - node)
    for parent in objective.parents[:count]:
        key ^= scramble(parent)
    slot = key & (len(memory.key) - 1)
    state.effort[0] += 1
    if memory.key[slot] != key:
        state.effort[0] += _MISS_EFFORT
        memory.key[slot], memory.score[slot] = key, toggle_gains(objective, node, count, True)
        gains, tolerance = objective.gains, objective.tolerance
        memory.removal[slot], most = -1, -tolerance
        for parent in objective.parents[:count]:
            if gains[parent] > most and not has(objective.rules.required, parent, node):
                memory.removal[slot], most = parent, gains[parent]
        if state.swaps and memory.removal[slot] < 0:
            _raise_by_swaps(objective, state, node, count, memory.score[slot])
        row, mask = memory.additions[slot], state.number_mask
        for other in range(len(row)):
            # Positive floats sort as their bits do, so one vectorised maximum finds the best addition.
            # 31 bits hold 7 of the exponent, counted from 2^-33 (990), and 24 of the fraction.
            leading = min((to_bits(gains[other]) >> 28) - (990 << 24), 0x7FFFFFFF)
            row[other] = (leading & ~mask) | other if gains[other] > tolerance else 0
        for parent in objective.parents[:count]:
            row[parent] = 0
    return slot


@routine
def _raise_by_swaps(objective: Objective, state: Ordering, node: int, count: int, score: float) -> None:
    """Raise each variable's gain to that of taking the place of a parent, where that is more."""
    parents, best, last = objective.parents, state.best_gains, count - 1
    copy(best, objective.gains)
    for position in range(count):
        parent = parents[position]
        if not has(objective.rules.required, parent, node):
            parents[position] = parents[last]
            loss = toggle_gains(objective, node, last, True) - score
            for other in range(len(best)):
                best[other] = max(best[other], loss + objective.gains[other])
            parents[last] = parents[position]
            parents[position] = parent
    copy(objective.gains, best)


@routine
def join(objective: Objective, state: Ordering, node: int, count: int, other: int) -> int:
    """Add a parent to `objective.parents`, or swap it for one if that scores higher. Gives the count."""
    parents, required = objective.parents, objective.rules.required
    parents[count], place = other, count
    if state.swaps and not has(required, other, node):
        best = _score(objective, node, count + 1)
        for position in range(count):
            parent = parents[position]
            if not has(required, parent, node):
                parents[position] = other
                score = _score(objective, node, count)
                parents[position] = parent
                if score > best:
                    best, place = score, position
    parents[place] = other
    return within_caps(objective, node, count + 1) if place == count else count


@inlined
def _score(objective: Objective, node: int, count: int) -> float:
    if not fits(objective, node, count):
        return -np.inf
    return family_terms(objective, node, objective.parents[:count])[SCORE]


@inlined
def best_addition(state: Ordering, row: np.ndarray, limit: int) -> int:
    """The most helpful variable among those at positions below the limit, or -1."""
    best, position, below = np.int32(0), state.position, np.int32(limit)
    for other in range(len(row)):
        best = max(best, np.int32(row[other] * (position[other] < below)))
    return int(best) & state.number_mask if best else -1


@routine
def settle(objective: Objective, state: Ordering, node: int, count: int, limit: int) -> tuple[int, int]:
    """Grow and shrink `objective.parents` until no single change helps. Gives their count and slot."""
    parents, memory = objective.parents, state.memory
    # The bound ends a loop of "gains" that are only rounding errors.
    for _ in range(4 * objective.max_parents + 8):
        slot = recall(objective, state, node, count)
        if memory.removal[slot] >= 0:
            count = drop(parents, count, memory.removal[slot])
            continue
        other = best_addition(state, memory.additions[slot], limit)
        if other < 0:
            return count, slot
        count = join(objective, state, node, count, other)
    return count, recall(objective, state, node, count)


@inlined
def drop(parents: np.ndarray, count: int, variable: int) -> int:
    """Take a variable out of the first `count` parents, if it is there. Gives the new count."""
    kept = 0
    for position in range(count):
        parents[kept] = parents[position]
        kept += parents[position] != variable
    return kept


@inlined
def fetch(objective: Objective, state: Ordering, row: int, node: int) -> int:
    """Put a node's parents in `objective.parents`, and give their count."""
    copy(objective.parents, state.parents[row, node, : state.counts[row, node]])
    return state.counts[row, node]


@routine
def adopt(objective: Objective, state: Ordering, node: int, count: int, slot: int) -> None:
    """Make `objective.parents` the node's own."""
    if state.key[NOW, node] == state.memory.key[slot]:
        return
    for parent in state.parents[NOW, node, : state.counts[NOW, node]]:
        state.pending[parent] = True
    for position in range(count):
        state.parents[NOW, node, position] = objective.parents[position]
        state.pending[objective.parents[position]] = True
    state.counts[NOW, node], state.key[NOW, node] = count, state.memory.key[slot]
    state.score[node], state.pending[node] = state.memory.score[slot], True
    copy(state.additions[node], state.memory.additions[slot])


@routine
def refit(objective: Objective, state: Ordering, node: int, limit: int) -> None:
    """Give a node locally best parents among the positions below the limit, starting from those it has."""
    count, changed = 0, state.key[NOW, node] == 0
    required = objective.rules.required
    for parent in state.parents[NOW, node, : state.counts[NOW, node]]:
        objective.parents[count] = parent
        count += state.position[parent] < limit and not has(required, parent, node)
    for octet in range(required.shape[1] if objective.rules.any_required else 0):
        for parent in range(8 * octet, 8 * octet + 8 * (required[node, octet] != 0)):
            if has(required, parent, node) and state.position[parent] < limit:
                objective.parents[count] = parent
                count, changed = count + 1, True
    if changed or count != state.counts[NOW, node] or best_addition(state, state.additions[node], limit) >= 0:
        count, slot = settle(objective, state, node, within_caps(objective, node, count), limit)
        adopt(objective, state, node, count, slot)


@inlined
def within_caps(objective: Objective, node: int, count: int) -> int:
    """Drop parents that are not required, until they are few enough."""
    position = 0
    while count > objective.max_parents:
        if has(objective.rules.required, objective.parents[position], node):
            position += 1
        else:
            count = drop(objective.parents, count, objective.parents[position])
    return count


@routine
def move(state: Ordering, start: int, stop: int) -> None:
    """Take the variable at one position to another."""
    order, step = state.order[NOW], 1 if stop > start else -1
    node = order[start]
    for position in range(start, stop, step):
        order[position] = order[position + step]
        state.position[order[position]] = position
    order[stop], state.position[node] = node, stop


@routine
def save(state: Ordering, row: int) -> None:
    for node in range(len(state.score)):
        state.order[row, node] = state.order[NOW, node]
        if state.key[row, node] != state.key[NOW, node]:
            state.key[row, node], state.counts[row, node] = state.key[NOW, node], state.counts[NOW, node]
            copy(state.parents[row, node], state.parents[NOW, node, : state.counts[NOW, node]])


@routine
def restore(objective: Objective, state: Ordering, row: int) -> None:
    for node in range(len(state.score)):
        state.order[NOW, node] = state.order[row, node]
        state.position[state.order[row, node]] = node
        if state.key[row, node] != state.key[NOW, node]:
            count = fetch(objective, state, row, node)
            adopt(objective, state, node, count, recall(objective, state, node, count))
