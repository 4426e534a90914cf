"""Learn a graph: check the request once, hand integers to a search, and name what comes back."""

from dataclasses import dataclass
from functools import cached_property
from html import escape
from numbers import Real
from typing import Any

import numpy as np

from pyscore._display import Displayed, Section
from pyscore._work import Job
from pyscore.errors import PyscoreError, suggestion, warn
from pyscore.graph import Graph, as_graph, as_knowledge
from pyscore.graph.edges import spelled
from pyscore.graph.pdag import compelled
from pyscore.graph.rules import Rules, allowed, arcs_of, flip, make_rules, pinned
from pyscore.report import GraphScore, require_equivalence
from pyscore.scorer import Scorer, bind
from pyscore.search.methods import (
    AUTO_RESTARTS,
    METHODS,
    MOST_EXACT_DISCRETE,
    MOST_VARIABLES,
    USUAL_RESTARTS,
    Request,
    automatic,
    search,
)
from pyscore.search.objective import Problem


def learn(
    data: Any,
    score: Any = None,
    method: str = "auto",
    knowledge: Any = None,
    max_parents: int | None = None,
    seed: int = 0,
    *,
    start: Any = None,
    restarts: int | None = None,
    time_limit: float | None = None,
    executor: Any = None,
) -> "Learned":
    """Search for the DAG with the highest score.

    method: "auto", "boss", "grasp", "fges", "hc", "tabu" or "exact".
    knowledge: a `Knowledge`, or the path of a Tetrad knowledge file.
    start: a graph to begin from.
    restarts: for "boss" and "grasp", about how many more runs' work to spend; 1 unless given.
    time_limit: seconds of searching, after which the best graph so far is returned.
    executor: a Dask client or `concurrent.futures` executor that reduces a streamed table.
    """
    request = Search(method, knowledge, max_parents, seed, start, restarts, time_limit)
    return request.run(bind(data, score, executor=executor))


