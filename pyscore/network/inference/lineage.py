"""Resampling, and the ancestry that it leaves.

Copying every earlier draw at each resampling would take time in the square of a group's size. So only the
draws still in use are copied then, and the others follow their ancestry once, at the end.
"""

from typing import NamedTuple

import numpy as np

_EVEN = 0.5  # Weights that are worth less than this share of the particles are resampled.


class Ancestry(NamedTuple):
    """For some runs of some groups: the particle from which each one descends."""

    groups: np.ndarray
    runs: np.ndarray
    ancestors: np.ndarray  # (pair of group and run, particle)

    def apply(self, samples: np.ndarray, slots: np.ndarray, groups: np.ndarray) -> None:
        """Reorder some slots of a (slot, run, particle) array. They belong to these `groups`."""
        pairs = np.full((max(groups.max(initial=0), self.groups.max()) + 1, samples.shape[1]), -1)
        pairs[self.groups, self.runs] = np.arange(len(self.runs))
        at, runs = np.nonzero(pairs[groups] >= 0)
        ancestors = self.ancestors[pairs[groups[at], runs]]
        samples[slots[at], runs] = samples[slots[at, None], runs[:, None], ancestors]

    def precede(self, later: np.ndarray) -> None:
        """Carry the ancestors in a (group, run, particle) array one resampling further back."""
        own = self.groups, self.runs
        later[own] = np.take_along_axis(self.ancestors, later[own], axis=1)


def resample(log_weights: np.ndarray, groups: np.ndarray, random: np.random.Generator) -> Ancestry | None:
    """Systematically, in those runs of these groups whose weights are uneven. It evens them."""
    count = log_weights.shape[2]
    shares, totals = normalised(log_weights[groups], axis=2)
    uneven = (shares**2).sum(axis=2) * count * _EVEN > 1
    if not uneven.any():
        return None
    (at, runs), bounds = np.nonzero(uneven), shares[uneven].cumsum(axis=1)
    reached = np.floor(bounds / bounds[:, -1:] * count + random.random((len(at), 1))).clip(max=count)
    copies = np.diff(reached, prepend=0).astype(np.intp)
    ancestors = np.tile(np.arange(count, dtype=np.int32), len(at)).repeat(copies.ravel())
    log_weights[groups[at], runs] = totals[uneven][:, None] - np.log(count)
    return Ancestry(groups[at], runs, ancestors.reshape(-1, count))


def normalised(logs: np.ndarray, axis: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Shares that sum to 1 along an axis, or are all 0, and the log of their total."""
    peak = logs.max(axis=axis, keepdims=True)
    shares = np.exp(logs - np.where(peak > -np.inf, peak, 0))
    totals = np.maximum(shares.sum(axis=axis, keepdims=True), 1)
    return shares / totals, (peak + np.log(totals)).squeeze(axis)
