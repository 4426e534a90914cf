"""Reading a graph file, whose content tells its format."""

import re
from collections.abc import Callable
from os import PathLike
from pathlib import Path

from pyscore._files import read_text
from pyscore.errors import PyscoreError
from pyscore.graph.convert import as_graph
from pyscore.graph.formats import dot, dot_syntax, model_string, tables, tetrad
from pyscore.graph.formats.text import located, unfenced
from pyscore.graph.graph import Graph

# How each format starts. The first that matches is taken, and the rest are tables.
PARSERS: list[tuple[re.Pattern[str], Callable[[str], Graph]]] = [
    (dot_syntax.START, dot.parse),
    (re.compile(r"(.*\n)*?[^\S\n]*graph (nodes|edges):", re.I), tetrad.parse),
    (re.compile(r'\s*(\[1\]\s+)?"\[[^"]*\]"\s*$|\s*\[(?![^\n]*\]\s+<?-)'), model_string.parse),
    (re.compile(rf'{dot_syntax.COMMENTS}[^\n,;"]*\s{tetrad.MARK.pattern}', re.S), tetrad.parse),
]


@as_graph.register(PathLike)
def read_graph(path: str | PathLike[str]) -> Graph:
    """Read Tetrad's graph text, a bnlearn model string, DOT, dagitty, or an edge list or adjacency matrix."""
    text = unfenced(read_text(path))
    if re.match(r"\s*<(svg|\?xml)", text):
        raise PyscoreError(f"{path} is a picture or other XML. Save the graph as .txt, .csv or .dot.")
    if re.match(r'\s*(\{\s*"format":\s*"pyscore model"|network\b.*\s*\{)', text):
        raise PyscoreError(f"{path} is a model, and not a graph. Take its graph with read_model(path).graph.")
    with located(str(path)):
        for start, parse in PARSERS:
            if start.match(text):
                return parse(text)
        return tables.parse(text, Path(path).name)


@as_graph.register
def _text_or_path(graph: str) -> Graph:
    text = graph.strip()
    if dot_syntax.START.match(text) and text.endswith("}"):
        return dot.parse(text)
    is_model = text.startswith("[") and (text.endswith("]") or "|" in text)
    return model_string.parse(text) if is_model else read_graph(graph)
