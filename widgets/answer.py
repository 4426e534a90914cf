"""The answer to a request: a graph, its score, its drawing, and how it differs from the last answer."""

from dataclasses import dataclass, replace
from typing import Self

from pyscore.graph import Graph, Knowledge, compare
from pyscore.graph.drawing.scene import Scene, arrange
from pyscore.graph.edges import Edge, spelled
from pyscore.learning import Learned
from pyscore.report import GraphScore
from pyscore.scorer import bind
from pyscore.widgets.request import Request

_FEW = 4
_MOMENT = 0.05  # seconds
_MOST_HOMES = 6

Homes = tuple[Scene, ...]


@dataclass(frozen=True)
class Answer:
    request: Request
    graph: Graph
    result: GraphScore
    notes: tuple[str, ...]
    scene: Scene
    homes: Homes
    """The drawings that later ones stay close to. Following the latest instead would let them drift."""
    marks: dict[Edge, str]
    earlier_total: float | None
    """The total before the graph changed, if the same score gave it."""

    def is_quick_to_become(self, request: Request) -> bool:
        """Whether the answer will be there before anyone could see that the explorer is busy."""
        alike = type(request.score) is type(self.request.score) and request.columns == self.request.columns
        seconds = self.result.scorer.binding.seconds * (len(self.graph.nodes) + len(self.scene.routes))
        return request.graph is not None and alike and seconds < _MOMENT

    def tidied(self) -> Self:
        scene = arrange(self.graph)
        return replace(self, scene=scene, homes=(scene,))


def answer(request: Request, last: Answer | None) -> Answer:
    scorer = bind(request.table, request.score, request.columns)
    if request.graph is None:
        found = Learned(scorer, request.search.arcs(scorer))
        graph, result, notes = found.graph, found.result, found.notes
    else:
        used = set(request.columns)
        graph = request.graph
        result = GraphScore(scorer, graph, [name for name in request.table.names if name not in used])
        notes = result.notes + _broken_rules(graph, request.knowledge)
    notes += tuple(scorer.singularities)
    if last is None or last.request.columns != request.columns:
        scene = arrange(graph)
        return Answer(request, graph, result, notes, scene, (scene,), {}, None)
    if graph == last.graph:
        return Answer(request, graph, result, notes, last.scene._replace(graph=graph), last.homes, {}, None)
    scene, homes = draw_near(graph, last.homes)
    change = compare(graph, last.graph, cpdag=False)
    kinds = {"gone": change.missing, "new": change.extra, "turned": change.misdirected}
    marks = {edge: mark for mark, edges in kinds.items() for edge in edges}
    earlier = last.result.total if last.request.score == request.score else None
    return Answer(request, graph, result, notes, scene, homes, marks, earlier)


def _broken_rules(graph: Graph, knowledge: Knowledge) -> tuple[str, ...]:
    if not knowledge:
        return ()
    arcs = set(graph.arcs())
    broken = [
        *(edge for edge in graph.edges if not knowledge.allows(*edge)),
        *(edge for edge in knowledge.required if edge not in arcs),
        *((a, b) for a, b in knowledge.joined if arcs.isdisjoint([(a, b), (b, a)])),
    ]
    return (f"This graph breaks the rules about {spelled(broken)}.",) if broken else ()


def draw_near(graph: Graph, homes: Homes) -> tuple[Scene, Homes]:
    """A scene close to the most similar home. If that would have to change too much, it is a new home."""
    changes = [(compare(graph, home.graph, cpdag=False), home) for home in homes]
    change, home = min(changes, key=lambda pair: pair[0].shd)
    kept = len(home.routes) - len(change.missing)
    if len(change.extra) <= max(_FEW, kept) and len(change.missing) <= max(len(graph.nodes), 2 * kept):
        scene = arrange(graph, home)
        if scene.depth - home.depth <= max(_FEW, home.depth / 3):
            return scene, homes
    scene = arrange(graph)
    return scene, (*homes[: _MOST_HOMES - 1], scene)
