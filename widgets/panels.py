"""The tabs under the picture. Only the open one costs anything."""

import threading
from collections.abc import Callable
from typing import Any

from pyscore.graph.edges import Edge
from pyscore.widgets import code
from pyscore.widgets.answer import Answer
from pyscore.widgets.request import Request
from pyscore.widgets.shelf import Shelf
from pyscore.widgets.studies import Bootstrap, Crosscheck, Path, Study
from pyscore.widgets.view import Plain


class Panels:
    def __init__(self, lock: threading.RLock, changed: Callable[[], None]) -> None:
        self.shelf = Shelf()
        self._path, self._bootstrap = Path(lock, changed), Bootstrap(lock, changed)
        self._studies: dict[str, Study] = {"path": self._path, "bootstrap": self._bootstrap}
        if Crosscheck.possible():
            self._studies["bnlearn"] = Crosscheck(lock, changed)
        self.tab = "path"
        self._seen = False

    def obey(self, command: str, values: list[Any], shown: Answer) -> None:
        match command, values:
            case "seen", []:
                self._seen = True
            case "tab", [name]:
                self.tab = name or ""
                self._path.cancel()
            case "run", [name]:
                self._studies[name].start(shown)
            case "pin", []:
                self.shelf.put(None, shown.graph, shown.request.columns)
            case "unpin", [name]:
                self.shelf.graphs.pop(name, None)
            case _:
                raise ValueError(f"Unknown command {command!r}")

    def describe(self, shown: Answer, settled: bool) -> Plain:
        """The open tab. `settled` says that no search is running, so that the path may start unasked."""
        if settled and self._seen and self.tab == "path" and self._path.starts_unasked(shown):
            self._path.start(shown)
        tabs = {"tab": self.tab, "tabs": list(dict.fromkeys(["path", "compare", *self._studies, "code"]))}
        if self.tab == "compare":
            return tabs | {"cards": self.shelf.cards(shown)}
        if self.tab == "code":
            return tabs | {"python": code.python(shown.request), "r": code.r(shown.request)}
        return tabs | (self._studies[self.tab].describe(shown) if self.tab else {})

    def strengths(self, shown: Answer) -> dict[Edge, float] | None:
        """What sets the widths of edges in place of their gains, while its tab is open."""
        return self._bootstrap.strengths(shown) if self.tab == "bootstrap" else None

    def cancel(self, unless: Request | None = None) -> None:
        for study in self._studies.values():
            study.cancel(unless)

    def wait(self) -> None:
        for study in self._studies.values():
            study.work.wait()
