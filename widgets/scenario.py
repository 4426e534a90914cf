"""What the user has asked to see, as one immutable value."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from pyscore.errors import PyscoreError
from pyscore.graph import Graph, Knowledge, as_graph
from pyscore.graph.edges import Edge
from pyscore.learning import Search
from pyscore.learning.default import Default, choose_score
from pyscore.scores import SCORES, Score, as_score
from pyscore.scores.parameters import Columns
from pyscore.table import Table, as_table
from pyscore.table.description import describe
from pyscore.widgets.origin import Origin

MOST_NODES = 1000  # A browser redraws larger pictures too slowly to explore them.


@dataclass(frozen=True, eq=False)
class Scenario:
    origin: Origin
    table: Table
    """The origin's, with the kinds that are `declared`."""
    columns: tuple[str, ...]
    score: Score
    search: Search
    """Its knowledge is about the whole table."""
    graph: Graph | None
    """The graph to score, or None to learn one."""
    default: Default | None = None
    """How the score was chosen, if none was named."""
    declared: Mapping[str, str] = field(default_factory=dict)
    """By column: "discrete" or "continuous", where that was set here."""
    left_out: frozenset[str] = frozenset()
    """The columns that a search does not get."""
    pins: Mapping[str, Graph] = field(default_factory=dict)
    before: "Scenario | None" = None
    """What undo returns to."""
    sets_score: bool = False
    """Whether the step from `before` changed the score, so that undo must change it back."""

    @property
    def problem(self) -> tuple[Any, ...]:
        """All that the graph on screen and its total depend on."""
        return self.table, self.columns, self.score, self.search, self.graph

    @cached_property
    def knowledge(self) -> Knowledge:
        """The rules about these columns."""
        whole, used = self.search.knowledge, set(self.columns)
        if self.uses_every_column:
            return whole

        def within(edges: Iterable[Edge]) -> list[Edge]:
            return list(filter(used.issuperset, edges))

        tiers = [[name for name in tier if name in used] for tier in whole.tiers]
        return Knowledge(
            within(whole.required),
            within(whole.forbidden),
            tiers,
            whole.forbid_within,
            joined=within(whole.joined),
        )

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
        used, lists = set(self.columns), column_lists(self.score)
        narrowed = {name: filter(used.__contains__, names) for name, names in lists.items() if names}
        return self.score.replace(**narrowed) if narrowed else self.score

    @property
    def follows_default(self) -> bool:
        """Whether the score still reads the columns as the default chose to."""
        if self.default is None or type(self.default.score) is not type(self.score):
            return False
        return column_lists(self.default.score) == column_lists(self.score)

    def step(self, **changes: Any) -> Self:
        """A change that can be undone."""
        sets_score = changes.get("score", self.score) != self.score
        return replace(self, **changes, before=self, sets_score=sets_score)

    def undone(self) -> "Scenario":
        if self.before is None:
            return self
        return self.before if self.sets_score else self.before.with_score(self.score)

    def with_score(self, score: Any) -> Self:
        return replace(self, score=as_score(score))

    def with_method(self, method: str) -> Self:
        return self.with_graph(None, search=replace(self.search, method=method))

    def with_graph(self, graph: Any, **changes: Any) -> Self:
        """A graph is scored on its own columns. A search gets all that are not left out."""
        graph = None if graph is None else as_graph(graph)
        if graph is None and self.graph is not None and "left_out" not in changes:
            changes["left_out"] = self.left_out | self._unreadable_columns()
        columns = columns_for(self.table, graph, changes.get("left_out", self.left_out))
        changed = self.step(graph=graph, columns=columns, **changes)
        unfit = changed.needs_equivalence and not self.score.equivalent
        if self.default is None or (columns == self.columns and not unfit):
            return changed
        if not self.follows_default:
            return replace(changed, default=self.default if columns == self.columns else None)
        default = choose_score(self.table, columns, equivalent=changed.needs_equivalence)
        score = with_settings_of(default.score, self.score, unless=self.default.score)
        return replace(changed, default=default, score=score, sets_score=True)

    def _unreadable_columns(self) -> set[str]:
        """Such as names or dates, which a fixed graph did without."""
        if self.uses_every_column or len(self.table.names) > MOST_NODES:
            return set()
        lines = describe(self.table._source, self.table._options._replace(exclude=frozenset(self.columns)))
        return {line.column for line in lines if line.kind == "refused"} & set(self.table.names)

    @property
    def needs_equivalence(self) -> bool:
        return self.graph is None and self.search.method == "fges"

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
    origin, columns = Origin(data, table), columns_for(table, graph, frozenset())
    search = Search(method, knowledge, seed=seed)
    search = replace(search, knowledge=search.knowledge.among(table.names))
    if score is not None:
        return Scenario(origin, table, columns, as_score(score), search, graph)
    default = choose_score(table, columns, equivalent=graph is None and search.method == "fges")
    return Scenario(origin, table, columns, default.score, search, graph, default)


def column_lists(score: Score) -> dict[str, tuple[str, ...] | None]:
    return {name: getattr(score, name) for name, one in score.parameters.items() if isinstance(one, Columns)}


def with_settings_of(score: Score, other: Score, unless: Score) -> Score:
    """The score with the other's settings that it shares, but for those that `unless` has too."""
    shared = other.parameters.keys() & score.parameters.keys()
    return score.replace(
        **{name: getattr(other, name) for name in shared if getattr(other, name) != getattr(unless, name)}
    )


def columns_for(table: Table, graph: Graph | None, left_out: frozenset[str]) -> tuple[str, ...]:
    columns = table.select(
        [one for one in table.names if one not in left_out] if graph is None else graph.nodes
    )
    if len(columns) > MOST_NODES:
        raise PyscoreError(
            f"The explorer draws at most {MOST_NODES:,} variables, and there are {len(columns):,}. "
            "Choose some with Table(..., columns=[...])."
        )
    return columns
