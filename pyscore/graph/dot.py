"""Graphviz's DOT language."""

import re
from collections.abc import Mapping
from typing import Any

from pyscore.errors import PyscoreError
from pyscore.graph.edges import Edge
from pyscore.graph.graph import Graph
from pyscore.graph.text import QUOTED, check_names

ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"}
UNESCAPES = {escape: letter for letter, escape in ESCAPES.items()} | {"\\\n": ""}
Attributes = Mapping[str, Any]


def write(graph: Graph) -> str:
    check_names(graph.nodes, lambda name: True, "DOT")
    lines = []
    for node in graph.nodes:
        # Graphviz would draw the name '&lt;' as '<'.
        label = f" [label={_quoted(node.replace('&', '&amp;'))}]" if "&" in node else ""
        lines.append(_quoted(node) + label)
    lines += [f"{_quoted(a)} -> {_quoted(b)}" for a, b in graph.edges]
    lines += [f"{_quoted(a)} -> {_quoted(b)} [dir=none]" for a, b in graph.undirected]
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def parse(text: str) -> Graph:
    from pydot.dot_parser import GraphParser
    from pyparsing import ParseBaseException

    try:
        # pydot's own entry point prints its errors, and ignores whatever follows the first graph.
        graphs = GraphParser.parser.parse_string(text, parse_all=True)
    except ParseBaseException as error:
        raise PyscoreError(
            f"Line {error.lineno}, {error.line.strip()!r:.60}, cannot be read as DOT: {error.msg}. "
            "Correct it, and put double quotes round names that are not plain words."
        ) from None
    except RecursionError:
        raise PyscoreError("The braces are nested too deeply. List the edges in one graph.") from None
    if len(graphs) > 1:
        raise PyscoreError(f"There are {len(graphs)} graphs here. Keep one graph in a file.")
    found = _Statements()
    found.visit(graphs[0].obj_dict, {"dir": "forward" if graphs[0].get_type() == "digraph" else "none"})
    # Programs that number their nodes keep the names in the labels.
    by_label = all(re.fullmatch("n?[0-9]+", node) and label for node, label in found.labels.items())
    name = {node: label if by_label else node for node, label in found.labels.items()}
    return Graph(
        [(name[a], name[b]) for a, b in found.edges],
        name.values(),
        [(name[a], name[b]) for a, b in found.undirected],
    )


class _Statements:
    """The nodes and edges in pydot's tree, where subgraphs nest and edges inherit attributes."""

    def __init__(self) -> None:
        self.labels: dict[str, str] = {}
        self.edges: list[Edge] = []
        self.undirected: list[Edge] = []

    def visit(self, graph: Attributes, inherited: Attributes) -> list[str]:
        """Record a graph or subgraph, and return the nodes in it."""
        groups = (group for kind in ("nodes", "edges", "subgraphs") for group in graph[kind].values())
        nodes = []
        for item in sorted((item for group in groups for item in group), key=lambda item: item["sequence"]):
            own = {_unquoted(key): _unquoted(value or "") for key, value in item["attributes"].items()}
            if item["type"] == "edge":
                tails, heads = (self._end(end, inherited) for end in item["points"])
                for tail in tails:
                    for head in heads:
                        self._edge(tail, head, {**inherited, **own})
                nodes += tails + heads
            elif item["type"] != "node":
                nodes += self.visit(item, inherited)
            elif item["name"].lower() == "edge":
                inherited = {**inherited, **own}
            elif item["name"].lower() not in ("node", "graph"):
                (node,) = self._end(item["name"], inherited)
                self.labels[node] = own.get("label", self.labels[node]).replace("\\N", node)
                nodes.append(node)
        return nodes

    def _end(self, end: str | Attributes, inherited: Attributes) -> list[str]:
        if not isinstance(end, str):
            return self.visit(end, inherited)
        # A port may follow the name, after a colon.
        quoted = re.match(QUOTED, end, re.S)
        node = _unquoted(quoted[0] if quoted else end.partition(":")[0])
        self.labels.setdefault(node, "")
        return [node]

    def _edge(self, a: str, b: str, attributes: Attributes) -> None:
        if "invis" in attributes.get("style", ""):
            return  # there only to steer the layout
        way = attributes["dir"]
        at_b = attributes.get("arrowhead", "normal") if way in ("forward", "both") else "none"
        at_a = attributes.get("arrowtail", "normal") if way in ("back", "both") else "none"
        if way not in ("forward", "back", "both", "none"):
            raise PyscoreError(f"The edge from {a!r} to {b!r} has dir={way!r}. Use forward, back or none.")
        if "none" not in (at_a, at_b) or "odot" in (at_a, at_b):
            raise PyscoreError(
                f"The edge between {a!r} and {b!r} has two arrowheads or a circle, as in a PAG. "
                "Give it one arrowhead, or dir=none if it is undirected."
            )
        if at_a == at_b:
            self.undirected.append((a, b))
        else:
            self.edges.append((a, b) if at_a == "none" else (b, a))


def _quoted(name: str) -> str:
    return '"' + "".join(ESCAPES.get(letter, letter) for letter in name) + '"'


def _unquoted(word: str) -> str:
    if word.startswith("<"):
        return word[1:-1]
    if word.startswith('"'):
        return re.sub(r"(?s)\\.", lambda escape: UNESCAPES.get(escape[0], escape[0]), word[1:-1])
    return word
