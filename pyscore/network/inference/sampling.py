"""Estimates from particles, with standard errors from the spread between independent runs."""

from typing import NamedTuple

import numpy as np

from pyscore.network.inference.groups import Cases, batches
from pyscore.network.inference.lineage import normalised
from pyscore.network.inference.network import Network
from pyscore.network.inference.particles import Particles
from pyscore.network.inference.posterior import Posterior

LEAST_SAMPLES, ROW_SAMPLES, QUERY_SAMPLES = 64, 256, 20_000
FEW = 50
"""An answer that is worth fewer independent samples gets a warning."""
_LEAST_RUNS, _MOST_RUNS = 8, 64
_GROWTH, _ROUNDS = 8, 3
_LEVELS_A_CELL = 8  # A node of many levels takes the room of several cells while it is drawn.
_BATCH, _MOST_VALUES = 2**19, 2**25


class Sampling(NamedTuple):
    samples: int
    seed: tuple[int, ...]


def solve_by_sampling(network: Network, cases: Cases, posterior: Posterior, sampling: Sampling) -> None:
    """A group whose samples are worth few is sampled afresh with more, twice at the most."""
    random, samples = np.random.default_rng(sampling.seed), sampling.samples
    effective = np.full(cases.cells.shape, np.inf)
    for _ in range(_ROUNDS):
        cells = cases.unknown @ (1 + network.layout.sizes // _LEVELS_A_CELL)
        for rows in batches(cells * samples, _BATCH):
            runs = int(np.clip(np.sqrt(samples) / 2, _LEAST_RUNS, _MOST_RUNS))
            count = max(min(samples // runs, _MOST_VALUES // (runs * cells[rows].sum())), 2)
            part = cases.take(rows)
            particles = Particles(network, part, runs, count, random)
            worth = _estimate(network, part, particles, posterior, rows)
            at, names = np.nonzero(particles.names)
            effective[rows[at], names] = worth
        affordable = (cells * samples < _MOST_VALUES)[:, None]
        cases, samples = cases.only((effective < 2 * FEW) & affordable), samples * _GROWTH
    posterior.effective = effective.min(axis=1)


def _estimate(
    network: Network, cases: Cases, particles: Particles, posterior: Posterior, rows: np.ndarray
) -> np.ndarray:
    """Fill in these `rows` of the posterior. Returns how many independent samples each group is worth."""
    from scipy.special import ndtri, stdtrit

    _, runs, count = particles.log_weights.shape
    widening = stdtrit(runs - 1, 0.975) / ndtri(0.975)  # So 1.96 errors cover 95%, however few the runs.
    weights, run_logs = normalised(particles.log_weights, axis=2)
    shares, totals = normalised(run_logs, axis=1)
    at, names = np.nonzero(particles.names)
    posterior.log_evidence[rows[at], names] = totals - np.log(runs * count)
    weights *= shares[:, :, None]
    worth = np.where(totals > -np.inf, 1 / (weights**2).sum(axis=(1, 2)), 0)
    # Resampling evens the weights within a run, so a collapse shows only between the runs.
    carrying = 1 / (shares**2).sum(axis=1)
    worth = np.where(carrying < runs / 2, np.minimum(worth, carrying), worth)
    unknown = cases.unknown
    for node in np.flatnonzero(unknown.any(axis=0) & (posterior.columns >= 0)).tolist():
        at = np.flatnonzero(unknown[:, node])
        groups, discrete = particles.numbers[at, node], network.layout.sizes[node] > 0
        values = particles.chances(node, at) if discrete else particles.values(node, at)[None]
        if node in network.limits:
            values = values.clip(*network.limits[node])
        own = weights[groups]
        means = np.einsum("lgrp,grp->lg", values, own)
        deviations = values - means[:, :, None, None]
        error = _jackknife(np.einsum("lgrp,grp->lgr", deviations, own), shares[groups]).max(axis=0)
        if discrete:
            variance = (means * (1 - means)).max(axis=0)
            posterior.of(node)[rows[at]] = means.T
        else:
            variance = np.einsum("grp,grp->g", deviations[0] ** 2, own)
            posterior.of(node)[rows[at]] = np.column_stack([means[0], variance])
        noisy = error > 1e-14 * np.abs(means).max(axis=0)  # Anything less is rounding.
        # Samples that all agree may still have missed something as rare as one of them.
        missed = 1 if discrete else np.maximum(np.sqrt(variance), network.step(node))
        posterior.errors[rows[at], node] = np.where(noisy, error * widening, missed / (runs * count))
        worth[groups[noisy]] = np.minimum(worth[groups[noisy]], variance[noisy] / error[noisy] ** 2)
    return worth


def _jackknife(deviations: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The standard error of a weighted mean, from each run's weighted deviation and share of the weight."""
    runs = shares.shape[-1]
    shifts = deviations / np.maximum(1 - shares, 1e-12)
    return np.sqrt((runs - 1) * shifts.var(axis=-1))
