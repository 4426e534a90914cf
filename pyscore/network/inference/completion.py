"""What EM asks of a network of tables, given rows with missing cells.

`codes` is a (node, row) array as a `Dataset` holds it: a missing cell has its node's level count.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from pyscore._work import Job
from pyscore.errors import PyscoreError
from pyscore.network.inference.discrete import MOST_CELLS, NO_ROWS, NOTHING, propagate
from pyscore.network.inference.groups import Cases, grouped
from pyscore.network.inference.junction_tree import Findings
from pyscore.network.inference.network import MOST_TABLE_CELLS, Network
from pyscore.network.inference.posterior import Posterior
from pyscore.network.inference.rows import Columns, chunks
from pyscore.network.inference.solving import impossibility, unsolved

Result = TypeVar("Result")
_MOST_PARTS = 16  # Each has counts of its own, so their number must not grow with the rows.


class Expectation(NamedTuple):
    counts: list[np.ndarray]  # per node: an axis for each parent, and a last one for itself
    log_likelihood: float  # of the observed cells


def expected_counts(network: Network, codes: np.ndarray, weights: np.ndarray | None = None) -> Expectation:
    """The E step: each family's counts, with every row spread over its completions by their posterior."""
    network, columns = _prepared(network, codes)
    layout, weighted = (
        network.layout,
        np.ones(columns.length) if weights is None else np.array(weights, float),
    )

    def work(part: list[slice]) -> tuple[np.ndarray, float]:
        counts, total = np.zeros(len(layout.tables)), 0.0
        for rows in part:
            logs = _solved(network, columns, rows, True, counts=counts, weights=weighted[rows])
            total += float((logs * weighted[rows]).sum())
        return counts, total

    parts = _in_parts(work, columns)
    counts = np.split(sum((own for own, _ in parts), np.zeros(len(layout.tables))), layout.offsets[1:])
    shaped = [own.reshape(layout.sizes[family]) for own, family in zip(counts, network.families, strict=True)]
    return Expectation(shaped, sum(total for _, total in parts))


def draw_missing(network: Network, codes: np.ndarray, seed: int) -> np.ndarray:
    """A copy in which each row's missing cells are one joint draw from their posterior."""
    network, columns = _prepared(network, codes)
    completed, key = codes.copy(), int(np.random.default_rng(seed).integers(2**62))

    def work(part: list[slice]) -> None:
        for rows in part:
            drawn = completed[:, rows].T.astype(float, order="C")
            _solved(network, columns, rows, False, drawn=drawn, key=key + rows.start)
            completed[:, rows] = drawn.T

    _in_parts(work, columns)
    return completed


def _prepared(network: Network, codes: np.ndarray) -> tuple[Network, Columns]:
    if not network.tabular:
        network = Network(network.nodes, network.parents, MOST_TABLE_CELLS)
    if not network.tabular:
        raise PyscoreError(
            f"{network.names[network.layout.offsets.argmin()]!r} has no table of at most "
            f"{MOST_TABLE_CELLS:,} cells, which EM on counts needs. Lower max_parents."
        )
    return network, Columns(list(codes), [node.levels for node in network.nodes], np.arange(codes.shape[1]))


def _in_parts(work: Callable[[list[slice]], Result], columns: Columns) -> list[Result]:
    pieces = chunks(columns)
    return Job().map(work, [pieces[at::_MOST_PARTS] for at in range(min(len(pieces), _MOST_PARTS))])


def _solved(
    network: Network,
    columns: Columns,
    rows: slice,
    whole: bool,
    counts: np.ndarray = NOTHING,
    weights: np.ndarray = NOTHING,
    drawn: np.ndarray = NO_ROWS,
    key: int = 0,
) -> np.ndarray:
    """Each row's log evidence, of which only the groups with a missing cell count unless `whole`."""
    everything = np.ones(len(network.nodes), bool)
    cases = grouped(network, columns.block(rows), everything, whole)
    posterior = Posterior(network, len(cases.cells), ~everything)
    propagate(
        network,
        cases,
        Findings(posterior.log_evidence, posterior.columns, NO_ROWS, counts, weights, drawn, key),
    )
    logs = np.nansum(posterior.log_evidence, axis=1)
    _check(network, cases, posterior, logs, rows.start + 1)
    return logs


def _check(network: Network, cases: Cases, posterior: Posterior, logs: np.ndarray, first_row: int) -> None:
    if logs.min() == -np.inf:
        row = int(logs.argmin())
        raise PyscoreError(
            f"Row {first_row + row:,} cannot occur: {impossibility(network, cases, posterior, row)}."
        )
    if (left := unsolved(cases, posterior)).any():
        raise PyscoreError(
            f"The missing cells of row {first_row + left.any(axis=1).argmax():,} are so entangled that "
            f"summing over them takes more than {MOST_CELLS:,} cells. "
            "Lower max_parents, or leave out the emptiest columns."
        )
