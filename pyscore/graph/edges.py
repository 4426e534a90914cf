"""Names and edges as users give them: checking, ordering and wording."""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np

from pyscore._names import name_of
from pyscore.errors import PyscoreError

Edge = tuple[str, str]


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


def topological(nodes: Iterable[str], edges: Sequence[Edge], what: str = "The edges") -> tuple[str, ...]:
    """The nodes with every tail before its head, or an error that spells out a cycle."""
    children: dict[str, list[str]] = {node: [] for node in nodes}
    waiting = dict.fromkeys(children, 0)
    for tail, head in edges:
        children[tail].append(head)
        waiting[head] += 1
    order = [node for node, count in waiting.items() if not count]
    for node in order:
        for child in children[node]:
            waiting[child] -= 1
            if not waiting[child]:
                order.append(child)
    if len(order) < len(children):
        cycle = _cycle({head: tail for tail, head in edges if waiting[tail]}, waiting)
        if len(cycle) == 2:
            raise PyscoreError(f"{cycle[0]!r} is its own parent. Remove the cycle {' -> '.join(cycle)}.")
        shown = cycle if len(cycle) <= 40 else [*cycle[:20], f"({len(cycle) - 30:,} more)", *cycle[-10:]]
        raise PyscoreError(f"{what} form a cycle: {' -> '.join(shown)}. Remove or reverse one of them.")
    return tuple(order)


def _cycle(parent: Mapping[str, str], nodes: Iterable[str]) -> list[str]:
    """Every node left unordered has an unordered parent, so walking up must come round."""
    node = next(node for node in nodes if node in parent)
    steps: dict[str, int] = {}
    while node not in steps:
        steps[node] = len(steps)
        node = parent[node]
    return [node, *reversed(list(steps)[steps[node] :])]


def parent_lists(size: int, arcs: np.ndarray) -> list[tuple[int, ...]]:
    """Each node's parents in rising order, from (tail, head) rows of positions."""
    parents: list[list[int]] = [[] for _ in range(size)]
    for tail, head in arcs.tolist():
        parents[head].append(tail)
    return [tuple(sorted(own)) for own in parents]
