"""bnlearn's model strings, such as `[a][b|a][c|a:b]`."""

import re
from collections.abc import Sequence

from pyscore.errors import PyscoreError, listed
from pyscore.graph.edges import spelled
from pyscore.graph.formats.text import check_names, is_plain
from pyscore.graph.graph import Graph

FAMILY = re.compile(r"\s*\[([^][|:]+)(?:\|([^][|]+))?\]")
LIST = re.compile(r"""[,"]|->|<-|--|' '|^[\d.]+\s[\d.\s]+$""")
AS_R_PRINTS = re.compile(r'(?:\[1\]\s+)?"(\[.*\])"', re.S)


def write(graph: Graph) -> str:
    if graph.undirected:
        raise PyscoreError(
            f"A model string cannot hold undirected edges such as {spelled(graph.undirected[:1], '--')}. "
            "Write graph.dag(), or use the format 'tetrad' or 'dot'."
        )
    check_names(graph.nodes, lambda name: is_plain(name) and not re.search("[][|:]", name), "A model string")
    families = ((node, ":".join(graph.parents(node))) for node in graph.order())
    text = "".join(f"[{node}|{parents}]" if parents else f"[{node}]" for node, parents in families)
    _check_not_a_list(text, graph.nodes)
    return text + "\n"


def parse(text: str) -> Graph:
    text = text.strip()
    if printed := AS_R_PRINTS.fullmatch(text):
        text = printed[1]
    nodes, edges, position = [], [], 0
    while position < len(text):
        family = FAMILY.match(text, position)
        if not family:
            raise PyscoreError(
                f"The model string breaks off at {text[position:].lstrip()[:40]!r}. "
                "Write it like '[a][b|a][c|a:b]'."
            )
        node = family[1].strip()
        parents = [parent.strip() for parent in family[2].split(":")] if family[2] else []
        if len(set(parents)) < len(parents):
            raise PyscoreError(f"{node!r} has a repeated parent among {listed(parents)}. List each once.")
        nodes.append(node)
        edges += [(parent, node) for parent in parents]
        position = family.end()
    _check_not_a_list(text, nodes)
    return Graph(edges, nodes)


def _check_not_a_list(text: str, nodes: Sequence[str]) -> None:
    """`[("a", "b")]`, `[a -> b]` and the rows of a matrix would each pass for a node without parents."""
    if "|" not in text and "][" not in text and (lists := list(filter(LIST.search, nodes))):
        raise PyscoreError(
            f"In a model string, {lists[0]!r} looks like a list and not like a name. "
            "Write edges like '[a][b|a]', or use DOT (a .dot file) for such a name."
        )