def whole_number(name: str, value: Any, least: int = 0) -> int:
    numeric = isinstance(value, Real) and not isinstance(value, bool)
    if not (numeric and least <= value < 2**63 and value % 1 == 0):
        raise PyscoreError(f"{name} cannot be {value!r}. It must be a whole number from {least}.")
    return int(value)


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
        if limit is not None and (isinstance(limit, bool) or not isinstance(limit, Real) or not limit > 0):
            raise PyscoreError(f"time_limit cannot be {limit!r}. It must be a number of seconds above 0.")
        vars(self).update(
            method=method,
            knowledge=as_knowledge(self.knowledge),
            seed=whole_number("seed", self.seed),
            start=None if self.start is None else as_graph(self.start),
            max_parents=None if self.max_parents is None else whole_number("max_parents", self.max_parents),
            restarts=None if self.restarts is None else whole_number("restarts", self.restarts),
        )

    def run(self, scorer: Scorer) -> "Learned":
        found = self.arcs(scorer)
        for note in found.notes:
            warn(note)
        return Learned(scorer, found)

    def arcs(self, scorer: Scorer) -> "Found":
        """The search alone: no names, no total and no warnings."""
        score, binding, size = scorer.score, scorer.binding, len(scorer.names)
        rules = self._rules(scorer)
        row_cap = size if binding.widths is None else max(int(scorer.statistics.rows - 2) // 2, 0)
        cap = min(size - 1, row_cap, size if self.max_parents is None else self.max_parents)
        method = self._method(scorer, cap)
        start = self._start(scorer, rules, cap)
        uneven = binding.widths is not None and binding.widths.max() > 1
        ranked = binding.ranker is not None and method == "fges"
        sweeper = binding.ranker if ranked else binding.sweeper
        usual = AUTO_RESTARTS if self.method == "auto" else USUAL_RESTARTS
        restarts = usual if self.restarts is None else self.restarts
        total = size * max(1, 2 ** (size - 13)) if method == "exact" else None
        if method == "exact" and scorer.statistics.discrete.all():
            scorer.statistics.counts.expect(2**size)
        with Job(f"Searching ({method})", total, time_limit=self.time_limit) as job:
            problem = Problem(
                size=size,
                kernel=binding.kernel,
                sweeper=sweeper,
                ranked=ranked,
                scale=score.scale,
                # bnlearn's tolerance, or the rounding error of a sum over this many rows if that is more.
                tolerance=max(score.scale * 2.0**-26, 1e-13 * scorer.statistics.rows),
                rules=rules,
                demanding=bool(self.knowledge and len(arcs_of(rules.required))),
                max_parents=cap,
                widths=binding.widths if uneven and binding.widths is not None else np.empty(0, np.int64),
                max_width=row_cap + 1,
                best_prior=np.inf if binding.best_prior is None else float(binding.best_prior),
                seconds=binding.seconds / (1 if sweeper is None or ranked or method == "exact" else 10),
                threads=binding.threads,
                job=job,
            )
            given, timed = self.start is not None, self.time_limit is not None
            arcs, optimal = search(
                problem, Request(method, start, given, restarts, self.seed, score.equivalent, timed)
            )
        arcs = arcs[np.lexsort(arcs.T[::-1])]
        notes = []
        if timed_out := job.timed_out and not optimal:
            notes.append(
                f"The time limit of {self.time_limit:g} s ended the search. This is the best graph so far."
            )
        if binding.ranker is not None and not ranked:
            notes.append(
                f"The Nandy rule played no part: {method!r} compares scores. Only 'fges' ranks by gains."
            )
        if (
            binding.widths is not None
            and cap == row_cap < size - 1
            and np.bincount(arcs[:, 1], minlength=1).max() == cap
        ):
            notes.append(
                f"With {scorer.statistics.rows:g} rows, a node may have at most {cap} parents, and "
                "some have that many. Raise the penalty, or use ExtendedBic."
            )
        return Found(arcs, rules, method, optimal, timed_out, tuple(notes))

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

    def _rules(self, scorer: Scorer) -> Rules:
        names, downstream = scorer.names, scorer.binding.downstream
        rules = self.knowledge.rules(names) if self.knowledge else make_rules(len(names))
        if downstream is None:
            return rules
        rules = rules._replace(downstream=downstream, restrictive=True)
        for tail, head in arcs_of(rules.required).tolist():
            if not allowed(rules, tail, head) and not pinned(rules, tail, head):
                flip(rules.required, tail, head)
        return rules

    def _start(self, scorer: Scorer, rules: Rules, cap: int) -> np.ndarray:
        """The given graph, or else the empty one, with the required edges added."""
        names = scorer.names
        if self.start is None and not self.knowledge:
            return np.empty((0, 2), np.int64)
        given = Graph() if self.start is None else self.start.dag()
        for node in given.nodes:
            scorer.local(node)  # Refuses a node that is not a column.
        required = arcs_of(rules.required).tolist()
        edges = [*given.edges, *((names[t], names[h]) for t, h in required if pinned(rules, t, h))]
        try:
            rank = {name: at for at, name in enumerate(Graph(edges, names).order())}
        except PyscoreError as error:
            raise PyscoreError(f"The start and the required edges do not fit together. {error}") from None
        graph = Graph(
            edges + [(names[t], names[h]) for t, h in required if rank[names[t]] < rank[names[h]]], names
        )
        arcs = graph.indices(names)
        scorer.terms(((head, [tail]) for tail, head in arcs.tolist()), quiet=True)
        if barred := [
            edge for edge, arc in zip(graph.edges, arcs.tolist(), strict=True) if not allowed(rules, *arc)
        ]:
            raise PyscoreError(
                f"The start has {spelled(barred)}, which the knowledge rules out. Change one of them."
            )
        demanded = sorted({*map(tuple, required), *map(tuple, arcs.tolist())})
        demands = np.bincount([head for _, head in demanded], minlength=1)
        if demands.max() > cap:
            node = names[demands.argmax()]
            why = "max_parents is" if cap == self.max_parents else "so few rows allow only"
            raise PyscoreError(
                f"The required edges or the start give {node!r} {demands.max()} parents "
                f"({spelled([(names[tail], node) for tail, head in demanded if names[head] == node])}), "
                f"but {why} {cap}. Drop some."
            )
        GraphScore(scorer, graph)  # Refuses a start that has no score.
        return arcs


@dataclass(frozen=True)
class Found:
    """A search's answer in column positions."""

    arcs: np.ndarray
    rules: Rules
    method: str
    optimal: bool
    timed_out: bool
    notes: tuple[str, ...]

    def directed(self) -> np.ndarray:
        """Which arcs are directed in the CPDAG."""
        return compelled(len(self.rules.tier), self.arcs, self.rules)


class Learned(Displayed):
    """`dag` is the best graph found and `total` its score. `optimal` says that none scores higher."""

    def __init__(self, scorer: Scorer, found: Found) -> None:
        self._found, self.score = found, scorer.score
        self.dag = Graph.from_indices(scorer.names, found.arcs)
        self.result = GraphScore(scorer, self.dag)
        """The score of `dag` by node and by edge."""
        self.total, self.notes = self.result.total, scorer.notes + found.notes
        self.method, self.optimal, self.timed_out = found.method, found.optimal, found.timed_out

    @cached_property
    def cpdag(self) -> Graph:
        """The DAGs that are equivalent to `dag` and obey the knowledge."""
        return Graph.from_indices(self.dag.nodes, self._found.arcs, self._found.directed())

    @property
    def graph(self) -> Graph:
        """What the score can tell: the CPDAG, or the DAG if the score tells equivalent DAGs apart."""
        return self.cpdag if self.score.equivalent else self.dag

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        scored = self.result.to_dict()
        return {
            "total": self.total,
            "score": scored["score"],
            "method": self.method,
            "optimal": self.optimal,
            "timed_out": self.timed_out,
            "nodes": self.dag.nodes,
            "dag": self.dag.edges,
            "cpdag": {"edges": self.cpdag.edges, "undirected": self.cpdag.undirected},
            "notes": self.notes,
        }

    def _title(self) -> str:
        quality = "the best possible" if self.optimal else "the best found"
        return f"Total {self.total:.4f} under {self.score!r}: {quality}, by {self.method}"

    def text(self, most_rows: int | None = None) -> str:
        lines = str(self.graph).splitlines()
        shown = lines if most_rows is None or len(lines) <= most_rows else [*lines[:most_rows], "  ..."]
        return "\n\n".join(filter(None, [self._title(), "\n".join(shown), "\n".join(self.notes)]))

    def _describe(self) -> tuple[str, list[Section], tuple[str, ...]]:
        return self._title(), [], self.notes

    def _picture(self) -> str:
        if self.graph._repr_svg_() is None:
            return escape(repr(self.graph))
        return self.graph.to_svg(self.result.gains)
