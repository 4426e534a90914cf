"""The slow questions about a snapshot: the path, bootstrap strengths, and bnlearn's opinion."""

import os
import shutil
import threading
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

from pyscore._display import finite
from pyscore.graph.edges import Edge
from pyscore.r_wrapper import crosscheck
from pyscore.scores import Score
from pyscore.scores.parameters import Number
from pyscore.validation import bootstrap, tune
from pyscore.validation.tuning import usual_parameter
from pyscore.widgets.scenario import Scenario
from pyscore.widgets.snapshot import Snapshot
from pyscore.widgets.threads import BackgroundWork, main_thread_caller
from pyscore.widgets.view import Plain, error_text

FOLDS, RESAMPLES = 5, 100  # Half the library's defaults, since someone is watching.
_MOST_ROWS = 600  # Each is a button, which the browser rebuilds at every change.
_MOST_CELLS_UNASKED = 10**7  # On larger tables, a path that nobody asked for would hold the cores too long.


class Study:
    """An outcome is kept with the question that it answers, and shown only while that is the question."""

    offer = about = waiting = ""
    delay = 0.0

    def __init__(self, lock: threading.RLock, changed: Callable[[], None]) -> None:
        self.work, self._lock, self._changed = BackgroundWork(lock), lock, changed
        self._running: Any = None
        self._answered: Any = None
        self._outcome: Any = None

    def question(self, scenario: Scenario) -> Any:
        """All that the outcome depends on."""
        return scenario.columns, scenario.score, scenario.search

    def compute(self, shown: Snapshot) -> Any:
        raise NotImplementedError

    def present(self, outcome: Any, shown: Snapshot) -> Plain:
        raise NotImplementedError

    def outcome(self, shown: Snapshot) -> Any:
        return self._outcome if self._answered == self.question(shown.scenario) else None

    def obstacle(self, shown: Snapshot) -> str:
        """Why it cannot be done, if so."""
        has_rows = shown.result.scorer.statistics.has_rows
        return "" if has_rows else "This needs the rows, and a covariance has none."

    def start(self, shown: Snapshot) -> None:
        self._running = self.question(shown.scenario)
        self._launch(partial(self.compute, shown), partial(self._finish, self._running))

    def cancel(self, unless: Scenario | None = None) -> None:
        if unless is None or self._running != self.question(unless):
            self.work.cancel()
            self._running = None

    def describe(self, shown: Snapshot) -> Plain:
        if obstacle := self.obstacle(shown):
            return {"message": obstacle}
        outcome = self.outcome(shown)
        if self._running is not None:
            return {"waiting": self.waiting}
        if isinstance(outcome, Exception):
            return {"offer": "Try again", "failed": error_text(outcome)}
        return {"offer": self.offer, "about": self.about} if outcome is None else self.present(outcome, shown)

    def _launch(self, compute: Callable[[], Any], finish: Callable[[Any], None]) -> None:
        self.work.start(compute, finish, finish, self.delay)

    def _finish(self, question: Any, outcome: Any) -> None:
        with self._lock:
            if question == self._running:
                self._running, self._answered, self._outcome = None, question, outcome
                self._changed()


def path_parameter(score: Score) -> Number | None:
    """The parameter that sets how dense graphs are."""
    found = score.parameters.get(usual_parameter(score) or "")
    return found if isinstance(found, Number) else None


def _search_arguments(scenario: Scenario) -> Plain:
    return {"method": scenario.search.method, "knowledge": scenario.knowledge, "seed": scenario.search.seed}


def _further_notes(outcome: Any, shown: Snapshot) -> list[str]:
    return [note for note in outcome.notes if note not in shown.notes]


