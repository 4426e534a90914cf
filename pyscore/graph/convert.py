"""One door for everything that can stand for a graph."""

import importlib
from collections.abc import Iterator, Set
from functools import singledispatch
from os import PathLike
from typing import Any

import numpy as np

from pyscore.errors import PyscoreError
from pyscore.graph import dot, dot_syntax, model_string
from pyscore.graph.graph import Graph
from pyscore.graph.read import read_graph


@singledispatch
def as_graph(graph: Any) -> Graph:
    """A `Graph` from a graph, path, model string, DOT text, list of edges, search result or the like.

    A networkx graph and an R `bn` are taken too. Add a type with `as_graph.register`.
    """
    # Told by module, so that neither library is imported for those who do not use it.
    packages = {kind.__module__.partition(".")[0] for kind in type(graph).__mro__}
    if "rpy2" in packages:
        return importlib.import_module("pyscore.r_wrapper").from_bn(graph)
    if "networkx" in packages and hasattr(graph, "is_directed"):
        return Graph.from_networkx(graph)
    if isinstance(getattr(graph, "dag", None), Graph):
        return graph.dag
    if isinstance(graph, list | tuple | Set | Iterator | np.ndarray):
        return _from_edges(graph)
    raise PyscoreError(
        f"A {type(graph).__name__} is not a graph. Pass a Graph, the path of a graph file, a model string "
        "such as '[a][b|a]', a list of edges such as [('a', 'b')], or a networkx graph."
    )


@as_graph.register
def _(graph: Graph) -> Graph:
    return graph


@as_graph.register
def _(graph: PathLike) -> Graph:
    return read_graph(graph)


@as_graph.register
def _(graph: str) -> Graph:
    text = graph.strip()
    if dot_syntax.START.match(text) and text.endswith("}"):
        return dot.parse(text)
    is_model = text.startswith("[") and (text.endswith("]") or "|" in text)
    return model_string.parse(text) if is_model else read_graph(graph)


def _from_edges(edges: Any) -> Graph:
    if isinstance(edges, np.ndarray) and edges.dtype.kind in "biuf":
        raise PyscoreError("An array of numbers names no nodes. Pass pairs of names, such as [('a', 'b')].")
    return Graph(edges)
