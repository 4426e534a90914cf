"""Tetrad's graph text, and bare lines such as `a -> b`."""

import re
from collections.abc import Collection, Sequence

from pyscore.errors import PyscoreError
from pyscore.graph.edges import Edge, ends_of
from pyscore.graph.formats.text import check_names, check_undeclared, is_plain, located, numbered
from pyscore.graph.graph import Graph

MARK = re.compile(r"(?<=\s)(?:[<o-]-[>o-]|->|<-|--)(?=\s)")
HEADING = re.compile(r"(graph (?:nodes|edges|(?:node |edge )?attributes)|[a-z ]* triples[^;]*):(.*)", re.I)
FREQUENCIES = re.compile(r"\s\[(?:[^][]|\[[^][]*\])*+\]:.*")  # of a bootstrap: [a --> b]:0.9;[no edge]:0.1
REMARKS = re.compile(r"(?:\s+(?:dd|pd|nl|pl))*(?:\s+\[.*)?")
NO_EDGE = re.compile(r"\s\.\.\.\s")  # a pair that most resamples left apart
IN_BRACKETS = re.compile(r"\(.+\)|\[.+\]")  # a latent node, or one that selects the rows


def write(graph: Graph) -> str:
    check_names(graph.nodes, _fits, "Tetrad's graph text")
    edges = [f"{a} --> {b}" for a, b in graph.edges] + [f"{a} --- {b}" for a, b in graph.undirected]
    return _text(graph.nodes, edges)


def _text(nodes: Sequence[str], edges: Sequence[str]) -> str:
    lines = [f"{number}. {edge}" for number, edge in enumerate(edges, 1)]
    return "\n".join(["Graph Nodes:", ";".join(nodes), "", "Graph Edges:", *lines, ""])


def _fits(name: str) -> bool:
    is_syntax = re.search(r"[;,]|\]:", name) or MARK.search(f" {name} ") or HEADING.match(name)
    return is_plain(name) and not (is_syntax or IN_BRACKETS.fullmatch(name))


def parse(text: str) -> Graph:
    nodes, lines = _sections(text)
    # Spaces may be all that parts the nodes, unless this is a lone node just as we write it.
    if nodes and len(nodes) == 1 and text != _text(nodes, []):
        nodes = nodes[0].split()
    # Tetrad's edges leave off a node's brackets. Where they do not, the brackets are part of its name.
    bare = {node: node[1:-1] for node in nodes or () if IN_BRACKETS.fullmatch(node)}
    known = {*(nodes or ()), *bare.values()}
    edges: list[Edge] = []
    undirected: list[Edge] = []
    for number, line in lines:
        line = FREQUENCIES.sub("", line)
        if NO_EDGE.search(line) and not MARK.search(line):
            continue
        with located(f"Line {number}"):
            a, mark, b = _edge(line, known)
            edge = (b, a) if mark.startswith("<") else (a, b)
            if nodes is None:
                check_undeclared(edge, "list the nodes under 'Graph Nodes:', above 'Graph Edges:'")
            elif not known.issuperset(edge):
                Graph([edge], sorted(known))  # raises, with the nearest name
            (undirected if mark in ("--", "---") else edges).append(edge)
    ends = set(ends_of(edges + undirected))
    names = nodes and [node if node in ends else bare.get(node, node) for node in nodes]
    return Graph(edges, names, undirected)


def _sections(text: str) -> tuple[list[str] | None, list[tuple[int, str]]]:
    """The nodes, if they are listed, and the lines that should hold edges."""
    nodes: list[str] | None = None
    edges = []
    seen = set()
    # causal-cmd writes a report of its run above the graph.
    section = "report" if re.search(r"^\s*graph (nodes|edges):", text, re.I | re.M) else "graph edges"
    for number, line in numbered(text):
        if heading := HEADING.fullmatch(line):
            section, line = heading[1].lower(), heading[2].strip()
            if section in seen:
                raise PyscoreError(f"Line {number} starts a second graph. Keep one graph in a file.")
            seen.add(section)
        if section == "graph nodes":
            if MARK.search(line):
                raise PyscoreError(f"Line {number} has an edge among the nodes. Put 'Graph Edges:' above it.")
            nodes = nodes or []
            nodes += filter(None, (name.strip() for name in re.split("[;,\t]", line)))
        elif section == "graph edges" and line and not line.startswith(("#", "//")):
            edges.append((number, line))
    if nodes is not None and "graph edges" not in seen:
        raise PyscoreError("There is no line 'Graph Edges:'. Add it, or check that the file is complete.")
    return nodes, edges


def _edge(line: str, known: Collection[str]) -> tuple[str, str, str]:
    marks = MARK.findall(line)
    if len(marks) != 1:
        raise PyscoreError(f"{line!r:.60} is not one edge. Write it like '1. a --> b' or '2. a --- b'.")
    mark = marks[0]
    if mark == "<->" or "o" in mark:
        raise PyscoreError(
            f"{line!r:.60} is an edge of a PAG, which allows for hidden causes. Use only --> and ---."
        )
    before, after = (side.strip() for side in MARK.split(line, maxsplit=1))
    tail = re.sub(r"^[0-9]+[.)]\s+", "", before)
    # A name may have spaces, so take the longest known one that leaves only remarks.
    stops = [len(after), *(space.start() for space in reversed(list(re.finditer(r"\s+", after))))]
    heads = [after[:stop] for stop in stops if REMARKS.fullmatch(after, stop)]
    return tail, mark, next((head for head in heads if head in known), heads[-1] if known else after)
