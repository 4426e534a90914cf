"""How far one graph is from another."""

from dataclasses import dataclass

from pyscore.errors import PyscoreError, listed, suggestion, warn
from pyscore.graph.convert import as_graph
from pyscore.graph.edges import Edge, ends_of
from pyscore.graph.graph import Graph


@dataclass(frozen=True, repr=False)
class Comparison:
    """A precision with nothing found is 1, as is a recall with nothing to find."""

    shd: int
    """Structural Hamming distance: the number of missing, extra and misdirected edges."""
    adjacency_precision: float
    adjacency_recall: float
    arrowhead_precision: float
    arrowhead_recall: float
    missing: tuple[Edge, ...]
    """Pairs joined only in the truth."""
    extra: tuple[Edge, ...]
    """Pairs joined only in the found graph."""
    misdirected: tuple[Edge, ...]
    """Edges of the found graph that are reversed in the truth, or directed in only one of the two."""
    cpdag: bool
    """Whether equivalence classes were compared."""

    def __repr__(self) -> str:
        return (
            f"SHD {self.shd:,} between the {'CPDAGs' if self.cpdag else 'graphs as given'}: "
            f"{len(self.missing):,} missing, {len(self.extra):,} extra, "
            f"{len(self.misdirected):,} misdirected\n"
            "             precision  recall\n"
            f"adjacencies  {self.adjacency_precision:9.3f}  {self.adjacency_recall:6.3f}\n"
            f"arrowheads   {self.arrowhead_precision:9.3f}  {self.arrowhead_recall:6.3f}"
        )


def compare(found: object, truth: object, *, cpdag: bool = True) -> Comparison:
    """Compare the CPDAGs of two graphs, as bnlearn's `shd` does, or with `cpdag=False` the graphs as given.

    >>> compare("[a][b|a]", "[b][a|b]").shd, compare("[a][b|a]", "[b][a|b]", cpdag=False).shd
    (0, 1)
    """
    ours, theirs = as_graph(found), as_graph(truth)
    _check_nodes(ours, theirs)
    if cpdag:
        try:
            ours, theirs = ours.cpdag(), theirs.cpdag()
        except PyscoreError as error:
            raise PyscoreError(f"{error} Or compare the graphs as given, with cpdag=False.") from None
    our_pairs, their_pairs = _pairs(ours), _pairs(theirs)
    missing = tuple(edge for pair, edge in their_pairs.items() if pair not in our_pairs)
    extra = tuple(edge for pair, edge in our_pairs.items() if pair not in their_pairs)
    unshared = {frozenset(edge) for edge in set(ours.edges) ^ set(theirs.edges)}
    misdirected = tuple(edge for pair, edge in our_pairs.items() if pair in their_pairs and pair in unshared)
    adjacencies = len(our_pairs) - len(extra)
    arrowheads = len(set(ours.edges) & set(theirs.edges))
    return Comparison(
        shd=len(missing) + len(extra) + len(misdirected),
        adjacency_precision=_share(adjacencies, len(our_pairs)),
        adjacency_recall=_share(adjacencies, len(their_pairs)),
        arrowhead_precision=_share(arrowheads, len(ours.edges)),
        arrowhead_recall=_share(arrowheads, len(theirs.edges)),
        missing=missing,
        extra=extra,
        misdirected=misdirected,
        cpdag=cpdag,
    )


def _pairs(graph: Graph) -> dict[frozenset[str], Edge]:
    return {frozenset(edge): edge for edge in graph.edges + graph.undirected}


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 1.0


def _check_nodes(found: Graph, truth: Graph) -> None:
    """A list of edges leaves out isolated nodes, so a node in only one graph need not be a mistake."""
    if found.nodes and truth.nodes and set(found.nodes).isdisjoint(truth.nodes):
        raise PyscoreError(
            f"The graphs share no node: the truth has no {found.nodes[0]!r}, for one. "
            + suggestion(found.nodes[0], truth.nodes)
        )
    for graph, other, name in ((found, truth, "truth"), (truth, found, "found graph")):
        known = set(other.nodes)
        if known and (lacking := [node for node in ends_of(graph.arcs()) if node not in known]):
            warn(f"The {name} lacks {listed(lacking)}, so all edges there count as errors. Check the names.")
