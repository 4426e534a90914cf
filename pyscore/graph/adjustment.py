"""What to adjust for, so that a regression gives one variable's total effect on another.

In a DAG that is the optimal set of Henckel, Perković and Maathuis (2022). With undirected edges it depends
only on which way those at the treatment point, so each valid way is tried (Witte and others 2020).
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from pyscore.errors import PyscoreError
from pyscore.graph.edges import Edge
from pyscore.graph.graph import Graph

MOST_WAYS = 1024  # Ten neighbours that are all joined to one another give so many.


class Adjustment(NamedTuple):
    variables: tuple[str, ...] | None
    """None if no directed path leads from the treatment to the outcome."""
    assumed: tuple[Edge, ...] = ()
    """The directions of undirected edges at the treatment that all DAGs with this set share."""


def adjustments(graph: Graph, treatment: str, outcome: str) -> list[Adjustment]:
    """One for each effect that the graph's DAGs allow."""
    graph.dag()  # It refuses a graph that has none.
    found: dict[tuple[str, ...] | None, tuple[Edge, ...]] = {}
    for arcs, dag in _ways(graph, treatment):
        variables = optimal_set(dag, treatment, outcome)
        found[variables] = tuple(arc for arc in found.get(variables, arcs) if arc in arcs)
    return [Adjustment(*pair) for pair in found.items()]


def optimal_set(dag: Graph, treatment: str, outcome: str) -> tuple[str, ...] | None:
    """The parents of the nodes on directed paths from the treatment, less those nodes themselves."""
    on_paths = _reached(treatment, dag.children) & _reached(outcome, dag.parents)
    if not on_paths:
        return None
    parents = {parent for node in on_paths - {treatment} for parent in dag.parents(node)} - on_paths
    return tuple(node for node in dag.nodes if node in parents)


def _reached(start: str, following: Callable[[str], Iterable[str]]) -> set[str]:
    reached, waiting = {start}, [start]
    while waiting:
        new = set(following(waiting.pop())) - reached
        reached |= new
        waiting += new
    return reached


def _ways(graph: Graph, node: str) -> Iterator[tuple[tuple[Edge, ...], Graph]]:
    """Each way to direct the node's undirected edges with no cycle or new v-structure, and a DAG of it."""
    adjacent, others = (
        set(map(frozenset, graph.arcs())),
        [link for link in graph.undirected if node not in link],
    )

    def joined(one: str, group: Iterable[str]) -> bool:
        return all(frozenset((one, other)) in adjacent for other in group)

    linked = {end for link in graph.undirected if node in link for end in link} - {node}
    neighbours = [name for name in graph.nodes if name in linked]
    candidates = [name for name in neighbours if joined(name, graph.parents(node))]
    choices = list(islice(_cliques((), candidates, joined), MOST_WAYS + 1))
    if len(choices) > MOST_WAYS:
        raise PyscoreError(
            f"The {len(neighbours):,} undirected edges at {node!r} can point in over {MOST_WAYS:,} ways. "
            "Direct some of them, or learn the graph with knowledge."
        )
    for parents in choices:
        if all(joined(node, graph.parents(child)) for child in neighbours if child not in parents):
            arcs = tuple((name, node) if name in parents else (node, name) for name in neighbours)
            try:
                yield arcs, Graph([*graph.edges, *arcs], graph.nodes, others).dag()
            except PyscoreError:
                continue


def _cliques(
    chosen: tuple[str, ...], candidates: Sequence[str], joined: Callable[[str, Iterable[str]], bool]
) -> Iterator[tuple[str, ...]]:
    yield chosen
    for position, name in enumerate(candidates):
        rest = [other for other in candidates[position + 1 :] if joined(other, [name])]
        yield from _cliques((*chosen, name), rest, joined)
