"""A fold's two sides have the statistics of their rows, however those are reached."""

import numpy as np
import pytest

import pyscore as ps
from pyscore.stats import folds as module
from pyscore.stats.folds import Fold, Folds
from pyscore.stats.statistics import Statistics
from tests.validation.tables import table

ROWS = [np.arange(0, 300, 3), np.arange(1, 200, 3)]


def sides_and_subsets(kind, weight_kind):
    dataset = ps.Table(table(kind), weights=np.arange(300) % 5 + 1, weight_kind=weight_kind).prepare()
    sides = Folds(dataset, [Fold(rows, dataset.units[rows]) for rows in ROWS]).sides(1)
    subsets = map(Statistics(dataset).subset, [np.setdiff1d(range(300), ROWS[1]), ROWS[1]])
    return zip(sides, subsets, strict=True)


def cells(contingency):
    return dict(zip(map(tuple, contingency.configurations.T.tolist()), contingency.counts, strict=True))


@pytest.mark.parametrize("kept", [0, 10**6])
@pytest.mark.parametrize("weight_kind", ["frequency", "sampling"])
def test_shared_moments_and_counts(weight_kind, kept, monkeypatch):
    monkeypatch.setattr(module, "_MOST_MOMENT_CELLS", kept)
    monkeypatch.setattr(module, "_MOST_COUNT_CELLS", kept)
    for side, subset in sides_and_subsets("gaussian", weight_kind):
        assert side.rows == pytest.approx(subset.rows)
        np.testing.assert_allclose(side.moments.scatter, subset.moments.scatter)
        assert ("dataset" in vars(side)) == (not kept)
    for side, subset in sides_and_subsets("discrete", weight_kind):
        found = cells(side.contingency(2, [0, 1]))
        for configuration, counts in cells(subset.contingency(2, [0, 1])).items():
            np.testing.assert_allclose(found.pop(configuration), counts)
        assert not np.any(list(found.values()))
