"""R's plain lists as pyscore's objects, and back."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pyscore.graph import Graph
from pyscore.scores import Score
from pyscore.table import Dataset, Factor
from pyscore.table.columns import Column, Text, Unusable

Plain = dict[str, Any]


def columns_from(data: Plain) -> Iterator[Column]:
    """Unpacked into copies, because R's memory is only lent."""
    kinds, labels, counts = as_list(data["kinds"]), as_list(data["labels"]), data["counts"].tolist()
    numbers = np.where(
        np.isnan(data["numbers"]), np.nan, data["numbers"]
    )  # NA is a NaN that makes numpy warn.
    # NA is the lowest integer, which becomes 0 either way.
    codes = data["codes"].astype(np.int8) if max(counts, default=0) < 128 else np.maximum(data["codes"], 0)
    codes -= 1
    rows = (len(numbers) + len(codes)) // max(kinds.count("number") + len(counts), 1)
    measured = coded = label = 0
    for kind in kinds:
        if kind == "number":
            yield numbers[measured * rows : (measured + 1) * rows]
            measured += 1
        elif kind in ("factor", "text"):
            cells, levels = codes[coded * rows : (coded + 1) * rows], labels[label : label + counts[coded]]
            yield Factor(cells, levels) if kind == "factor" else Text(cells, levels)
            coded, label = coded + 1, label + len(levels)
        else:
            yield Unusable(kind)


def plain_columns(dataset: Dataset, rows: np.ndarray | slice) -> list[Plain]:
    """These rows as R's doubles and factors."""
    return [
        {"values": dataset.values[slot][rows], "levels": None}
        if levels is None
        else {"values": dataset.codes[slot][rows].astype(np.int32) + 1, "levels": list(levels)}
        for slot, levels in zip(dataset.slots, dataset.levels, strict=True)
    ]


def as_list(vector: Any) -> list[Any]:
    """Both hosts hand over a vector of one as a scalar."""
    return vector if isinstance(vector, list) else [] if vector is None else [vector]


def plain_score(score: Score) -> Plain:
    # R's integers end at 2³¹.
    settings = {key: float(value) if type(value) is int else value for key, value in score.settings.items()}
    return {"name": score.name, "settings": settings}


def graph_from(graph: Plain) -> Graph:
    return Graph.from_arcs(arcs_from(graph), as_list(graph["nodes"]))


def plain_graph(graph: Graph) -> Plain:
    arcs = graph.arcs()
    return {"nodes": list(graph.nodes), "from": [arc[0] for arc in arcs], "to": [arc[1] for arc in arcs]}


def arcs_from(arcs: Plain | None) -> list[tuple[str, str]]:
    return [] if arcs is None else list(zip(as_list(arcs["from"]), as_list(arcs["to"]), strict=True))
