"""The explorer's state, and the changes to it that cells and the browser share."""

import threading
from collections.abc import Callable

from pyscore.graph.formats.text import located
from pyscore.graph.formats.write import graph_text
from pyscore.widgets import work_file
from pyscore.widgets.asking import Evidence
from pyscore.widgets.runner import Runner
from pyscore.widgets.scenario import Scenario
from pyscore.widgets.screen import Screen
from pyscore.widgets.snapshot import Snapshot
from pyscore.widgets.still import StillPicture
from pyscore.widgets.study import Listener
from pyscore.widgets.threads import BackgroundWork
from pyscore.widgets.view import error_text

WORK = "work"
"""The format of a saved explorer, beside those of a graph."""
_BEFORE_COPYING = 0.3  # seconds of quiet, so that a moving slider does not pay for copies


class Workbench:
    """`changed` is called after each change of the scenario or the snapshot, and after each refusal."""

    def __init__(self, scenario: Scenario, changed: Callable[[], None]) -> None:
        # Changes come from cells, from the thread that handles the browser's messages, and from searches.
        self.lock, self._changed = threading.RLock(), changed
        listener = Listener(self.lock, self.redraw, lambda: self.screen.show_progress())
        searches, self._copying = BackgroundWork(self.lock, listener.progressed), BackgroundWork(self.lock)
        self.runner = Runner(scenario, searches, self._show, self.show_error)
        self.screen: Screen = Screen(self.runner, listener)
        self.view, self.panels = self.screen.view, self.screen.panels
        self.still = StillPicture(self.view.still_class)
        self._evidence_before: dict[Scenario | None, Evidence] = {}
        """What restoring a file replaced, by the scenario that undoing it returns to."""
        if scenario.pins:
            self.panels.tab = "compare"

    @property
    def shown(self) -> Snapshot:
        return self.runner.shown

    def apply(self, change: Callable[[Scenario], Scenario]) -> None:
        with self.lock:
            self.view.busy = True  # Reading a large table's columns anew, or scoring it, can take a while.
            try:
                scenario = change(self.runner.requested)
            except BaseException as error:  # Ctrl-C too must not leave the picture faded.
                self.view.busy = self.runner.busy
                self.show_error(error)
                raise
            self.view.error, self.screen.notices = "", ()
            self.runner.request(scenario)

    def undo(self) -> None:
        with self.lock:
            before = self.runner.requested.before
            self.apply(Scenario.undone)
            if before in self._evidence_before:
                self.panels.ask.evidence = self._evidence_before.pop(before)
                self.redraw()

    def restore(self, text: str, name: str, strict: bool) -> tuple[str, ...]:
        """Gives the notices that it shows."""
        with self.lock, located(name):
            work = work_file.read(text, self.runner.requested, strict)
            self.apply(lambda _: work.scenario)
            self._evidence_before[work.scenario.before] = self.panels.ask.evidence
            notices = tuple(work.differences(self.shown.result.total))
            if work.file.learned:
                self.apply(lambda now: now.with_graph(None))
            self.screen.notices, self.panels.ask.evidence = notices, work.evidence
            self.redraw()
        return notices

    def text(self, format: str) -> str:
        with self.lock:
            if format == "svg":
                return self.screen.drawing()
            if format == WORK:
                return work_file.write(self.runner.requested, self.shown, self.panels.ask.evidence)
            # A model string has no undirected edges.
            return graph_text(self.shown.result.dag if format == "bnlearn" else self.shown.graph, format)

    def redraw(self) -> None:
        self.screen.redraw()
        if self.panels.seen:
            self._copying.start(
                lambda: None, lambda _: self._renew_copies(), self.show_error, _BEFORE_COPYING
            )
        else:
            self._renew_copies()

    def show_error(self, error: BaseException) -> None:
        self.view.error = error_text(error)
        self._changed()

    def wait(self) -> None:
        self.runner.work.wait()
        for study in self.screen.studies.values():
            study.work.wait()
        with self.lock:
            self._renew_copies()

    def close(self) -> None:
        with self.lock:
            self.runner.work.cancel()
            for study in self.screen.studies.values():
                study.cancel()
            if self.panels.seen:  # Otherwise the copies are never behind.
                self._renew_copies()
            self.view.close()

    def _show(self) -> None:
        self.redraw()
        self._changed()

    def _renew_copies(self) -> None:
        """Those that outlast the kernel: the still picture, and the browser's copy of the work."""
        self._copying.cancel()
        self.still.renew(self.text("svg"))
        self.view.work = self.text(WORK)
