"""The Jupyter explorer: move a parameter and watch the graph answer."""

from collections.abc import Mapping
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

if find_spec("anywidget") is None:
    raise ImportError("The explorer needs anywidget. Install it with: pip install 'pyscore-bn[widgets]'")

from pyscore.widgets.explorer import Explorer
from pyscore.widgets.pinned import REFERENCE, checked_pin
from pyscore.widgets.scenario import first_scenario

__all__ = ["Explorer", "explore"]


def explore(
    data: Any,
    graph: Any = None,
    score: Any = None,
    *,
    method: str = "auto",
    knowledge: Any = None,
    seed: int = 0,
    reference: Any = None,
    others: Mapping[str, Any] | None = None,
) -> Explorer:
    """A widget that scores `graph` again at each change or, without a graph, learns one again.

    method, knowledge, seed: as in `learn`.
    reference: a graph to measure distances from, such as the truth.
    others: more graphs, by name, to rank beside the one on screen.
    """
    scenario = first_scenario(data, graph, score, method, knowledge, seed)
    graphs = {**({} if reference is None else {REFERENCE: reference}), **(others or {})}
    pins = {str(name): checked_pin(name, one, scenario.table.names) for name, one in graphs.items()}
    return Explorer(replace(scenario, pins=pins))
