"""The Python that reproduces the screen. Its last line gives the graph and its total."""

from typing import Any, NamedTuple

import numpy as np

import pyscore
from pyscore.graph import Graph
from pyscore.graph.edges import ends_of
from pyscore.scores import Score
from pyscore.table.options import Options
from pyscore.widgets.asking import Evidence, modelling_score
from pyscore.widgets.origin import placeholder
from pyscore.widgets.scenario import Scenario
from pyscore.widgets.snapshot import Snapshot
from pyscore.widgets.studies import RESAMPLES


class Extras(NamedTuple):
    """What the tabs have worked out beside the graph."""

    path: bool
    bootstrap: bool
    evidence: Evidence | None


def python_code(shown: Snapshot, extras: Extras) -> str:
    scenario = shown.scenario
    (data, lines), score, method = _data(scenario), _score(scenario.narrow_score), scenario.search.method
    rules = [f"knowledge=ps.{scenario.knowledge!r}"] * bool(scenario.knowledge)
    rules += [f"seed={scenario.search.seed}"] * bool(scenario.search.seed)
    if extras.path:
        lines.append(_call("tuning = ps.tune", data, score, f"method={method!r}", *rules))
    if extras.bootstrap:
        arguments = f"method={shown.quick_method!r}", f"resamples={RESAMPLES}"
        lines.append(_call("strengths = ps.bootstrap", data, score, *arguments, *rules))
    if extras.evidence is not None:
        modelled = [f"score={score}"] * (modelling_score(shown) is not None)
        values = [f"{kind}={dict(part)!r}" for kind, part in extras.evidence._asdict().items() if part]
        lines.append(_call("model = ps.fit", data, _graph(shown.result.dag), *modelled))
        lines.append(_call("answers = model.marginals", *values))
    if scenario.graph is None:
        return "\n".join([*lines, _call("ps.learn", data, score, f"method={method!r}", *rules)])
    return "\n".join(
        [*lines, f"graph = {_graph(shown.graph)}", _call("ps.score_graph", data, "graph", score)]
    )


def _data(scenario: Scenario) -> tuple[str, list[str]]:
    """An expression for the table, and the comment that it needs."""
    origin, comments = scenario.origin, []
    source, known = origin.variable(), origin.table._options
    if origin.path is not None:
        source, known = repr(str(origin.path)), Options()
    elif source is None:
        source = placeholder()
        comments.append(f"# {source} is a placeholder: set it to the table that you gave explore.")
    options = [
        f"{name}={_plain(value)!r}"
        for name, value in scenario.narrow_table._options._asdict().items()
        if not isinstance(value, np.ndarray) and value != getattr(known, name)
    ]
    return _call("ps.Table", source, *options) if options else source, comments


def _plain(option: Any) -> Any:
    if isinstance(option, frozenset):
        return sorted(option)
    return str(option) if isinstance(option, str) else option  # An enum's repr is no literal.


def _score(score: Score) -> str:
    if not is_ours(score):
        return "score"
    return _call(
        f"ps.{type(score).__name__}", *(f"{name}={value!r}" for name, value in settings_of(score).items())
    )


def _graph(graph: Graph) -> str:
    parts = [repr(list(graph.edges))]
    if set(ends_of(graph.arcs())) != set(graph.nodes):
        parts.append(f"nodes={list(graph.nodes)}")
    if graph.undirected:
        parts.append(f"undirected={list(graph.undirected)}")
    return _call("ps.Graph", *parts)


def _call(function: str, *arguments: str) -> str:
    return f"{function}({', '.join(arguments)})"


def settings_of(score: Score) -> dict[str, Any]:
    """Those that the score's `repr` shows, but with long lists of columns in full."""
    return {
        name: list(value) if isinstance(value, tuple) else value
        for position, (name, value) in enumerate(score.settings.items())
        if position == 0 or value != score.parameters[name].default
    }


def is_ours(score: Score) -> bool:
    return hasattr(score, "name") and getattr(pyscore, type(score).__name__, None) is type(score)
