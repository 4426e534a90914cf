"""Writing a graph file, whose name tells its format."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from pyscore._files import write_bytes, write_text
from pyscore.errors import PyscoreError, listed, suggestion
from pyscore.graph.convert import as_graph
from pyscore.graph.drawing.figure import picture
from pyscore.graph.drawing.scene import arrange
from pyscore.graph.drawing.strokes import as_widths
from pyscore.graph.formats import dagitty, dot, model_string, tables, tetrad
from pyscore.graph.graph import Graph

WRITERS: dict[str, Callable[[Graph], str]] = {
    "tetrad": tetrad.write,
    "bnlearn": model_string.write,
    "edges": tables.write_edges,
    "adjacency": tables.write_adjacency,
    "dot": dot.write,
    "dagitty": dagitty.write,
    "svg": Graph.to_svg,
}
PICTURES = ("svg", "png", "pdf")
FORMATS = tuple(dict.fromkeys([*WRITERS, *PICTURES]))
ENDINGS = {
    ".txt": "tetrad",
    ".bn": "bnlearn",
    ".adjacency.csv": "adjacency",
    ".csv": "edges",
    ".dot": "dot",
    ".gv": "dot",
    ".dagitty": "dagitty",
    ".svg": "svg",
    ".png": "png",
    ".pdf": "pdf",
}


def graph_text(graph: object, format: str) -> str:
    """The content of a file in one of `FORMATS`."""
    _check_format(format)
    if format not in WRITERS:
        raise PyscoreError(f"A {format.upper()} picture is not text. Write it to a file with write_graph.")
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


def write_graph(
    graph: object, path: str | PathLike[str], format: str | None = None, *, widths: object = None
) -> None:
    """Write a graph in one of `FORMATS`, by default the one that the file's name ends in.

    widths: for a picture, a number by edge, or the result of `bootstrap`. The stronger, the wider the line.
    """
    format = format or format_of(path)
    _check_format(format)
    if format == "svg":
        write_text(path, as_graph(graph).to_svg(widths))
    elif format in PICTURES:
        if Path(path).suffix == ".gz":
            raise PyscoreError(f"A {format.upper()} picture is compressed already. Take .gz off its name.")
        write_bytes(path, picture(arrange(as_graph(graph)), as_widths(widths), format))
    elif widths is not None:
        raise PyscoreError(f"The format {format!r} has no widths. Leave them out, or use {listed(PICTURES)}.")
    else:
        write_text(path, graph_text(graph, format))


def _check_format(format: str) -> None:
    if format not in FORMATS:
        raise PyscoreError(f"There is no graph format {format!r}. {suggestion(format, FORMATS)}")
