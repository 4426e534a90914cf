"""Learn a graph: check the request once, hand integers to a search, and name what comes back."""

from typing import Any

from pyscore.learning.request import Search, whole_number
from pyscore.learning.result import Found, Learned
from pyscore.scorer import bind

__all__ = ["Found", "Learned", "Search", "learn", "whole_number"]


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
    time_limit: seconds of searching, after which the best graph so far is returned.
    executor: a Dask client or `concurrent.futures` executor that reduces a streamed table.
    """
    request = Search(method, knowledge, max_parents, seed, start, restarts, time_limit)
    return request.run(bind(data, score, executor=executor))
