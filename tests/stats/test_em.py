"""EM's moments, against the closed form for a column that is missing by what the others show."""

import numpy as np
from pytest import approx

import pyscore as ps
from pyscore._work import Job
from pyscore.stats.em import Expectation, Normal, unrelated
from pyscore.stats.fixed_point import converged


def test_a_nearly_empty_column_reaches_the_maximum_likelihood_in_few_steps():
    x, z, noise = np.random.default_rng(0).normal(size=(3, 4000))
    seen = x + z / 2 > 1.2
    y = np.where(seen, 50 + x - z + noise, np.nan)
    dataset, job = ps.Table({"x": x + 9, "y": y, "z": 3 * z}).prepare(), Job()
    expectation, observed = Expectation(dataset), np.array([4000, seen.sum(), 4000])
    moments, settled = converged(
        unrelated(dataset), lambda own: expectation(Normal.of(own, observed)), observed, job
    )

    design = np.column_stack([np.ones(4000), x, z])
    slopes, (squares,), _, _ = np.linalg.lstsq(design[seen], y[seen])
    expected = np.array([x + 9, design @ slopes, 3 * z])
    covariance = np.cov(expected, bias=True) + np.diag([0, squares / seen.sum(), 0])
    assert settled and job.steps[0] < 250
    assert moments.mean == approx(expected.mean(axis=1), abs=0.02)
    assert moments.scatter / 4000 == approx(covariance, abs=0.02)
