"""Changes to one edge: of the graph, or of the rules that a search obeys."""

from pyscore.errors import PyscoreError, suggestion
from pyscore.graph import Graph, Knowledge
from pyscore.graph.edges import Edge, spelled
from pyscore.widgets.answer import Answer
from pyscore.widgets.request import Request

ACTIONS = ("add", "remove", "reverse", "require", "forbid", "free")


def edited(request: Request, shown: Answer, action: str, edge: Edge) -> Request:
    """Rules keep a search going. Any other edit stops it, and holds the edited graph."""
    if action not in ACTIONS:
        raise PyscoreError(f"There is no edit {action!r}. {suggestion(action, ACTIONS)}")
    request.table.select(edge)
    Graph([edge], request.columns)  # Refuses a loop, and a column that is not drawn.
    if action in ("require", "forbid", "free"):
        return _ruled(request, shown, action, edge)
    if action != "add" and edge not in shown.graph.arcs():
        raise PyscoreError(f"The graph has no edge {spelled([edge])} to {action}.")
    if action != "add" and edge in request.knowledge.required:
        raise PyscoreError(f"{spelled([edge])} is required. Free it first.")
    if action == "remove":
        return request.with_graph(_without(shown.result.dag, edge))
    edge = edge if action == "add" else (edge[1], edge[0])
    if not request.knowledge.allows(*edge):
        raise PyscoreError(f"The rules exclude {spelled([edge])}. Free the edge first.")
    return request.with_graph(_with(shown, edge))


def _ruled(request: Request, shown: Answer, action: str, edge: Edge) -> Request:
    old, graph = request.knowledge, request.graph
    # An undirected edge shows no direction to forbid, so both go.
    edges = [edge, (edge[1], edge[0])] if action == "forbid" and _is_link(shown.graph, edge) else [edge]
    required = [rule for rule in old.required if rule not in edges]
    forbidden = [rule for rule in old.forbidden if rule not in edges]
    if action == "require":
        required = [rule for rule in required if rule != edge[::-1]] + edges
        graph = graph and _with(shown, edge)
    elif action == "forbid":
        forbidden += edges
        if graph and edge in graph.arcs():
            graph = _without(shown.result.dag, edge)
    return request.with_graph(
        graph, Knowledge(required, forbidden, old.tiers, old.forbid_within, joined=old.joined)
    )


def _is_link(graph: Graph, edge: Edge) -> bool:
    return edge in graph.undirected or edge[::-1] in graph.undirected


def _others(edges: tuple[Edge, ...], edge: Edge) -> list[Edge]:
    return [other for other in edges if other not in (edge, edge[::-1])]


def _without(dag: Graph, edge: Edge) -> Graph:
    return Graph(_others(dag.edges, edge), dag.nodes)


def _with(shown: Answer, edge: Edge) -> Graph:
    graph, dag = shown.graph, shown.result.dag
    if _is_link(graph, edge):
        # The other undirected edges follow suit, so that the DAG stays in its class.
        return Graph([*graph.edges, edge], graph.nodes, _others(graph.undirected, edge)).dag()
    try:
        return Graph([*_others(dag.edges, edge), edge], dag.nodes)
    except PyscoreError as error:
        raise PyscoreError(f"{spelled([edge])} was refused. {error}") from None
