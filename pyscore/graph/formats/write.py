"""Writing a graph file, whose name tells its format."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from pyscore._files import write_text
from pyscore.errors import PyscoreError, listed, suggestion
from pyscore.graph.convert import as_graph
from pyscore.graph.formats import dot, model_string, tables, tetrad
from pyscore.graph.graph import Graph

WRITERS: dict[str, Callable[[Graph], str]] = {
    "tetrad": tetrad.write,
    "bnlearn": model_string.write,
    "edges": tables.write_edges,
    "adjacency": tables.write_adjacency,
    "dot": dot.write,
    "svg": Graph.to_svg,
}
FORMATS = tuple(WRITERS)
ENDINGS = {
    ".txt": "tetrad",
    ".bn": "bnlearn",
    ".adjacency.csv": "adjacency",
    ".csv": "edges",
    ".dot": "dot",
    ".gv": "dot",
    ".svg": "svg",
}


def graph_text(graph: object, format: str) -> str:
    """The content of a file in one of `FORMATS`."""
    if format not in FORMATS:
        raise PyscoreError(f"There is no graph format {format!r}. {suggestion(format, FORMATS)}")
    graph = as_graph(graph)
    if not graph.nodes and format in ("bnlearn", "adjacency"):
        raise PyscoreError(f"The format {format!r} cannot hold a graph without nodes. Use 'dot'.")
    return WRITERS[format](graph)


def format_of(path: str | PathLike[str]) -> str:
    """The format that a file's name asks for."""
    for ending, format in ENDINGS.items():
        if Path(path).name.lower().removesuffix(".gz").endswith(ending):
            return format
    raise PyscoreError(
        f"The name {str(path)!r} does not tell the graph's format. End it in one of {listed(ENDINGS)}, "
        f"or give the format: {listed(FORMATS)}."
    )


def write_graph(graph: object, path: str | PathLike[str], format: str | None = None) -> None:
    """Write a graph in one of `FORMATS`, by default the one that the file's name ends in."""
    write_text(path, graph_text(graph, format or format_of(path)))
