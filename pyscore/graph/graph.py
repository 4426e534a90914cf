"""An immutable graph of named nodes: a DAG, or a partly directed graph such as a CPDAG."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from pyscore._names import name_of
from pyscore.errors import PyscoreError, listed, suggestion
from pyscore.graph.drawing.scene import arrange
from pyscore.graph.drawing.strokes import as_widths
from pyscore.graph.drawing.svg import draw
from pyscore.graph.edges import Edge, as_edges, as_names, ends_of, spelled, summary, topological
from pyscore.graph.knowledge import Knowledge, KnowledgeLike, as_knowledge
from pyscore.graph.pdag import compelled, extend

if TYPE_CHECKING:
    import networkx

MOST_IN_REPR = 12  # nodes or edges, which fill a few lines
# A larger picture cannot be read in a notebook, and takes seconds to lay out.
MOST_NODES_DISPLAYED = 300
MOST_EDGES_DISPLAYED = 1000


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Graph:
    """Directed edges without a cycle, and perhaps undirected ones. Equality ignores order.

    `nodes` is needed only for nodes without an edge, or to fix their order.

    >>> Graph([("a", "b"), ("b", "c")]).cpdag()
    Graph([], undirected=[('a', 'b'), ('b', 'c')])
    """

    nodes: tuple[str, ...]
    edges: tuple[Edge, ...]
    undirected: tuple[Edge, ...]

    def __init__(
        self,
        edges: Iterable[Sequence[str]] = (),
        nodes: Iterable[str] | None = None,
        undirected: Iterable[Sequence[str]] = (),
    ) -> None:
        arcs = as_edges(edges, "edges")
        links: dict[frozenset[str], Edge] = {}
        for link in as_edges(undirected, "undirected"):
            links.setdefault(frozenset(link), link)
        used = ends_of([*arcs, *links.values()])
        names = used if nodes is None else as_names(nodes, "nodes")
        _check_nodes(names, used)
        topological(names, arcs)
        if loops := [link for ends, link in links.items() if len(ends) == 1]:
            raise PyscoreError(f"An edge cannot join a node to itself. Remove {spelled(loops, '--')}.")
        if twice := [arc for arc in arcs if frozenset(arc) in links]:
            raise PyscoreError(f"Both directed and undirected: {spelled(twice)}. Keep one of the two.")
        vars(self).update(nodes=names, edges=arcs, undirected=tuple(links.values()))

    @classmethod
    def from_indices(
        cls, names: Sequence[str], arcs: np.ndarray, directed: np.ndarray | None = None
    ) -> Graph:
        """From (tail, head) rows of positions in `names`, and a mask of those directed. Checks nothing."""
        pairs = [(names[tail], names[head]) for tail, head in arcs.tolist()]
        mask = np.ones(len(pairs), bool) if directed is None else directed
        graph = object.__new__(cls)
        vars(graph).update(
            nodes=tuple(names), edges=tuple(compress(pairs, mask)), undirected=tuple(compress(pairs, ~mask))
        )
        return graph

    def indices(self, names: Sequence[str]) -> np.ndarray:
        """The directed edges as (tail, head) rows of positions in `names`."""
        return _positions(self.edges, names)

    @property
    def is_dag(self) -> bool:
        return not self.undirected

    def parents(self, node: str) -> tuple[str, ...]:
        """The tails of the directed edges into `node`."""
        return tuple(self._family(node)[0])

    def children(self, node: str) -> tuple[str, ...]:
        """The heads of the directed edges out of `node`."""
        return tuple(self._family(node)[1])

    def order(self) -> tuple[str, ...]:
        """The nodes, each after its parents."""
        return topological(self.nodes, self.edges)

    def dag(self) -> Graph:
        """This graph with its undirected edges directed, adding no cycle and no v-structure."""
        if self.is_dag:
            return self
        # Sorted, so that equal graphs give the same DAG.
        names = sorted(self.nodes)
        links = sorted((min(link), max(link)) for link in self.undirected)
        arcs = extend(len(names), _positions(sorted(self.edges), names), _positions(links, names))
        if arcs is None:
            raise PyscoreError(
                f"No DAG fits this graph: every way to direct {spelled(self.undirected, '--')} makes a "
                "cycle or a new v-structure. Direct or remove some of these edges."
            )
        return self.from_indices(self.nodes, self.from_indices(names, arcs).indices(self.nodes))

    def cpdag(self, knowledge: KnowledgeLike = None) -> Graph:
        """The equivalence class. An edge is directed if its DAGs that obey `knowledge` all agree."""
        if knowledge is None:
            dag, rules = self.dag(), None
        else:
            known = as_knowledge(knowledge).among(self.nodes)
            dag, rules = self._dag_obeying(known), known.rules(self.nodes)
        arcs = dag.indices(self.nodes)
        return self.from_indices(self.nodes, arcs, compelled(len(self.nodes), arcs, rules))

    def dag_within(self, allows: Callable[[str, str], bool]) -> Graph:
        """Like `dag`, with an undirected edge pointing the one way that `allows(tail, head)` permits."""
        if self.is_dag:
            return self
        settled, free = list(self.edges), []
        for a, b in self.undirected:
            if allows(a, b) == allows(b, a):
                free.append((a, b))
            else:
                settled.append((a, b) if allows(a, b) else (b, a))
        dag = Graph(settled, self.nodes, free).dag()
        if len(free) < len(self.undirected) and dag.cpdag() != self.cpdag():
            raise PyscoreError(
                f"The knowledge or the score directs {spelled(settled[len(self.edges) :])}, which makes a "
                "v-structure that the graph lacks. Change one of them."
            )
        return dag

    def _dag_obeying(self, knowledge: Knowledge) -> Graph:
        dag = self.dag_within(knowledge.allows)
        if broken := [edge for edge in dag.edges if not knowledge.allows(*edge)]:
            raise PyscoreError(
                f"The knowledge rules out {spelled(broken)}. Change the graph or the knowledge."
            )
        return dag

    def arcs(self) -> tuple[Edge, ...]:
        """All edges as (tail, head) pairs, with an undirected edge listed both ways."""
        return (*self.edges, *(arc for a, b in self.undirected for arc in ((a, b), (b, a))))

    def to_networkx(self) -> networkx.DiGraph:
        """A `DiGraph`, in which an undirected edge runs both ways."""
        import networkx

        graph = networkx.DiGraph()
        graph.add_nodes_from(self.nodes)
        graph.add_edges_from(self.arcs())
        return graph

    @classmethod
    def from_networkx(cls, graph: networkx.Graph) -> Graph:
        """An edge that runs both ways is undirected, as are all edges of an undirected graph."""
        if not graph.is_directed():
            return cls(nodes=graph.nodes, undirected=graph.edges())
        return cls.from_arcs(graph.edges(), graph.nodes)

    @classmethod
    def from_arcs(cls, arcs: Iterable[Sequence[str]], nodes: Iterable[str] | None = None) -> Graph:
        """From pairs among which an undirected edge is listed both ways, as bnlearn lists it."""
        pairs = as_edges(arcs, "arcs")
        mutual = {(head, tail) for tail, head in pairs if tail != head}.intersection(pairs)
        return cls(
            [pair for pair in pairs if pair not in mutual],
            ends_of(pairs) if nodes is None else nodes,
            [pair for pair in pairs if pair in mutual],
        )

    def to_svg(self, widths: Any = None, *, title: str | None = None) -> str:
        """A drawing in layers. The larger an edge's value in `widths`, the wider its line."""
        return draw(arrange(self), as_widths(widths), title)

    def _repr_svg_(self, widths: Any = None) -> str | None:
        """None, for a graph too large to read, has a notebook show the repr instead."""
        too_many_edges = len(self.edges) + len(self.undirected) > MOST_EDGES_DISPLAYED
        return None if too_many_edges or len(self.nodes) > MOST_NODES_DISPLAYED else self.to_svg(widths)

    @cached_property
    def _families(self) -> dict[str, tuple[list[str], list[str]]]:
        families: dict[str, tuple[list[str], list[str]]] = {node: ([], []) for node in self.nodes}
        for tail, head in self.edges:
            families[head][0].append(tail)
            families[tail][1].append(head)
        return families

    def _family(self, node: str) -> tuple[list[str], list[str]]:
        node = name_of(node)
        if node not in self._families:
            raise PyscoreError(f"The graph has no node {node!r}. {suggestion(node, self.nodes)}")
        return self._families[node]

    @cached_property
    def _key(self) -> tuple[frozenset[Any], ...]:
        return frozenset(self.nodes), frozenset(self.edges), frozenset(map(frozenset, self.undirected))

    def __eq__(self, other: object) -> bool:
        return self._key == other._key if isinstance(other, Graph) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key)

    def _isolated(self) -> list[str]:
        joined = set(ends_of(self.edges + self.undirected))
        return [node for node in self.nodes if node not in joined]

    def __repr__(self) -> str:
        if max(len(self.nodes), len(self.edges) + len(self.undirected)) > MOST_IN_REPR:
            return f"<{summary(self)}>"
        nodes = f", nodes={list(self.nodes)}" if self._isolated() else ""
        undirected = f", undirected={list(self.undirected)}" if self.undirected else ""
        return f"Graph({list(self.edges)}{nodes}{undirected})"

    def __str__(self) -> str:
        rank = {node: position for position, node in enumerate(self.nodes)}
        rows = [(a, "->", b) for a, b in self.edges] + [(a, "--", b) for a, b in self.undirected]
        rows.sort(key=lambda row: (rank[row[0]], rank[row[2]]))
        width = max((len(row[0]) for row in rows), default=0)
        lines = [summary(self), *(f"  {a:<{width}} {arrow} {b}" for a, arrow, b in rows)]
        if isolated := self._isolated():
            lines.append(f"  No edges: {', '.join(isolated)}")
        return "\n".join(lines)


def _check_nodes(names: Sequence[str], used: Iterable[str]) -> None:
    counts = Counter(names)
    if repeated := [name for name, count in counts.items() if count > 1]:
        raise PyscoreError(f"The nodes list {listed(repeated)} more than once. Give each its own name.")
    for name in used:
        if name not in counts:
            hint = suggestion(name, names) if names else "Add it to them."
            raise PyscoreError(f"An edge names {name!r}, which is not among the nodes. {hint}")


def _positions(edges: Iterable[Edge], names: Sequence[str]) -> np.ndarray:
    position = {name: index for index, name in enumerate(names)}
    try:
        return np.array([position[name] for edge in edges for name in edge], np.int64).reshape(-1, 2)
    except KeyError as error:
        name = error.args[0]
        raise PyscoreError(f"The graph's node {name!r} is not a column. {suggestion(name, names)}") from None
