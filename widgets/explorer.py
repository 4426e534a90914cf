"""The widget: it turns each change into a scenario, and shows a snapshot of the newest."""

import os
import threading
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as ui
import traitlets
from IPython.display import publish_display_data

from pyscore._files import FilePath, read_text, write_text
from pyscore.errors import warn
from pyscore.graph import Graph, Knowledge
from pyscore.graph.edges import summary
from pyscore.graph.formats.text import located
from pyscore.graph.formats.write import format_of, graph_text, write_graph
from pyscore.network.inference.answer import Answers
from pyscore.widgets import columns, commands, work_file
from pyscore.widgets.asking import Evidence
from pyscore.widgets.controls import KEEP_FIXED, Controls
from pyscore.widgets.edits import edited, graph_to_edit
from pyscore.widgets.pinned import with_pin
from pyscore.widgets.python_code import python_code
from pyscore.widgets.r_code import r_code
from pyscore.widgets.runner import Runner
from pyscore.widgets.scenario import Scenario
from pyscore.widgets.screen import Screen
from pyscore.widgets.snapshot import Snapshot
from pyscore.widgets.still import StillPicture
from pyscore.widgets.study import Listener
from pyscore.widgets.threads import BackgroundWork
from pyscore.widgets.view import error_text

_BEFORE_COPYING = 0.3  # seconds of quiet, so that a moving slider does not pay for copies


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

    def __init__(self, scenario: Scenario) -> None:
        # Changes come from cells, from the thread that handles the browser's messages, and from searches.
        self._lock = threading.RLock()
        listener = Listener(self._lock, self._redraw, lambda: self._screen.show_progress())
        searches, self._copying = BackgroundWork(self._lock, listener.progressed), BackgroundWork(self._lock)
        self._runner = Runner(scenario, searches, self._show, self._show_error)
        self._screen: Screen = Screen(self._runner, listener)
        self.view, self.panels = self._screen.view, self._screen.panels
        self._still = StillPicture(self.view.still_class)
        if scenario.pins:
            self.panels.tab = "compare"
        self.view.on_msg(lambda _, message, buffers: self._from_browser(commands.carry_out, self, **message))
        self.controls = Controls(
            partial(self._from_browser, partial(setattr, self, "score")),
            partial(self._from_browser, self._choose_method),
            partial(self._from_browser, self._set_parameter),
        )
        super().__init__([self.controls, self.view], _dom_classes=["ps-explorer"])
        with self._lock:
            self._runner.begin()

    @property
    def knowledge(self) -> Knowledge:
        """The rules in force, with the edges that were required or forbidden here."""
        return self._shown.scenario.knowledge

    @property
    def pins(self) -> dict[str, Graph]:
        """By name, with the reference."""
        return dict(self._runner.requested.pins)

    @property
    def error(self) -> str:
        """Why the last change was refused, or nothing."""
        return self.view.error

    @property
    def python_code(self) -> str:
        """Lines that reproduce the screen."""
        return python_code(self._shown, self.panels.extras(self._shown))

    @property
    def r_code(self) -> str:
        return r_code(self._shown, self.panels.extras(self._shown))

    def edit(self, action: str, tail: str, head: str) -> None:
        """`action` is "add", "remove", "reverse", "require", "forbid", or "free" to lift a rule."""
        self._apply(lambda scenario: edited(scenario, self._shown, action, (tail, head)))

    def read_as(self, column: str, how: str) -> None:
        """Read a column as "numbers", "ranks" or "categories"."""
        self._apply(lambda scenario: columns.with_reading(scenario, self._shown, column, how))

    def undo(self) -> None:
        """Take back the last change of the graph, the rules, the method, the pins or the columns."""
        self._apply(Scenario.undone)

    def pin(self, name: str | None = None, graph: Any = None) -> None:
        """Keep a graph, by default the one on screen, for comparison."""
        self._apply(lambda scenario: with_pin(scenario, name, self.graph if graph is None else graph))

    def ask(self, given: Mapping[Any, Any] | None = None, do: Mapping[Any, Any] | None = None) -> Answers:
        """`marginals` of the graph on screen, once it is fitted. The Ask tab shows them too."""
        with self._lock:
            model = self.panels.ask.fitted(self._shown).model
            answers = model.marginals(given, do)
            self.panels.tab, self.panels.ask.evidence = "ask", Evidence.of(model, given, do)
            self._redraw()
        return answers

    def save(self, path: FilePath) -> None:
        """Write all the work, if the name ends in .json. Otherwise write the graph, as `write_graph` does."""
        is_work = Path(path).name.lower().removesuffix(".gz").endswith(".json")
        if (format := "work" if is_work else format_of(path)) in ("png", "pdf"):
            with self._lock:
                graph, widths = self.graph, self.panels.strengths(self._shown) or self.result.gains
            write_graph(graph, path, widths=widths)
        else:
            write_text(path, self._text(format))

    def restore(self, path: FilePath, *, strict: bool = True) -> None:
        """Return to work that was saved. Unless `strict`, the table may have other rows and more columns."""
        self._restore(read_text(path), os.fspath(path), strict)
        for notice in self._screen.notices:
            warn(notice)

    def wait(self) -> "Explorer":
        """Return once no search or study is running."""
        self._runner.work.wait()
        for study in self._screen.studies.values():
            study.work.wait()
        with self._lock:
            self._renew_copies()
        return self

    def close(self) -> None:
        if self.comm is not None:
            with self._lock:
                self._runner.work.cancel()
                for study in self._screen.studies.values():
                    study.cancel()
                if self.panels.seen:  # Otherwise they are never behind.
                    self._renew_copies()
                self.view.close()
        super().close()

    @property
    def _shown(self) -> Snapshot:
        return self._runner.shown

    def _apply(self, change: Callable[[Scenario], Scenario]) -> None:
        with self._lock:
            try:
                scenario = change(self._runner.requested)
            except Exception as error:
                self._show_error(error)
                raise
            self.view.error, self._screen.notices = "", ()
            if scenario.problem != self._runner.requested.problem:
                self.view.busy = True  # A fixed graph on a large table can take a while too.
            self._runner.request(scenario)

    def _restore(self, text: str, name: str, strict: bool) -> None:
        with self._lock, located(name):
            work = work_file.read(text, self._runner.requested, strict)
            self._apply(lambda _: work.scenario)
            notices = tuple(work.differences(self.result.total))
            if work.file.learned:
                self._apply(lambda now: now.with_graph(None))
            self._screen.notices, self.panels.ask.evidence = notices, work.evidence
            self._redraw()

    def _show(self) -> None:
        self._redraw()
        self.controls.show(self._runner.requested)
        # Held, so that an observer of one trait finds the others up to date.
        with self.hold_trait_notifications():
            self.set_trait("score", self._runner.requested.score)
            self.set_trait("graph", self._shown.graph)
            self.set_trait("result", self._shown.result)

    def _show_error(self, error: BaseException) -> None:
        self.view.error = error_text(error)
        self.controls.show(self._runner.requested)

    def _redraw(self) -> None:
        self._screen.redraw()
        if self.panels.seen:
            self._copying.start(
                lambda: None, lambda _: self._renew_copies(), self._show_error, _BEFORE_COPYING
            )
        else:
            self._renew_copies()

    def _renew_copies(self) -> None:
        """Those that outlast the kernel: the still picture, and the browser's copy of the work."""
        self._copying.cancel()
        self._still.renew(self._text("svg"))
        self.view.work = self._text("work")

    def _from_browser(self, function: Callable[..., None], /, *values: Any, **named: Any) -> None:
        """Act for the browser, where there is no cell to raise an error in."""
        with self._lock:
            self.view.error = ""
            try:
                function(*values, **named)
            except Exception as error:
                self._show_error(error)

    def _set_parameter(self, name: str, value: Any) -> None:
        self._apply(lambda scenario: scenario.with_score(scenario.score.replace(**{name: value})))

    def _choose_method(self, method: str) -> None:
        if method == KEEP_FIXED:
            self._apply(lambda now: now.with_graph(graph_to_edit(now, self._shown)[0]))
        else:
            self._apply(lambda now: now.with_method(method))

    def _text(self, format: str) -> str:
        with self._lock:
            if format == "svg":
                return self._screen.drawing()
            if format == "work":
                return work_file.write(self._runner.requested, self._shown, self.panels.ask.evidence)
            # A model string has no undirected edges.
            return graph_text(self.result.dag if format == "bnlearn" else self.graph, format)

    def __repr__(self) -> str:
        return f"<Explorer: {summary(self.graph)}, total {self.result.total:.4f} under {self.result.score!r}>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return super()._repr_mimebundle_(**options) | {"image/svg+xml": self._text("svg")}

    def _ipython_display_(self) -> None:
        publish_display_data(super()._repr_mimebundle_())
        with self._lock:
            self._still.display(self._text("svg"))
