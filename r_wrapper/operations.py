"""What R can ask for. Each function takes and returns plain values."""

import math
import uuid
from typing import Any

import pyscore as ps
from pyscore.learning.constraints import refuse_own_rows
from pyscore.learning.default import bind
from pyscore.r_wrapper import crosschecking
from pyscore.r_wrapper.arguments import (
    Plain,
    graph_from,
    held_out_counts,
    plain_columns,
    plain_graph,
    plain_score,
)
from pyscore.r_wrapper.inputs import Inputs
from pyscore.r_wrapper.wording import in_r_terms

_MOST_REPEATED_CELLS = 2**25  # bn.fit takes no weights, so a count becomes rows. This many fill 256 MB.
_MOST_SCORERS = 4  # Each holds a table. R binds again one that was dropped.
_scorers: dict[str, tuple[ps.Scorer, set[str]]] = {}  # Each with the columns that may be no factor's parent.


def make_score(name: str, settings: Plain | None) -> Plain:
    return plain_score(ps.make_score(name, **(settings or {})))


def score_graph(data: Plain, graph: Plain, score: Plain | None, scale: str) -> Plain:
    inputs, given = Inputs(data, score), graph_from(graph)
    if scale == "pyscore":
        result = ps.score_graph(inputs.table, given, inputs.score(given.nodes))
        values = [row[-1] for row in result.node_rows]
    else:
        result = crosschecking.scored_for_comparison(given, *inputs.for_comparison(given))
        values = result.counterpart(scale).values.tolist()
    return {"nodes": list(result.scorer.names), "values": values, "total": math.fsum(values)}


def learn(data: Plain, score: Plain | None, search: Plain) -> Plain:
    inputs = Inputs(data, score)
    found = ps.learn(inputs.table, inputs.score(None, search["method"]), **inputs.search(search))
    return {
        "graph": plain_graph(found.dag),
        "learning": inputs.learning(found.score, found.result.scorer),
        "about": _about(inputs, found, found.score) | {"total": found.total, "optimal": found.optimal},
    }


def _about(inputs: Inputs, result: Any, score: ps.Score | None) -> Plain:
    return {
        "score": score and inputs.carried(score),
        "method": result.method,
        "rows": float(result.rows),
        "notes": list(map(in_r_terms, result.notes)),
    }


def cross_validate(data: Plain, graph: Plain | None, score: Plain | None, search: Plain, fit: bool) -> Plain:
    inputs = Inputs(data, score)
    fixed = None if graph is None else graph_from(graph)
    used = inputs.score(None if fixed is None else fixed.nodes, search["method"])
    result = ps.cross_validate(inputs.table, fixed, used, **inputs.search(search, fixed is None))
    log_loss = getattr(result, "log_loss", None)
    return {
        "loss": "logl" if search["target"] is None else "mse" if log_loss is None else "pred",
        "tests": [held + 1.0 for held in result.held_out],
        "graphs": list(map(plain_graph, result.graphs)),
        "sizes": [float(rows) for _, _, rows, _, _ in result.fold_rows],
        "losses": result.fold_losses.tolist(),
        "means": result.repeat_losses,
        "training": _training(inputs, result) if fit else None,
        "learning": result.score and inputs.learning(result.score),
        "about": _about(inputs, result, result.score) | ({} if log_loss is None else {"log_loss": log_loss}),
    }


def _training(inputs: Inputs, result: Any) -> Plain:
    """The rows to fit, how often each counts, and how often each fold holds it; or why bn.fit cannot."""
    dataset = inputs.rows_to_fit(result.names)
    if dataset.weights is not None and dataset.weight_kind == "sampling":
        return {"obstacle": "bn.fit takes no sampling weights."}
    if dataset.weights is not None and dataset.rows * len(dataset.names) > _MOST_REPEATED_CELLS:
        return {"obstacle": "bn.fit takes no weights, and the counts are too large to repeat the rows."}
    counts = {"counts": dataset.units.astype(float), "held": held_out_counts(dataset, result)}
    return {"names": list(dataset.names), "columns": plain_columns(dataset)} | counts


def bootstrap(data: Plain, score: Plain | None, search: Plain) -> Plain:
    inputs = Inputs(data, score)
    result = ps.bootstrap(inputs.table, inputs.score(None, search["method"]), **inputs.search(search))
    columns = enumerate(("from", "to", "strength", "direction"))
    return {name: [row[at] for row in result.edge_rows] for at, name in columns} | {
        "nodes": list(result.nodes),
        "threshold": result.threshold,
        "learning": inputs.learning(result.score),
        "about": _about(inputs, result, result.score),
    }


def tune(data: Plain, score: Plain | None, search: Plain) -> Plain:
    inputs = Inputs(data, score, tuning=True)
    result = ps.tune(
        inputs.table, inputs.score(None, search["method"]), **inputs.search(search), **inputs.grid
    )
    trials = [
        {name: value for name, value in one.items() if name != "graph"} for one in result.to_dict()["trials"]
    ]
    return {
        "trials": trials,
        "graph": plain_graph(result.best_trial.dag),
        "learning": inputs.learning(result.best),
        "about": _about(inputs, result, result.best),
    }


def bind_scorer(data: Plain, score: Plain | None) -> str:
    """A key for `local_score`. Only the latest few stay valid, so R need never give one back."""
    inputs = Inputs(data, score)
    named, key = inputs.score(), uuid.uuid4().hex
    # Judged by its values, a column could change kind from fold to fold. Only the default is meant to adapt.
    by_type = named and named.reading == "mixed" and not inputs.fittable
    scorer = bind(inputs.table_by_type() if by_type else inputs.table, named)
    refuse_own_rows(scorer)
    _scorers[key] = scorer, set(inputs.numeric if inputs.fittable else ())
    if len(_scorers) > _MOST_SCORERS:
        del _scorers[next(iter(_scorers))]
    return key


def local_score(words: list[str]) -> float | None:
    """On the log-likelihood's scale, as bnlearn assumes. None if the key is old or another process's."""
    key, node, *parents = words  # One vector crosses faster than three.
    if key not in _scorers:
        return None
    scorer, numeric = _scorers[key]
    if node not in numeric and not numeric.isdisjoint(parents):
        return -math.inf
    try:
        return scorer.local(node, parents) / scorer.score.scale
    except ps.PyscoreError:
        if all(scorer.allows(parent, node) for parent in parents):
            raise
        return -math.inf  # bnlearn proposes arcs that the score rules out.


def prepare_check(data: Plain, graph: Plain, score: Plain | None, folds: Any, seed: Any) -> Plain:
    given = graph_from(graph)
    table, compared = Inputs(data, score).for_comparison(given)
    return crosschecking.prepare_check(table, given, compared, folds, seed)


def finish_check(ours: Plain, theirs: Plain | None) -> Plain:
    worded = {key: in_r_terms(ours[key]) for key in ("score", "lacks") if key in ours}
    check = crosschecking.CrossCheck(ours | worded, theirs)
    return check.to_dict() | {"text": check.text()}
