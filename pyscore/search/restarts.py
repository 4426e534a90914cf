"""Drive an order search: a first order, a climb, and then climbs from perturbations of the best order."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pyscore._jit import kernel
from pyscore.graph.pdag import sorted_nodes
from pyscore.graph.rules import arcs_of, pinned
from pyscore.search.objective import Objective, Problem
from pyscore.search.orders import (
    NOW,
    Ordering,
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
_save = kernel(save)
_BEST = 0  # the snapshot that holds a chain's best order
_MOVES_A_KICK = 4  # enough to leave an optimum, and few enough that the repair stays local
_MOVES_A_LEAP, _KICKS_A_LEAP = 16, 2  # Where parents help only together, optima lie further apart.
_KICKS_A_RESTART = 5  # which together cost about one climb from scratch
_KICKS_A_ROUND = 8  # for each chain, before all take up the best order of any
_RESTARTS_A_CHAIN = 16  # Fewer are better spent on kicks than on one more start.
_MOST_CHAINS = 16
_MOST_CELLS = 2**27  # over all chains, each of which holds V² numbers


class Restarts(NamedTuple):
    number: int
    most_effort: float  # per chain, as `Ordering.effort` counts it
    seed: int


class _Chain:
    """One line of search. How many there are depends on the restarts, never on the number of threads."""

    def __init__(self, problem: Problem, climb: Climb, seed: int) -> None:
        self.objective, self.climb = problem.objective(problem.binding.sweeper), climb
        self.state = ordering(problem.size, problem.max_parents, seed, swaps=problem.binding.worth_swaps)
        self.best = -np.inf

    def begin(self, start: np.ndarray | None) -> None:
        """Climb from a DAG, or else from an order built greedily."""
        rules, size = self.objective.rules, len(self.state.score)
        if start is None:
            heads = [head for tail, head in arcs_of(rules.required).tolist() if pinned(rules, tail, head)]
            _build_order(self.objective, self.state, np.bincount(heads, minlength=size))
        else:
            _take_order(self.objective, self.state, start, sorted_nodes(size, start))
        self._climb(try_all=True)

    def follow(self, leader: "_Chain") -> None:
        widest = leader.state.counts[_BEST].max()
        self.state.parents[_BEST, :, :widest] = leader.state.parents[_BEST, :, :widest]
        for name in ("order", "counts", "key"):
            getattr(self.state, name)[_BEST] = getattr(leader.state, name)[_BEST]
        self.best = leader.best

    def kick(self, kicks: int, effort: float) -> None:
        """Perturb the best order and climb again, that many times or until the effort is spent."""
        for kick in range(kicks):
            if self.objective.stop[0] or self.state.effort[0] >= effort:
                return
            leaps = self.state.swaps and kick % _KICKS_A_LEAP
            _perturb(self.objective, self.state, _MOVES_A_LEAP if leaps else _MOVES_A_KICK)
            self._climb(try_all=False)

    def _climb(self, try_all: bool) -> None:
        score = self.climb(self.objective, self.state, try_all)
        if score >= self.best - self.objective.tolerance:
            self.best = score
            _save(self.state, _BEST)


def order_search(
    problem: Problem, climb: Climb, starts: Sequence[np.ndarray], budget: Restarts
) -> np.ndarray:
    """The arcs of the best DAG from about 1 + `budget.number` climbs' work.

    A few chains start apart, the first ones from the DAGs in `starts`.
    The rest goes on kicks, in rounds that each begin from the best order so far.
    """
    size, job, (restarts, most_effort, seed) = problem.size, problem.job, budget
    threads = problem.binding.threads
    count = min(1 + restarts, 2 + restarts // _RESTARTS_A_CHAIN, _MOST_CHAINS, max(2, _MOST_CELLS // size**2))
    # A chain draws by counting up from its seed, so the seeds lie 2^32 apart.
    chains = [_Chain(problem, climb, (seed * _MOST_CHAINS + number) % 2**31 << 32) for number in range(count)]
    job.map(lambda i: chains[i].begin(starts[i] if i < len(starts) else None), range(count), threads=threads)
    left = (1 + restarts - count) * _KICKS_A_RESTART
    # Where optima are rugged a kick costs as much as a climb, and then the counted effort sets the end.
    # The floor of 1000 a variable lets small problems, whose climbs are cheap, have their kicks.
    effort: float = (
        max(*(int(chain.state.effort[0]) for chain in chains), 1000 * size) * (1 + restarts) // count
    )
    effort = min(effort, most_effort)
    while left and not job.stop[0] and min(chain.state.effort[0] for chain in chains) < effort:
        leader = max(chains, key=lambda chain: chain.best)
        for chain in chains:
            chain.follow(leader)
        shares = [min(_KICKS_A_ROUND, (left + number) // count) for number in range(count)]
        job.map(lambda pair: pair[0].kick(pair[1], effort), zip(chains, shares, strict=True), threads=threads)
        left -= sum(shares)
    return arcs_in(max(chains, key=lambda chain: chain.best).state, _BEST)


@kernel
def _take_order(objective: Objective, state: Ordering, arcs: np.ndarray, order: np.ndarray) -> None:
    for position in range(len(order)):
        state.order[NOW, position], state.position[order[position]] = order[position], position
    for arc in range(len(arcs)):
        head = arcs[arc, 1]
        state.parents[NOW, head, state.counts[NOW, head]] = arcs[arc, 0]
        state.counts[NOW, head] += 1
    for position in range(len(order)):
        refit(objective, state, order[position], position)


@kernel
def _build_order(objective: Objective, state: Ordering, waiting: np.ndarray) -> None:
    """Each next variable is the one that those before it explain best, once its required parents are in."""
    size = len(state.score)
    for node in range(size):
        state.order[NOW, node] = state.position[node] = node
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
            if state.additions[node, best] or objective.rules.any_required:
                refit(objective, state, node, position + 1)


@kernel
def _perturb(objective: Objective, state: Ordering, moves: int) -> None:
    """Go back to the best order, and carry a few variables to random places that the rules allow."""
    restore(objective, state, _BEST)
    size = len(state.score)
    state.pending.fill(False)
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
