"""Fit each node's distribution, of the kind that it and its parents call for."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyscore._work import Job, check_stopped, serial_blas
from pyscore.errors import PyscoreError, SingularityWarning, is_number, listed, warn
from pyscore.graph import Graph, as_graph
from pyscore.graph.edges import parent_lists
from pyscore.network.design import Design
from pyscore.network.families import Family, by_kind, family_of
from pyscore.network.gaussian import Line, LinearGaussian
from pyscore.network.logistic import Logistic
from pyscore.network.model import Model
from pyscore.network.node import Distribution, Node
from pyscore.network.probability_table import ProbabilityTable
from pyscore.stats.configurations import configurations, rows_by_position
from pyscore.stats.contingency import Contingency
from pyscore.stats.regression import LeastSquares, regress, regress_logistic, regress_rows
from pyscore.stats.statistics import SMALLEST_VARIANCE, Statistics
from pyscore.table import Table, as_table

ROWS_PER_PARAMETER = 10
"""The usual rule of thumb, for a configuration to get a regression of its own. With no prior, one will do."""
_MOST_FOR_ONE_PASS = 500  # Up to so many columns, one pass for all the moments beats one for each family.


def fit(data: Any, graph: Any, prior_size: float = 1.0) -> Model:
    """Fit the parameters of a DAG, or of a CPDAG through a consistent DAG, on the graph's columns.

    prior_size: the weight, in rows, of the uniform prior of a discrete node. 0 is maximum likelihood.
    """
    prior_size, nodes = checked_prior(prior_size), []
    statistics, arcs, notes = graph_statistics(as_table(data), as_graph(graph))
    names, dataset = statistics.names, statistics.dataset
    with serial_blas(), Job("Fitting", len(names), "node") as job:
        for node, parents in enumerate(parent_lists(len(names), arcs)):
            job.watch()
            distribution = fit_node(statistics, node, parents, prior_size)
            nodes.append(Node(names[node], distribution, [names[at] for at in parents], dataset.levels[node]))
            job.steps[0] += 1
    reading = dataset.notes if statistics.discrete.all() else statistics.notes  # Tables need no EM.
    return Model(nodes, dataset.rows, prior_size, reading + notes)


def checked_prior(prior_size: Any) -> float:
    if not (is_number(prior_size) and 0 <= prior_size < math.inf):
        raise PyscoreError(
            f"prior_size cannot be {prior_size!r}. It must be a number from 0, where 0 is maximum likelihood."
        )
    return float(prior_size)


def graph_statistics(table: Table, graph: Graph) -> tuple[Statistics, np.ndarray, tuple[str, ...]]:
    """The graph's columns, the arcs of the DAG to fit, and what to say about them."""
    statistics, notes, used = Statistics.of(table, "mixed", graph.nodes, "the model"), [], set(graph.nodes)
    if not graph.is_dag:
        notes.append("Undirected edges were fitted as directed in a consistent DAG.")
    if statistics.missing.estimated and statistics.discrete.any():
        notes.append("EM served the families of continuous columns. The others used their complete rows.")
    if unused := [name for name in table.names if name not in used]:
        notes.append(f"Not in the graph, and so playing no part: {listed(unused)}.")
    return statistics, graph.dag().indices(statistics.names), tuple(notes)


