"""The distribution of a discrete node with a continuous parent: multinomial logistic regression."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from pyscore.network.design import Design
from pyscore.network.families import Parents


@dataclass(frozen=True, eq=False)
class Logistic:
    """A level's probability is in proportion to exp(height + slopes · (columns − centre))."""

    kind: ClassVar[str] = "logistic"
    heights: np.ndarray  # per level
    slopes: np.ndarray  # (level, design column)
    centre: np.ndarray | float = 0.0
    design: Design = field(default_factory=Design)
    new_level: float = 0.0  # the chance given to a level that the node lacks
    errors: np.ndarray | None = None  # the standard errors of `log_odds`, row after row

    def log_density(self, outcome: np.ndarray, parents: Parents) -> np.ndarray:
        from scipy.special import log_softmax

        logs, known = log_softmax(self._scores(parents), axis=0), outcome < len(self.heights)
        with np.errstate(divide="ignore"):
            return np.where(known, logs[outcome * known, np.arange(len(known))], np.log(self.new_level))

    def draw(self, parents: Parents, random: np.random.Generator) -> np.ndarray:
        scores = self._scores(parents)
        return (scores + random.gumbel(size=scores.shape)).argmax(axis=0)

    def log_odds(self) -> np.ndarray:
        """For each level but the first: the intercept and slopes of its log odds against the first."""
        intercepts = self.heights - np.multiply(self.slopes, self.centre).sum(axis=1)
        coefficients = np.column_stack([intercepts, self.slopes])
        return coefficients[1:] - coefficients[0]

    def _scores(self, parents: Parents) -> np.ndarray:
        columns = self.design.columns(parents) - np.reshape(self.centre, (-1, 1))
        return np.reshape(self.heights, (-1, 1)) + self.slopes @ columns
