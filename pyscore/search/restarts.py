"""Drive an order search: a first order, a climb, and then climbs from perturbations of the best order."""

from collections.abc import Callable

import numpy as np

from pyscore._jit import kernel, routine
from pyscore.graph.rules import arcs_of, pinned
from pyscore.search.fges import fges
from pyscore.search.objective import Objective, Problem
from pyscore.search.orders import (
    NOW,
    Ordering,
    adopt,
    arcs_in,
    draw,
    move,
    ordering,
    recall,
    refit,
    restore,
    save,
)

Climb = Callable[[Objective, Ordering, bool], float]
_BEST = 0
_ROUNDS = 4


class _Chain:
    """One line of search. How many there are depends on the request, never on the number of threads."""

    def __init__(self, problem: Problem, climb: Climb, seed: int) -> None:
        self.objective, self.climb = problem.objective(), climb
        self.state = ordering(problem.size, problem.max_parents, seed)
        self.best = -np.inf

    def begin(self, start: np.ndarray, order: np.ndarray, waiting: np.ndarray, thorough: bool) -> None:
        _begin(self.objective, self.state, start, order, waiting.copy())
        self.best = self.climb(self.objective, self.state, thorough)
        _save_best(self.state)

    def follow(self, leader: "_Chain") -> None:
        widest = leader.state.count[_BEST].max()
        self.state.parents[_BEST, :, :widest] = leader.state.parents[_BEST, :, :widest]
        for name in ("order", "count", "key"):
            getattr(self.state, name)[_BEST] = getattr(leader.state, name)[_BEST]
        self.best = leader.best

    def wander(self, kicks: int, moves: int) -> None:
        for _ in range(kicks):
            if self.objective.stop[0]:
                return
            _perturb(self.objective, self.state, moves)
            score = self.climb(self.objective, self.state, False)
            if score >= self.best - self.objective.tolerance:
                self.best = score
                _save_best(self.state)


def order_search(
    problem: Problem,
    climb: Climb,
    start: np.ndarray | None,
    order: np.ndarray | None,
    restarts: int,
    seed: int,
) -> np.ndarray:
    """The arcs of the best DAG found. `order` is a topological order of `start`, if that is given."""
    import os

    size, job, rules = problem.size, problem.job, problem.rules
    seconds = 20 * size**2 * problem.seconds
    required = arcs_of(rules.required)
    waiting = np.bincount(
        [head for tail, head in required if pinned(rules, tail, head)], minlength=size
    ).astype(np.int64)
    seeds = np.random.SeedSequence(seed).generate_state(
        1 if restarts == 0 else min(2 + restarts // 16, 16), np.uint64
    )
    nothing = np.empty((0, 2), np.int64)

    def first(seed: int) -> _Chain:
        return _Chain(problem, climb, int(seed >> 2))

    chains = job.map(first, seeds.tolist(), 0)
    leader = chains[0]
    job.run(
        lambda: leader.begin(
            nothing if start is None else start,
            nothing[:, 0].copy() if order is None else order,
            waiting,
            os.environ.get("TH", "1") == "1",
        ),
        seconds,
    )
    for _ in range(_ROUNDS if restarts else 0):
        for chain in chains:
            chain.follow(leader)
        kicks = -(-restarts * int(os.environ.get("KI", 4)) // (_ROUNDS * len(chains)))
        job.map(
            lambda chain: chain.wander(kicks, int(os.environ.get("MV", 4))), chains, seconds * kicks, problem.threads
        )
        leader = max(chains, key=lambda chain: chain.best)
    return arcs_in(leader.state, _BEST)


@kernel
def _save_best(state: Ordering) -> None:
    save(state, _BEST)


@kernel
def _begin(
    objective: Objective, state: Ordering, start: np.ndarray, order: np.ndarray, waiting: np.ndarray
) -> None:
    """Without an order, each next variable is the one that those before it explain best."""
    size = len(state.score)
    for node in range(size):
        state.order[NOW, node] = state.position[node] = node
    for arc in range(len(start)):
        head = start[arc, 1]
        state.parents[NOW, head, state.count[NOW, head]] = start[arc, 0]
        state.count[NOW, head] += 1
    for position in range(len(order)):
        move(state, state.position[order[position]], position)
        refit(objective, state, order[position], position)
    if len(order):
        return
    alone = state.change
    for node in range(size):
        alone[node] = state.memory.score[recall(objective, state, node, 0)]
        refit(objective, state, node, 0)
    first = draw(state, size)
    for position in range(size):
        best, most = -1, -np.inf
        for node in state.order[NOW, position:]:
            gain = state.score[node] - alone[node] + (position == 0 and node == first)
            if waiting[node] == 0 and (best < 0 or gain > most):
                best, most = node, gain
        move(state, state.position[best], position)
        for node in state.order[NOW, position + 1 :]:
            waiting[node] -= pinned(objective.rules, best, node)
            if state.additions[node, best] or objective.demanding:
                refit(objective, state, node, position + 1)


@kernel
def _perturb(objective: Objective, state: Ordering, moves: int) -> None:
    """Go back to the best order, and carry a few variables to random places that the rules allow."""
    restore(objective, state, _BEST)
    size = len(state.score)
    for node in range(size):
        state.restless[node] = False
    for _ in range(moves):
        start, end = draw(state, size), draw(state, size)
        order, step = state.order[NOW], 1 if end > start else -1
        for position in range(start + step, end + step, step):
            if pinned(objective.rules, order[min(start, position)], order[max(start, position)]):
                end = position - step
                break
        move(state, start, end)
    for position in range(size):
        refit(objective, state, state.order[NOW, position], position)
