"""The R that reproduces the screen."""

from collections.abc import Iterable, Mapping
from itertools import permutations
from typing import Any

import numpy as np

from pyscore.graph import Knowledge
from pyscore.graph.edges import Edge
from pyscore.r_wrapper.registry import r_name
from pyscore.table import Covariance
from pyscore.widgets.python_code import Extras, is_ours, settings_of
from pyscore.widgets.scenario import Scenario
from pyscore.widgets.snapshot import Snapshot
from pyscore.widgets.studies import RESAMPLES


def r_code(shown: Snapshot, extras: Extras) -> str:
    scenario = shown.scenario
    score, method, path = scenario.narrow_score, scenario.search.method, scenario.origin.path
    if not is_ours(score):
        return "# This score is defined in Python, and R does not have it."
    if isinstance(scenario.table._source, Covariance):
        return "# R takes rows, and this data is a covariance."
    source = "the table that you gave explore" if path is None else _literal(str(path))
    lines = [f"# data is a placeholder: make it a data frame of {source}."]
    scored = ["data", f"{r_name(type(score))}({', '.join(_named(settings_of(score)))})"]
    rules = _arc_lists(scenario.knowledge) + _named(
        {"seed": scenario.search.seed} if scenario.search.seed else {}
    )

    def call(function: str, *parts: str) -> str:
        return f"{function}({', '.join([*parts, *_table_options(scenario)])})"

    if extras.path:
        lines.append(call("tuning <- ps_tune", *scored, *_named({"method": method}), *rules))
    if extras.bootstrap:
        arguments = _named({"method": shown.quick_method, "resamples": RESAMPLES})
        lines.append(call("strengths <- ps_boot", *scored, *arguments, *rules))
    if scenario.graph is not None or extras.evidence is not None:
        lines.append(f"x <- bnlearn::empty.graph({_vector(shown.graph.nodes)})")
        if edges := shown.result.dag.edges:
            lines.append(f"bnlearn::arcs(x) <- {_arcs(edges)}")
    if extras.evidence is not None:
        values = [f"{kind} = {_list(part)}" for kind, part in extras.evidence._asdict().items() if part]
        lines.append(f"answers <- ps_query({', '.join([call('ps_fit', 'x', *scored), *values])})")
    if scenario.graph is None:
        return "\n".join([*lines, call("ps_learn", *scored, *_named({"method": method}), *rules)])
    return "\n".join([*lines, call("ps_score", "x", *scored)])


def _list(values: Mapping[str, Any]) -> str:
    """R takes no escapes of Unicode in the name of an argument."""
    return f"setNames(list({', '.join(map(_literal, values.values()))}), {_vector(values)})"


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
