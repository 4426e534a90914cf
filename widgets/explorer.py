"""The widget: it turns each change into a scenario, and shows a snapshot of the newest."""

import threading
from collections.abc import Callable, Mapping
from functools import partial
from os import PathLike
from typing import Any

import ipywidgets as ui
import traitlets
from IPython.display import publish_display_data

from pyscore._files import write_text
from pyscore.graph import Knowledge
from pyscore.graph.edges import summary
from pyscore.graph.formats.write import ENDINGS, format_of, graph_text, write_graph
from pyscore.scores import Score
from pyscore.widgets import code, view
from pyscore.widgets.controls import KEEP_FIXED, Controls
from pyscore.widgets.edits import edited
from pyscore.widgets.panels import Panels
from pyscore.widgets.pinned import REFERENCE
from pyscore.widgets.scenario import Scenario
from pyscore.widgets.snapshot import Snapshot, take_snapshot
from pyscore.widgets.threads import BackgroundWork


class _CheckedTrait(traitlets.Any):
    """A trait that takes an assigned value only once the explorer has accepted it."""

    def __init__(self, change: Callable[[Scenario, Any], Scenario]) -> None:
        super().__init__()
        self._change = change

    def __set__(self, explorer: Any, value: Any) -> None:
        explorer._apply(lambda scenario: self._change(scenario, value))


