"""What a scenario puts on screen: a graph, its score, its drawing, and how it differs from the last."""

from dataclasses import dataclass, replace
from typing import Self

from pyscore.graph import Graph, Knowledge, compare
from pyscore.graph.drawing.scene import Scene, arrange
from pyscore.graph.edges import Edge, spelled
from pyscore.learning import Learned
from pyscore.learning.default import bind
from pyscore.report import GraphScore
from pyscore.scorer import Scorer
from pyscore.widgets.scenario import Scenario

_FEW = 4  # So many more edges or layers always fit into a drawing, however small it is.
_MOST_ANCHORS = 6  # Each is compared with every new graph, and a slider's range seldom needs more.

Anchors = tuple[Scene, ...]


@dataclass(frozen=True)
class Snapshot:
    scenario: Scenario
    graph: Graph
    result: GraphScore
    notes: tuple[str, ...]
    scene: Scene
    anchors: Anchors
    """The drawings that later ones stay close to. Following the latest instead would let them drift."""
    marks: dict[Edge, str]
    earlier_total: float | None
    """The total before the graph changed, if the same score gave it."""

    def tidied(self) -> Self:
        scene = arrange(self.graph)
        return replace(self, scene=scene, anchors=(scene,))


def take_snapshot(scenario: Scenario, last: Snapshot | None) -> Snapshot:
    if scenario.default and scenario.explanation:
        scorer = Scorer(scenario.score, scenario.default.statistics, scenario.explanation)
    else:
        scorer = bind(scenario.table, scenario.score, scenario.columns)
    if scenario.graph is None:
        found = Learned(scorer, scenario.search.arcs(scorer))
        graph, result, notes = found.graph, found.result, found.notes
    else:
        used = set(scenario.columns)
        graph = scenario.graph
        result = GraphScore(scorer, graph, [name for name in scenario.table.names if name not in used])
        notes = result.notes + _broken_rules(graph, scenario.knowledge)
    notes += tuple(scorer.singularities)
    if last is None or last.scenario.columns != scenario.columns:
        scene = arrange(graph)
        return Snapshot(scenario, graph, result, notes, scene, (scene,), {}, None)
    if graph == last.graph:
        return Snapshot(
            scenario, graph, result, notes, last.scene._replace(graph=graph), last.anchors, {}, None
        )
    scene, anchors = draw_near(graph, last.anchors)
    change = compare(graph, last.graph, cpdag=False)
    kinds = {"gone": change.missing, "new": change.extra, "turned": change.misdirected}
    marks = {edge: mark for mark, edges in kinds.items() for edge in edges}
    earlier = last.result.total if last.scenario.score == scenario.score else None
    return Snapshot(scenario, graph, result, notes, scene, anchors, marks, earlier)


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


def draw_near(graph: Graph, anchors: Anchors) -> tuple[Scene, Anchors]:
    """A scene close to the most similar anchor. If that would change too much, it is a new anchor."""
    changes = [(compare(graph, anchor.graph, cpdag=False), anchor) for anchor in anchors]
    change, anchor = min(changes, key=lambda pair: pair[0].shd)
    kept = len(anchor.routes) - len(change.missing)
    # An old layout helps only while most edges are shared, and while it grows at most a third deeper.
    if len(change.extra) <= max(_FEW, kept) and len(change.missing) <= max(len(graph.nodes), 2 * kept):
        scene = arrange(graph, anchor)
        if scene.depth - anchor.depth <= max(_FEW, anchor.depth / 3):
            return scene, anchors
    scene = arrange(graph)
    return scene, (*anchors[: _MOST_ANCHORS - 1], scene)
