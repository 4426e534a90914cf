"""The arguments of a search, checked once and then run on any number of scorers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyscore._work import Job
from pyscore.errors import PyscoreError, is_number, suggestion, warn, whole_number
from pyscore.graph import as_graph, as_knowledge
from pyscore.graph.rules import Rules
from pyscore.imputation import completed
from pyscore.learning.constraints import first_arcs, refuse_own_rows, row_cap, row_cap_binds, rules_for
from pyscore.learning.result import Learned, SearchResult
from pyscore.report import require_equivalence
from pyscore.scorer import Scorer
from pyscore.search.methods import (
    AUTO_BUDGET,
    METHODS,
    MOST_EXACT_DISCRETE,
    MOST_VARIABLES,
    USUAL_RESTARTS,
    automatic,
    search,
)
from pyscore.search.objective import Problem
from pyscore.search.restarts import Restarts


@dataclass(frozen=True)
class Search:
    """The arguments of `learn` but for data and score, checked. It can be run on many scorers."""

    method: str = "auto"
    knowledge: Any = None
    max_parents: int | None = None
    seed: int = 0
    start: Any = None
    restarts: int | None = None
    time_limit: float | None = None

    def __post_init__(self) -> None:
        method = str(self.method).casefold()
        if method not in METHODS:
            raise PyscoreError(f"There is no method {self.method!r}. {suggestion(self.method, METHODS)}")
        if self.restarts is not None and method not in ("boss", "grasp"):
            raise PyscoreError(
                f"restarts is for the methods 'boss' and 'grasp', not {method!r}. Choose one of them."
            )
        if self.start is not None and method in ("exact", "auto"):
            raise PyscoreError(f"The method {method!r} takes no start. Choose another, such as 'hc'.")
        limit = self.time_limit
        if limit is not None and not (is_number(limit) and limit > 0):
            raise PyscoreError(f"time_limit cannot be {limit!r}. It must be a number of seconds above 0.")
        vars(self).update(
            method=method,
            knowledge=as_knowledge(self.knowledge),
            seed=whole_number("seed", self.seed),
            start=None if self.start is None else as_graph(self.start),
            max_parents=None if self.max_parents is None else whole_number("max_parents", self.max_parents),
            restarts=None if self.restarts is None else whole_number("restarts", self.restarts),
        )

    def run(self, scorer: Scorer) -> Learned:
        found = self.arcs(scorer)
        for note in found.notes:
            warn(note)
        return Learned(scorer, found)

    def arcs(self, scorer: Scorer) -> SearchResult:
        """The search alone: no names, no total and no warnings."""
        refuse_own_rows(scorer)
        size, rules = len(scorer.names), rules_for(scorer, self.knowledge)
        cap = min(size - 1, row_cap(scorer), size if self.max_parents is None else self.max_parents)
        method, given = self._method(scorer, cap), self.start is not None
        start = np.empty((0, 2), np.int64)
        if given or self.knowledge:
            start = first_arcs(scorer, self.start, rules, cap, self.max_parents)
        usual, effort = (
            AUTO_BUDGET[scorer.binding.worth_swaps] if self.method == "auto" else (USUAL_RESTARTS, np.inf)
        )
        restarts, score = usual if self.restarts is None else self.restarts, scorer.score
        if method == "exact" and scorer.statistics.discrete.all():
            completed(scorer.statistics).counts.expect(2**size)
        # bnlearn's tolerance, or the rounding error of a sum over this many rows if that is more.
        tolerance = max(score.scale * 2.0**-26, 1e-13 * scorer.statistics.rows)
        total = size if method == "exact" else None
        with Job(f"Searching ({method})", total, time_limit=self.time_limit) as job:
            problem = Problem(
                scorer.binding, score.scale, score.equivalent, rules, cap, row_cap(scorer) + 1, tolerance, job
            )
            arcs, optimal = search(problem, method, start, given, Restarts(restarts, effort, self.seed))
        timed_out = job.timed_out and not optimal
        notes = tuple(self._notes(scorer, method, arcs, rules, timed_out))
        arcs, decided = arcs[np.lexsort(arcs.T[::-1])], np.full(len(arcs), not score.equivalent)
        if score.partly_equivalent:
            decided[:] = [scorer.leaning(scorer.names[tail], scorer.names[head]) for tail, head in arcs]
        return SearchResult(arcs, rules, method, optimal, timed_out, notes, decided)

    def _notes(
        self, scorer: Scorer, method: str, arcs: np.ndarray, rules: Rules, timed_out: bool
    ) -> Iterator[str]:
        if timed_out:
            yield f"The time limit of {self.time_limit:g} s ended the search, at the highest score so far."
        if scorer.binding.ranker is not None and method != "fges":
            yield f"Only 'fges' follows the gains that {scorer.score!r} defines. {method!r} compared scores."
        if row_cap_binds(scorer, arcs, rules, self.max_parents):
            each = ", counting each level but one as a parent" * bool(scorer.statistics.discrete.any())
            yield (
                f"With {scorer.statistics.rows:g} rows, a node may have at most {row_cap(scorer)} "
                f"parents{each}, and that limits this graph. Use more rows, fewer levels or a higher penalty."
            )

    def _method(self, scorer: Scorer, cap: int) -> str:
        size, method, discrete = len(scorer.names), self.method, bool(scorer.statistics.discrete.all())
        if method == "auto":
            method = automatic(size, cap, scorer.binding.seconds, discrete, scorer.score.equivalent)
        if method == "fges":
            require_equivalence(scorer.score, "FGES", "Use another method")
        limit = MOST_EXACT_DISCRETE if discrete and method == "exact" else MOST_VARIABLES.get(method, size)
        if size > limit:
            other = "boss" if method == "exact" else "fges"
            raise PyscoreError(
                f"The method {method!r} takes at most {limit:,} such variables, and there are {size:,}. "
                f"Use {other!r}, or fewer columns."
            )
        return method
