"""The tabs under the picture. Only the open one costs anything."""

from collections.abc import Mapping

from pyscore.graph import Graph
from pyscore.graph.edges import Edge
from pyscore.widgets import columns
from pyscore.widgets.asking import AskStudy
from pyscore.widgets.pinned import Ranking
from pyscore.widgets.python_code import Extras, python_code
from pyscore.widgets.r_code import r_code
from pyscore.widgets.snapshot import Snapshot
from pyscore.widgets.studies import BootstrapStudy, CrosscheckStudy, PathStudy
from pyscore.widgets.study import Listener, Study
from pyscore.widgets.view import Plain

_TABS = ("path", "ask", "columns", "compare", "bootstrap", "bnlearn", "code")


class Panels:
    def __init__(self, listener: Listener) -> None:
        self._ranking, self.ask = Ranking(), AskStudy(listener)
        self._path, self._bootstrap = PathStudy(listener), BootstrapStudy(listener)
        self.studies: dict[str, Study] = {"path": self._path, "ask": self.ask, "bootstrap": self._bootstrap}
        if CrosscheckStudy.possible():
            self.studies["bnlearn"] = CrosscheckStudy(listener)
        self.tab = "path"
        self.seen = False
        """Whether a browser has shown the explorer. Until then, nothing starts unasked."""

    def describe(self, shown: Snapshot, pins: Mapping[str, Graph], settled: bool) -> Plain:
        """The open tab. `settled` says that no search is running, so that the path may start unasked."""
        if self.seen and self.tab == "path" and settled and self._path.is_quick(shown):
            self._path.start_if_unanswered(shown)
        if self.seen and self.tab == "ask":
            self.ask.start_if_unanswered(shown)
        tabs = [tab for tab in _TABS if tab != "bnlearn" or tab in self.studies]
        return {"tab": self.tab, "tabs": tabs} | self._content(shown, pins)

    def _content(self, shown: Snapshot, pins: Mapping[str, Graph]) -> Plain:
        match self.tab:
            case "":
                return {}
            case "columns":
                return columns.describe(shown)
            case "compare":
                return {"cards": self._ranking.cards(shown, pins)}
            case "code":
                extras = self.extras(shown)
                return {"python": python_code(shown, extras), "r": r_code(shown, extras)}
        return self.studies[self.tab].describe(shown)

    def extras(self, shown: Snapshot) -> Extras:
        def asked(study: Study) -> bool:
            return study.running or study.result(shown) is not None

        evidence = self.ask.evidence.among(shown.scenario.columns)
        answered = self.ask.result(shown)
        usable = any(evidence) and not (answered and answered.refusal)
        return Extras(asked(self._path), asked(self._bootstrap), evidence if usable else None)

    def strengths(self, shown: Snapshot) -> dict[Edge, float] | None:
        """What sets the widths of edges in place of their gains, while its tab is open."""
        return self._bootstrap.strengths(shown) if self.tab == "bootstrap" else None
