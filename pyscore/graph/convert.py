"""Everything that can stand for a graph, turned into one."""

from collections.abc import Iterator, Set
from functools import singledispatch
from typing import Any

import numpy as np

from pyscore.errors import PyscoreError
from pyscore.graph.graph import Graph


@singledispatch
def as_graph(graph: Any) -> Graph:
    """A `Graph` from a graph, list of edges, search result, networkx graph, R `bn`, path or model string.

    Add a type with `as_graph.register`, as `formats` does for the last two.
    """
    if isinstance(graph, Graph):
        return graph
    # Told by module, so that neither library is imported for those who do not use it.
    packages = {kind.__module__.partition(".")[0] for kind in type(graph).__mro__}
    if "rpy2" in packages:
        return from_bn(graph)
    if "networkx" in packages and hasattr(graph, "is_directed"):
        return Graph.from_networkx(graph)
    if isinstance(getattr(graph, "dag", None), Graph):
        return graph.dag
    if isinstance(graph, np.ndarray) and graph.dtype.kind in "biuf":
        raise PyscoreError("An array of numbers names no nodes. Pass pairs of names, such as [('a', 'b')].")
    if isinstance(graph, list | tuple | Set | Iterator | np.ndarray):
        return Graph(graph)
    raise PyscoreError(
        f"A {type(graph).__name__} is not a graph. Pass a Graph, the path of a graph file, a model string "
        "such as '[a][b|a]', a list of edges such as [('a', 'b')], or a networkx graph."
    )


def as_undecided(graph: Any) -> Graph:
    """Like `as_graph`, but the edges that a search or a fit could not direct stay undirected."""
    found = getattr(graph, "graph", None)
    return found if isinstance(found, Graph) else as_graph(graph)


def from_bn(bn: Any) -> Graph:
    """The graph of an rpy2 `bn` or `bn.fit`."""
    fields = _r_fields(bn)
    if "bn.fit" in getattr(bn, "rclass", ()):
        edges = [(tail, node) for node in fields for tail in _r_fields(fields[node])["parents"]]
        return Graph(edges, list(fields))
    if not {"nodes", "arcs"} <= fields.keys():
        raise PyscoreError(f"This {type(bn).__name__} is not a graph of R's. Give an rpy2 bn or bn.fit.")
    tails, heads = np.reshape(list(fields["arcs"]), (2, -1)).tolist()
    return Graph.from_arcs(zip(tails, heads, strict=True), list(_r_fields(fields["nodes"])))


def _r_fields(value: Any) -> dict[str, Any]:
    """The named elements of an R list, and none of anything else."""
    from rpy2.rinterface import ListSexpVector

    if hasattr(value, "getbyname"):  # `%%R -o` leaves a plain list without its class
        return dict(zip(value.names(), value, strict=True))
    if not isinstance(value, ListSexpVector):
        return {}
    unconverted: Any = ListSexpVector(value)  # or the user's converters would act on each element
    return dict(zip(unconverted.names or (), unconverted, strict=False))
