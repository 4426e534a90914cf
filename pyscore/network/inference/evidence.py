"""The log-likelihood of rows, summed over whatever they lack."""

import math
from dataclasses import replace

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
from pyscore.table.missing import Missing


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
    incomplete = np.any([dataset.is_missing(at) for at in range(len(dataset.names))], axis=0)
    total = _of_incomplete(network, dataset.where(incomplete), sampling)
    if incomplete.all():
        return total
    return total + _of_complete(network, replace(dataset.where(~incomplete), missing=Missing.DROP))


def _of_complete(network: Network, dataset: Dataset) -> float:
    transforms = {at: node.transform for at, node in enumerate(network.nodes) if node.transform}
    rows = Rows.of(Statistics(dataset), transforms)
    with serial_blas():
        return math.fsum(
            log_likelihood(node, rows, at, network.parents[at])[0] for at, node in enumerate(network.nodes)
        )


def _of_incomplete(network: Network, dataset: Dataset, sampling: Sampling) -> float:
    weights = dataset.weights_or_ones

    def total(rows: slice, _: Cases, posterior: Posterior) -> float:
        return float((np.nansum(posterior.log_evidence, axis=1) * weights[rows]).sum())

    nothing = np.zeros(len(network.nodes), bool)
    return math.fsum(solve_rows(network, Columns.of(dataset), nothing, sampling, total))
