"""The search methods by name, their limits, and the choice that "auto" makes."""

import math

import numpy as np

from pyscore.search.boss import boss
from pyscore.search.candidates import among_candidates
from pyscore.search.climbing import TABU_LENGTH, climb
from pyscore.search.exact import exact
from pyscore.search.fges import fges
from pyscore.search.grasp import grasp
from pyscore.search.objective import Problem
from pyscore.search.restarts import Restarts, order_search

METHODS = ("auto", "boss", "grasp", "fges", "hc", "tabu", "exact")
# Memory sets these: the exact search holds V·2^(V−1) numbers, and the others V².
MOST_VARIABLES = {"boss": 10_000, "grasp": 10_000, "hc": 10_000, "tabu": 10_000, "exact": 24}
MOST_EXACT_DISCRETE = 20  # Time sets this: each of the 2^V sets is counted from the rows.
USUAL_RESTARTS = 1  # A second start runs on a second core, and makes a bad local optimum rare.
# By whether parents are swapped: the restarts, and the effort at which they end, which is some seconds.
# Those scores have more local optima, and each unit of their effort takes longer.
AUTO_BUDGET = {False: (10, 1.2e7), True: (31, 4e5)}
ALWAYS_EXACT = 12  # variables, which have under 25,000 families
_EXACT_SECONDS = 3.0  # what a user will wait for the certainty
_MOST_AUTO_BOSS = 5000  # variables; each of its chains then holds 100 MB and more


def automatic(size: int, max_parents: int, seconds: float, discrete: bool, equivalent: bool) -> str:
    """`seconds` is an estimate for a small family, so the choice depends on the data's size alone."""
    if size <= ALWAYS_EXACT:
        return "exact"
    if size <= (MOST_EXACT_DISCRETE if discrete else MOST_VARIABLES["exact"]):
        families = size * sum(math.comb(size - 1, k) for k in range(max_parents + 1))
        # Large families cost several times what small ones do. Counts are shared by a set's families.
        scoring = families * (2e-7 + (50 * seconds / size if discrete else 2 * seconds))
        # The dynamic programme itself takes 20 ns for each node and set.
        if scoring + size * 2**size * 2e-8 <= _EXACT_SECONDS:
            return "exact"
    return "boss" if size <= _MOST_AUTO_BOSS else "fges" if equivalent else "hc"


def search(
    problem: Problem, method: str, start: np.ndarray, start_given: bool, restarts: Restarts
) -> tuple[np.ndarray, bool]:
    """The arcs of a DAG, and whether it is known to be the highest-scoring.

    `start` is the user's DAG if `start_given`, and otherwise has only the required edges.
    """
    if method == "fges":
        return fges(problem, start, ranker=problem.binding.ranker), False
    if method in ("hc", "tabu"):
        return climb(problem, start, TABU_LENGTH if method == "tabu" else 0), False
    if method == "exact":
        # The exact search has no answer until it ends.
        fallback = search(problem, "boss", start, False, restarts)[0] if problem.job.time_limit else start
        arcs = exact(problem)
        return (fallback, False) if arcs is None else (arcs, True)
    # Outside linear models, parents often help only together, which growing one set at a time misses.
    # Edge-by-edge searches miss other things, so their answers make good starts and a good finish.
    hybrid = not problem.binding.linear
    starts = [start] if start_given else []
    if hybrid and not starts:
        searches = [lambda: climb(problem, start, TABU_LENGTH), lambda: fges(problem, start)]
        starts = problem.job.map(
            lambda run: run(), searches[: 1 + problem.equivalent], threads=problem.binding.threads
        )
    narrowed = among_candidates(problem, starts) if hybrid else problem
    arcs = order_search(narrowed, boss if method == "boss" else grasp, starts, restarts)
    return (fges(problem, arcs, forward=hybrid) if problem.equivalent else arcs), False