class PathStudy(Study):
    offer, waiting = "Trace the path", "Tracing the path…"
    about = "How do the edges and the held-out loss change with the penalty or prior size?"
    delay = 0.4  # A slider that is still moving needs the cores more.

    def question(self, scenario: Scenario) -> Any:
        return scenario.columns, self._at_default(scenario.score), scenario.search

    @staticmethod
    def _at_default(score: Score) -> Score:
        """The path is the same wherever along it the score stands."""
        along = path_parameter(score)
        return score.replace(**{along.name: along.default}) if along else score

    def obstacle(self, shown: Snapshot) -> str:
        if path_parameter(score := shown.scenario.score) is None:
            return f"{type(score).__name__} has no penalty or prior size to trace."
        return super().obstacle(shown)

    def starts_unasked(self, shown: Snapshot) -> bool:
        if self.obstacle(shown) or self._running is not None or self.outcome(shown) is not None:
            return False
        return shown.result.scorer.statistics.rows * len(shown.graph.nodes) <= _MOST_CELLS_UNASKED

    def compute(self, shown: Snapshot) -> Any:
        scenario = shown.scenario
        return tune(
            scenario.narrow_table,
            self._at_default(scenario.narrow_score),
            folds=FOLDS,
            **_search_arguments(scenario),
        )

    def present(self, outcome: Any, shown: Snapshot) -> Plain:
        along = path_parameter(shown.scenario.score)
        assert along is not None
        trials = [
            {
                "value": getattr(trial.score, along.name),
                "edges": trial.edges,
                "loss": finite(trial.loss),
                "error": finite(trial.standard_error),
            }
            for trial in outcome.trials
        ]
        return {
            "parameter": along.name,
            "logarithmic": along.slider[0] > 0,
            "value": getattr(shown.scenario.score, along.name),
            "best": getattr(outcome.best, along.name),
            "trials": trials,
            "method": shown.scenario.search.method,
            "folds": FOLDS,
            "notes": _further_notes(outcome, shown),
        }


class BootstrapStudy(Study):
    offer, waiting = f"Run {RESAMPLES} resamples", "Resampling…"
    about = "How often does each edge come back when a graph is learned from resampled rows?"

    def compute(self, shown: Snapshot) -> Any:
        scenario = shown.scenario
        return bootstrap(
            scenario.narrow_table, scenario.narrow_score, resamples=RESAMPLES, **_search_arguments(scenario)
        )

    def strengths(self, shown: Snapshot) -> dict[Edge, float] | None:
        outcome = self.outcome(shown)
        if outcome is None or isinstance(outcome, Exception):
            return None
        found = {(tail, head): strength for tail, head, strength, _ in outcome.edge_rows}
        return {edge: found.get(edge, 0.0) for edge in shown.result.dag.edges}

    def present(self, outcome: Any, shown: Snapshot) -> Plain:
        drawn = set(map(frozenset, shown.graph.arcs()))
        # Each pair comes twice, with its likelier direction first.
        rows = [(*row, frozenset(row[:2]) in drawn) for row in outcome.edge_rows[::2]]
        about = (
            f"The share of {RESAMPLES} resamples in which {shown.scenario.search.method} joined each pair."
        )
        if len(rows) > _MOST_ROWS:
            about += f" These are the strongest {_MOST_ROWS} of {len(rows):,}."
        return {"rows": rows[:_MOST_ROWS], "about": about, "notes": _further_notes(outcome, shown)}


class CrosscheckStudy(Study):
    offer, waiting = "Cross-check against bnlearn", "Asking R…"
    about = "Have bnlearn score this graph in R, and compare node by node."

    def __init__(self, lock: threading.RLock, changed: Callable[[], None]) -> None:
        super().__init__(lock, changed)
        self._on_main_thread = main_thread_caller()

    @staticmethod
    def possible() -> bool:
        """Found out without starting R."""
        return bool(find_spec("rpy2") and (shutil.which("R") or "R_HOME" in os.environ))

    def question(self, scenario: Scenario) -> Any:
        return super().question(scenario), scenario.graph

    def compute(self, shown: Snapshot) -> Any:
        return crosscheck(shown.scenario.table, shown.result.dag, shown.scenario.score)

    def present(self, outcome: Any, shown: Snapshot) -> Plain:
        if outcome.lacks:
            return {"message": outcome.lacks}
        return {"agrees": outcome.agrees, "text": outcome.text()}

    def _launch(self, compute: Callable[[], Any], finish: Callable[[Any], None]) -> None:
        def run() -> None:
            try:
                outcome = compute()
            except Exception as error:
                outcome = error
            finish(outcome)

        self._on_main_thread(run)
