"""The parameters of a graph, with the columns modelled as a score reads them."""

from typing import Any

import numpy as np

from pyscore._work import serial_blas
from pyscore.errors import listed
from pyscore.graph import Graph
from pyscore.graph.convert import as_undecided
from pyscore.network import Model
from pyscore.network.columns import ModelledColumns, curve_rule
from pyscore.network.em import Structure, fit_network
from pyscore.network.fitting import checked_prior
from pyscore.network.precision import with_errors
from pyscore.scorer import Scorer
from pyscore.scores import Score
from pyscore.stats.statistics import Statistics
from pyscore.table import Table, as_table
from pyscore.validation.learner import score_statistics


def fit(data: Any, graph: Any, prior_size: float = 1.0, *, score: Any = None) -> Model:
    """Fit the parameters of a DAG, or of a CPDAG through a consistent DAG, on the graph's columns.

    prior_size: the weight, in rows, of the uniform prior of a discrete node. 0 is maximum likelihood.
    score: it says which columns are ranks or categories, whose effects bend, and which rows are errors.
        Without one, the default is chosen as in `learn`.
    """
    return fit_with(data, graph, prior_size, score, doubted=True)


def fit_with(data: Any, graph: Any, prior_size: Any, score: Any, doubted: bool) -> Model:
    """Unless the score is `doubted`, nothing is said where the data contradicts it."""
    prior_size, table, undecided = checked_prior(prior_size), as_table(data), as_undecided(graph)
    # A search has already chosen a DAG of its graph.
    graph = graph.dag if isinstance(getattr(graph, "dag", None), Graph) else undecided
    statistics, score, reasons = score_statistics(table, score, graph, doubted)
    recoded = score.recoded(statistics)
    with serial_blas():
        columns = ModelledColumns(statistics, recoded.recoding)
        arcs, rule = arcs_to_fit(graph, score, statistics), curve_rule(score, statistics)
        structure, nodes = Structure.of(len(statistics.names), arcs, rule, prior_size), []
        for node, fitted in enumerate(fit_network(columns, structure)):
            nodes.append(with_errors(fitted, columns.rows, node, structure.parents[node]))
    notes = recoded.dataset.notes if recoded.recoding.fences else statistics.dataset.notes
    notes += reasons + graph_notes(table, undecided)
    return Model(nodes, columns.rows.own.dataset.rows, prior_size, notes, undecided.undirected)


def arcs_to_fit(graph: Graph, score: Score, statistics: Statistics) -> np.ndarray:
    """A consistent DAG. A curve fits in one direction only, so the score says which that is."""
    leans = score.partly_equivalent and not graph.is_dag
    return (Scorer(score, statistics).dag_of(graph) if leans else graph.dag()).indices(statistics.names)


def graph_notes(table: Table, graph: Graph) -> tuple[str, ...]:
    notes, used = [], set(graph.nodes)
    if not graph.is_dag:
        notes.append("Undirected edges were fitted as directed in a consistent DAG.")
    if unused := [name for name in table.names if name not in used]:
        notes.append(f"Not in the graph, and so playing no part: {listed(unused)}.")
    return tuple(notes)
