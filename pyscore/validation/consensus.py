"""One graph from many resamples' votes on its edges."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pyscore.errors import PyscoreError
from pyscore.graph import Graph
from pyscore.graph.edges import Edge


class Votes(NamedTuple):
    forward: int
    backward: int
    undirected: int

    @property
    def total(self) -> int:
        return sum(self)

    @property
    def direction(self) -> float:
        return (self.forward + self.undirected / 2) / self.total

    def reversed(self) -> "Votes":
        return Votes(self.backward, self.forward, self.undirected)


def consensus(nodes: Sequence[str], votes: Mapping[Edge, Votes]) -> Graph:
    """Each edge in its commonest state. Where those would make a cycle, its weakest edge is left out."""
    leaning = dict(
        ((a, b), own) if (own.forward, b) > (own.backward, a) else ((b, a), own.reversed())
        for (a, b), own in votes.items()
    )
    children: dict[str, list[str]] = {node: [] for node in nodes}
    edges, links = [], []
    for tail, head in sorted(leaning, key=lambda edge: (-leaning[edge].total, -leaning[edge].forward, edge)):
        own = leaning[tail, head]
        if own.forward <= max(own.backward, own.undirected):
            links.append((tail, head))
        elif not _leads(children, head, tail):
            children[tail].append(head)
            edges.append((tail, head))
    return _extendable(nodes, edges, links)


def _leads(children: Mapping[str, list[str]], start: str, goal: str) -> bool:
    seen, todo = {start}, [start]
    while todo and goal not in seen:
        fresh = set(children[todo.pop()]) - seen
        seen |= fresh
        todo += fresh
    return goal in seen


def _extendable(nodes: Sequence[str], edges: list[Edge], links: list[Edge]) -> Graph:
    """The graph, with some links directed if no DAG would fit it otherwise."""
    if _dag(nodes, edges, links):
        return Graph(edges, nodes, links)
    dag, fitting = Graph(sorted(edges), sorted(nodes)), list[Edge]()
    for link in links:
        if extended := _dag(dag.nodes, edges, [*fitting, link]):
            dag, fitting = extended, [*fitting, link]
    rank = {node: at for at, node in enumerate(dag.order())}
    arcs = [(a, b) if rank[a] < rank[b] else (b, a) for a, b in links]
    free = set(map(frozenset, Graph(edges + arcs, nodes).cpdag().undirected))
    return Graph(
        edges + [arc for arc in arcs if frozenset(arc) not in free],
        nodes,
        [arc for arc in arcs if frozenset(arc) in free],
    )


def _dag(nodes: Sequence[str], edges: list[Edge], links: list[Edge]) -> Graph | None:
    try:
        return Graph(edges, nodes, links).dag()
    except PyscoreError:
        return None
