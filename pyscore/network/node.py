"""A variable with its parents and its distribution."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyscore.errors import PyscoreError, listed
from pyscore.network.families import Parents
from pyscore.network.gaussian import LinearGaussian
from pyscore.network.logistic import Logistic
from pyscore.network.probability_table import ProbabilityTable
from pyscore.network.probit import OrderedProbit
from pyscore.network.transforms import LevelScores, NormalScores, Transform
from pyscore.stats.intervals import NARROW

Distribution = ProbabilityTable | LinearGaussian | Logistic | OrderedProbit


class Node(NamedTuple):
    """The distribution takes the discrete `parents` in their order here, and likewise the continuous ones."""

    name: str
    distribution: Distribution
    parents: Sequence[str] = ()
    levels: Sequence[str] | None = None
    """None if it is continuous."""
    transform: Transform | None = None
    """If it is ranked. Children then take its normal score as a continuous parent, and a Gaussian
    `distribution` is that of the score."""

    @property
    def is_categorical(self) -> bool:
        """Whether its children take it as a discrete parent."""
        return self.levels is not None and not self.transform

    def log_density(self, outcome: np.ndarray, parents: Parents) -> np.ndarray:
        """Of values in the node's own units, or of codes."""
        own, transform = self.distribution, self.transform
        if not (isinstance(transform, NormalScores) and isinstance(own, LinearGaussian)):
            return own.log_density(outcome, parents)
        low, high = transform.bounds(outcome)
        logs = own.log_density((low + high) / 2, parents) + transform.log_slope(outcome)
        if (wide := high - low >= NARROW).any():
            logs[wide] = own.log_chance(low[wide], high[wide], parents.take(wide)) - np.log(transform.step)
        return logs

    def draw(self, parents: Parents, random: np.random.Generator) -> np.ndarray:
        """Values in the node's own units, or codes."""
        drawn = self.distribution.draw(parents, random)
        return self.transform.inverse(drawn) if isinstance(self.transform, NormalScores) else drawn


def parent_labels(parents: Sequence[Node]) -> tuple[list[str], list[list[str]]]:
    """The continuous parents' names, `z(name)` if ranked, and each discrete one's levels as `name=level`."""
    continuous, discrete = [], []
    for parent in parents:
        if parent.transform or parent.levels is None:
            continuous.append(f"z({parent.name})" if parent.transform else parent.name)
        else:
            discrete.append([f"{parent.name}={level}" for level in parent.levels])
    return continuous, discrete


def check_shape(node: Node, parents: Sequence[Node]) -> None:
    """Refuse a distribution that was made for other levels or other parents."""
    own, (continuous, discrete) = node.distribution, parent_labels(parents)
    sizes, levels = [len(labels) for labels in discrete], len(node.levels or ())

    for what, words in ("parent", node.parents), ("level", node.levels or ()):
        if len(set(words)) < len(words):
            raise PyscoreError(f"{node.name!r} has a {what} twice, among {listed(words)}. List each once.")

    def within(configurations: np.ndarray) -> bool:
        return len(configurations) == len(sizes) and bool((sizes > configurations.T).all())

    if isinstance(own, ProbabilityTable):
        whole = own.counts is not None or len(own.probabilities) == math.prod(sizes)
        fits = (
            not continuous and own.probabilities.shape[1] == levels and whole and within(own.configurations)
        )
    elif isinstance(own, Logistic):
        fits = np.shape(own.slopes) == (levels, len(own.design.labels(continuous, discrete)))
    elif isinstance(own, OrderedProbit):
        fits = len(own.thresholds) == levels - 1 and bool((np.diff(own.thresholds) >= 0).all())
        fits &= len(own.slopes) == len(own.design.labels(continuous, discrete))
    else:
        fits = not levels and len(own.line.slopes) == len(own.design.labels(continuous, discrete))
        fits &= all(len(line.slopes) == len(own.design.labels(continuous)) for line in own.lines)
        fits &= not own.lines or within(own.configurations)
    if node.transform:
        fits &= levels == (len(node.transform.scores) if isinstance(node.transform, LevelScores) else 0)
    if not fits:
        raise PyscoreError(
            f"The {own.kind} distribution of {node.name!r} does not have the shape for {levels} levels "
            f"and the parents [{listed(node.parents)}]. Correct the one or the other."
        )
