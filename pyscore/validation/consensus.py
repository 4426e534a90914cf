"""One graph from many resamples' votes on its edges."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pyscore.errors import PyscoreError
from pyscore.graph import Graph
from pyscore.graph.edges import Edge

CLEAR_DIRECTION = 0.75
"""Halfway from the direction of an edge that is always undirected, 0.5, to that of one that never is."""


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
    """Each edge, directed if its direction is clear. A cycle of those loses its weakest edge."""
    leaning = dict(
        ((a, b), own) if (own.forward, b) > (own.backward, a) else ((b, a), own.reversed())
        for (a, b), own in votes.items()
    )
    children: dict[str, list[str]] = {node: [] for node in nodes}
    edges, links = [], []
    for tail, head in sorted(leaning, key=lambda edge: (-leaning[edge].total, -leaning[edge].forward, edge)):
        if leaning[tail, head].direction <= CLEAR_DIRECTION:
            links.append((tail, head))
        elif not _leads(children, head, tail):
            children[tail].append(head)
            edges.append((tail, head))
    if _has_dag(nodes, edges, links):
        return Graph(edges, nodes, links)
    arcs = []
    for link in sorted(links, key=lambda link: -leaning[link].direction):
        tail, head = link[::-1] if _leads(children, *link[::-1]) else link
        children[tail].append(head)
        arcs.append((tail, head))
    return _undirected_where_possible(nodes, edges, arcs[::-1])


def _leads(children: Mapping[str, list[str]], start: str, goal: str) -> bool:
    seen, todo = {start}, [start]
    while todo and goal not in seen:
        fresh = set(children[todo.pop()]) - seen
        seen |= fresh
        todo += fresh
    return goal in seen


def _undirected_where_possible(nodes: Sequence[str], edges: list[Edge], doubtful: list[Edge]) -> Graph:
    """The DAG of both lists, with the `doubtful` edges undirected, in their order, while some DAG fits."""
    dag = Graph(edges + doubtful, nodes)

    def collides(tail: str, head: str) -> bool:
        return bool(set(dag.parents(head)) - {tail, *dag.parents(tail), *dag.children(tail)})

    arcs, links = [arc for arc in doubtful if collides(*arc)], [arc for arc in doubtful if not collides(*arc)]
    for arc in list(arcs):
        if _has_dag(nodes, edges + (others := [other for other in arcs if other != arc]), [*links, arc]):
            arcs, links = others, [*links, arc]
    return Graph(edges + arcs, nodes, links)


def _has_dag(nodes: Sequence[str], edges: list[Edge], links: list[Edge]) -> bool:
    try:
        Graph(edges, nodes, links).dag()
    except PyscoreError:
        return False
    return True
