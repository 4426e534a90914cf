"""Data with a known graph: random linear-Gaussian networks, and the networks that pgmpy ships."""

import gzip
import importlib.util
import itertools
import re
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import pyscore as ps


def random_graph(size, degree, random):
    """An Erdős–Rényi DAG of this mean degree, with its nodes listed in a random order."""
    names = [f"x{i}" for i in range(size)]
    order = random.permutation(size)
    pairs = set()
    while len(pairs) < round(size * degree / 2):
        first, second = sorted(random.choice(size, 2, replace=False))
        pairs.add((names[order[first]], names[order[second]]))
    return ps.Graph(sorted(pairs), names)


def gaussian(size, degree, rows, seed):
    """Weights of size 0.25 to 1 and either sign, noise variances of 0.5 to 2, and standardised columns."""
    random = np.random.default_rng(seed)
    graph, data = random_graph(size, degree, random), {}
    for node in graph.order():
        data[node] = random.normal(size=rows) * np.sqrt(random.uniform(0.5, 2))
        for parent in graph.parents(node):
            data[node] += random.uniform(0.25, 1) * random.choice([-1, 1]) * data[parent]
    return pd.DataFrame(
        {node: (data[node] - data[node].mean()) / data[node].std() for node in graph.nodes}
    ), graph


def mixed(size, degree, rows, seed):
    """A Gaussian network whose first third, in causal order, is cut into three levels."""
    data, graph = gaussian(size, degree, rows, seed)
    for node in graph.order()[: size // 3]:
        data[node] = pd.qcut(data[node], 3, labels=["low", "middle", "high"]).cat.as_unordered()
    return data, graph


def many_levels(size, levels, rows, seed):
    """A chain in which each column repeats the last half of the time."""
    random = np.random.default_rng(seed)
    codes = [random.integers(levels, size=rows)]
    for _ in range(size - 1):
        codes.append(np.where(random.random(rows) < 0.5, codes[-1], random.integers(levels, size=rows)))
    names = [f"x{i}" for i in range(size)]
    frame = pd.DataFrame({name: _categorical(column) for name, column in zip(names, codes, strict=True)})
    return frame, ps.Graph(itertools.pairwise(names))


def discrete(name, rows, seed):
    """A sample from one of pgmpy's networks, less the columns that come out constant, which peers refuse."""
    graph, tables = _network(name)
    random, codes = np.random.default_rng(seed), {}
    for node in graph.order():
        parents, table = tables[node]
        cumulative = table.cumsum(axis=-1)[tuple(codes[parent] for parent in parents)]
        codes[node] = (random.random((rows, 1)) > cumulative[..., :-1]).sum(axis=1).astype(np.uint8)
    kept = [node for node in graph.nodes if codes[node].min() < codes[node].max()]
    edges = [edge for edge in graph.edges if set(edge) <= set(kept)]
    return pd.DataFrame({node: _categorical(codes[node]) for node in kept}), ps.Graph(edges, kept)


def _categorical(codes):
    seen = np.bincount(codes) > 0
    # PyBNesian refuses the string type that pandas 3 would choose.
    levels = pd.Index([f"s{level}" for level in np.flatnonzero(seen)], dtype=object)
    return pd.Categorical.from_codes((seen.cumsum() - 1)[codes], levels)


@cache
def _network(name):
    # Read as a file, because importing pgmpy needs far more than its data does.
    folder = Path(importlib.util.find_spec("pgmpy").origin).parent / "utils" / "example_models"
    text = gzip.decompress((folder / f"{name}.bif.gz").read_bytes()).decode()
    states = {
        node: re.split(r",\s*", found.strip())
        for node, found in re.findall(r"variable (\S+) {.*?{(.*?)}", text, re.S)
    }
    tables = {}
    for node, given, body in re.findall(r"probability \( (\S+) (?:\| (.*?) )?\) {(.*?)}", text, re.S):
        parents = given.split(", ") if given else []
        table = np.empty([len(states[variable]) for variable in [*parents, node]])
        for labels, chances in re.findall(r"(?:table|\((.*?)\)) (.*?);", body):
            cell = tuple(
                states[parent].index(label)
                for parent, label in zip(parents, labels.split(", "), strict=False)
            )
            table[cell] = [float(chance) for chance in chances.split(",")]
        tables[node] = parents, table
    return ps.Graph([(parent, node) for node in tables for parent in tables[node][0]], list(states)), tables
