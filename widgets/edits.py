"""Changes to one edge: of the graph, or of the rules that a search obeys."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from pyscore._names import name_of
from pyscore.errors import PyscoreError, listed, suggestion
from pyscore.graph import Graph, Knowledge
from pyscore.graph.edges import Edge, spelled
from pyscore.widgets.scenario import Scenario
from pyscore.widgets.snapshot import Snapshot

ACTIONS = ("add", "remove", "reverse", "require", "forbid", "free")


def edited(scenario: Scenario, shown: Snapshot, action: str, edge: Edge) -> Scenario:
    """Rules keep a search going. Any other edit stops it, and fixes the edited graph."""
    if action not in ACTIONS:
        raise PyscoreError(f"There is no edit {action!r}. {suggestion(action, ACTIONS)}")
    edge = name_of(edge[0]), name_of(edge[1])
    if absent := [name for name in scenario.table.select(edge) if name not in scenario.columns]:
        raise PyscoreError(
            f"The graph on screen leaves out {listed(absent)}. Bring it in on the Columns tab."
        )
    Graph([edge])  # Refuses a loop.
    if action in ("require", "forbid", "free"):
        return _with_rule(scenario, shown, action, edge)
    graph, dag = graph_to_edit(scenario, shown)
    if action != "add" and edge not in graph.arcs():
        raise PyscoreError(f"The graph has no edge {spelled([edge])} to {action}.")
    if action != "add" and edge in scenario.knowledge.required:
        raise PyscoreError(f"{spelled([edge])} is required. Free it first.")
    if action == "remove":
        return scenario.with_graph(_without(dag, edge))
    edge = edge if action == "add" else (edge[1], edge[0])
    if not scenario.knowledge.allows(*edge):
        raise PyscoreError(f"The rules exclude {spelled([edge])}. Free the edge first.")
    return scenario.with_graph(_with(graph, dag, edge))


def graph_to_edit(scenario: Scenario, shown: Snapshot) -> tuple[Graph, Graph]:
    """The graph on screen and its scored DAG, with the rules that a running search has yet to show."""
    graph, dag = shown.graph, shown.result.dag
    rules, obeyed = scenario.knowledge, shown.scenario.knowledge
    if scenario.columns != shown.scenario.columns:
        graph = dag = Graph(filter(set(scenario.columns).issuperset, dag.edges), scenario.columns)
    for edge in rules.forbidden:
        if edge not in obeyed._forbidden and edge in graph.arcs():
            graph = dag = _without(dag, edge)
    for edge in rules.required:
        if edge not in obeyed._required:
            graph = dag = _with(graph, dag, edge)
    return graph, dag


def _with_rule(scenario: Scenario, shown: Snapshot, action: str, edge: Edge) -> Scenario:
    old, graph = scenario.search.knowledge, scenario.graph
    # An undirected edge shows no direction to forbid, so both go.
    edges = [edge, (edge[1], edge[0])] if action == "forbid" and _is_undirected(shown.graph, edge) else [edge]
    required = [rule for rule in old.required if rule not in edges]
    forbidden = [rule for rule in old.forbidden if rule not in edges]
    if action == "require":
        required = [rule for rule in required if rule != edge[::-1]] + edges
        graph = graph and _with(shown.graph, shown.result.dag, edge)
    elif action == "forbid":
        forbidden += edges
        if graph and edge in shown.graph.arcs():
            graph = _without(shown.result.dag, edge)
    rules = Knowledge(required, forbidden, old.tiers, old.forbid_within, joined=old.joined)
    return scenario.with_graph(graph, search=replace(scenario.search, knowledge=rules))


def _is_undirected(graph: Graph, edge: Edge) -> bool:
    return edge in graph.undirected or edge[::-1] in graph.undirected


def _other_edges(edges: Iterable[Edge], edge: Edge) -> list[Edge]:
    return [other for other in edges if other not in (edge, edge[::-1])]


def _without(dag: Graph, edge: Edge) -> Graph:
    return Graph(_other_edges(dag.edges, edge), dag.nodes)


def _with(graph: Graph, dag: Graph, edge: Edge) -> Graph:
    """A DAG with the edge. Only the edges that are drawn with an arrow can stand in its way."""

    def joined(other: Graph) -> Graph:
        return Graph([*_other_edges(other.edges, edge), edge], graph.nodes)

    try:
        arrows = joined(graph)
    except PyscoreError as error:
        raise PyscoreError(f"{spelled([edge])} was refused. {error}") from None
    # The other undirected edges follow suit, so that the DAG stays in its class wherever it can.
    with suppress(PyscoreError):
        return _directing(graph, [edge]) if _is_undirected(graph, edge) else joined(dag)
    with suppress(PyscoreError):
        return joined(_directing(graph, _ways_back(graph, edge)))
    rank = {node: at for at, node in enumerate(arrows.order())}
    links = [(a, b) if rank[a] < rank[b] else (b, a) for a, b in _other_edges(graph.undirected, edge)]
    return Graph([*arrows.edges, *links], graph.nodes)


def _directing(graph: Graph, arcs: list[Edge]) -> Graph:
    links = [link for link in graph.undirected if link not in arcs and link[::-1] not in arcs]
    return Graph([*graph.edges, *arcs], graph.nodes, links).dag()


def _ways_back(graph: Graph, edge: Edge) -> list[Edge]:
    """The undirected edges by which a path from the head could start towards the tail, turned to the head."""
    (tail, head), sources = edge, defaultdict(list)
    for source, target in graph.arcs():
        sources[target].append(source)
    neighbours = {one for one in sources[head] if _is_undirected(graph, (one, head))}
    reached, unvisited = {tail, head}, [tail]
    while unvisited:
        found = set(sources[unvisited.pop()]) - reached
        reached |= found
        unvisited += found - neighbours
    return [(one, head) for one in sorted(reached & neighbours)]
