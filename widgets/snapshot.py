"""What a scenario puts on screen: a graph, its score, its drawing, and how it differs from the last."""

from dataclasses import dataclass, replace
from typing import Self

from pyscore.errors import listed
from pyscore.graph import Graph, Knowledge, compare
from pyscore.graph.drawing.scene import Scene, arrange
from pyscore.graph.edges import Edge, spelled
from pyscore.learning import Learned
from pyscore.learning.default import bind
from pyscore.report import GraphScore
from pyscore.scorer import Scorer
from pyscore.search.methods import ALWAYS_EXACT
from pyscore.widgets.scenario import Scenario

_ALWAYS_INSTANT = 8  # Variables whose exact search is quick under any score.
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
    provisional: bool = False
    """Whether it is a quick answer, which the scenario's own search has yet to improve."""

    @property
    def quick_method(self) -> str:
        return _quick_method(self.scenario, self.result.scorer)

    def tidied(self) -> Self:
        scene = arrange(self.graph)
        return replace(self, scene=scene, anchors=(scene,))

    def rescored(self, scenario: Scenario) -> "Snapshot":
        """The scenario's reading of its columns, with no search."""
        return take_snapshot(replace(scenario, graph=Graph(nodes=scenario.columns)), self)


def _quick_method(scenario: Scenario, scorer: Scorer) -> str:
    """The scenario's method, unless it is "auto" and would keep a slider waiting."""
    size, binding = len(scenario.columns), scorer.binding
    instant = size <= (
        ALWAYS_EXACT if binding.linear or scorer.statistics.discrete.all() else _ALWAYS_INSTANT
    )
    return "boss" if scenario.search.method == "auto" and not instant else scenario.search.method


def scorable(graph: Graph, scorer: Scorer) -> Graph:
    """The graph or, if the score tells equivalent DAGs apart, one that fits it."""
    return graph if scorer.score.equivalent or scorer.score.partly_equivalent else scorer.dag_of(graph)


def take_snapshot(scenario: Scenario, last: Snapshot | None, quick: bool = False) -> Snapshot:
    if scenario.default and scenario.follows_default and not scenario.declared:
        scorer = Scorer(scenario.score, scenario.default.statistics, scenario.default.notes)
    else:
        scorer = bind(scenario.table, scenario.score, scenario.columns)
    used = set(scenario.columns)
    unused = [name for name in scenario.table.names if name not in used]
    if scenario.graph is None:
        method = _quick_method(scenario, scorer) if quick else scenario.search.method
        search = replace(scenario.search, method=method, knowledge=scenario.knowledge)
        found = Learned(scorer, search.arcs(scorer))
        notes = found.notes
        if unused:
            notes += (f"Left out of the search: {listed(unused)}.",)
        snapshot = _drawn(scenario, found.graph, found.result, notes, last)
        return replace(snapshot, provisional=method != scenario.search.method)
    graph = scorable(scenario.graph, scorer)
    result = GraphScore(scorer, graph, unused)
    notes = result.notes + _broken_rules(graph, scenario.knowledge)
    if graph != scenario.graph:
        notes += (f"{type(scorer.score).__name__} scores only DAGs, so the undirected edges were directed.",)
    return _drawn(scenario, graph, result, notes, last)


def _drawn(
    scenario: Scenario, graph: Graph, result: GraphScore, notes: tuple[str, ...], last: Snapshot | None
) -> Snapshot:
    notes += tuple(result.scorer.singularities)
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
    comparable = last.scenario.score == scenario.score and last.scenario.table is scenario.table
    earlier = last.result.total if comparable else None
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
