"""The log-likelihood of rows, summed over whatever they lack."""

import math

import numpy as np

from pyscore._work import serial_blas
from pyscore.errors import listed, warn
from pyscore.network.families import Rows
from pyscore.network.inference.groups import Cases
from pyscore.network.inference.network import Network
from pyscore.network.inference.posterior import Posterior
from pyscore.network.inference.rows import Columns, solve_rows
from pyscore.network.inference.sampling import Sampling
from pyscore.network.likelihood import log_likelihood
from pyscore.stats.statistics import Statistics
from pyscore.table import Dataset


def total_log_likelihood(network: Network, dataset: Dataset, sampling: Sampling) -> float:
    """The dataset's columns are the network's nodes, with any new levels after the known ones."""
    for node, levels in zip(network.nodes, dataset.levels, strict=True):
        if node.levels and levels and (new := levels[len(node.levels) :]):
            warn(
                f"The model has not seen {listed(new)} in {node.name!r}, "
                "so it counts as a level with no rows."
            )
    if dataset.missing.complete:
        return _of_complete(network, dataset)
    incomplete = dataset.incomplete
    total = math.fsum(log_likelihood_parts(network, dataset.where(incomplete), sampling)[0])
    if incomplete.all():
        return total
    return total + _of_complete(network, dataset.complete_rows())


def _of_complete(network: Network, dataset: Dataset) -> float:
    transforms = {at: node.transform for at, node in enumerate(network.nodes) if node.transform}
    rows = Rows.of(Statistics(dataset), transforms)
    with serial_blas():
        return math.fsum(
            log_likelihood(node, rows, at, network.parents[at])[0] for at, node in enumerate(network.nodes)
        )


def log_likelihood_parts(
    network: Network, dataset: Dataset, sampling: Sampling
) -> tuple[np.ndarray, np.ndarray]:
    """The weighted sum by node, and each row's own. Cells that a missing one links share theirs equally."""
    weights = dataset.weights_or_ones

    def parts(rows: slice, cases: Cases, posterior: Posterior) -> tuple[np.ndarray, np.ndarray]:
        known, logs = ~np.isnan(cases.cells), np.nan_to_num(posterior.log_evidence, neginf=-np.inf)
        shares = np.where(known, cases.spread(logs / np.maximum(cases.totals(known), 1)), 0)
        return (shares * weights[rows, None]).sum(axis=0), shares.sum(axis=1)

    nothing = np.zeros(len(network.nodes), bool)
    by_node, by_row = zip(*solve_rows(network, Columns.of(dataset), nothing, sampling, parts), strict=True)
    return np.sum(by_node, axis=0), np.concatenate(by_row)
