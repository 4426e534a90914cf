"""Slow, plain answers to compare with, and networks to ask them of."""

import itertools

import numpy as np
import polars as pl

import pyscore as ps
from pyscore.network import Node, ProbabilityTable
from pyscore.network.tabulation import full_table

TWO = ["no", "yes"]


def table(name, values, parents=(), levels=TWO):
    return Node(name, ProbabilityTable.from_values(values), parents, levels)


def joint(model, do=()):
    """With an axis for each node. The nodes in `do` lose their own tables."""
    operands = []
    for at, (node, parents) in enumerate(model.families()):
        own = full_table(node, parents)
        operands += [np.ones_like(own) if node.name in do else own, [*model.parents[at], at]]
    return np.einsum(*operands, range(len(model.names)))


def conditioned(model, whole, known):
    """The joint, zero wherever it disagrees with the known labels."""
    for at, (name, levels) in enumerate(zip(model.names, model.levels, strict=True)):
        if known.get(name) is not None:
            whole = whole * (np.array(levels) == known[name]).reshape(-1, *[1] * (whole.ndim - at - 1))
    return whole


def margin(whole, *axes):
    return np.einsum(whole, range(whole.ndim), axes) / whole.sum()


def holes(rows, share, seed=0):
    random = np.random.default_rng(seed)
    masks = {name: pl.Series(random.random(len(rows)) >= share) for name in rows.columns}
    return rows.with_columns(pl.when(mask).then(name).alias(name) for name, mask in masks.items())


def grid(side, seed=0):
    """Binary nodes, each a child of those above it and to its left. Its treewidth is its side."""
    cells = list(itertools.product(range(side), repeat=2))
    edges = [
        (f"{i}_{j}", f"{i + a}_{j + b}")
        for i, j in cells
        for a, b in ((0, 1), (1, 0))
        if max(i + a, j + b) < side
    ]
    return ps.random_model(ps.Graph(edges), kind="discrete", levels=2, seed=seed)


def as_pyagrum(model):
    import pyagrum

    peer = pyagrum.BayesNet()
    for name, levels in zip(model.names, model.levels, strict=True):
        peer.add(pyagrum.LabelizedVariable(name, "", list(levels)))
    for node, parents in model.families():
        for parent in reversed(node.parents):  # Its first axis is the fastest.
            peer.addArc(parent, node.name)
        peer.cpt(node.name).fillWith(full_table(node, parents).ravel().tolist())
    return peer


def gaussian_moments(model, given, do):
    """The means and variances of all nodes, and the log density of those given, from the covariance."""
    from scipy import stats

    size = len(model.names)
    slopes, heights, noise = np.zeros((size, size)), np.zeros(size), np.zeros(size)
    for at, (name, own) in enumerate(zip(model.names, model.distributions, strict=True)):
        if name in do:
            heights[at] = do[name]
        else:
            slopes[at, list(model.parents[at])] = own.line.slopes
            heights[at], noise[at] = own.line.intercept, own.line.variance
    total = np.linalg.inv(np.eye(size) - slopes)
    mean, covariance = total @ heights, total * noise @ total.T
    if not given:
        return mean, covariance.diagonal(), 0.0
    seen, values = [model.names.index(name) for name in given], list(given.values())
    among = covariance[np.ix_(seen, seen)]
    gain = np.linalg.solve(among, covariance[seen]).T
    density = stats.multivariate_normal(mean[seen], among).logpdf(values)
    return mean + gain @ (values - mean[seen]), (covariance - gain @ covariance[seen]).diagonal(), density
