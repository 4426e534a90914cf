"""Slow, plain versions of the definitions, and small simulated data."""

import itertools
import math
from collections import Counter
from functools import cache, partial

import numpy as np

import pyscore as ps


def prior(k, expected, candidates):
    if not expected:
        return 0.0
    return k * math.log(expected / candidates) + (candidates - k) * math.log(1 - expected / candidates)


def sem_bic(data, node, parents, c=2.0, e=0.0, ridge=0.0, size=None):
    """On the rows that are complete for the family."""
    block = np.column_stack([data[name] for name in [*parents, node]])
    size, k = size or len(block), len(parents)
    block = block[~np.isnan(block).any(axis=1)]
    s = np.atleast_2d(np.cov(block.T))
    b = np.linalg.solve(s[:k, :k] + ridge * np.eye(k), s[:k, k])
    variance = (len(block) - 1) / len(block) * (s[k, k] - 2 * b @ s[:k, k] + b @ s[:k, :k] @ b)
    return (
        -size * (math.log(2 * math.pi * variance) + 1) - c * (k + 1) * math.log(size) + prior(k, e, len(data))
    )


def cells(data, node, parents):
    """Counts by cell and by configuration, r, q, and the factor up to all rows. -1 is missing."""
    rows = [
        row for row in zip(*(data[name].tolist() for name in [*parents, node]), strict=True) if -1 not in row
    ]
    levels = {name: len(set(data[name].tolist()) - {-1}) for name in [*parents, node]}
    q = math.prod(levels[parent] for parent in parents)
    return Counter(rows), Counter(row[:-1] for row in rows), levels[node], q, len(data[node]) / len(rows)


def discrete_bic(data, node, parents, c=1.0, e=0.0):
    joint, margin, r, q, up = cells(data, node, parents)
    fit = up * sum(n * math.log(n / margin[row[:-1]]) for row, n in joint.items())
    return 2 * fit - c * q * (r - 1) * math.log(len(data[node])) + 2 * prior(len(parents), e, len(data) - 1)


def bdeu(data, node, parents, alpha=10.0, e=0.0):
    joint, margin, r, q, up = cells(data, node, parents)
    fit = sum(math.lgamma(alpha / q) - math.lgamma(alpha / q + n) for n in margin.values())
    fit += sum(math.lgamma(alpha / q / r + n) - math.lgamma(alpha / q / r) for n in joint.values())
    return up * fit + prior(len(parents), e, len(data) - 1)


def degenerate_gaussian(data, node, parents, c=2.0, left_out=0):
    """One regression per indicator of the node, on the parents and the indicators before it."""

    def columns(name):
        if data[name].dtype.kind == "f":
            return [data[name]]
        return [(data[name] == level) * 1.0 for level in np.delete(np.unique(data[name]), left_out)]

    rows, total = len(data[node]), 0.0
    regressors = [np.ones(rows), *(column for parent in parents for column in columns(parent))]
    for column in columns(node):
        x = np.column_stack(regressors)
        variance = np.mean((column - x @ np.linalg.lstsq(x, column)[0]) ** 2)
        total -= rows * (math.log(2 * math.pi * variance) + 1) + c * len(regressors) * math.log(rows)
        regressors.append(column)
    return total


def random_dag(size, chance, random):
    edges = random.binomial(size * (size - 1) // 2, chance)
    dag = ps.random_model(size, 2 * edges / size, seed=random.integers(2**32)).dag
    return ps.Graph.from_indices([f"v{at}" for at in range(size)], dag.indices(dag.nodes))


def simulated(kind, graph, rows, random, levels=None):
    """Rows of a random model on the graph, as arrays of values and of codes."""
    seed = random.integers(2**32)
    frame = ps.random_model(graph, kind=kind, seed=seed, levels=levels).sample(rows, seed)
    types = {name: float if kind.is_float() else int for name, kind in frame.schema.items()}
    return {name: frame[name].to_physical().to_numpy().astype(types[name]) for name in graph.nodes}


gaussian, discrete = partial(simulated, "continuous"), partial(simulated, "discrete")
mixed = partial(simulated, "mixed", levels=3)


def table_for(score, graph, rows, random):
    return {"continuous": gaussian, "discrete": discrete, "mixed": mixed}[score.reading](graph, rows, random)


def population(graph, random):
    """The exact covariance of a linear model on the graph."""
    model, size = ps.random_model(graph, seed=random.integers(2**32)), len(graph.nodes)
    effects, lines = np.zeros((size, size)), [own.line for own in model.distributions]
    for node, (parents, line) in enumerate(zip(model.parents, lines, strict=True)):
        effects[node, list(parents)] = line.slopes
    mixing = np.linalg.inv(np.eye(size) - effects)
    return ps.Covariance(mixing @ np.diag([line.variance for line in lines]) @ mixing.T, graph.nodes, 10**9)


@cache
def all_dags(names):
    """Every DAG, as a set of edges."""
    found = set()
    for order in itertools.permutations(names):
        pairs = list(itertools.combinations(order, 2))
        for chosen in itertools.product([False, True], repeat=len(pairs)):
            found.add(frozenset(itertools.compress(pairs, chosen)))
    return found
