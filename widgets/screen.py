"""Puts a snapshot on the view, with what the user has selected and opened."""

from collections import Counter

from pyscore.graph import Graph
from pyscore.graph.drawing.neighbourhood import arrange_around
from pyscore.graph.drawing.scene import Scene
from pyscore.graph.drawing.svg import draw
from pyscore.graph.edges import Edge
from pyscore.widgets.asking import EffectStudy
from pyscore.widgets.cards import card
from pyscore.widgets.columns import tiers
from pyscore.widgets.panels import Panels
from pyscore.widgets.runner import Runner
from pyscore.widgets.snapshot import Snapshot
from pyscore.widgets.study import Listener, Study
from pyscore.widgets.view import Plain, View


class Screen:
    def __init__(self, runner: Runner, listener: Listener) -> None:
        self._runner, self._effect = runner, EffectStudy(listener)
        self.view, self.panels = View(), Panels(listener)
        self.studies: dict[str, Study] = {**self.panels.studies, "effect": self._effect}
        self.notices: tuple[str, ...] = ()
        """Shown before the snapshot's notes, until the next change."""
        self._selected: tuple[str, ...] = ()
        self._centre: str | None = None

    def select(self, names: tuple[str, ...]) -> None:
        """A node, the ends of an edge, or nothing. A neighbourhood follows the selected node."""
        self._selected = names
        if self._centre is not None and len(names) == 1:
            self._centre = names[0]

    def show_neighbours(self, node: str | None) -> None:
        """Of this node alone or, for None, of all."""
        self._centre = node

    def redraw(self) -> None:
        runner, view, shown = self._runner, self.view, self._runner.shown
        if self._centre not in shown.graph.nodes:
            self._centre = None
        for study in self.studies.values():
            study.cancel(unless=shown)
        with view.hold_sync():
            view.busy = runner.busy
            view.panel = self.panels.describe(shown, runner.requested.pins, settled=not runner.searching)
            view.picture = self._picture(shown)
            view.summary = self._summary(shown)
            view.selection = self._selection(shown)
            self.show_progress()

    def show_progress(self) -> None:
        running = {
            name: {"label": study.waiting, "steps": study.work.steps}
            for name, study in self.studies.items()
            if study.running and study.stoppable
        }
        if self._runner.searching:
            label = "Searching" if self._runner.busy else "Improving on this quick answer"
            running["search"] = {"label": label, "steps": self._runner.work.steps}
        self.view.running = running

    def drawing(self) -> str:
        """As SVG: the whole graph, without the marks of the last change."""
        return self._draw(self._runner.shown.scene, {})

    def _draw(self, scene: Scene, changes: dict[Edge, str]) -> str:
        shown = self._runner.shown
        strengths = self.panels.strengths(shown)
        required = set(shown.scenario.knowledge.required).intersection(shown.graph.edges)
        marks = changes | dict.fromkeys(required, "required")
        return draw(scene, shown.result.gains if strengths is None else strengths, marks=marks)

    def _picture(self, shown: Snapshot) -> Plain:
        scene, changes = shown.scene, shown.marks
        if (centre := self._centre) is not None:
            scene = arrange_around(_neighbourhood(shown.graph, centre), centre, shown.graph.nodes)
            near = set(scene.graph.nodes)
            changes = {
                edge: mark for edge, mark in changes.items() if centre in edge and near.issuperset(edge)
            }
        return {
            "svg": self._draw(scene, changes),
            "names": scene.graph.nodes,
            "columns": shown.graph.nodes,
            "centre": self._centre,
            "tiers": list(map(tiers(shown.scenario).get, scene.graph.nodes)),
            "widths": "score gain" if self.panels.strengths(shown) is None else "bootstrap strength",
        }

    def _summary(self, shown: Snapshot) -> Plain:
        scenario, graph = shown.scenario, shown.graph
        return {
            "total": shown.result.total,
            "earlier": shown.earlier_total,
            "score": repr(scenario.score),
            "nodes": len(graph.nodes),
            "edges": len(graph.edges) + len(graph.undirected),
            "undirected": len(graph.undirected),
            "marks": dict(Counter(shown.marks.values())),
            "undo": self._runner.requested.before is not None,
            "required": scenario.knowledge.required,
            "forbidden": scenario.knowledge.forbidden,
            "notices": self.notices,
            "notes": shown.notes,
        }

    def _selection(self, shown: Snapshot) -> Plain:
        selection = card(shown, self._selected)
        self._effect.edge = selection.get("edge")
        self._effect.start_if_unanswered(shown)
        return selection | ({"effect": self._effect.describe(shown)} if self._effect.edge else {})


def _neighbourhood(graph: Graph, centre: str) -> Graph:
    """The node, and its own edges."""
    edges, links = ([edge for edge in part if centre in edge] for part in (graph.edges, graph.undirected))
    near = {centre, *(name for edge in edges + links for name in edge)}
    return Graph(edges, filter(near.__contains__, graph.nodes), links)
