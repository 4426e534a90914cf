"""R's plain lists as pyscore's objects, and back."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from pyscore.graph import Graph
from pyscore.scores import Score
from pyscore.table import Dataset, Factor
from pyscore.table.columns import Column, Text, Unusable
from pyscore.validation import CrossValidation

Plain = dict[str, Any]


def columns_from(data: Plain) -> Iterator[Column]:
    """Unpacked into copies, because R's memory is only lent."""
    kinds, labels, counts = as_list(data["kinds"]), iter(as_list(data["labels"])), data["counts"].tolist()
    numbers = np.where(np.isnan(data["numbers"]), np.nan, data["numbers"])  # R's NA makes numpy warn.
    # NA is the lowest integer, which becomes 0 either way. Bytes spare a long table several slow passes.
    codes = data["codes"].astype(np.int8) if max(counts, default=0) < 128 else np.maximum(data["codes"], 0)
    codes -= 1
    measured = iter(numbers.reshape(kinds.count("number"), data["rows"]))
    coded = zip(codes.reshape(len(counts), data["rows"]), counts, strict=True)
    for kind in kinds:
        if kind == "number":
            yield next(measured)
        elif kind in ("factor", "ordered", "text"):
            cells, count = next(coded)
            levels = list(islice(labels, count))
            yield Text(cells, levels) if kind == "text" else Factor(cells, levels, kind == "ordered")
        else:
            yield Unusable(kind)


def plain_columns(dataset: Dataset) -> list[Plain]:
    """The stored rows as R's doubles and factors."""
    return [
        {"values": dataset.values[slot], "levels": None}
        if levels is None
        else {"values": dataset.codes[slot].astype(np.int32) + 1, "levels": list(levels)}
        for slot, levels in zip(dataset.slots, dataset.levels, strict=True)
    ]


def held_out_counts(dataset: Dataset, result: CrossValidation) -> list[np.ndarray]:
    """Per fold, how many times it holds each stored row. bnlearn has no weights, so R repeats the rows."""
    positions = np.arange(dataset.length) if dataset.positions is None else dataset.positions
    return [
        np.bincount(positions.searchsorted(rows), weights, dataset.length)
        for rows, weights in zip(result.held_out, result.held_out_weights, strict=True)
    ]


def as_list(vector: Any) -> list[Any]:
    """Both hosts hand over a vector of one as a scalar."""
    return vector if isinstance(vector, list) else [] if vector is None else [vector]


def plain_score(score: Score) -> Plain:
    # R's integers end at 2³¹, and reticulate makes a vector only of a list.
    settings = {
        key: float(value) if type(value) is int else list(value) if type(value) is tuple else value
        for key, value in score.settings.items()
    }
    return {"name": score.name, "settings": settings}


def graph_from(graph: Plain) -> Graph:
    return Graph.from_arcs(arcs_from(graph), as_list(graph["nodes"]))


def plain_graph(graph: Graph) -> Plain:
    arcs = graph.arcs()
    return {"nodes": list(graph.nodes), "from": [arc[0] for arc in arcs], "to": [arc[1] for arc in arcs]}


def arcs_from(arcs: Plain | None) -> list[tuple[str, str]]:
    return [] if arcs is None else list(zip(as_list(arcs["from"]), as_list(arcs["to"]), strict=True))
