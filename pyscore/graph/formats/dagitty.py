"""Writing for DAGitty. Its language is a dialect of DOT, so `dot.parse` reads it."""

import re

from pyscore.graph.drawing.scene import arrange
from pyscore.graph.formats.text import check_names
from pyscore.graph.graph import Graph

_MOST_PLACED = 300  # DAGitty places the nodes itself if we do not, and a larger layout takes seconds.


def write(graph: Graph) -> str:
    # It has no escape for a backslash or a line end, and takes a node named graph for the graph's settings.
    check_names(graph.nodes, lambda name: name != "graph" and not re.search(r"[\\\t\n\r]", name), "DAGitty")
    lines = list(map(_word, graph.nodes))
    if 0 < len(lines) <= _MOST_PLACED:
        boxes = map(arrange(graph).boxes.__getitem__, graph.nodes)
        places = (f"{box.x / 100:.3f},{box.top / 100:.3f}" for box in boxes)
        lines = [f'{line} [pos="{place}"]' for line, place in zip(lines, places, strict=True)]
    lines += [f"{_word(a)} -> {_word(b)}" for a, b in graph.edges]
    lines += [f"{_word(a)} -- {_word(b)}" for a, b in graph.undirected]
    return "\n".join(["dag {" if graph.is_dag else "pdag {", *lines, "}\n"])


def _word(name: str) -> str:
    return name if re.fullmatch(r"\w+", name, re.A) else '"' + name.replace('"', '\\"') + '"'
