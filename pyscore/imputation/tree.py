"""Chow and Liu's (1968) tree, with each pair of discrete columns judged on the rows that it shares."""

import numpy as np

from pyscore._work import check_stopped
from pyscore.stats.chance import FALSE_EDGES, chance_gain
from pyscore.stats.statistics import MOST_INDICATED_LEVELS
from pyscore.stats.survey import SAMPLE_CELLS, sample_rows, thinned
from pyscore.table import Dataset


def tree_arcs(dataset: Dataset) -> np.ndarray:
    """A forest, without the pairs that chance could explain."""
    from scipy.sparse.csgraph import breadth_first_order, connected_components, minimum_spanning_tree

    sample = thinned(dataset, sample_rows(SAMPLE_CELLS, len(dataset.names)) / dataset.length)
    forest, arcs = minimum_spanning_tree(-_information(sample)), []
    for root in np.unique(connected_components(forest, directed=False)[1], return_index=True)[1]:
        members, parents = breadth_first_order(forest, root, directed=False)
        arcs += [(parents[member], member) for member in members[1:]]
    return np.array(arcs, np.int64).reshape(-1, 2)


def _information(dataset: Dataset) -> np.ndarray:
    """Above the diagonal: each pair's mutual information, less what chance would give."""
    size, levels = len(dataset.names), np.array([len(own or ()) for own in dataset.levels])
    found, usable = np.zeros((size, size)), np.flatnonzero(levels <= MOST_INDICATED_LEVELS)
    for place, first in enumerate(usable[:-1]):
        check_stopped()
        others, rows = usable[place + 1 :], np.flatnonzero(~dataset.is_missing(first))
        most = levels[others].max()
        codes = dataset.codes[np.ix_(others, rows)]
        weights = dataset.weights_or_ones[rows] * (codes < levels[others, None])
        shape = len(others), most, levels[first]
        cells = np.arange(len(others))[:, None], codes, dataset.codes[first, rows]
        numbers = np.ravel_multi_index(cells, shape, mode="clip")
        counts = np.bincount(numbers.ravel(), weights.ravel(), np.prod(shape)).reshape(shape)
        shared = counts.sum(axis=(1, 2))
        gain = _log_sums(counts) + _log_sums(shared) - _log_sums(counts.sum(1)) - _log_sums(counts.sum(2))
        chance = chance_gain((levels[first] - 1) * (levels[others] - 1), size, FALSE_EDGES) / 2
        found[first, others] = np.maximum(gain - chance, 0) / np.maximum(shared, 1)
    return found


def _log_sums(counts: np.ndarray) -> np.ndarray:
    """Of n·ln n, over all axes but the first."""
    from scipy.special import xlogy

    return xlogy(counts, counts).reshape(len(counts), -1).sum(axis=1)
