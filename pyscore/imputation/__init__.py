"""Let any score work on a table with missing values, and charge it for what was not observed."""

from dataclasses import replace

import numpy as np

from pyscore.imputation.chain import completed_rows
from pyscore.imputation.copies import unmerged
from pyscore.imputation.surcharge import edge_prices, unseen_pairs_notes
from pyscore.stats.statistics import Statistics
from pyscore.table.missing import Missing

__all__ = ["completed", "edge_prices", "unseen_pairs_notes", "with_categories_drawn"]


def completed(statistics: Statistics) -> Statistics:
    """With every missing value drawn, if they are to be estimated."""
    if not statistics.missing.estimated:
        return statistics
    return statistics.remembered(completed, lambda: Statistics(completed_rows(unmerged(statistics.dataset))))


def with_categories_drawn(statistics: Statistics) -> Statistics:
    """The numbers stay missing, for EM to estimate their moments and those of any functions of them."""
    holed = statistics.observed.diagonal() < statistics.rows * (1 - 1e-12)
    if not holed[statistics.discrete].any():
        return statistics
    if not holed[~statistics.discrete].any():
        return completed(statistics)

    def make() -> Statistics:
        drawn = completed(statistics).dataset
        values = np.tile(unmerged(statistics.dataset).block(slice(None)), drawn.copies)
        return Statistics(replace(drawn, values=values, missing=Missing.EM))

    return statistics.remembered(with_categories_drawn, make)
