"""What the user has asked to see, as one immutable value."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from pyscore.errors import PyscoreError
from pyscore.graph import Graph, Knowledge, as_graph
from pyscore.learning import Search
from pyscore.learning.default import Default, choose_score
from pyscore.scores import SCORES, Score, as_score
from pyscore.scores.parameters import Columns
from pyscore.table import Table, as_table

MOST_NODES = 1000  # A browser redraws larger pictures too slowly to explore them.


@dataclass(frozen=True, eq=False)
class Scenario:
    table: Table
    columns: tuple[str, ...]
    score: Score
    search: Search
    graph: Graph | None
    """The graph to score, or None to learn one."""
    default: Default | None = None
    """How the first score was chosen, if none was named."""
    before: "Scenario | None" = None
    """What undo returns to."""

    @property
    def knowledge(self) -> Knowledge:
        """The rules about these columns."""
        return self.search.knowledge

    @property
    def uses_every_column(self) -> bool:
        return self.columns == self.table.names

    @property
    def narrow_table(self) -> Table:
        """The table, for calls that use every column."""
        return self.table if self.uses_every_column else Table(self.table, columns=self.columns)

    @property
    def narrow_score(self) -> Score:
        """The score for `narrow_table`, which would refuse the name of any other column."""
        used, lists = set(self.columns), _column_lists(self.score)
        narrowed = {name: filter(used.__contains__, names) for name, names in lists.items() if names}
        return self.score.replace(**narrowed) if narrowed else self.score

    @property
    def explanation(self) -> tuple[str, ...]:
        """Why the score was chosen, for as long as it reads the same columns in the same way."""
        default = self.default
        if default is None or type(default.score) is not type(self.score):
            return ()
        same = default.statistics.names == self.columns
        return default.notes if same and _column_lists(default.score) == _column_lists(self.score) else ()

    def with_score(self, score: Any) -> Self:
        return replace(self, score=as_score(score))

    def with_method(self, method: str) -> Self:
        return replace(self.with_graph(None), search=replace(self.search, method=method))

    def with_graph(self, graph: Any, knowledge: Knowledge | None = None) -> Self:
        """A step that can be undone."""
        graph = None if graph is None else as_graph(graph)
        columns = self.columns if graph is None else _columns(self.table, graph)
        rules = (self.knowledge if knowledge is None else knowledge).among(columns)
        search = replace(self.search, knowledge=rules)
        return replace(self, columns=columns, graph=graph, search=search, before=self)

    def undone(self) -> "Scenario":
        return self if self.before is None else self.before.with_score(self.score)

    def fitting_scores(self) -> list[type[Score]]:
        """The registered scores that accept these columns."""
        fitting = []
        for kind in SCORES.values():
            with suppress(PyscoreError):
                statistics = kind().statistics(self.table, self.columns, None)
                # Preparing can copy a large table, and refuses only covariances and missing="available".
                if not statistics.has_rows or statistics.missing.per_family:
                    kind().prepare(statistics)
                fitting.append(kind)
        return fitting


def first_scenario(data: Any, graph: Any, score: Any, method: str, knowledge: Any, seed: int) -> Scenario:
    table, graph = as_table(data), None if graph is None else as_graph(graph)
    columns = _columns(table, graph)
    search = Search(method, knowledge, seed=seed)
    search = replace(search, knowledge=search.knowledge.among(columns))
    if score is not None:
        return Scenario(table, columns, as_score(score), search, graph)
    default = choose_score(table, columns, equivalent=graph is None and search.method == "fges")
    return Scenario(table, columns, default.score, search, graph, default)


def _column_lists(score: Score) -> dict[str, tuple[str, ...] | None]:
    return {name: getattr(score, name) for name, one in score.parameters.items() if isinstance(one, Columns)}


def _columns(table: Table, graph: Graph | None) -> tuple[str, ...]:
    columns = table.select(None if graph is None else graph.nodes)
    if len(columns) > MOST_NODES:
        raise PyscoreError(
            f"The explorer draws at most {MOST_NODES:,} variables, and there are {len(columns):,}. "
            "Choose some with Table(..., columns=[...])."
        )
    return columns
