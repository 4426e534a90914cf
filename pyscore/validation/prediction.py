"""The losses of predicting one column of some held-out rows from the others."""

from typing import NamedTuple

import numpy as np

from pyscore.network.inference.groups import Cases
from pyscore.network.inference.network import Network
from pyscore.network.inference.posterior import Posterior
from pyscore.network.inference.rows import Columns, solve_rows
from pyscore.network.inference.sampling import ROW_SAMPLES, Sampling
from pyscore.table import Dataset


class Target(NamedTuple):
    node: int
    seed: int

    def arcs_that_matter(self, arcs: np.ndarray) -> np.ndarray:
        """Where all else is known, those into the target and its children."""
        children = arcs[arcs[:, 0] == self.node, 1]
        return arcs[np.isin(arcs[:, 1], [self.node, *children])]


class RowLosses(NamedTuple):
    losses: np.ndarray  # 1 for a wrong level and 0 for the right one, or the squared error
    log_losses: np.ndarray | None  # of a discrete target


def row_losses(network: Network, rows: Dataset, target: Target, new_level: float) -> RowLosses:
    """Every row holds the target. `new_level` is the chance given to a level that the network lacks.

    A row that the network deems impossible has no prediction, which is as bad as any can be.
    """
    at, columns, sizes = target.node, Columns.of(rows), network.layout.sizes
    hidden = columns._replace(cells=[None if node == at else own for node, own in enumerate(columns.cells)])

    def predictions(_: slice, cases: Cases, posterior: Posterior) -> np.ndarray:
        posterior.fill(cases.cells, sizes)
        impossible = (posterior.log_evidence == -np.inf).any(axis=1)
        return np.column_stack([np.where(impossible, np.inf, cases.cells[:, at]), posterior.of(at)])

    sampling, truth = Sampling(ROW_SAMPLES, (target.seed,)), rows.column(at)
    found = np.vstack(solve_rows(network, hidden, np.arange(len(sizes)) == at, sampling, predictions))
    if not sizes[at]:
        return RowLosses((found[:, 0] - truth) ** 2, None)
    chances = np.column_stack([found[:, 1:], np.full(len(found), new_level)])
    with np.errstate(divide="ignore"):
        logs = np.log(chances[np.arange(len(truth)), truth])
    return RowLosses((found[:, 0] != truth).astype(float), -logs)
