"""What a search found, in positions and in names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

import numpy as np

from pyscore._display import Displayed, Section, on_rows
from pyscore.graph import Graph
from pyscore.graph.pdag import compelled
from pyscore.graph.rules import Rules, bit_matrix
from pyscore.report import GraphScore
from pyscore.scorer import Scorer


@dataclass(frozen=True)
class SearchResult:
    """A search's answer in column positions."""

    arcs: np.ndarray
    rules: Rules
    method: str
    optimal: bool
    timed_out: bool
    notes: tuple[str, ...]
    decided: np.ndarray
    """Which arcs the score tells from their reverse."""

    def directed(self) -> np.ndarray:
        """Which arcs are directed in the CPDAG."""
        return compelled(len(self.rules.tier), self.arcs, self.rules)

    def graph(self, names: Sequence[str]) -> Graph:
        """What the score can tell: the CPDAG, in which the arcs that it decides count as knowledge."""
        if self.decided.all():
            return Graph.from_indices(names, self.arcs)
        rules = self.rules
        if self.decided.any():
            decided = self.arcs[self.decided]
            required = rules.required & ~bit_matrix(len(names), decided[:, ::-1]) | bit_matrix(
                len(names), decided
            )
            rules = rules._replace(required=required, any_required=True)
        return Graph.from_indices(names, self.arcs, compelled(len(names), self.arcs, rules))


class Learned(Displayed):
    """`dag` is the graph found and `total` its score. `optimal` says that none scores higher."""

    def __init__(self, scorer: Scorer, found: SearchResult) -> None:
        self._found, self.score = found, scorer.score
        self.dag = Graph.from_indices(scorer.names, found.arcs)
        self.result = GraphScore(scorer, self.dag)
        """The score of `dag` by node and by edge."""
        self.total, self.rows, self.notes = self.result.total, self.result.rows, scorer.notes + found.notes
        self.method, self.optimal, self.timed_out = found.method, found.optimal, found.timed_out

    @cached_property
    def cpdag(self) -> Graph:
        """The DAGs that are equivalent to `dag` and obey the knowledge."""
        return Graph.from_indices(self.dag.nodes, self._found.arcs, self._found.directed())

    @cached_property
    def graph(self) -> Graph:
        """The CPDAG, with those further edges directed that the score tells from their reverse."""
        return self._found.graph(self.dag.nodes)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            "total": self.total,
            "score": self.score.to_dict(),
            "rows": self.rows,
            "method": self.method,
            "optimal": self.optimal,
            "timed_out": self.timed_out,
            "nodes": self.dag.nodes,
            "dag": self.dag.edges,
            "cpdag": {"edges": self.cpdag.edges, "undirected": self.cpdag.undirected},
            "notes": self.notes,
        }

    def _title(self) -> str:
        quality = "the highest-scoring graph" if self.optimal else "the highest found"
        return f"Total {self.total:.4f} under {self.score!r}{on_rows(self.rows)}: {quality}, by {self.method}"

    def text(self, most_rows: int | None = None) -> str:
        lines = str(self.graph).splitlines()
        shown = lines if most_rows is None or len(lines) <= most_rows else [*lines[:most_rows], "  ..."]
        return "\n\n".join(filter(None, [self._title(), "\n".join(shown), "\n".join(self.notes)]))

    def _describe(self) -> tuple[str, list[Section], tuple[str, ...]]:
        return self._title(), [], self.notes

    def _picture(self) -> str:
        return self.graph._repr_svg_(self.result.gains) or escape(repr(self.graph))
