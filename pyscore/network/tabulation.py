"""Distributions as other programs hold them: with a row for every configuration of the discrete parents."""

from collections.abc import Sequence

import numpy as np

from pyscore.errors import PyscoreError
from pyscore.graph.formats.text import located
from pyscore.network.design import Design
from pyscore.network.families import Parents
from pyscore.network.gaussian import Line, LinearGaussian
from pyscore.network.node import Node
from pyscore.network.probability_table import ProbabilityTable, all_configurations, check_size

ROUNDED = 0.0101  # how far from 1 another program's probabilities may sum. Three times 0.33 is 0.99.


def full_table(node: Node, parents: Sequence[Node]) -> np.ndarray:
    """Of a discrete node of any kind: with an axis for each parent, and a last one for its own levels."""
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


def untabulated(node: Node, parents: Sequence[Node]) -> str | None:
    """Why the node is neither a table nor a straight line for each configuration, if it is not."""
    own, measured = node.distribution, [parent for parent in parents if parent.levels is None]
    if not isinstance(own, LinearGaussian):
        return (
            f"the discrete {node.name!r} has the continuous parent {measured[0].name!r}" if measured else None
        )
    if ranked := [one.name for one in (node, *measured) if one.transform]:
        return f"{ranked[0]!r} is modelled by its ranks"
    return f"the effects on {node.name!r} bend" if own.design.curves else None


def full_lines(node: Node, parents: Sequence[Node]) -> tuple[np.ndarray, np.ndarray]:
    """The intercepts with their slopes, and the deviations. Both have an axis for each parent with levels."""
    own, levelled = node.distribution, [parent for parent in parents if parent.levels is not None]
    assert isinstance(own, LinearGaussian)
    sizes = [len(parent.levels or ()) for parent in levelled]
    measured = np.array([parent.levels is None for parent in parents if not parent.is_categorical], bool)
    check_size(node.name, sizes, 1 + measured.sum())
    codes, scores = parents_at(levelled, all_configurations(sizes))
    at_zero = Parents(codes, np.zeros((len(measured), codes.shape[1])))
    at_zero.values[~measured] = scores
    intercepts, variances, slopes = own.lines_at(at_zero)
    coefficients = np.vstack([intercepts, slopes[measured]]).T
    return coefficients.reshape(*sizes, -1), np.sqrt(variances).reshape(sizes)


def table_of(name: str, table: np.ndarray) -> ProbabilityTable:
    """From another program's full table. In a row of NaN, all levels are equally likely."""
    table = np.where(np.isnan(table).any(axis=-1, keepdims=True), 1 / table.shape[-1], table)
    totals = table.sum(axis=-1, keepdims=True)
    with located(f"The table of {name!r}"):
        return ProbabilityTable.from_values(table / np.where(abs(totals - 1) <= ROUNDED, totals, 1))


def gaussian_of(name: str, coefficients: np.ndarray, deviations: np.ndarray) -> LinearGaussian:
    """The reverse of `full_lines`. A slope of NaN is 0, and a line of NaN is the average of the others."""
    rows, variances = coefficients.reshape(deviations.size, -1), deviations.ravel() ** 2
    known = np.isfinite(rows[:, 0] + variances)
    if not known.any() or np.isinf(rows).any():
        raise PyscoreError(f"The regression of {name!r} has no estimate. Fit it to more rows.")
    rows, variances = np.nan_to_num(rows[known]), variances[known]
    mean = rows.mean(axis=0)
    average = Line(mean[0], mean[1:], variances.mean() + rows[:, 0].var())
    if not deviations.ndim:
        return LinearGaussian(average)
    lines = [Line(row[0], row[1:], variance) for row, variance in zip(rows, variances, strict=True)]
    return LinearGaussian(average, Design(), all_configurations(deviations.shape)[:, known], lines)
