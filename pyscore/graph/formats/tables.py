"""Graphs as CSV: a list of edges, or an adjacency matrix. An undirected edge is there both ways."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

from pyscore._files import find_separator, split_cells
from pyscore.errors import PyscoreError, listed, warn
from pyscore.graph.edges import Edge, ends_of
from pyscore.graph.formats.text import check_names, check_undeclared, is_plain
from pyscore.graph.graph import Graph

Rows = Sequence[Sequence[str]]

HEADERS = [
    ("from", "to"),
    ("source", "target"),
    ("tail", "head"),
    ("parent", "child"),
    ("cause", "effect"),
    ("node1", "node2"),
]
KIND_HEADERS = ("type", "kind", "edge", "edgetype", "interaction", "directed", "direction")
FORWARD = ("", "directed", "true", "1", "->", "-->")
BACKWARD = ("<-", "<--")
UNDIRECTED = ("undirected", "false", "0", "--", "---")
# A spreadsheet would run such a cell as a formula, unless an apostrophe comes first.
FORMULA = re.compile("'*[=+@-]")
# Quoted names between spaces, and a label for each row: R's write.table, and Tetrad's amat.cpdag.
WRITE_TABLE = re.compile(r'\s*(?:"[^"\n]+"[ \t]*)+\n\s*"[^"\n]+"[ \t]')


def write_edges(graph: Graph) -> str:
    arcs = graph.arcs()
    joined = set(ends_of(arcs))
    alone = [(node, "") for node in graph.nodes if node not in joined]
    return _csv(graph, [("from", "to"), *arcs, *alone])


def write_adjacency(graph: Graph) -> str:
    arcs = set(graph.arcs())
    rows = ([a, *("1" if (a, b) in arcs else "0" for b in graph.nodes)] for a in graph.nodes)
    return _csv(graph, [["", *graph.nodes], *rows])


def _csv(graph: Graph, rows: Iterable[Sequence[str]]) -> str:
    check_names(graph.nodes, is_plain, "CSV")
    cell = {name: "'" + name for name in graph.nodes if FORMULA.match(name)}
    # With odd names every cell is quoted, so that no reader can mistake the separator.
    simple = all(re.fullmatch(r"[\w.]+", name) for name in graph.nodes)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_MINIMAL if simple else csv.QUOTE_ALL)
    writer.writerows([cell.get(value, value) for value in row] for row in rows)
    return text.getvalue()


def parse(text: str, file_name: str) -> Graph:
    """An edge list or an adjacency matrix, whichever the text is."""
    cells = _cells(text)
    width = max((index + 1 for row in cells for index, cell in enumerate(row) if cell), default=0)
    rows = [[_text(cell) for cell in row[:width]] for row in cells]
    # Rows of one cell above the table are its title.
    start = next((index for index, row in enumerate(rows) if any(row[1:])), 0)
    if not rows:
        raise PyscoreError("There is no graph here. List its edges under the header 'from,to'.")
    header, *body = rows[start:]
    words = [re.sub(r"[\W_]", "", cell).lower() for cell in header]
    ends = [(words.index(tail), words.index(head)) for tail, head in HEADERS if {tail, head} <= set(words)]
    named_rows = [row[0] for row in body] == header[1:]
    # The nodes of a matrix may themselves be called 'source' and 'target'.
    if ends and not (named_rows and not header[0]):
        return _edge_list(words, *ends[0], body)
    if _is_matrix(header, body):
        return _oriented(_matrix(header, body), text, file_name)
    # Without a header, the first row shows that it is an edge by sharing a node with another.
    if start == 0 and all(len(row) == 2 for row in rows) and set(header) & {c for row in body for c in row}:
        check_undeclared((cell for row in rows for cell in row), "put the header 'from,to' above the edges")
        return _edge_list([], 0, 1, rows)
    raise PyscoreError(
        f"The header {listed(header, 4):.100} over {len(body):,} rows makes no graph. An edge list needs the "
        "header 'from,to'. An adjacency matrix needs one row and one column for each node, and no others."
    )


def _cells(text: str) -> Rows:
    # We quote odd names, among which a guess at the separator could go wrong.
    is_ours = text.startswith(('"from","to"\n', '"",'))
    separator = "," if is_ours else find_separator("\n".join(text.split("\n", 100)[:100]))
    return [cells for _, cells in split_cells(io.StringIO(text), separator)]


def _text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _edge_list(words: list[str], tail: int, head: int, body: Rows) -> Graph:
    if "strength" in words and "direction" in words:
        raise PyscoreError(
            "This lists the strength of every possible edge. Choose the edges, with averaged.network() "
            "for one, and save only those."
        )
    if words and all(len(row) > len(words) and row[0].isdigit() for row in body):
        body = [row[1:] for row in body]  # R's write.table gives its row numbers no header
    kinds = [index for index, word in enumerate(words) if word in KIND_HEADERS]
    nodes: list[str] = []
    arcs: list[Edge] = []
    for row in body:
        if words and any(row[len(words) :]):
            raise PyscoreError(f"The row {listed(row)} has more cells than the header. Quote odd names.")
        cells = [*row, *[""] * len(words)]
        a, b = cells[tail], cells[head]
        if not a:
            raise PyscoreError(f"The row {listed(row)} has no tail. Fill it in, or remove the row.")
        if not b and any(_number(cell) for cell in row[max(tail, head) + 1 :]):
            raise PyscoreError(
                f"The row {listed(row)} has a number but no head. If it is a total, remove it."
            )
        nodes += [a, b] if b else [a]
        kind = cells[kinds[0]].lower() if kinds else ""
        if b and kind not in FORWARD + BACKWARD + UNDIRECTED:
            raise PyscoreError(
                f"The edge from {a!r} to {b!r} is of the kind {kind!r}. Write 'directed' or 'undirected', "
                f"or rename the column {words[kinds[0]]!r} if it means something else."
            )
        if b and kind not in BACKWARD:
            arcs.append((a, b))
        if b and kind not in FORWARD:
            arcs.append((b, a))
    _warn_of_lookalikes(dict.fromkeys(nodes))
    return Graph.from_arcs(arcs, list(dict.fromkeys(nodes)))


def _warn_of_lookalikes(names: Iterable[str]) -> None:
    """An edge list declares no nodes, so a slip in a name would quietly make a new one."""
    first: dict[str, str] = {}
    for name in names:
        other = first.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if other != name:
            warn(f"The edge list has both {other!a} and {name!a}. If they are one node, spell them alike.")


def _is_matrix(header: Sequence[str], body: Rows) -> bool:
    """Square, and either labelled like its columns or made of numbers."""
    size = len(body)
    if not size or len(header) - size not in (0, 1):
        return False
    if len(header) > size and header[0].isdigit():
        return False  # numbers without a header
    numeric = all(_number(cell) is not None for row in body for cell in row[-size:])
    # Two rows of two words are more likely a chain of edges.
    return numeric or (len(body[0]) > 2 and {row[0] for row in body} == set(header[-size:]))


def _matrix(header: Sequence[str], body: Rows) -> Graph:
    names = header[-len(body) :]
    labelled = len(header) > len(names) or len(body[0]) > len(names)
    tails: Sequence[str] = [row[0] for row in body] if labelled else names
    if sorted(tails) != sorted(names):
        if list(tails) not in ([str(n + first) for n in range(len(names))] for first in (0, 1)):
            odd = sorted(set(tails) ^ set(names))
            raise PyscoreError(f"The rows and columns differ in {listed(odd)}. Give them the same names.")
        tails = names  # the row numbers that R and pandas add
    weights: dict[Edge, float] = {}
    for tail, row in zip(tails, body, strict=True):
        if len(row) != len(names) + labelled:
            raise PyscoreError(f"The row of {tail!r} needs one value for each of the {len(names)} nodes.")
        for head, cell in zip(names, row[labelled:], strict=True):
            weight = _number(cell)
            if weight is None:
                raise PyscoreError(f"Row {tail!r}, column {head!r} holds {cell!r:.40}. Write 1 or 0.")
            if weight:
                weights[tail, head] = weight
    for (a, b), weight in weights.items():
        if weight != 1 and a != b and (b, a) in weights:
            raise PyscoreError(
                f"The cells for {a!r} and {b!r} hold {weight:g} and {weights[b, a]:g}, like endpoint codes "
                "or correlations. Put 1 in the tail's row, or in both rows for an undirected edge."
            )
    return Graph.from_arcs(list(weights), names)


def _oriented(graph: Graph, text: str, file_name: str) -> Graph:
    """A matrix's graph. pcalg and Tetrad give a row to each head, which only the file's name shows."""
    name = re.sub(r"[\W_]", "", file_name.lower())
    if "amatpag" in name:
        raise PyscoreError("An amat.pag is a PAG, which allows for hidden causes. Give a DAG or a CPDAG.")
    if re.search("amatcpd?ag", name):  # Tetrad has spelled it without the d
        return Graph([(head, tail) for tail, head in graph.edges], graph.nodes, graph.undirected)
    if graph.edges and WRITE_TABLE.match(text) and "adjacency" not in name:
        raise PyscoreError(
            "This matrix does not show which way its edges point. If each row lists a node's parents, as "
            "from Tetrad or pcalg, end the file's name in '.amat.cpdag.txt'. If it lists the children, as "
            "from bnlearn, end it in '.adjacency.txt'."
        )
    return graph


def _number(cell: str) -> float | None:
    try:
        value = float({"": "0", "false": "0", "true": "1"}.get(cell.lower(), cell.replace(",", ".")))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
