"""Let any score work on a table with missing values, and charge it for what was not observed."""

from dataclasses import replace

import numpy as np

from pyscore.imputation.chain import completed_rows
from pyscore.stats.chance import FALSE_EDGES, chance_gain
from pyscore.stats.statistics import Statistics
from pyscore.table.missing import Missing

__all__ = ["completed", "edge_prices", "with_categories_drawn"]

_FALSE_EDGES = 1.0  # Weak edges are harder to see in an incomplete table, so a little more chance is let in.


def completed(statistics: Statistics) -> Statistics:
    """With every missing value drawn, if they are to be estimated."""
    if not statistics.missing.estimated:
        return statistics
    return statistics.remembered(completed, lambda: Statistics(completed_rows(statistics.dataset)))


def with_categories_drawn(statistics: Statistics) -> Statistics:
    """The numbers stay missing, for EM to estimate their moments and those of any functions of them."""
    holed = statistics.observed.diagonal() < statistics.rows * (1 - 1e-12)
    if not holed[statistics.discrete].any():
        return statistics
    if not holed[~statistics.discrete].any():
        return completed(statistics)

    def make() -> Statistics:
        drawn = completed(statistics).dataset
        values = np.tile(statistics.dataset.block(slice(None)), drawn.copies)
        return Statistics(replace(drawn, values=values, missing=Missing.EM))

    return statistics.remembered(with_categories_drawn, make)


def edge_prices(statistics: Statistics, copies: float) -> np.ndarray:
    """By pair, in log-likelihood: how much more than in a complete table chance would seem to gain.

    Two columns that share n of N rows seem to gain N/n times what those rows show, and the noise of so many
    `copies` of drawn values adds to that.
    """
    rows, widths = statistics.rows, statistics.widths
    shared = statistics.observed
    lacking = np.maximum(rows - shared, 0)
    # Three rows go to the means and the slope, which is Fisher's allowance.
    inflation = 1 + lacking / np.maximum(shared - 3, 1e-3) + lacking / rows / copies
    distinct, places = np.unique(widths, return_inverse=True)
    allowed, usual = (
        chance_gain(np.outer(distinct, distinct), len(widths), false_edges)[np.ix_(places, places)]
        for false_edges in (_FALSE_EDGES, FALSE_EDGES)
    )
    return np.maximum(inflation * allowed - usual, 0) / 2
