"""Named graphs, ranked beside the one on screen."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from typing import Any

from pyscore.errors import PyscoreError, listed, suggestion
from pyscore.graph import Graph, as_graph, compare
from pyscore.graph.drawing.svg import draw
from pyscore.graph.edges import ends_of
from pyscore.report import GraphScore
from pyscore.widgets.scenario import Scenario
from pyscore.widgets.snapshot import Anchors, Snapshot, draw_near, scorable
from pyscore.widgets.view import Plain

REFERENCE = "reference"


def checked_pin(name: str, graph: Any, columns: tuple[str, ...]) -> Graph:
    graph, known = as_graph(graph), set(columns)
    if unknown := [node for node in ends_of(graph.arcs()) if node not in known]:
        whose = "The reference" if name == REFERENCE else f"The graph {name!r}"
        raise PyscoreError(
            f"{whose} has edges at {listed(unknown)}, which no column is called. "
            f"{suggestion(unknown[0], columns)}"
        )
    return graph


def with_pin(scenario: Scenario, name: str | None, graph: Any) -> Scenario:
    if name is None:
        name = next(free for number in count(1) if (free := f"pin {number}") not in scenario.pins)
    return scenario.step(pins={**scenario.pins, str(name): checked_pin(name, graph, scenario.table.names)})


def without_pin(scenario: Scenario, name: str) -> Scenario:
    if name not in scenario.pins:
        return scenario
    return scenario.step(pins={other: graph for other, graph in scenario.pins.items() if other != name})


def with_pin_opened(scenario: Scenario, name: str) -> Scenario:
    graph = scenario.pins[name]
    columns = scenario.table.select([*scenario.columns, *ends_of(graph.arcs())])
    return scenario.with_graph(Graph(graph.edges, columns, graph.undirected))


class Ranking:
    """The cards of the Compare tab. It keeps their pictures for as long as the layout holds."""

    def __init__(self) -> None:
        self._drawn: dict[Graph, str] = {}
        self._anchors: Anchors = ()

    def cards(self, shown: Snapshot, pins: Mapping[str, Graph]) -> list[Plain]:
        """Best first, and last those that this score cannot judge. The graph on screen has no name."""
        earlier = self._drawn if self._anchors is shown.anchors else {}
        self._drawn, self._anchors = {}, shown.anchors
        cards = [self._card(name, shown, pins, earlier) for name in (None, *pins)]
        return sorted(cards, key=lambda card: ("error" in card, -card.get("total", 0)))

    def _card(
        self, name: str | None, shown: Snapshot, pins: Mapping[str, Graph], earlier: Mapping[Graph, str]
    ) -> Plain:
        columns, scorer = shown.scenario.columns, shown.result.scorer
        try:
            graph = shown.graph if name is None else _on_columns(pins[name], columns)
            result = shown.result if name is None else GraphScore(scorer, scorable(graph, scorer))
        except PyscoreError as error:
            return {"name": name, "error": str(error)}
        distance = None
        with suppress(KeyError, PyscoreError):  # There is no reference, or its own card says what is wrong.
            distance = compare(graph, _on_columns(pins[REFERENCE], columns)).shd
        self._drawn[graph] = earlier.get(graph) or draw(draw_near(graph, shown.anchors)[0])
        return {
            "name": name,
            "total": result.total,
            "edges": len(result.dag.edges),
            "distance": distance,
            "svg": self._drawn[graph],
        }


def _on_columns(graph: Graph, columns: tuple[str, ...]) -> Graph:
    """Totals compare only over the same columns, so those that a graph lacks join it without edges."""
    used = set(columns)
    if beyond := [node for node in ends_of(graph.arcs()) if node not in used]:
        raise PyscoreError(
            f"It has edges at {listed(beyond)}, which the graph on screen leaves out, "
            "so their totals do not compare."
        )
    return Graph(graph.edges, columns, graph.undirected)
