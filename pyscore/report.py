"""The score of a whole graph, by node and by edge."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pyscore._display import Displayed, Section, frame, on_rows, records
from pyscore.errors import PyscoreError, listed, suggestion, warn
from pyscore.graph import Graph
from pyscore.graph.edges import parent_lists
from pyscore.scorer import SCORE, SINGULAR, Scorer
from pyscore.scores import Score
from pyscore.scores.base import Counterpart, Families, NoCounterpart
from pyscore.stats.statistics import Statistics

if TYPE_CHECKING:
    import polars as pl

_TOOLS = {"tetrad": "Tetrad", "bnlearn": "bnlearn"}
_TERMS = ("log_likelihood", "parameters", "penalty", "prior", "score")
_NODE_COLUMNS = {"node": str, "parents": list[str]} | dict.fromkeys(_TERMS, float)
_EDGE_COLUMNS = {"tail": str, "head": str, "gain": float}
_SMALLEST_SPREAD_IN_BNLEARN = 1.3e-4  # It takes a parent with a smaller standard deviation for a constant.


class _NoSuchScore(NoCounterpart):
    """The tool lacks the score under any setting, as it does most of those that the default chooses."""

    def __str__(self) -> str:
        mixed = ", ConditionalGaussianBic for a mix of the two" * (self.args[0] == "bnlearn")
        return (
            f"{super().__str__()} Name a score that it has, such as SemBic for measurements, "
            f"DiscreteBic for categories{mixed}."
        )


def require_equivalence(score: Score, needed_for: str, remedy: str) -> None:
    if not score.equivalent:
        raise PyscoreError(
            f"{type(score).__name__} is not score-equivalent: it tells apart DAGs that {needed_for} "
            f"treats as one. {remedy}, or choose a score such as BDeu."
        )


class GraphScore(Displayed):
    """`total` is the sum of the scores in `nodes`. `dag` is the DAG that was scored."""

    def __init__(self, scorer: Scorer, graph: Graph, unused: Sequence[str] = ()) -> None:
        self.scorer, self.score, self.graph, self.unused = scorer, scorer.score, graph, tuple(unused)
        notes = list(scorer.notes)
        if not graph.is_dag:
            if not self.score.partly_equivalent:
                require_equivalence(self.score, "a CPDAG", "Give a DAG")
            notes.append("Undirected edges were scored as directed in a consistent DAG.")
        if unused:
            notes.append(f"Not in the graph, and so playing no part: {listed(unused)}.")
        self.dag, self.notes = scorer.dag_of(graph), tuple(notes)
        arcs = self.dag.indices(scorer.names)
        self._arcs, self._parents = arcs.tolist(), parent_lists(len(scorer.names), arcs)
        self._terms = scorer.terms(enumerate(self._parents))
        self.total, self.rows = math.fsum(self._terms[:, SCORE].tolist()), scorer.statistics.rows

    @cached_property
    def node_rows(self) -> list[tuple[Any, ...]]:
        """The rows of `nodes`, without polars."""
        names = self.scorer.names
        return [
            (name, [names[parent] for parent in parents], *terms[1:SINGULAR], terms[SCORE])
            for name, parents, terms in zip(names, self._parents, self._terms.tolist(), strict=True)
        ]

    @cached_property
    def gains(self) -> dict[tuple[str, str], float]:
        """By edge: how far the total would fall without it."""
        without = [
            (head, [other for other in self._parents[head] if other != tail]) for tail, head in self._arcs
        ]
        falls = (
            self._terms[[head for head, _ in without], SCORE]
            - self.scorer.terms(without, quiet=True)[:, SCORE]
        )
        return dict(zip(self.dag.edges, falls.tolist(), strict=True))

    @property
    def nodes(self) -> "pl.DataFrame":
        """Per node: its parents, log-likelihood, parameter count, penalty, prior and score."""
        return frame(_NODE_COLUMNS, self.node_rows)

    @property
    def edges(self) -> "pl.DataFrame":
        """Per edge: its `gain`, which is what removing it would cost."""
        return frame(_EDGE_COLUMNS, [(*edge, gain) for edge, gain in self.gains.items()])

    def reported_by(self, tool: str) -> float:
        """The total that "tetrad" (7.6.10) or "bnlearn" (5.1) prints. It raises if there is none."""
        return math.fsum(self.counterpart(tool).values.tolist())

    def counterpart(self, tool: str) -> Counterpart:
        """A tool's value for each of `nodes`, and its matching arguments."""
        if (name := _TOOLS.get(str(tool).casefold())) is None:
            raise PyscoreError(f"There is no conversion to {tool!r}. {suggestion(tool, _TOOLS)}")
        conversion = f"in_{name.casefold()}"
        if getattr(type(self.score), conversion) is getattr(Score, conversion):
            raise _NoSuchScore(name, type(self.score).__name__)
        statistics = self.scorer.statistics
        if statistics.missing.estimated:
            return self._on_complete_rows(name).counterpart(tool)
        families = Families(
            statistics, self._parents, self._terms[:, SCORE].copy(), bool(self._terms[:, SINGULAR].any())
        )
        if not statistics.missing.complete:
            raise NoCounterpart(name, f"missing={statistics.missing!r}")
        if statistics.has_sampling_weights:
            raise NoCounterpart(name, "sampling weights")
        if name == "Tetrad":
            return self.score.in_tetrad(families)
        counterpart = self.score.in_bnlearn(families)
        self._check_for_bnlearn()
        return counterpart

    def _on_complete_rows(self, tool: str) -> "GraphScore":
        """Neither tool estimates missing values."""
        dataset = self.scorer.statistics.dataset
        complete = dataset.complete_rows()
        if not complete.length:
            raise NoCounterpart(tool, "a table with no complete row")
        warn(f"This is what {tool} gives for the {complete.length:,} complete rows, of {dataset.length:,}.")
        return GraphScore(Scorer(self.score, Statistics(complete)), self.dag)

    def _check_for_bnlearn(self) -> None:
        statistics = self.scorer.statistics
        for position, (name, levels) in enumerate(zip(statistics.names, statistics.levels, strict=True)):
            if levels is not None and len(levels) == 1:
                raise NoCounterpart("bnlearn", f"a column with one level, as {name!r} is")
            regressor = levels is None and self.dag.children(name)
            if regressor and statistics.deviation(position) < _SMALLEST_SPREAD_IN_BNLEARN:
                raise NoCounterpart("bnlearn", f"a parent that varies as little as {name!r}")

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            "total": self.total,
            "score": self.score.to_dict(),
            "rows": self.rows,
            "nodes": records(_NODE_COLUMNS, self.node_rows),
            "edges": records(_EDGE_COLUMNS, ((*edge, gain) for edge, gain in self.gains.items())),
            "unused": list(self.unused),
            "notes": list(self.notes),
        }

    def _describe(self) -> tuple[str, list[Section], tuple[str, ...]]:
        title = f"Total {self.total:.4f} under {self.score!r}{on_rows(self.rows)}"
        nodes = [
            (name, ", ".join(parents), fit, int(count) if count < 1e12 else count, *rest)
            for name, parents, fit, count, *rest in self.node_rows
        ]
        edges = [
            (f"{tail} -> {head}", self.gains[tail, head])
            for tail, head in sorted(self.gains, key=self.gains.__getitem__, reverse=True)
        ]
        header = [name.replace("_", "-") for name in _NODE_COLUMNS]
        return title, [Section(header, nodes), Section(("edge", "cost of removing"), edges)], self.notes

    def _picture(self) -> str:
        return self.dag._repr_svg_(self.gains) or ""
