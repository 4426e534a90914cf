"""A variable with its parents and its distribution."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyscore.errors import PyscoreError, listed
from pyscore.network.gaussian import LinearGaussian
from pyscore.network.logistic import Logistic
from pyscore.network.probability_table import ProbabilityTable

Distribution = ProbabilityTable | LinearGaussian | Logistic


class Node(NamedTuple):
    """The distribution takes the discrete `parents` in their order here, and likewise the continuous ones."""

    name: str
    distribution: Distribution
    parents: Sequence[str] = ()
    levels: Sequence[str] | None = None
    """None if it is continuous."""


def parent_labels(parents: Sequence[Node]) -> tuple[list[str], list[list[str]]]:
    """The continuous parents' names, and for each discrete one, its levels as `name=level`."""
    return [parent.name for parent in parents if parent.levels is None], [
        [f"{parent.name}={level}" for level in parent.levels] for parent in parents if parent.levels
    ]


def check_shape(node: Node, parents: Sequence[Node]) -> None:
    """Refuse a distribution that was made for other levels or other parents."""
    own, (continuous, discrete) = node.distribution, parent_labels(parents)
    sizes, levels = [len(labels) for labels in discrete], len(node.levels or ())

    def within(configurations: np.ndarray) -> bool:
        return len(configurations) == len(sizes) and bool((sizes > configurations.T).all())

    if isinstance(own, ProbabilityTable):
        whole = own.counts is not None or len(own.probabilities) == math.prod(sizes)
        fits = (
            not continuous and own.probabilities.shape[1] == levels and whole and within(own.configurations)
        )
    elif isinstance(own, Logistic):
        fits = np.shape(own.slopes) == (levels, len(own.design.labels(continuous, discrete)))
    else:
        fits = not levels and len(own.line.slopes) == len(own.design.labels(continuous, discrete))
        fits &= all(len(line.slopes) == len(own.design.labels(continuous)) for line in own.lines)
        fits &= not own.lines or within(own.configurations)
    if not fits:
        raise PyscoreError(
            f"The {own.kind} distribution of {node.name!r} does not have the shape for {levels} levels "
            f"and the parents [{listed(node.parents)}]. Correct the one or the other."
        )
