"""How far to trust a graph: the path, bootstrap strengths, and bnlearn's opinion."""

import os
import shutil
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
from pyscore.validation.folds import DEFAULT_FOLDS
from pyscore.validation.tuning import Tuning, usual_parameter
from pyscore.widgets.scenario import Scenario
from pyscore.widgets.snapshot import Snapshot
from pyscore.widgets.study import Listener, Study, further_notes
from pyscore.widgets.threads import main_thread_caller
from pyscore.widgets.view import Plain

RESAMPLES = 100  # Half the library's default, since someone is watching.
_MOST_ROWS = 600  # Each is a button, which the browser rebuilds at every change.
_MOST_CELLS_UNASKED = 10**7  # On larger tables, a path that nobody asked for would hold the cores too long.


def path_parameter(score: Score) -> Number | None:
    """The parameter that sets how dense graphs are."""
    found = score.parameters.get(usual_parameter(score) or "")
    return found if isinstance(found, Number) else None


def _on_scenario(function: Callable[..., Any], scenario: Scenario, **arguments: Any) -> Callable[[], Any]:
    rules = {"knowledge": scenario.knowledge, "seed": scenario.search.seed}
    return partial(function, scenario.narrow_table, scenario.narrow_score, **rules, **arguments)


class PathStudy(Study):
    """`tune` tries the score's own value beside the usual ones, so an unusual value is a new question."""

    offer, waiting = "Trace the path", "Tracing the path"
    about = "How do the edges and the held-out loss change with the penalty or prior size?"
    delay = 0.4  # A slider that is still moving needs the cores more.

    def question(self, shown: Snapshot) -> Any:
        scenario, score = shown.scenario, shown.scenario.score
        if (along := path_parameter(score)) is None:
            return super().question(shown), None
        curve = (
            scenario.table,
            scenario.columns,
            score.replace(**{along.name: along.default}),
            scenario.search,
        )
        return curve, {*along.grid, getattr(score, along.name)}

    def obstacle(self, shown: Snapshot) -> str:
        if path_parameter(score := shown.scenario.score) is None:
            return f"{type(score).__name__} has no penalty or prior size to trace."
        return super().obstacle(shown)

    def is_quick(self, shown: Snapshot) -> bool:
        scenario = shown.scenario
        cells = shown.result.scorer.statistics.rows * len(scenario.columns)
        return cells <= _MOST_CELLS_UNASKED and shown.quick_method == scenario.search.method

    def task(self, shown: Snapshot) -> Callable[[], Any]:
        return _on_scenario(tune, shown.scenario, method=shown.scenario.search.method)

    def describe(self, shown: Snapshot) -> Plain:
        """The last path stays in sight while only the value on screen is missing from it."""
        if isinstance(self._outcome, Tuning) and self._answered[0] == self.question(shown)[0]:
            partial_path = self.outcome(shown) is None
            return self.present(self._outcome, shown) | {"partial": partial_path, "updating": self.running}
        return super().describe(shown)

    def present(self, outcome: Any, shown: Snapshot) -> Plain:
        score = shown.scenario.narrow_score
        along = path_parameter(score)
        assert along is not None
        # Among equally good values, the one on screen is recommended.
        best = Tuning(outcome.trials, outcome.parameters, score, outcome.method, outcome.rows, ()).best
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
            "value": getattr(score, along.name),
            "best": getattr(best, along.name),
            "trials": trials,
            "method": outcome.method,
            "folds": DEFAULT_FOLDS,
            "notes": further_notes(outcome.notes, shown),
        }


class BootstrapStudy(Study):
    offer, waiting = f"Run {RESAMPLES} resamples", "Resampling"
    about = "How often does each edge come back when a graph is learned from resampled rows?"

    def task(self, shown: Snapshot) -> Callable[[], Any]:
        return _on_scenario(bootstrap, shown.scenario, method=shown.quick_method, resamples=RESAMPLES)

    def strengths(self, shown: Snapshot) -> dict[Edge, float] | None:
        if (result := self.result(shown)) is None:
            return None
        found = {(tail, head): strength for tail, head, strength, _ in result.edge_rows}
        return {edge: found.get(edge, 0.0) for edge in shown.result.dag.edges}

    def present(self, outcome: Any, shown: Snapshot) -> Plain:
        """A drawn edge is listed as it is drawn, and any other in its likelier direction."""
        shares = {(tail, head): (joined, direction) for tail, head, joined, direction in outcome.edge_rows}
        drawn = dict.fromkeys(shown.graph.edges, "directed") | dict.fromkeys(
            shown.graph.undirected, "undirected"
        )
        likelier = [(tail, head) for tail, head, *_ in outcome.edge_rows[::2]]
        rows = []
        for edge in [*drawn, *(edge for edge in likelier if edge not in drawn and edge[::-1] not in drawn)]:
            joined, direction = shares.get(edge, (0.0, None))
            rows.append({"edge": edge, "joined": joined, "direction": direction, "drawn": drawn.get(edge)})
        if not rows:
            return {"message": f"None of the {RESAMPLES} resamples has any edge."}
        rows.sort(key=lambda row: -row["joined"])
        about = f"From {RESAMPLES} resamples, learned by {outcome.method}."
        if not shares:
            about += " None has any edge."
        if len(rows) > _MOST_ROWS:
            about += f" These are the strongest {_MOST_ROWS} of {len(rows):,}."
        return {"rows": rows[:_MOST_ROWS], "about": about, "notes": further_notes(outcome.notes, shown)}


class CrosscheckStudy(Study):
    offer, waiting = "Cross-check against bnlearn", "Asking R"
    about = "Have bnlearn score this graph in R, and compare node by node."
    stoppable = False

    def __init__(self, listener: Listener) -> None:
        super().__init__(listener)
        self._on_main_thread = main_thread_caller()

    @staticmethod
    def possible() -> bool:
        """Found out without starting R."""
        return bool(find_spec("rpy2") and (shutil.which("R") or "R_HOME" in os.environ))

    def question(self, shown: Snapshot) -> Any:
        return shown.scenario.table, shown.scenario.score, shown.result.dag

    def task(self, shown: Snapshot) -> Callable[[], Any]:
        return partial(crosscheck, shown.scenario.table, shown.result.dag, shown.scenario.score)

    def present(self, outcome: Any, shown: Snapshot) -> Plain:
        if outcome.lacks:
            return {"message": outcome.lacks}
        return {"agrees": outcome.agrees, "text": outcome.text()}

    def _launch(self, task: Callable[[], Any], finish: Callable[[Any], None]) -> None:
        def run() -> None:
            try:
                outcome = task()
            except Exception as error:
                outcome = error
            finish(outcome)

        self._on_main_thread(run)
