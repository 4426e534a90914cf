"""R's plain lists as pyscore's objects, and back."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from pyscore.errors import PyscoreError, suggestion
from pyscore.graph import Graph, Knowledge
from pyscore.scores import SCORES, Score, make_score
from pyscore.table import Factor, Table
from pyscore.table.columns import Column, Text, Unusable
from pyscore.table.options import Options

Plain = dict[str, Any]


def table_from(data: Plain) -> Table:
    options = data["options"] or {}
    for name in options.keys() - Options._fields:
        raise PyscoreError(f"There is no argument {name!r}. {suggestion(name, Options._fields)}")
    return Table(dict(zip(_strings(data["names"]), _columns(data), strict=True)), **options)


def numeric_columns(data: Plain) -> list[str]:
    kinds = zip(_strings(data["names"]), _strings(data["kinds"]), strict=True)
    return [name for name, kind in kinds if kind == "number"]


def _columns(data: Plain) -> Iterator[Column]:
    """Unpacked into copies, because R's memory is only lent."""
    kinds, labels, counts = _strings(data["kinds"]), _strings(data["labels"]), data["counts"].tolist()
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


def _strings(vector: str | list[str]) -> list[str]:
    """Both hosts hand over a vector of one as a scalar."""
    return [vector] if isinstance(vector, str) else vector


def score_from(score: Plain | None) -> Score | None:
    if score is None:
        return None
    # The lookup spares a small table the time of trying every spelling.
    make = SCORES.get(score["name"]) or partial(make_score, score["name"])
    return make(**(score["settings"] or {}))


def plain_score(score: Score) -> Plain:
    # R's integers end at 2³¹.
    settings = {key: float(value) if type(value) is int else value for key, value in score.settings.items()}
    return {"name": score.name, "settings": settings}


def graph_from(graph: Plain | None) -> Graph | None:
    return None if graph is None else Graph.from_arcs(_pairs(graph), _strings(graph["nodes"]))


def plain_graph(graph: Graph) -> Plain:
    arcs = graph.arcs()
    return {"nodes": list(graph.nodes), "from": [arc[0] for arc in arcs], "to": [arc[1] for arc in arcs]}


def search_from(search: Plain) -> Plain:
    """The keyword arguments of a search, with bnlearn's two lists as knowledge."""
    options = dict(search)
    white, black = (_pairs(options.pop(name, None)) for name in ("whitelist", "blacklist"))
    if white or black:
        listed = set(white)
        options["knowledge"] = Knowledge(
            required=[(a, b) for a, b in white if a == b or (b, a) not in listed],
            forbidden=black,
            joined=[(a, b) for a, b in white if a < b and (b, a) in listed],
        )
    if "start" in options:
        options["start"] = graph_from(options["start"])
    return options


def _pairs(arcs: Plain | None) -> list[tuple[str, str]]:
    return [] if arcs is None else list(zip(_strings(arcs["from"]), _strings(arcs["to"]), strict=True))
