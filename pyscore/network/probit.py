"""The distribution of a node with ordered levels: ordered probit regression."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from pyscore.network.design import Design
from pyscore.network.families import Parents
from pyscore.stats.intervals import log_chance


@dataclass(frozen=True, eq=False)
class OrderedProbit:
    """The level is the number of `thresholds` below slopes · (columns − centre) + standard normal noise."""

    kind: ClassVar[str] = "probit"
    thresholds: np.ndarray  # rising, and one fewer than the levels
    slopes: np.ndarray
    centre: np.ndarray | float = 0.0
    design: Design = field(default_factory=Design)
    new_level: float = 0.0  # the chance given to a level that the node lacks
    errors: np.ndarray | None = None  # the standard errors of the uncentred thresholds, and of the slopes

    def log_density(self, outcome: np.ndarray, parents: Parents) -> np.ndarray:
        known, bounds = outcome <= len(self.thresholds), np.r_[-np.inf, self.thresholds, np.inf]
        codes, mean = outcome * known, self._mean(parents)
        logs = log_chance(bounds[:-1][codes] - mean, bounds[1:][codes] - mean)
        with np.errstate(divide="ignore"):
            return np.where(known, logs, np.log(self.new_level))

    def draw(self, parents: Parents, random: np.random.Generator) -> np.ndarray:
        return np.searchsorted(self.thresholds, random.normal(self._mean(parents)))

    def uncentred_thresholds(self) -> np.ndarray:
        return self.thresholds + np.multiply(self.slopes, self.centre).sum()

    def _mean(self, parents: Parents) -> np.ndarray:
        return self.slopes @ (self.design.columns(parents) - np.reshape(self.centre, (-1, 1)))
