"""A discrete node with discrete parents as a full table, whatever its kind of distribution."""

from collections.abc import Sequence

import numpy as np

from pyscore.network.families import Parents
from pyscore.network.node import Node
from pyscore.network.probability_table import ProbabilityTable, all_configurations, check_size


def full_table(node: Node, parents: Sequence[Node]) -> np.ndarray:
    """With an axis for each parent, and a last one for the node's own levels."""
    sizes, levels = [len(parent.levels or ()) for parent in parents], len(node.levels or ())
    check_size(node.name, sizes, levels)
    grid, own = all_configurations(sizes), node.distribution
    if isinstance(own, ProbabilityTable):
        table = np.full((*sizes, levels), 1 / levels)
        table[tuple(own.configurations)] = own.probabilities
        return table
    given = parents_at(parents, grid)
    columns = [own.log_density(np.full(grid.shape[1], code), given) for code in range(levels)]
    return np.exp(np.transpose(columns)).reshape(*sizes, levels)


def parents_at(parents: Sequence[Node], grid: np.ndarray) -> Parents:
    """Discrete parents in some configurations, as distributions take them: a ranked one as its score."""
    scores = [
        parent.transform(codes) for parent, codes in zip(parents, grid, strict=True) if parent.transform
    ]
    categorical = [at for at, parent in enumerate(parents) if parent.is_categorical]
    return Parents(grid[categorical], np.reshape(scores, (len(scores), grid.shape[1])))
