"""The distribution of a discrete node with discrete parents."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from pyscore.errors import PyscoreError
from pyscore.network.families import Parents
from pyscore.stats.configurations import positions_among
from pyscore.stats.contingency import Contingency

_SLACK = 1e-6  # Published tables are rounded, to six digits or more.
_MOST_CELLS, _MOST_PARENTS = 20_000_000, 60  # in a full table. An array has at most 64 axes.


def all_configurations(sizes: Sequence[int]) -> np.ndarray:
    """A (parent, configuration) array, in which the last parent changes most quickly."""
    grid = np.empty((len(sizes), math.prod(sizes)), np.uint16)
    for at, size in enumerate(sizes):
        grid[at].reshape(math.prod(sizes[:at]), size, -1)[:] = np.arange(size)[:, None]
    return grid


def check_size(name: str, sizes: Sequence[int], levels: int) -> None:
    """Refuse to write out every configuration of too many parents."""
    if len(sizes) > _MOST_PARENTS or math.prod(sizes) * levels > _MOST_CELLS:
        raise PyscoreError(
            f"With {len(sizes):,} parents, the full table of {name!r} is too large: the limits are "
            f"{_MOST_CELLS:,} cells and {_MOST_PARENTS} parents. Give it fewer parents."
        )


def check_probabilities(rows: np.ndarray) -> None:
    if (wrong := ~(abs(rows.sum(axis=1) - 1) <= _SLACK) | (rows < 0).any(axis=1)).any():
        found = rows[wrong][0].tolist()
        raise PyscoreError(f"{found} are no probabilities. Give numbers from 0 that sum to 1.")


@dataclass(frozen=True, eq=False)
class ProbabilityTable:
    """In a configuration of the parents that is not listed, all levels are equally likely."""

    kind: ClassVar[str] = "table"
    configurations: np.ndarray  # (parent, configuration)
    probabilities: np.ndarray  # (configuration, level)
    new_level: np.ndarray | float = 0.0  # per configuration: the chance given to a level that the node lacks
    counts: np.ndarray | None = None  # the rows behind each probability, if it was fitted

    @classmethod
    def from_values(cls, values: Any) -> Self:
        """From an array with an axis for each parent, and a last one for the node's own levels.

        >>> ProbabilityTable.from_values([[0.9, 0.1], [0.2, 0.8]]).configurations
        array([[0, 1]], dtype=uint16)
        """
        values = np.array(values, float, ndmin=1)
        probabilities = values.reshape(-1, values.shape[-1])
        check_probabilities(probabilities)
        return cls(
            all_configurations(values.shape[:-1]), probabilities / probabilities.sum(axis=1, keepdims=True)
        )

    def log_density(self, outcome: np.ndarray, parents: Parents) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log(self._chances(outcome, parents.codes))

    def log_likelihood(self, contingency: Contingency) -> float:
        """The sum of `log_density` over rows that are known by their counts."""
        given, outcome = cells = contingency.counts.nonzero()
        if contingency.configurations is self.configurations:  # The two sides of a fold share theirs.
            chances = self.probabilities[cells]
        else:
            chances = self._chances(outcome, contingency.configurations[:, given])
        with np.errstate(divide="ignore"):
            return float(contingency.counts[cells].dot(np.log(chances)))

    def draw(self, parents: Parents, random: np.random.Generator) -> np.ndarray:
        given, table = positions_among(self.configurations, parents.codes), self._extended()[:, :-1]
        given, levels = given % len(table), table.shape[1]
        # Configuration j's levels divide the interval from j to j + 1, so one search serves all rows.
        bounds = np.minimum(table.cumsum(axis=1)[:, :-1], 1) + np.arange(len(table))[:, None]
        return bounds.ravel().searchsorted(given + random.random(len(given)), "right") - given * (levels - 1)

    def _chances(self, outcome: np.ndarray, codes: np.ndarray) -> np.ndarray:
        given = positions_among(self.configurations, codes)
        return self._extended()[given, np.minimum(outcome, self.probabilities.shape[1])]

    def _extended(self) -> np.ndarray:
        """With a last row for any other configuration, and a last column for any new level."""
        listed, levels = self.probabilities.shape
        table = np.empty((listed + 1, levels + 1))
        table[:-1, :-1], table[:-1, -1], table[-1] = self.probabilities, self.new_level, 1 / levels
        return table
