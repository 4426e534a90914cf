"""The tabs under the picture. Only the open one costs anything."""

import threading
from collections.abc import Callable
from typing import Any

from pyscore.graph.edges import Edge
from pyscore.widgets import code
from pyscore.widgets.pinned import PinnedGraphs
from pyscore.widgets.scenario import Scenario
from pyscore.widgets.snapshot import Snapshot
from pyscore.widgets.studies import BootstrapStudy, CrosscheckStudy, PathStudy, Study
from pyscore.widgets.view import Plain


class Panels:
    def __init__(self, lock: threading.RLock, changed: Callable[[], None]) -> None:
        self.pinned = PinnedGraphs()
        self._path, self._bootstrap = PathStudy(lock, changed), BootstrapStudy(lock, changed)
        self._studies: dict[str, Study] = {"path": self._path, "bootstrap": self._bootstrap}
        if CrosscheckStudy.possible():
            self._studies["bnlearn"] = CrosscheckStudy(lock, changed)
        self.tab = "path"
        self._seen = False

    def handle(self, command: str, values: list[Any], shown: Snapshot) -> None:
        match command, values:
            case "seen", []:
                self._seen = True
            case "tab", [name]:
                self.tab = name or ""
                self._path.cancel()
            case "run", [name]:
                self._studies[name].start(shown)
            case "pin", []:
                self.pinned.put(None, shown.graph, shown.scenario.columns)
            case "unpin", [name]:
                self.pinned.graphs.pop(name, None)
            case _:
                raise ValueError(f"Unknown command {command!r}")

    def describe(self, shown: Snapshot, settled: bool) -> Plain:
        """The open tab. `settled` says that no search is running, so that the path may start unasked."""
        if settled and self._seen and self.tab == "path" and self._path.starts_unasked(shown):
            self._path.start(shown)
        tabs = {"tab": self.tab, "tabs": list(dict.fromkeys(["path", "compare", *self._studies, "code"]))}
        if self.tab == "compare":
            return tabs | {"cards": self.pinned.cards(shown)}
        if self.tab == "code":
            return tabs | {
                "python": code.python(shown.scenario),
                "r": code.r(shown.scenario, shown.result.dag),
            }
        return tabs | (self._studies[self.tab].describe(shown) if self.tab else {})

    def strengths(self, shown: Snapshot) -> dict[Edge, float] | None:
        """What sets the widths of edges in place of their gains, while its tab is open."""
        return self._bootstrap.strengths(shown) if self.tab == "bootstrap" else None

    def cancel(self, unless: Scenario | None = None) -> None:
        for study in self._studies.values():
            study.cancel(unless)

    def wait(self) -> None:
        for study in self._studies.values():
            study.work.wait()
