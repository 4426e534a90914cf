"""The Python and the R that reproduce a scenario, given `data`, and `score` if that is the user's own."""

from collections.abc import Iterable
from itertools import permutations
from typing import Any

import numpy as np

import pyscore
from pyscore.graph import Graph, Knowledge
from pyscore.graph.edges import Edge, ends_of
from pyscore.r_wrapper.registry import r_name
from pyscore.scores import Score
from pyscore.table import Covariance
from pyscore.widgets.scenario import Scenario


def python(scenario: Scenario) -> str:
    score, graph, search = scenario.narrow_score, scenario.graph, scenario.search
    made = "score"
    if _is_ours(score):
        settings = ", ".join(f"{name}={value!r}" for name, value in _settings(score).items())
        made = f"ps.{type(score).__name__}({settings})"
    if graph is not None:
        parts = [repr(list(graph.edges))]
        if set(ends_of(graph.arcs())) != set(graph.nodes):
            parts.append(f"nodes={list(graph.nodes)}")
        if graph.undirected:
            parts.append(f"undirected={list(graph.undirected)}")
        return f"graph = ps.Graph({', '.join(parts)})\nps.score_graph(data, graph, {made})"
    data = "data" if scenario.uses_every_column else f"ps.Table(data, columns={list(scenario.columns)})"
    parts = [data, made, f"method={search.method!r}"]
    if scenario.knowledge:
        parts.append(f"knowledge=ps.{scenario.knowledge!r}")
    if search.seed:
        parts.append(f"seed={search.seed}")
    return f"ps.learn({', '.join(parts)})"


def r(scenario: Scenario, dag: Graph) -> str:
    """`dag` is the graph with its undirected edges as they were scored."""
    score, graph, search = scenario.narrow_score, scenario.graph, scenario.search
    if not _is_ours(score):
        return "# This score is defined in Python, and R does not have it."
    if isinstance(scenario.table._source, Covariance):
        return "# R takes rows, and this data is a covariance."
    parts = ["data", f"{r_name(type(score))}({', '.join(_named(_settings(score)))})"]
    if graph is None:
        parts += [*_named({"method": search.method}), *_arc_lists(scenario.knowledge)]
        parts += _named({"seed": search.seed} if search.seed else {})
        return f"ps_learn({', '.join(parts + _table_options(scenario))})"
    lines = [f"x <- bnlearn::empty.graph({_vector(graph.nodes)})"]
    if edges := dag.edges:
        lines.append(f"bnlearn::arcs(x) <- {_arcs(edges)}")
    return "\n".join([*lines, f"ps_score(x, {', '.join(parts + _table_options(scenario))})"])


def _settings(score: Score) -> dict[str, Any]:
    """Those that the score's `repr` shows, but with long lists of columns in full."""
    return {
        name: list(value) if isinstance(value, tuple) else value
        for position, (name, value) in enumerate(score.settings.items())
        if position == 0 or value != score.parameters[name].default
    }


def _is_ours(score: Score) -> bool:
    return hasattr(score, "name") and getattr(pyscore, type(score).__name__, None) is type(score)


def _arc_lists(knowledge: Knowledge) -> list[str]:
    """bnlearn has no tiers, so they are spelled out as the edges that they exclude."""
    tiered = permutations([name for tier in knowledge.tiers for name in tier], 2)
    black = [*knowledge.forbidden, *(edge for edge in tiered if not knowledge.allows(*edge))]
    lists = {"whitelist": knowledge._demanded(), "blacklist": black}
    return [f"{name} = {_arcs(dict.fromkeys(edges))}" for name, edges in lists.items() if edges]


def _table_options(scenario: Scenario) -> list[str]:
    """In Python `data` is the `Table` itself. R's is a data frame, and the options come as arguments."""
    options, parts = scenario.narrow_table._options, []
    for name, value in options._asdict().items():
        if isinstance(value, np.ndarray):
            parts.append("weights = weights")
        elif value != options._field_defaults[name]:
            parts.append(f"{name} = {_literal(value) if isinstance(value, str) else _vector(sorted(value))}")
    return parts


def _named(values: dict[str, Any]) -> list[str]:
    return [f"{name} = {_literal(value)}" for name, value in values.items()]


def _arcs(edges: Iterable[Edge]) -> str:
    return f"rbind({', '.join(map(_vector, edges))})"


def _vector(names: Iterable[str]) -> str:
    return f"c({', '.join(map(_literal, names))})"


def _literal(value: Any) -> str:
    if isinstance(value, str):
        return '"' + "".join(map(_escaped, value)) + '"'
    if isinstance(value, list):
        return _vector(value) if value else "character(0)"
    if value is None or isinstance(value, bool):
        return {None: "NULL", True: "TRUE", False: "FALSE"}[value]
    return repr(value).removesuffix(".0")


def _escaped(letter: str) -> str:
    if letter in '"\\':
        return f"\\{letter}"
    return letter if letter.isprintable() else f"\\U{{{ord(letter):x}}}"