class Explorer(ui.Box):
    """Made by `explore`. `score`, `graph` and `result` can be observed, and the first two set.

    A fixed graph is scored before an assignment returns. A search goes on in the background: `wait` for it.
    Setting `graph` fixes it, and setting it to None learns again.
    """

    score = _CheckedTrait(Scenario.with_score)
    graph = _CheckedTrait(Scenario.with_graph)
    result = traitlets.Any(read_only=True, help="The `GraphScore` of what is on screen.")

    def __init__(self, scenario: Scenario, reference: Any, others: Mapping[str, Any]) -> None:
        # Changes come from cells, from the thread that handles the browser's messages, and from searches.
        self._lock = threading.RLock()
        self._searches = BackgroundWork(self._lock)
        self._requested, self._shown = scenario, take_snapshot(scenario, None)
        self._selected: tuple[str, ...] = ()
        self._offered: dict[tuple[str, ...], list[type[Score]]] = {}
        self.panels = Panels(self._lock, self._redraw)
        for name, graph in {**({} if reference is None else {REFERENCE: reference}), **others}.items():
            self.panels.pinned.put(name, graph, scenario.columns)
            self.panels.tab = "compare"
        self.view = view.View()
        self.view.on_msg(lambda _, message, buffers: self._from_browser(self._handle, **message))
        self.controls = Controls(
            partial(self._from_browser, partial(setattr, self, "score")),
            partial(self._from_browser, self._choose_method),
            partial(self._from_browser, self._set_parameter),
        )
        super().__init__([self.controls, self.view], _dom_classes=["ps-explorer"])
        self._show(self._shown)

    @property
    def knowledge(self) -> Knowledge:
        """The rules in force, with the edges that were required or forbidden here."""
        return self._shown.scenario.knowledge

    @property
    def error(self) -> str:
        """Why the last change was refused, or nothing."""
        return self.view.error

    @property
    def python_code(self) -> str:
        """Lines that reproduce the screen from `data`."""
        return code.python(self._shown.scenario)

    @property
    def r_code(self) -> str:
        return code.r(self._shown.scenario, self._shown.result.dag)

    def edit(self, action: str, tail: str, head: str) -> None:
        """`action` is "add", "remove", "reverse", "require", "forbid", or "free" to lift a rule."""
        self._apply(lambda scenario: edited(scenario, self._shown, action, (tail, head)))

    def undo(self) -> None:
        """Take back the last change of the graph, the rules or the method."""
        self._apply(Scenario.undone)

    def pin(self, name: str | None = None, graph: Any = None) -> None:
        """Keep a graph, by default the one on screen, for comparison."""
        with self._lock:
            self.panels.pinned.put(name, self.graph if graph is None else graph, self._shown.scenario.columns)
            self._redraw()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the graph as `write_graph` does. An SVG has the layout and widths that are on screen."""
        if (format := format_of(path)) in ("png", "pdf"):
            with self._lock:
                graph, widths = self.graph, self.panels.strengths(self._shown) or self.result.gains
            write_graph(graph, path, widths=widths)
        else:
            write_text(path, self._text(format))

    def wait(self) -> "Explorer":
        """Return once no search or study is running."""
        self._searches.wait()
        self.panels.wait()
        return self

    def close(self) -> None:
        if self.comm is not None:
            self._searches.cancel()
            self.panels.cancel()
            self.view.close()
        super().close()

    def _apply(self, change: Callable[[Scenario], Scenario]) -> None:
        with self._lock:
            try:
                scenario = change(self._requested)
            except Exception as error:
                self._show_error(error)
                raise
            self._searches.cancel()
            self.panels.cancel(unless=scenario)
            self._requested = scenario
            with self.view.hold_sync():
                self.view.busy, self.view.error = True, ""
            if scenario.graph is None:
                self._show_controls()
                self._searches.start(
                    partial(take_snapshot, scenario, self._shown), self._show, self._fall_back
                )
                self.set_trait("score", scenario.score)
                return
            try:
                snapshot = take_snapshot(scenario, self._shown)
            except BaseException as error:  # Ctrl-C too must leave the controls true to the picture.
                self._fall_back(error)
                raise
            self._show(snapshot)

    def _show(self, shown: Snapshot) -> None:
        self._shown = shown
        self.panels.cancel(unless=shown.scenario)
        with self.view.hold_sync():
            self.view.busy, self.view.error = False, ""
            self._redraw()
        self._show_controls()
        # Held, so that an observer of one trait finds the others up to date.
        with self.hold_trait_notifications():
            self.set_trait("score", shown.scenario.score)
            self.set_trait("graph", shown.graph)
            self.set_trait("result", shown.result)

    def _fall_back(self, error: BaseException) -> None:
        self._requested = self._shown.scenario
        self.panels.cancel(unless=self._requested)
        with self.view.hold_sync():
            self.view.busy = False
            self._redraw()
            self._show_error(error)
        self.set_trait("score", self._requested.score)

    def _show_error(self, error: BaseException) -> None:
        self.view.error = view.error_text(error)
        self._show_controls()

    def _show_controls(self) -> None:
        requested = self._requested
        if requested.columns not in self._offered:
            self._offered[requested.columns] = requested.fitting_scores()
        method = requested.search.method if requested.graph is None else KEEP_FIXED
        self.controls.show(requested.score, method, self._offered[requested.columns], requested.columns)

    def _redraw(self) -> None:
        shown = self._shown
        with self.view.hold_sync():
            self.view.panel = self.panels.describe(shown, settled=shown.scenario is self._requested)
            strengths = self.panels.strengths(shown)
            self.view.picture = {
                "svg": view.drawing(shown, strengths),
                "names": shown.graph.nodes,
                "widths": "score gain" if strengths is None else "bootstrap strength",
            }
            self.view.summary = view.summary(shown)
            self.view.selection = view.selection(shown, self._selected)

    def _from_browser(self, function: Callable[..., None], /, *values: Any, **named: Any) -> None:
        """Act for the browser, where there is no cell to raise an error in."""
        with self._lock:
            try:
                function(*values, **named)
            except Exception as error:
                self._show_error(error)

    def _set_parameter(self, name: str, value: Any) -> None:
        self._apply(lambda scenario: scenario.with_score(scenario.score.replace(**{name: value})))

    def _choose_method(self, method: str) -> None:
        self._apply(
            lambda now: now.with_graph(self.graph) if method == KEEP_FIXED else now.with_method(method)
        )

    def _handle(self, command: str, values: list[Any]) -> None:
        shown, panels = self._shown, self.panels
        match command, values:
            case "edit", [action, tail, head]:
                return self.edit(action, tail, head)
            case "undo", []:
                return self.undo()
            case "set", [name, value]:
                return self._set_parameter(name, value)
            case "open", [name]:
                return self._apply(lambda now: now.with_graph(panels.pinned.get(name, now.columns)))
            case "export", [ending, asker]:
                text = self._text(ENDINGS[ending])
                return self.view.send({"asker": asker, "name": f"graph{ending}", "text": text})
            case "dismiss", []:
                self.view.error = ""
            case "select", names:
                self._selected = tuple(names)
            case "tidy", []:
                self._shown = shown.tidied()
            case _:
                panels.handle(command, values, shown)
        self._redraw()

    def _text(self, format: str) -> str:
        with self._lock:
            if format == "svg":
                return view.drawing(self._shown, self.panels.strengths(self._shown), changes=False)
            return graph_text(self.graph, format)

    def __repr__(self) -> str:
        return f"<Explorer: {summary(self.graph)}, total {self.result.total:.4f} under {self.result.score!r}>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return super()._repr_mimebundle_(**options) | {"image/svg+xml": self._text("svg")}

    def _ipython_display_(self) -> None:
        """The still picture is an output of its own, since viewers prefer even a widget that cannot run."""
        publish_display_data(super()._repr_mimebundle_())
        publish_display_data(self.view.still(self._text("svg")))
