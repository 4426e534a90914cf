"""Random networks, for simulations with a known truth."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pyscore.errors import PyscoreError, is_number, suggestion, whole_number
from pyscore.graph import Graph, as_graph
from pyscore.graph.edges import as_list
from pyscore.network.design import Design
from pyscore.network.gaussian import Line, LinearGaussian
from pyscore.network.logistic import Logistic
from pyscore.network.model import Model
from pyscore.network.node import Node
from pyscore.network.probability_table import ProbabilityTable, all_configurations, check_size

KINDS = ("continuous", "discrete", "mixed", "conditional-gaussian")
_SLOPES, _VARIANCES = (0.25, 1.0), (0.5, 2.0)
_LOG_ODDS = 1.5  # the standard deviation of a parent's effect on a level's log odds


class _Variable(NamedTuple):
    name: str
    levels: int  # 0 if it is continuous
    deviation: float = 1.0  # roughly


def random_model(
    nodes: Any,
    degree: float | None = None,
    kind: str = "continuous",
    seed: int = 0,
    *,
    levels: int | Sequence[int] | None = None,
) -> Model:
    """A network with random parameters. Its `dag` is the truth behind the rows of its `sample`.

    nodes: how many, for a random DAG; or a graph.
    degree: the mean number of edges at a node of the random DAG; 3 unless given.
    kind: "continuous", "discrete", "mixed" (every other node is discrete), or "conditional-gaussian" (the
        first third in causal order are, so that none has a continuous parent).
    levels: the numbers of levels from which each discrete node draws its own; 2, 3 and 4 unless given.

    >>> len(random_model(20, degree=3).dag.edges)
    30
    """
    if kind not in KINDS:
        raise PyscoreError(f"There is no kind of model {kind!r}. {suggestion(kind, KINDS)}")
    if kind == "continuous" and levels is not None:
        raise PyscoreError("A continuous model has no levels. Leave them out, or give another kind.")
    levels = (2, 3, 4) if levels is None else levels
    counts = [levels] if is_number(levels) else as_list(levels, "levels", "[2, 3]")
    counts = [whole_number("levels", count, 2) for count in counts or [levels]]
    # A stream of its own, so that rows sampled with the same seed owe nothing to the parameters.
    random = np.random.default_rng(whole_number("seed", seed)).spawn(1)[0]
    if is_number(nodes):
        dag = _random_dag(whole_number("nodes", nodes, 1), degree, random)
    elif degree is not None:
        raise PyscoreError("degree is for a random DAG. Leave it out, or give a number of nodes.")
    else:
        dag = as_graph(nodes).dag()
    order = dag.order()
    choices = {
        "discrete": order,
        "mixed": dag.nodes[::2],
        "conditional-gaussian": order[: -(-len(order) // 3)],
    }
    discrete, variables, made = set(choices.get(kind, ())), dict[str, _Variable](), {}
    for name in order:
        parents = [variables[parent] for parent in dag.parents(name)]
        if name in discrete:
            variables[name] = _Variable(name, int(random.choice(counts)))
            labels = tuple(f"s{code}" for code in range(variables[name].levels))
            made[name] = Node(name, _discrete(variables[name], parents, random), dag.parents(name), labels)
        else:
            distribution, deviation = _gaussian(parents, random)
            variables[name], made[name] = (
                _Variable(name, 0, deviation),
                Node(name, distribution, dag.parents(name)),
            )
    return Model(made[name] for name in dag.nodes)


def _random_dag(size: int, degree: Any, random: np.random.Generator) -> Graph:
    """Each set of so many pairs is equally likely, and the names tell nothing of the causal order."""
    degree = min(3, size - 1) if degree is None else degree
    if not (is_number(degree) and 0 <= degree <= size - 1):
        raise PyscoreError(f"degree cannot be {degree!r}. With {size:,} nodes it is from 0 to {size - 1:,}.")
    pairs = np.sort(random.choice(size * (size - 1) // 2, round(size * degree / 2), replace=False))
    firsts = np.arange(size).cumsum() - np.arange(size)  # the number of each head's first pair
    heads = firsts.searchsorted(pairs, "right") - 1
    arcs = random.permutation(size)[np.column_stack([pairs - firsts[heads], heads])]
    return Graph.from_indices([f"x{at}" for at in range(size)], arcs)


def _slopes(count: int, random: np.random.Generator) -> np.ndarray:
    return random.uniform(*_SLOPES, count) * random.choice([-1, 1], count)


def _design(parents: Sequence[_Variable]) -> Design:
    return Design([np.full(parent.levels, 1 / parent.levels) for parent in parents if parent.levels])


def _gaussian(parents: Sequence[_Variable], random: np.random.Generator) -> tuple[LinearGaussian, float]:
    """Also gives its deviation, as if the parents were independent."""
    deviations = [parent.deviation for parent in parents if not parent.levels]
    slopes, variance = _slopes(len(deviations), random), random.uniform(*_VARIANCES)
    # A discrete parent acts as a standardised column would whose values are its levels, in a random order.
    shifts, discrete = [], [parent for parent in parents if parent.levels]
    strengths = _slopes(len(discrete), random) if discrete else np.empty(0)
    for parent, strength in zip(discrete, strengths, strict=True):
        places = random.permutation(parent.levels)
        shifts.append(strength * (places[1:] - places[0]) / places.std())
    line = Line(0.0, np.concatenate([slopes, *shifts]), variance)
    deviation = np.linalg.norm([*slopes * deviations, *strengths, np.sqrt(variance)])
    return LinearGaussian(line, _design(parents)), float(deviation)


def _discrete(
    own: _Variable, parents: Sequence[_Variable], random: np.random.Generator
) -> ProbabilityTable | Logistic:
    """The parents' effects add on the log scale, so that each shows however many others there are."""
    from scipy.special import softmax

    sizes = [parent.levels for parent in parents if parent.levels]
    effects = [_LOG_ODDS * _centred(random.normal(size=(size, own.levels))) for size in sizes]
    heights = random.normal(size=own.levels) / 2
    if deviations := [parent.deviation for parent in parents if not parent.levels]:
        slopes = _LOG_ODDS * random.normal(size=(len(deviations), own.levels)) / np.c_[deviations]
        columns = np.vstack([slopes, *(effect[1:] - effect[0] for effect in effects)])
        return Logistic(heights + sum(effect[0] for effect in effects), columns.T, design=_design(parents))
    check_size(own.name, sizes, own.levels)
    grid = all_configurations(sizes)
    logs = heights[None] + sum(effect[codes] for effect, codes in zip(effects, grid, strict=True))
    return ProbabilityTable(grid, softmax(logs, axis=1))


def _centred(effects: np.ndarray) -> np.ndarray:
    """Or else the effects of many parents would pile up on one level."""
    return effects - effects.mean(axis=0)
