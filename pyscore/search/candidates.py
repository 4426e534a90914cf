"""Sparse candidates (Friedman, Nachman and Pe'er 1999): among many variables, a node tries only some."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyscore._jit import kernel
from pyscore.search.objective import Problem, toggle_gains

_CANDIDATES = 20  # With half as many, the link network of 724 variables scores far lower.
_FEW_VARIABLES = 200  # Up to here, the candidates would be a large share of all.
_BATCHES = 8

_toggle_gains = kernel(toggle_gains)


def among_candidates(problem: Problem, dags: Sequence[np.ndarray]) -> Problem:
    """With edges only between pairs that a DAG joins, or in which one is among the other's best parents.

    They are the best alone, and the best beside the node's parents in the last DAG.
    """
    size, arcs, rules = problem.size, dags[-1], problem.rules
    if size <= _FEW_VARIABLES:
        return problem
    allowed = np.zeros((size, size), bool)
    allowed[tuple(np.vstack(dags).T)] = True

    def mark(nodes: np.ndarray) -> None:
        objective = problem.objective(problem.binding.sweeper)
        for node in nodes.tolist():
            parents = arcs[arcs[:, 1] == node, 0]
            for count in {0, len(parents)}:
                objective.parents[:count] = parents[:count]
                _toggle_gains(objective, node, count, True)
                allowed[np.argsort(-objective.gains, kind="stable")[:_CANDIDATES], node] = True

    problem.job.map(mark, np.array_split(np.arange(size), _BATCHES), threads=problem.binding.threads)
    forbidden = rules.forbidden | np.packbits(~(allowed | allowed.T), axis=1, bitorder="little")
    return replace(problem, rules=rules._replace(forbidden=forbidden, restrictive=True))
