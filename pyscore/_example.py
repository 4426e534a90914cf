"""A small made-up data set with a known graph, for trying things out."""

from typing import TYPE_CHECKING

import numpy as np

from pyscore.graph import Graph

if TYPE_CHECKING:
    import polars as pl

_EFFECTS = {
    ("sunlight", "warmth"): 0.8,
    ("warmth", "moisture"): -0.5,
    ("rain", "moisture"): 0.9,
    ("sunlight", "growth"): 0.6,
    ("moisture", "growth"): 0.7,
    ("fertiliser", "growth"): 0.4,
    ("warmth", "pests"): 0.6,
    ("growth", "harvest"): 0.9,
    ("pests", "harvest"): -0.5,
}


def example(rows: int = 2000, seed: int = 0) -> tuple["pl.DataFrame", Graph]:
    """Simulated field plots, and the linear-Gaussian graph that generated them."""
    import polars as pl

    graph, random = Graph(_EFFECTS.keys()), np.random.default_rng(seed)
    columns: dict[str, np.ndarray] = {}
    for node in graph.order():
        explained = sum(_EFFECTS[parent, node] * columns[parent] for parent in graph.parents(node))
        columns[node] = explained + random.normal(size=rows)
    return pl.DataFrame(columns), graph
