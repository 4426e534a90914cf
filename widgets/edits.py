"""Changes to one edge: of the graph, or of the rules that a search obeys."""

from pyscore.errors import PyscoreError, suggestion
from pyscore.graph import Graph, Knowledge
from pyscore.graph.edges import Edge, spelled
from pyscore.widgets.scenario import Scenario
from pyscore.widgets.snapshot import Snapshot

ACTIONS = ("add", "remove", "reverse", "require", "forbid", "free")


def edited(scenario: Scenario, shown: Snapshot, action: str, edge: Edge) -> Scenario:
    """Rules keep a search going. Any other edit stops it, and fixes the edited graph."""
    if action not in ACTIONS:
        raise PyscoreError(f"There is no edit {action!r}. {suggestion(action, ACTIONS)}")
    scenario.table.select(edge)
    Graph([edge], scenario.columns)  # Refuses a loop, and a column that is not drawn.
    if action in ("require", "forbid", "free"):
        return _with_rule(scenario, shown, action, edge)
    if action != "add" and edge not in shown.graph.arcs():
        raise PyscoreError(f"The graph has no edge {spelled([edge])} to {action}.")
    if action != "add" and edge in scenario.knowledge.required:
        raise PyscoreError(f"{spelled([edge])} is required. Free it first.")
    if action == "remove":
        return scenario.with_graph(_without(shown.result.dag, edge))
    edge = edge if action == "add" else (edge[1], edge[0])
    if not scenario.knowledge.allows(*edge):
        raise PyscoreError(f"The rules exclude {spelled([edge])}. Free the edge first.")
    return scenario.with_graph(_with(shown, edge))


def _with_rule(scenario: Scenario, shown: Snapshot, action: str, edge: Edge) -> Scenario:
    old, graph = scenario.knowledge, scenario.graph
    # An undirected edge shows no direction to forbid, so both go.
    edges = [edge, (edge[1], edge[0])] if action == "forbid" and _is_undirected(shown.graph, edge) else [edge]
    required = [rule for rule in old.required if rule not in edges]
    forbidden = [rule for rule in old.forbidden if rule not in edges]
    if action == "require":
        required = [rule for rule in required if rule != edge[::-1]] + edges
        graph = graph and _with(shown, edge)
    elif action == "forbid":
        forbidden += edges
        if graph and edge in graph.arcs():
            graph = _without(shown.result.dag, edge)
    return scenario.with_graph(
        graph, Knowledge(required, forbidden, old.tiers, old.forbid_within, joined=old.joined)
    )


def _is_undirected(graph: Graph, edge: Edge) -> bool:
    return edge in graph.undirected or edge[::-1] in graph.undirected


def _other_edges(edges: tuple[Edge, ...], edge: Edge) -> list[Edge]:
    return [other for other in edges if other not in (edge, edge[::-1])]


def _without(dag: Graph, edge: Edge) -> Graph:
    return Graph(_other_edges(dag.edges, edge), dag.nodes)


def _with(shown: Snapshot, edge: Edge) -> Graph:
    graph, dag = shown.graph, shown.result.dag
    if _is_undirected(graph, edge):
        # The other undirected edges follow suit, so that the DAG stays in its class.
        return Graph([*graph.edges, edge], graph.nodes, _other_edges(graph.undirected, edge)).dag()
    try:
        return Graph([*_other_edges(dag.edges, edge), edge], dag.nodes)
    except PyscoreError as error:
        raise PyscoreError(f"{spelled([edge])} was refused. {error}") from None
