"""Fit a whole network: by expectation-maximisation, if the rows are incomplete."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from typing import NamedTuple, Self

import numpy as np

from pyscore._work import Job
from pyscore.errors import held_back
from pyscore.graph.edges import parent_lists
from pyscore.imputation.copies import copies_for, filled_at_random, steps_for, unmerged
from pyscore.network.columns import CurveRule, ModelledColumns
from pyscore.network.families import Rows
from pyscore.network.fitting import fit_node, fit_table
from pyscore.network.gaussian import LinearGaussian
from pyscore.network.inference.completion import Entangled, drawn_rows, expected_counts
from pyscore.network.inference.network import MOST_TABLE_CELLS, Network
from pyscore.network.node import Node
from pyscore.network.probability_table import ProbabilityTable, all_configurations
from pyscore.stats.contingency import Contingency
from pyscore.stats.curves import Curve
from pyscore.stats.em import Expectation, Normal, unrelated
from pyscore.stats.fixed_point import converged
from pyscore.stats.moments import Moments
from pyscore.stats.statistics import Statistics

_TOLERANCE = 1e-5  # of the log-likelihood, which leaves each parameter far within its standard error
_MOST_STEPS, _MOST_SAMPLED_STEPS = 300, 12
_JITTER = 1e-12  # of a column's variance, which keeps exact relations invertible


class Structure(NamedTuple):
    """What is to be fitted, by node."""

    parents: Sequence[Sequence[int]]
    curves: Sequence[Mapping[int, Curve]]
    prior_size: float

    @classmethod
    def of(cls, size: int, arcs: np.ndarray, rule: CurveRule | None, prior_size: float) -> Self:
        parents = parent_lists(size, arcs)
        return cls(parents, [rule(*family) if rule else {} for family in enumerate(parents)], prior_size)

    def fitted(self, columns: ModelledColumns) -> list[Node]:
        families = enumerate(zip(self.parents, self.curves, strict=True))
        return [fit_node(columns, node, *family, self.prior_size) for node, family in families]


def fit_network(columns: ModelledColumns, structure: Structure) -> list[Node]:
    """Node by node, unless missing values tie them together."""
    with Job("Fitting") as job:
        estimated = columns.rows.own.missing.estimated
        return job.run(lambda: _by_em(columns, structure, job) if estimated else structure.fitted(columns))


def _by_em(columns: ModelledColumns, structure: Structure, job: Job) -> list[Node]:
    """The E step is exact for a network of tables and for a linear one, and otherwise it is sampled."""
    discrete, plain = columns.rows.own.discrete, not (columns.transforms or any(structure.curves))
    if plain and not discrete.any():
        return _linear(columns, structure, job)
    if plain and discrete.all():
        with suppress(Entangled):
            return _tables(columns.rows.own, structure, job)
    return _sampled(columns, structure, job)


def _tables(statistics: Statistics, structure: Structure, job: Job) -> list[Node]:
    dataset, sizes, names = statistics.dataset, statistics.widths + 1, statistics.names
    shapes = [sizes[[*parents, node]] for node, parents in enumerate(structure.parents)]
    if max(shape.prod(dtype=float) for shape in shapes) > MOST_TABLE_CELLS:
        raise Entangled
    grids = [all_configurations(shape[:-1]) for shape in shapes]

    def table(grid: np.ndarray, counts: np.ndarray) -> ProbabilityTable:
        counts = counts.reshape(grid.shape[1], -1)
        occurs = counts.any(axis=1)
        return fit_table(Contingency(grid[:, occurs], counts[occurs]), structure.prior_size / len(counts))

    def nodes(counts: list[np.ndarray]) -> list[Node]:
        return [
            Node(names[at], table(grids[at], counts[at]), [names[p] for p in parents], dataset.levels[at])
            for at, parents in enumerate(structure.parents)
        ]

    counts, before = [np.ones(shape) for shape in shapes], -np.inf
    for _ in range(_MOST_STEPS):
        network = Network(nodes(counts), structure.parents, MOST_TABLE_CELLS)
        counts, reached = expected_counts(network, dataset.codes, dataset.weights)
        job.steps[0] += 1
        if abs(reached - before) < _TOLERANCE:
            break
        before = reached
    return nodes(counts)


def _linear(columns: ModelledColumns, structure: Structure, job: Job) -> list[Node]:
    dataset = columns.rows.own.dataset

    def nodes(moments: Moments) -> list[Node]:
        expected = Statistics(dataset)
        expected.moments = moments
        return structure.fitted(_on(columns, expected))

    def normal(moments: Moments) -> Normal:
        """As the graph restricts it."""
        deviation = np.sqrt(moments.scatter.diagonal() / moments.rows)
        root = np.eye(len(deviation))
        with held_back():  # The last fit warns, if it still must.
            for at, node in enumerate(nodes(moments)):
                assert isinstance(node.distribution, LinearGaussian)
                line, parents = node.distribution.line, list(structure.parents[at])
                if deviation[at]:
                    root[at, parents] = -np.asarray(line.slopes) * deviation[parents] / deviation[at]
                    likeliest = line.variance * (1 - (len(parents) + 1) / moments.rows)  # It was unbiased.
                    root[at] /= np.sqrt(likeliest / deviation[at] ** 2 + _JITTER)
        return Normal(moments, deviation, root.T @ root)

    expectation, observed = Expectation(dataset), dataset.length - dataset.absent
    moments, _ = converged(unrelated(dataset), lambda own: expectation(normal(own)), observed, job)
    return nodes(moments)


def _sampled(columns: ModelledColumns, structure: Structure, job: Job) -> list[Node]:
    """Monte Carlo EM. Only the last step's noise stays, so only that draws many copies."""
    dataset, random = unmerged(columns.rows.own.dataset), np.random.default_rng(0)
    drawn, steps = filled_at_random(dataset, 1, random), min(steps_for(dataset) + 1, _MOST_SAMPLED_STEPS)
    for step in range(1, steps + 1):
        with held_back():
            network = Network(structure.fitted(_on(columns, Statistics(drawn))), structure.parents)
        drawn = drawn_rows(network, dataset, copies_for(dataset) if step == steps else 1, random)
        job.steps[0] += 1
    return structure.fitted(_on(columns, Statistics(drawn)))


def _on(columns: ModelledColumns, statistics: Statistics) -> ModelledColumns:
    """With the same transforms, which were learned from the observed values."""
    other = copy(columns)
    other.rows = Rows.of(statistics, columns.transforms)
    return other
