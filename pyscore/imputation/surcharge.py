"""What an edge pays for the rows that do not show it."""

import numpy as np

from pyscore._work import serial_blas
from pyscore.imputation.copies import MUCH_MISSING
from pyscore.stats.chance import FALSE_EDGES, chance_gain
from pyscore.stats.derived import pooled
from pyscore.stats.em import MOST_COLUMNS, Normal
from pyscore.stats.statistics import Statistics
from pyscore.table.weights import row_weight

_FALSE_EDGES = 1.0  # Weak edges are harder to see in an incomplete table, so a little more chance is let in.
_IDLE_ROWS = 3  # They go to the means and the slope, which is Fisher's allowance.
_ENOUGH_VALUES = 30  # A column with fewer shares few rows with any other, which is no news.


def edge_prices(statistics: Statistics, estimate: Statistics) -> np.ndarray:
    """By pair, in log-likelihood: how much more than in a complete table chance would seem to gain.

    Two columns that share n of N rows seem to gain N/n times what those rows show. The noise of drawn values
    adds to that, and so does a much emptier column that explains either. The `estimate` is the table with
    its values drawn, or else `statistics` itself.
    """
    rows, widths, shared = statistics.rows, statistics.widths, statistics.observed
    distinct, places = np.unique(widths, return_inverse=True)
    allowed, usual = (
        chance_gain(np.outer(distinct, distinct), len(widths), false_edges)[np.ix_(places, places)]
        for false_edges in (_FALSE_EDGES, FALSE_EDGES)
    )
    lacking = np.maximum(rows - shared, 0)
    inflation = 1 + lacking / np.maximum(shared - _IDLE_ROWS, 1e-3)
    if estimate is not statistics:
        draw_weight, _ = row_weight("sampling", [estimate.dataset.weights_or_ones])
        inflation += lacking / rows * draw_weight
    if (sparse := lacking.diagonal() > MUCH_MISSING * rows).any():
        inflation += _borrowed_doubt(pooled(estimate), shared, sparse, allowed)
    return np.maximum(inflation * allowed - usual, 0) / 2


def _borrowed_doubt(
    estimate: Statistics, shared: np.ndarray, sparse: np.ndarray, chance: np.ndarray
) -> np.ndarray | float:
    """By pair. Whether a third column accounts for their relation shows only in the rows that have it."""
    if estimate.widths.sum() > MOST_COLUMNS:
        return 0.0
    own, shared = np.maximum(shared.diagonal(), 1), np.maximum(shared, 1)
    beyond_chance = np.maximum(_partial_squares(estimate, own) - chance / shared, 0)
    explained = np.minimum(beyond_chance / np.maximum(estimate.widths, 1)[:, None], 1)
    doubt = sparse * explained * estimate.rows * (1 / shared - 1 / own[:, None])  # by (column, third)
    from_others = doubt.sum(axis=1, keepdims=True) - doubt
    return from_others + from_others.T


def _partial_squares(estimate: Statistics, observed: np.ndarray) -> np.ndarray:
    """By pair: the squared correlations given all other columns, summed over their levels."""
    with serial_blas():
        precision = Normal.of(estimate.moments, np.repeat(observed, estimate.widths)).precision
    squares = precision**2 / np.outer(precision.diagonal(), precision.diagonal())
    bounds = np.append(0, estimate.widths.cumsum())
    running = np.pad(squares.cumsum(axis=0).cumsum(axis=1), (1, 0))[np.ix_(bounds, bounds)]
    return np.diff(np.diff(running, axis=0), axis=1)


def unseen_pairs_notes(statistics: Statistics) -> tuple[str, ...]:
    """Merged studies and skipped questions leave pairs whose lack of an edge means nothing."""
    if not statistics.missing.estimated:
        return ()
    shared, names = statistics.observed, statistics.names
    full = shared.diagonal() >= _ENOUGH_VALUES
    if not len(pairs := np.argwhere(np.triu(shared <= _IDLE_ROWS) & full & full[:, None])):
        return ()
    first, second = pairs[0]
    rest = f", and {len(pairs) - 1:,} more pair{'s' * (len(pairs) > 2)}" if len(pairs) > 1 else ""
    return (
        f"Hardly ever seen in the same row: {names[first]!r} and {names[second]!r}{rest}. "
        "No edge can be found within such a pair, and others may stand in for it.",
    )
