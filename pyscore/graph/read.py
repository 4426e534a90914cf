"""Reading a graph file, whose content tells its format."""

import re
from collections.abc import Callable
from os import PathLike

from pyscore._files import read_cells, read_text
from pyscore.errors import PyscoreError
from pyscore.graph import dot, model_string, tables, tetrad
from pyscore.graph.graph import Graph
from pyscore.graph.text import located

# How each format starts. The first that matches is taken, and the rest are tables.
COMMENTS = r"(?:\s|(?://|#)[^\n]*|/\*.*?\*/)*+"
PARSERS: list[tuple[re.Pattern[str], Callable[[str], Graph]]] = [
    (re.compile(rf'{COMMENTS}(strict\s+)?(di)?graph\b\s*(".*?"|[\w.]+)?\s*\{{', re.I | re.S), dot.parse),
    (re.compile(r"(.*\n)*?[^\S\n]*graph (nodes|edges):", re.I), tetrad.parse),
    (re.compile(r'\s*(\[1\]\s+)?"\[[^"]*\]"\s*$|\s*\[(?![^\n]*\]\s+<?-)'), model_string.parse),
    (re.compile('"from","to"\n|"",'), tables.parse_quoted),
    (re.compile(rf'{COMMENTS}[^\n,;"]*\s{tetrad.MARK.pattern}', re.S), tetrad.parse),
]


def read_graph(path: str | PathLike[str]) -> Graph:
    """Read Tetrad's graph text, a bnlearn model string, DOT, or a CSV edge list or adjacency matrix."""
    text = read_text(path)
    if re.match(r"\s*<(svg|\?xml)", text):
        raise PyscoreError(f"{path} is a picture or other XML. Save the graph as .txt, .csv or .dot.")
    for start, parse in PARSERS:
        if start.match(text):
            with located(str(path)):
                return parse(text)
    cells = read_cells(path)
    with located(str(path)):
        return tables.parse(cells)
