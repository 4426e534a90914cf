"""What R can ask about models and effects. Each function takes and returns plain values."""

from typing import Any

import numpy as np

import pyscore as ps
from pyscore.effects.result import directions
from pyscore.errors import held_back
from pyscore.network.inference.queries import position_of
from pyscore.network.inference.rows import imputed_cells, predicted_cells
from pyscore.network.inference.sampling import ROW_SAMPLES, Sampling
from pyscore.network.inference.solving import checked_sampling
from pyscore.r_wrapper.arguments import Plain, as_list, graph_from, plain_columns
from pyscore.r_wrapper.fits import model_from, plain_model
from pyscore.r_wrapper.inputs import Inputs
from pyscore.r_wrapper.wording import in_r_terms
from pyscore.scores.degenerate_gaussian import DegenerateGaussianBic
from pyscore.validation.fitting import fit_with


def fit(data: Plain, graph: Plain, score: Plain | None, prior_size: Any, with_rows: bool) -> Plain:
    """With no score it is bnlearn's model, in which numbers are Gaussian and every effect is straight."""
    inputs, given = Inputs(data, score), graph_from(graph)
    if not given.is_dag:
        raise ps.PyscoreError("The graph has undirected arcs. Direct them, as cextend() does.")
    if named := inputs.score(given.nodes):
        model = ps.fit(inputs.table, given, prior_size, score=named)
    else:
        model = fit_with(inputs.table_by_type(), given, prior_size, DegenerateGaussianBic(), doubted=False)
    plain = _described(model, inputs.ordered)
    if with_rows and "nodes" in plain and None in model.levels:
        with held_back():
            rows = inputs.table.prepare_like(model.names, model.levels)
        plain["rows"] = {"names": list(rows.names), "columns": plain_columns(rows)}
    return plain


def _described(model: ps.Model, ordered: list[str] | None = None) -> Plain:
    plain = plain_model(model, ordered or ())
    if "obstacle" in plain:
        plain |= {"obstacle": in_r_terms(plain["obstacle"]), "text": repr(model)}
    return plain


def read_model(path: str) -> Plain:
    return _described(ps.read_model(path))


def write_model(model: Plain, path: str) -> None:
    ps.write_model(model_from(model), path)


def query(model: Plain, targets: Any, given: Plain | None, do: Plain | None, sampling: Plain) -> list[Plain]:
    own = model_from(model)
    if targets is None:
        answers = list(own.marginals(given, do, **sampling).values())
    else:
        answers = [own.query(target, given, do, **sampling) for target in as_list(targets)]
    moments = [one.probabilities or {"mean": one.mean, "sd": one.sd} for one in answers]
    return [
        {
            "name": one.name,
            "labels": list(numbers),
            "values": list(numbers.values()),
            "error": float(one.error),
        }
        for one, numbers in zip(answers, moments, strict=True)
    ]


def predict(model: Plain, data: Plain, target: str, sampling: Plain) -> Plain:
    network = model_from(model).network
    at = position_of(network, target)
    found = predicted_cells(network, Inputs(data, None).table, at, _for_rows(sampling))
    levels = network.nodes[at].levels
    spread = {"sd": np.sqrt(found[2])} if levels is None else {"prob": found[1:-1].ravel("F")}
    return _plain_column(found[0], levels) | spread | {"error": found[-1]}


def impute(model: Plain, data: Plain, sampling: Plain) -> Plain:
    own = model_from(model)
    cells = imputed_cells(own.network, Inputs(data, None).table, _for_rows(sampling))
    return {"names": list(own.names), "columns": list(map(_plain_column, cells, own.levels))}


def _for_rows(sampling: Plain) -> Sampling:
    return checked_sampling(
        ROW_SAMPLES if sampling["samples"] is None else sampling["samples"], sampling["seed"]
    )


def _plain_column(cells: np.ndarray, levels: Any) -> Plain:
    if levels is None:
        return {"values": cells, "levels": None}
    return {"values": cells.astype(np.int32) + 1, "levels": list(levels)}


def effect(data: Plain, graph: Plain, score: Plain | None, question: Plain, learned: Plain | None) -> Plain:
    """`learned` has the whitelist and blacklist of a search, whose DAG stands for all that are equivalent."""
    inputs, given = Inputs(data, score), graph_from(graph)
    if learned is not None:
        given = given.cpdag(inputs.search(learned, learns=False).get("knowledge"))
    found = ps.effect(inputs.table, given, **question, score=inputs.score(given.nodes))
    rows = [
        one._asdict() | {"adjusted_for": list(one.adjusted_for), "assumed": directions(one)}
        for one in found.possible
    ]
    return {"possible": rows, "notes": list(map(in_r_terms, found.notes)), "rows": float(found.rows)}
