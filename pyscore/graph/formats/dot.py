"""Graphviz's DOT language, and dagitty's dialect of it."""

import re

from pyscore.errors import PyscoreError
from pyscore.graph.formats.dot_syntax import ESCAPES, Link, Parser
from pyscore.graph.formats.text import check_names
from pyscore.graph.graph import Graph

DIRECTIONS = {"->": "forward", "<-": "back", "--": "none"}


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
    found = Parser(text)
    if found.kind in ("mag", "pag"):
        raise PyscoreError(
            f"This is a {found.kind.upper()}, which allows for hidden causes. Give a dag or pdag."
        )
    name = {
        node: attributes.get("label", "").replace("\\N", node) for node, attributes in found.nodes.items()
    }
    # Only programs that number their nodes keep the names in the labels.
    if not all(re.fullmatch("n?[0-9]+", node) and label for node, label in name.items()):
        name = {node: node for node in name}
    edges, undirected = [], []
    for link in found.links:
        if "invis" in link.attributes.get("style", ""):
            continue  # there only to steer the layout
        left, right = name[link.left], name[link.right]
        at_left, at_right = _arrowheads(link)
        if at_left or at_right:
            edges.append((left, right) if at_right else (right, left))
        else:
            undirected.append((left, right))
    return Graph(edges, name.values(), undirected)


def _arrowheads(link: Link) -> tuple[bool, bool]:
    """Whether the left end has one, and whether the right end has."""
    between = f"The edge between {link.left!r} and {link.right!r}"
    way = link.attributes.get("dir", DIRECTIONS.get(link.arrow, "both"))
    if way not in ("forward", "back", "both", "none"):
        raise PyscoreError(f"{between} has dir={way!r}. Use forward, back or none.")
    at_left = link.attributes.get("arrowtail", "normal") if way in ("back", "both") else "none"
    at_right = link.attributes.get("arrowhead", "normal") if way in ("forward", "both") else "none"
    if "none" not in (at_left, at_right) or "odot" in (at_left, at_right):
        raise PyscoreError(
            f"{between} has two arrowheads or a circle, as in a PAG. "
            "Give it one arrowhead, or none if it is undirected."
        )
    return at_left != "none", at_right != "none"


def _quoted(name: str) -> str:
    return '"' + name.translate(str.maketrans(ESCAPES)) + '"'
