"""The highest-scoring DAG, by dynamic programming over sets of variables (Silander and Myllymäki 2006)."""

from functools import cache
from threading import get_ident

import numpy as np

from pyscore._calls import PENALTY, SCORE
from pyscore._jit import inlined, kernel
from pyscore.graph.rules import allowed, has, pinned
from pyscore.search.objective import Objective, Problem, family_terms, fits


def exact(problem: Problem) -> np.ndarray | None:
    """The arcs, or None if time ran out."""
    size, job = problem.size, problem.job
    # best[node, set]: the node's best score with parents from that set of the other variables.
    best = np.empty((size, 1 << (size - 1)))
    best_prior = np.inf if problem.binding.best_prior is None else float(problem.binding.best_prior)

    by_thread = cache(lambda _: problem.objective(None))

    def fill(node: int) -> None:
        pruned = np.zeros(best.shape[1], bool)
        _best_families(by_thread(get_ident()), node, best_prior, best[node], pruned)

    job.map(fill, range(size), threads=problem.binding.threads)
    sinks = np.zeros(1 << size, np.uint8)
    job.run(lambda: _best_sinks(best, np.zeros(1 << size), sinks, job.stop))
    if job.stop[0]:
        return None
    arcs: list[tuple[int, int]] = []
    left = (1 << size) - 1
    while left:
        node = int(sinks[left])
        left ^= 1 << node
        chosen = _without(left, node)
        others = [other for other in range(size) if other != node]
        for bit, other in enumerate(others):
            fewer = chosen & ~(1 << bit)
            if best[node, fewer] == best[node, chosen] and not has(problem.rules.required, other, node):
                chosen = fewer
        arcs += [(other, node) for bit, other in enumerate(others) if chosen >> bit & 1]
    return np.array(arcs, np.int64).reshape(-1, 2)


@inlined
def _without(members: int, node: int) -> int:
    """A set's number among the sets that lack this node."""
    return (members >> (node + 1) << node) | (members & ((1 << node) - 1))


@kernel
def _best_families(
    objective: Objective, node: int, best_prior: float, best: np.ndarray, pruned: np.ndarray
) -> None:
    """A set is pruned if neither it nor any superset can beat its subsets. It is then never scored."""
    rules, others = objective.rules, len(objective.gains) - 1
    barred = needed = kept = 0
    for bit in range(others):
        other = bit + (bit >= node)
        barred |= (not allowed(rules, other, node)) << bit
        needed |= pinned(rules, other, node) << bit
        kept |= has(rules.required, other, node) << bit
    for members in range(len(best)):
        count, below, prune = 0, -np.inf, members & barred != 0
        # High bits first: they change least often, so the kernel can keep its work on them.
        for bit in range(others - 1, -1, -1):
            if members >> bit & 1:
                objective.parents[count] = bit + (bit >= node)
                count += 1
                if not kept >> bit & 1:
                    below = max(below, best[members ^ (1 << bit)])
                    prune |= pruned[members ^ (1 << bit)]
        prune |= members != needed and not fits(objective, node, count)
        if not prune and members & needed == needed:
            if objective.stop[0]:
                return
            terms = family_terms(objective, node, objective.parents[:count])
            if terms[SCORE] > below + objective.tolerance:
                below = terms[SCORE]
            prune = best_prior - terms[PENALTY] <= below
        best[members], pruned[members] = below, prune
    objective.steps[0] += 1


@kernel
def _best_sinks(best: np.ndarray, totals: np.ndarray, sinks: np.ndarray, stop: np.ndarray) -> None:
    for members in range(1, len(totals)):
        if stop[0]:
            return
        top = -np.inf
        for node in range(len(best)):
            if members >> node & 1:
                total = totals[members ^ (1 << node)] + best[node, _without(members, node)]
                if total >= top:
                    top, sinks[members] = total, node
        totals[members] = top
