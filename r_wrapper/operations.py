"""What R can ask for. Each function takes and returns plain values."""

import math
import uuid
from typing import Any

import numpy as np

import pyscore as ps
from pyscore.r_wrapper import crosschecking
from pyscore.r_wrapper.arguments import (
    Plain,
    graph_from,
    numeric_columns,
    plain_graph,
    plain_score,
    score_from,
    search_from,
    table_from,
)
from pyscore.r_wrapper.wording import in_r_terms
from pyscore.scorer import bind
from pyscore.table.options import Options

_MOST_SCORERS = 4
_scorers: dict[str, tuple[ps.Scorer, frozenset[str]]] = {}


def make_score(name: str, settings: Plain | None) -> Plain:
    return plain_score(ps.make_score(name, **(settings or {})))


def score_graph(data: Plain, graph: Plain, score: Plain | None, scale: str) -> Plain:
    result = ps.score_graph(table_from(data), graph_from(graph), score_from(score))
    ours = scale == "pyscore"
    values = [row[-1] for row in result.node_rows] if ours else result.counterpart(scale).values.tolist()
    return {"nodes": list(result.scorer.names), "values": values, "total": math.fsum(values)}


def learn(data: Plain, score: Plain | None, search: Plain) -> Plain:
    found = ps.learn(table_from(data), score_from(score), **search_from(search))
    about = {"method": found.method, "total": found.total, "optimal": found.optimal}
    return {"graph": plain_graph(found.dag), "score": plain_score(found.score), "about": about}


def cross_validate(data: Plain, graph: Plain | None, score: Plain | None, search: Plain) -> Plain:
    result = ps.cross_validate(table_from(data), graph_from(graph), score_from(score), **search_from(search))
    runs: list[list[Plain]] = [[] for _ in range(result.repeats)]
    for (run, _, rows, _, loss), held, dag in zip(
        result.fold_rows, result.held_out, result.graphs, strict=True
    ):
        runs[run].append({"test": held + 1.0, "graph": plain_graph(dag), "loss": loss, "rows": float(rows)})
    return {
        "runs": [
            {"folds": folds, "loss": loss} for folds, loss in zip(runs, result.repeat_losses, strict=True)
        ],
        "score": result.score and plain_score(result.score),
        "method": result.method,
    }


def bootstrap(data: Plain, score: Plain | None, search: Plain) -> Plain:
    result = ps.bootstrap(table_from(data), score_from(score), **search_from(search))
    columns = enumerate(("from", "to", "strength", "direction"))
    edges = {name: [row[at] for row in result.edge_rows] for at, name in columns}
    return {"nodes": list(result.nodes), "threshold": result.threshold, **edges}


def tune(data: Plain, score: Plain | None, search: Plain) -> Plain:
    """The options of the data hold the grid too, as both come from R's dots."""
    grid = dict(data["options"] or {})
    table = table_from(data | {"options": {name: grid.pop(name) for name in Options._fields if name in grid}})
    result = ps.tune(table, score_from(score), **search_from(search), **grid)
    trials = [
        {name: value for name, value in one.items() if name != "graph"} for one in result.to_dict()["trials"]
    ]
    return {"best": plain_score(result.best), "trials": trials, "dag": plain_graph(result.best_trial.dag)}


def bind_scorer(data: Plain, score: Plain | None) -> str:
    """A ticket for `local_score`. Only the latest few stay valid, so R need never give one back."""
    table, chosen = table_from(data), score_from(score)
    if chosen is None or chosen.reading == "mixed":
        # As in bnlearn, numbers are measurements. Judged by its values, a column could change kind by fold.
        table = ps.Table(table, continuous=numeric_columns(data))
    scorer, ticket = bind(table, chosen), uuid.uuid4().hex
    marks = scorer.binding.downstream
    downstream = () if marks is None else [scorer.names[at] for at in np.flatnonzero(marks)]
    _scorers[ticket] = scorer, frozenset(downstream)
    if len(_scorers) > _MOST_SCORERS:
        del _scorers[next(iter(_scorers))]
    return ticket


def local_score(words: list[str]) -> float | None:
    """On the log-likelihood's scale, as bnlearn assumes. None if the ticket is old or another process's."""
    ticket, node, *parents = words  # One vector crosses faster than three.
    if ticket not in _scorers:
        return None
    scorer, downstream = _scorers[ticket]
    if downstream and node not in downstream and not downstream.isdisjoint(parents):
        return -math.inf  # bnlearn proposes arcs that the score rules out.
    return scorer.local(node, parents) / scorer.score.scale


def pose_check(data: Plain, graph: Plain, score: Plain | None, folds: Any, seed: Any) -> Plain:
    return crosschecking.pose(table_from(data), graph_from(graph), score_from(score), folds, seed)


def judge_check(ours: Plain, theirs: Plain | None) -> Plain:
    worded = {key: in_r_terms(ours[key]) for key in ("score", "lacks") if key in ours}
    check = crosschecking.CrossCheck(ours | worded, theirs)
    return check.to_dict() | {"text": check.text()}
