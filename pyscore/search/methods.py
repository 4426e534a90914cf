"""The search methods by name, their limits, and the choice that "auto" makes."""

import math

import numpy as np

from pyscore.search.boss import boss
from pyscore.search.climbing import TABU_LENGTH, climb
from pyscore.search.exact import exact
from pyscore.search.fges import fges
from pyscore.search.grasp import grasp
from pyscore.search.objective import Problem, Start
from pyscore.search.restarts import order_search

METHODS = ("auto", "boss", "grasp", "fges", "hc", "tabu", "exact")
MOST_VARIABLES = {"boss": 10_000, "grasp": 10_000, "hc": 10_000, "tabu": 10_000, "exact": 24}
MOST_EXACT_DISCRETE = 20
USUAL_RESTARTS = 1  # A second start runs on a second core, and makes a bad local optimum rare.
AUTO_RESTARTS = 10
_ALWAYS_EXACT = 12
_EXACT_SECONDS = 3.0
_MOST_AUTO_BOSS = 5000


def automatic(size: int, max_parents: int, seconds: float, discrete: bool, equivalent: bool) -> str:
    """`seconds` is an estimate for a small family, so the choice depends on the data's size alone."""
    if size <= _ALWAYS_EXACT:
        return "exact"
    if size <= (MOST_EXACT_DISCRETE if discrete else MOST_VARIABLES["exact"]):
        families = size * sum(math.comb(size - 1, k) for k in range(max_parents + 1))
        # Large families cost several times what small ones do. Counts are shared by a set's families.
        scoring = families * (2e-7 + (50 * seconds / size if discrete else 2 * seconds))
        if scoring + size * 2**size * 2e-8 <= _EXACT_SECONDS:
            return "exact"
    return "boss" if size <= _MOST_AUTO_BOSS else "fges" if equivalent else "hc"


def search(
    problem: Problem, method: str, start: Start, restarts: int, seed: int, equivalent: bool, timed: bool
) -> tuple[np.ndarray, bool]:
    """The arcs of a DAG, and whether it is proven best."""
    if method == "fges":
        return fges(problem, start.arcs), False
    if method in ("hc", "tabu"):
        return climb(problem, start.arcs, TABU_LENGTH if method == "tabu" else 0), False
    if method == "exact":
        # The exact search has no answer until it ends.
        meanwhile = search(problem, "boss", start, 0, seed, equivalent, timed)[0] if timed else start.arcs
        arcs = exact(problem)
        return (meanwhile, False) if arcs is None else (arcs, True)
    arcs = order_search(problem, boss if method == "boss" else grasp, start, restarts, seed)
    return (fges(problem, arcs, forward=False) if equivalent else arcs), False
