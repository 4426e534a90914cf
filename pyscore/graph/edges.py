"""Names and edges as users give them: checking, ordering and wording."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from graphlib import CycleError, TopologicalSorter
from typing import Any, Protocol

import numpy as np

from pyscore._names import name_of
from pyscore.errors import PyscoreError

Edge = tuple[str, str]
# Control codes other than tabs and line ends, and code points that are not characters.
NOT_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class GraphParts(Protocol):
    """All that the code below `Graph`, such as drawing, knows of one."""

    @property
    def nodes(self) -> Sequence[str]: ...
    @property
    def edges(self) -> Sequence[Edge]: ...
    @property
    def undirected(self) -> Sequence[Edge]: ...


def as_name(label: Any) -> str:
    # None, NaN and pandas' NA are how a frame of edges marks a missing end.
    is_missing = not isinstance(label, str) and str(label) in ("None", "nan", "<NA>")
    if is_missing or not isinstance(label, Hashable) or not name_of(label):
        raise PyscoreError(f"{label!r} cannot name a variable. Use the name of a column.")
    return name_of(label)


def as_list(items: Any, what: str, example: str) -> list[Any]:
    """The items of a collection. Text is refused, since it would fall apart into letters."""
    # networkx's views of nodes and edges are sets as well as mappings.
    keyed = isinstance(items, Mapping) and not isinstance(items, Set)
    # A data frame iterates over its columns.
    if (
        keyed
        or hasattr(items, "columns")
        or isinstance(items, str | bytes)
        or not isinstance(items, Iterable)
    ):
        raise PyscoreError(f"{what} must be a list such as {example}, not {items!r:.60}.")
    return list(items)


def as_names(names: Any, what: str) -> tuple[str, ...]:
    return tuple(as_name(name) for name in as_list(names, what, "['a', 'b']"))


def as_edges(edges: Any, what: str) -> tuple[Edge, ...]:
    """Pairs of names, each once."""
    pairs: dict[Edge, None] = {}
    for edge in as_list(edges, what, "[('a', 'b')]"):
        # A set of two names has no direction.
        ordered = isinstance(edge, Iterable) and not isinstance(edge, str | bytes | Set | Mapping)
        ends = list(edge) if ordered else []
        if len(ends) != 2:
            raise PyscoreError(f"{what} holds {edge!r:.60}, which is no pair. Write it like [('a', 'b')].")
        pairs[as_name(ends[0]), as_name(ends[1])] = None
    return tuple(pairs)


def ends_of(edges: Iterable[Edge]) -> tuple[str, ...]:
    """The names in some edges, in order of first appearance."""
    return tuple(dict.fromkeys(name for edge in edges for name in edge))


def spelled(edges: Sequence[Edge], arrow: str = "->", most: int = 8) -> str:
    """Edges for a message, with a long list cut short."""
    rest = f" and {len(edges) - most:,} more" if len(edges) > most else ""
    return ", ".join(f"{tail} {arrow} {head}" for tail, head in edges[:most]) + rest


def summary(graph: GraphParts) -> str:
    nodes, edges = len(graph.nodes), len(graph.edges) + len(graph.undirected)
    counts = f"{nodes:,} node{'s' * (nodes != 1)} and {edges:,} edge{'s' * (edges != 1)}"
    if graph.undirected:
        return f"Graph with {counts}, {len(graph.undirected):,} undirected"
    return f"DAG with {counts}"


def sorter(nodes: Iterable[str], edges: Iterable[Edge]) -> TopologicalSorter[str]:
    """Ties go by the order of the nodes, and then of the edges."""
    unsorted = TopologicalSorter[str](dict.fromkeys(nodes, ()))
    for tail, head in edges:
        unsorted.add(head, tail)
    return unsorted


def topological(nodes: Iterable[str], edges: Iterable[Edge], what: str = "The edges") -> tuple[str, ...]:
    """The nodes with every tail before its head, or an error that spells out a cycle."""
    try:
        return tuple(sorter(nodes, edges).static_order())
    except CycleError as error:
        cycle = error.args[1]
    if len(cycle) == 2:
        raise PyscoreError(f"{cycle[0]!r} is its own parent. Remove the cycle {' -> '.join(cycle)}.")
    shown = cycle if len(cycle) <= 40 else [*cycle[:20], f"({len(cycle) - 30:,} more)", *cycle[-10:]]
    raise PyscoreError(f"{what} form a cycle: {' -> '.join(shown)}. Remove or reverse one of them.")


def parent_lists(size: int, arcs: np.ndarray) -> list[tuple[int, ...]]:
    """Each node's parents in rising order, from (tail, head) rows of positions."""
    parents: list[list[int]] = [[] for _ in range(size)]
    for tail, head in arcs.tolist():
        parents[head].append(tail)
    return [tuple(sorted(own)) for own in parents]
