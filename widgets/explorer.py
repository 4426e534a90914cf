"""The widget: what a cell can do with the explorer, and the wiring of its controls."""

import os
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
from pyscore.graph.formats.write import format_of, write_graph
from pyscore.network.inference.answer import Answers
from pyscore.widgets import columns, commands
from pyscore.widgets.asking import Evidence
from pyscore.widgets.controls import KEEP_FIXED, Controls
from pyscore.widgets.edits import edited, graph_to_edit
from pyscore.widgets.pinned import with_pin
from pyscore.widgets.python_code import python_code
from pyscore.widgets.r_code import r_code
from pyscore.widgets.scenario import Scenario
from pyscore.widgets.workbench import WORK, Workbench


class _CheckedTrait(traitlets.Any):
    """A trait that takes an assigned value only once the explorer has accepted it."""

    def __init__(self, change: Callable[[Scenario, Any], Scenario]) -> None:
        super().__init__()
        self._change = change

    def __set__(self, explorer: Any, value: Any) -> None:
        explorer._bench.apply(lambda scenario: self._change(scenario, value))


class Explorer(ui.Box):
    """Made by `explore`. `score`, `graph` and `result` can be observed, and the first two set.

    A fixed graph is scored before an assignment returns. A search goes on in the background: `wait` for it.
    Setting `graph` fixes it, and setting it to None learns again.
    """

    score = _CheckedTrait(Scenario.with_score)
    graph = _CheckedTrait(Scenario.with_graph)
    result = traitlets.Any(read_only=True, help="The `GraphScore` of what is on screen.")

    def __init__(self, scenario: Scenario) -> None:
        self._bench = bench = Workbench(scenario, self._follow)
        self.view = bench.view
        self.view.on_msg(lambda _, message, buffers: self._from_browser(commands.carry_out, bench, **message))
        self.controls = Controls(
            partial(self._from_browser, partial(setattr, self, "score")),
            partial(self._from_browser, self._choose_method),
            partial(self._from_browser, self._set_parameter),
        )
        super().__init__([self.controls, self.view], _dom_classes=["ps-explorer"])
        with self._bench.lock:
            self._bench.runner.begin()

    @property
    def knowledge(self) -> Knowledge:
        """The rules in force, with the edges that were required or forbidden here."""
        return self._bench.shown.scenario.knowledge

    @property
    def pins(self) -> dict[str, Graph]:
        """By name, with the reference."""
        return dict(self._bench.runner.requested.pins)

    @property
    def error(self) -> str:
        """Why the last change was refused, or nothing."""
        return self.view.error

    @property
    def python_code(self) -> str:
        """Lines that reproduce the screen."""
        return python_code(self._bench.shown, self._bench.panels.extras(self._bench.shown))

    @property
    def r_code(self) -> str:
        return r_code(self._bench.shown, self._bench.panels.extras(self._bench.shown))

    def edit(self, action: str, tail: str, head: str) -> None:
        """`action` is "add", "remove", "reverse", "require", "forbid", or "free" to lift a rule."""
        self._bench.apply(lambda scenario: edited(scenario, self._bench.shown, action, (tail, head)))

    def read_as(self, column: str, how: str) -> None:
        """Read a column as "numbers", "ranks" or "categories"."""
        self._bench.apply(lambda scenario: columns.with_reading(scenario, self._bench.shown, column, how))

    def undo(self) -> None:
        """Take back the last change of the graph, the rules, the method, the pins or the columns."""
        self._bench.undo()

    def pin(self, name: str | None = None, graph: Any = None) -> None:
        """Keep a graph, by default the one on screen, for comparison."""
        self._bench.apply(lambda scenario: with_pin(scenario, name, self.graph if graph is None else graph))

    def ask(self, given: Mapping[Any, Any] | None = None, do: Mapping[Any, Any] | None = None) -> Answers:
        """`marginals` of the graph on screen, once it is fitted. The Ask tab shows them too."""
        with self._bench.lock:
            model = self._bench.panels.ask.fitted(self._bench.shown).model
            answers = model.marginals(given, do)
            self._bench.panels.tab, self._bench.panels.ask.evidence = "ask", Evidence.of(model, given, do)
            self._bench.redraw()
        return answers

    def save(self, path: FilePath) -> None:
        """Write all the work, if the name ends in .json. Otherwise write the graph, as `write_graph` does."""
        is_work = Path(path).name.lower().removesuffix(".gz").endswith(".json")
        if (format := WORK if is_work else format_of(path)) in ("png", "pdf"):
            with self._bench.lock:
                shown = self._bench.shown
                widths = self._bench.panels.strengths(shown) or shown.result.gains
            write_graph(shown.graph, path, widths=widths)
        else:
            write_text(path, self._bench.text(format))

    def restore(self, path: FilePath, *, strict: bool = True) -> None:
        """Return to work that was saved. Unless `strict`, the table may have other rows and more columns."""
        for notice in self._bench.restore(read_text(path), os.fspath(path), strict):
            warn(notice)

    def wait(self) -> "Explorer":
        """Return once no search or study is running."""
        self._bench.wait()
        return self

    def close(self) -> None:
        if self.comm is not None:
            self._bench.close()
        super().close()

    def _follow(self) -> None:
        self.controls.show(self._bench.runner.requested)
        # Held, so that an observer of one trait finds the others up to date.
        with self.hold_trait_notifications():
            self.set_trait("score", self._bench.runner.requested.score)
            self.set_trait("graph", self._bench.shown.graph)
            self.set_trait("result", self._bench.shown.result)

    def _from_browser(self, function: Callable[..., None], /, *values: Any, **named: Any) -> None:
        """Act for the browser, where there is no cell to raise an error in."""
        with self._bench.lock:
            self.view.error = ""
            try:
                function(*values, **named)
            except Exception as error:
                self._bench.show_error(error)

    def _set_parameter(self, name: str, value: Any) -> None:
        self._bench.apply(lambda scenario: scenario.with_score(scenario.score.replace(**{name: value})))

    def _choose_method(self, method: str) -> None:
        if method == KEEP_FIXED:
            self._bench.apply(lambda now: now.with_graph(graph_to_edit(now, self._bench.shown)[0]))
        else:
            self._bench.apply(lambda now: now.with_method(method))

    def __repr__(self) -> str:
        return f"<Explorer: {summary(self.graph)}, total {self.result.total:.4f} under {self.result.score!r}>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return super()._repr_mimebundle_(**options) | {"image/svg+xml": self._bench.text("svg")}

    def _ipython_display_(self) -> None:
        publish_display_data(super()._repr_mimebundle_())
        with self._bench.lock:
            self._bench.still.display(self._bench.text("svg"))
