"""Score a graph, or learn one: check the arguments once, hand integers to a search, and name its answer."""

from typing import Any

from pyscore.graph import as_graph
from pyscore.learning.default import bind
from pyscore.learning.result import Learned, SearchResult
from pyscore.learning.search import Search
from pyscore.report import GraphScore
from pyscore.table import as_table

__all__ = ["Learned", "Search", "SearchResult", "learn", "score_graph"]


def score_graph(data: Any, graph: Any, score: Any = None, *, executor: Any = None) -> GraphScore:
    """Score a DAG, or a CPDAG through a consistent DAG, on the graph's columns of the data."""
    table, graph = as_table(data), as_graph(graph)
    scorer = bind(table, score, graph.nodes, executor)
    used = set(graph.nodes)
    return GraphScore(scorer, graph, [name for name in table.names if name not in used])


def learn(
    data: Any,
    score: Any = None,
    method: str = "auto",
    knowledge: Any = None,
    max_parents: int | None = None,
    seed: int = 0,
    *,
    start: Any = None,
    restarts: int | None = None,
    time_limit: float | None = None,
    executor: Any = None,
) -> Learned:
    """Search for the DAG with the highest score.

    method: "auto", "boss", "grasp", "fges", "hc", "tabu" or "exact".
    knowledge: a `Knowledge`, or the path of a Tetrad knowledge file.
    start: a graph to begin from.
    restarts: for "boss" and "grasp", about how many more runs' work to spend; 1 unless given.
    time_limit: seconds of searching, after which the highest-scoring graph so far is returned.
    executor: a Dask client or `concurrent.futures` executor that reduces a streamed table.
    """
    search = Search(method, knowledge, max_parents, seed, start, restarts, time_limit)
    return search.run(bind(data, score, None, executor, equivalent=search.method == "fges"))
