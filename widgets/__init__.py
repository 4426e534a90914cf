"""The Jupyter explorer: move a parameter and watch the graph answer."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

if find_spec("anywidget") is None:
    raise ImportError("The explorer needs anywidget. Install it with: pip install 'pyscore-bn[widgets]'")

from pyscore.widgets.explorer import Explorer
from pyscore.widgets.scenario import first_scenario

__all__ = ["Explorer", "explore"]


def explore(
    data: Any,
    graph: Any = None,
    score: Any = None,
    *,
    method: str = "boss",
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
    return Explorer(first_scenario(data, graph, score, method, knowledge, seed), reference, others or {})
