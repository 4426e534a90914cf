"""What EM asks of a network, given rows with missing cells: their expected counts, or draws of them."""

from typing import NamedTuple

import numpy as np

from pyscore._work import Job
from pyscore.imputation.copies import copied
from pyscore.network.inference.discrete import propagate
from pyscore.network.inference.groups import batches, grouped
from pyscore.network.inference.junction_tree import Findings
from pyscore.network.inference.lineage import normalised
from pyscore.network.inference.network import Network
from pyscore.network.inference.particles import Particles
from pyscore.network.inference.posterior import Posterior
from pyscore.network.inference.rows import Columns, chunks
from pyscore.network.inference.solving import unsolved
from pyscore.table import Dataset

_CANDIDATES = 16  # for one draw. Their weights are nearly even, unless a missing cell acts through a curve.
_BATCH = 2**19  # values
_MOST_PARTS = 16  # Each has counts of its own, so their number must not grow with the rows.


class Expectation(NamedTuple):
    counts: list[np.ndarray]  # per node: an axis for each parent, and a last one for itself
    log_likelihood: float  # of the observed cells


class Entangled(Exception):
    """The missing cells of some row cannot be summed over within the limit of memory."""


def expected_counts(network: Network, codes: np.ndarray, weights: np.ndarray | None = None) -> Expectation:
    """The E step of a tabular network: each row is spread over its completions by their posterior.

    `codes` is a (node, row) array as a `Dataset` holds it.
    """
    columns = Columns(list(codes), [node.levels for node in network.nodes], np.arange(codes.shape[1]))
    layout, everything, pieces = network.layout, np.ones(len(network.nodes), bool), chunks(columns)
    weighted = np.ones(columns.length) if weights is None else np.array(weights, float)

    def work(part: list[slice]) -> tuple[np.ndarray, float]:
        counts, total = np.zeros(len(layout.tables)), 0.0
        for rows in part:
            cases = grouped(network, columns.block(rows), everything, True)
            posterior = Posterior(network, len(cases.cells), ~everything)
            found = Findings(
                posterior.log_evidence, posterior.columns, posterior.beliefs, counts, weighted[rows]
            )
            propagate(network, cases, found)
            if unsolved(cases, posterior).any():
                raise Entangled
            total += float(np.nansum(posterior.log_evidence, axis=1) @ weighted[rows])
        return counts, total

    parts = Job().map(work, [pieces[at::_MOST_PARTS] for at in range(min(len(pieces), _MOST_PARTS))])
    counts = np.split(sum((own for own, _ in parts), np.zeros(len(layout.tables))), layout.offsets[1:])
    shaped = [own.reshape(layout.sizes[family]) for own, family in zip(counts, network.families, strict=True)]
    return Expectation(shaped, sum(total for _, total in parts))


def drawn_rows(network: Network, dataset: Dataset, copies: int, random: np.random.Generator) -> Dataset:
    """Copies of the rows. In each, a row's missing cells are one joint draw from their posterior."""
    filled, columns, everything = (
        copied(dataset, copies),
        Columns.of(dataset),
        np.ones(len(network.nodes), bool),
    )
    for chunk in chunks(columns):
        cases = grouped(network, columns.block(chunk), everything, False)
        for rows in batches(cases.unknown.sum(axis=1) * copies * _CANDIDATES, _BATCH):
            part = cases.take(rows)
            with np.errstate(all="ignore"):
                particles = Particles(network, part, copies, _CANDIDATES, random)
                bounds = normalised(particles.log_weights, axis=2)[0].cumsum(axis=2)
            picks = (bounds[..., :-1] < random.random((*bounds.shape[:2], 1))).sum(axis=2, keepdims=True)
            unknown = part.unknown
            for node in np.flatnonzero(unknown.any(axis=0)).tolist():
                at = np.flatnonzero(unknown[:, node])
                values = np.take_along_axis(particles.values(node, at), picks[particles.numbers[at, node]], 2)
                filled.column(node).reshape(copies, -1)[:, chunk.start + rows[at]] = values[..., 0].T
    return filled
