"""Named graphs, ranked beside the one on screen."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from typing import Any

from pyscore.errors import PyscoreError, suggestion
from pyscore.graph import Graph, as_graph, compare
from pyscore.graph.drawing.svg import draw
from pyscore.report import GraphScore
from pyscore.widgets.snapshot import Anchors, Snapshot, draw_near
from pyscore.widgets.view import Plain

REFERENCE = "reference"


class PinnedGraphs:
    def __init__(self) -> None:
        self.graphs: dict[str, Graph] = {}
        self._drawn: dict[Graph, str] = {}
        self._anchors: Anchors = ()

    def put(self, name: str | None, graph: Any, columns: tuple[str, ...]) -> None:
        if name is None:
            name = next(free for number in count(1) if (free := f"pin {number}") not in self.graphs)
        graph = as_graph(graph)
        _on_columns(graph, columns)
        self.graphs[str(name)] = graph

    def get(self, name: str, columns: tuple[str, ...]) -> Graph:
        if name not in self.graphs:
            raise PyscoreError(f"No graph is pinned as {name!r}. {suggestion(name, self.graphs)}")
        return _on_columns(self.graphs[name], columns)

    def cards(self, shown: Snapshot) -> list[Plain]:
        """Best first, and last those that this score cannot judge. The graph on screen has no name."""
        earlier = self._drawn if self._anchors is shown.anchors else {}
        self._drawn, self._anchors = {}, shown.anchors
        cards = [self._card(name, shown, earlier) for name in (None, *self.graphs)]
        return sorted(cards, key=lambda card: ("error" in card, -card.get("total", 0)))

    def _card(self, name: str | None, shown: Snapshot, earlier: Mapping[Graph, str]) -> Plain:
        columns = shown.scenario.columns
        try:
            graph = shown.graph if name is None else self.get(name, columns)
            result = shown.result if name is None else GraphScore(shown.result.scorer, graph)
        except PyscoreError as error:
            return {"name": name, "error": str(error)}
        distance = None
        with suppress(PyscoreError):  # There is no reference, or its own card says what is wrong.
            distance = compare(graph, self.get(REFERENCE, columns)).shd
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
    return Graph(graph.edges, columns, graph.undirected)