def fit_node(statistics: Statistics, node: int, parents: Sequence[int], prior_size: float) -> Distribution:
    check_stopped()
    levels, (discrete, continuous) = statistics.levels[node], by_kind(statistics.levels, parents)
    parent_levels = [len(statistics.levels[parent] or ()) for parent in discrete]
    if levels is not None and not continuous:
        return fit_table(
            statistics.contingency(node, parents), prior_size / math.prod(map(float, parent_levels))
        )
    narrow = not statistics.discrete.any() and len(statistics.names) <= _MOST_FOR_ONE_PASS
    if (
        levels is None
        and not discrete
        and (statistics.missing.estimated or (narrow and statistics.missing.complete))
    ):
        found = regress(statistics.moments, (statistics.widths.cumsum() - 1)[[*parents, node]])
        return LinearGaussian(_checked_line(found, statistics, node, parents))
    family = family_of(statistics.dataset, node, parents)
    if not len(family.outcome):
        raise _too_few_rows(statistics, node, parents)
    design, rows = _design(family, parent_levels), family.weights.sum()
    columns = design.columns(family.parents)
    if levels is not None:
        coefficients = regress_logistic(columns, family.outcome, family.weights, len(levels), prior_size)
        return Logistic(*coefficients, design, new_level=prior_size / len(levels) / (rows + prior_size))
    line = _checked_line(regress_rows(columns, family.outcome, family.weights), statistics, node, parents)
    return (
        LinearGaussian(line, design, *_own_lines(family, design, prior_size))
        if discrete
        else LinearGaussian(line, design)
    )


def fit_table(contingency: Contingency, prior: float) -> ProbabilityTable:
    """`prior` is the rows' worth of a uniform prior in each configuration."""
    counts, totals = contingency.counts, contingency.counts.sum(axis=1)
    priors = prior if prior else totals == 0  # With no rows and no prior, every level is equally likely.
    totals += priors
    floor = priors / counts.shape[1] / totals
    return ProbabilityTable(contingency.configurations, (counts.T / totals + floor).T, floor, counts)


def _design(family: Family, parent_levels: Sequence[int]) -> Design:
    shares = family.weights / family.weights.sum()
    pairs = zip(family.parents.codes, parent_levels, strict=True)
    return Design([np.bincount(codes, shares, levels) for codes, levels in pairs])


def _own_lines(family: Family, design: Design, prior_size: float) -> tuple[np.ndarray, list[Line]]:
    """The configurations that have the rows for a regression of their own, and those regressions."""
    occurring, positions = configurations(family.parents.codes)
    columns, lines = design.continuous_columns(family.parents), dict[int, Line]()
    needed = (len(columns) + 2) * (ROWS_PER_PARAMETER if prior_size else 1)
    for position, rows in rows_by_position(positions).items():
        if (weights := family.weights[rows]).sum() >= needed:
            found = regress_rows(columns[:, rows], family.outcome[rows], weights)
            lines |= {} if found.exact else {position: _line(found)}
    return occurring.take(list(lines), axis=1), list(lines.values())


def _line(found: LeastSquares) -> Line:
    return Line(found.means[-1], found.slopes, found.variance, found.means[:-1])


def _checked_line(found: LeastSquares, statistics: Statistics, node: int, parents: Sequence[int]) -> Line:
    name = statistics.names[node]
    if found.variance < 0:
        raise _too_few_rows(statistics, node, parents)
    underflows = (
        found.variance < SMALLEST_VARIANCE
        and np.diff(family_of(statistics.dataset, node, parents).outcome).any()
    )
    if underflows or not np.isfinite([found.variance, *found.slopes]).all():
        names = listed(statistics.names[member] for member in (node, *parents))
        raise PyscoreError(f"The values of {names} are too large or too small to square. Rescale them.")
    if found.variance == 0:
        warn(
            f"Column {name!r} is constant in the rows fitted, so it adds nothing to the likelihood.",
            SingularityWarning,
        )
    elif found.exact:
        warn(
            f"{name!r} is an exact linear function of its parents in the rows fitted, so its likelihood is "
            "capped. Leave it out unless you want that relation in the graph.",
            SingularityWarning,
        )
    return _line(found)


def _too_few_rows(statistics: Statistics, node: int, parents: Sequence[int]) -> PyscoreError:
    rows, names = family_of(statistics.dataset, node, parents).weights.sum(), statistics.names
    given = f" on {listed(names[parent] for parent in parents)}" if parents else ""
    return PyscoreError(
        f"Too few complete rows ({rows:g}) are left to fit {names[node]!r}{given}. "
        "Give it fewer parents, or more rows."
    )
