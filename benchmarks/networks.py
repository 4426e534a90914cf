"""Data with a known graph: random networks, and the networks that pgmpy ships."""

import importlib.util
import itertools
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import pyscore as ps


def gaussian(size, degree, rows, seed):
    """With standardised columns, whose variances would otherwise give the causal order away."""
    model = ps.random_model(size, degree, "continuous", seed)
    return _for_peers(model.sample(rows, seed), model.dag)


def mixed(size, degree, rows, seed):
    """The first third of the nodes, in causal order, have three levels."""
    model = ps.random_model(size, degree, "conditional-gaussian", seed, levels=3)
    return _for_peers(model.sample(rows, seed), model.dag)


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
    """A sample from one of pgmpy's networks."""
    return _for_peers(network(name).sample(rows, seed), network(name).dag)


def path_of(name):
    # Found as a file, because importing pgmpy needs far more than its data does.
    return (
        Path(importlib.util.find_spec("pgmpy").origin).parent / "utils" / "example_models" / f"{name}.bif.gz"
    )


@cache
def network(name):
    return ps.read_model(path_of(name))


def _for_peers(frame, graph):
    """As pandas, less the columns that come out constant, which peers refuse."""
    columns = {}
    for column in frame.iter_columns():
        cells = column.to_physical().to_numpy()
        if cells.min() < cells.max():
            measured = column.dtype.is_float()
            columns[column.name] = (cells - cells.mean()) / cells.std() if measured else _categorical(cells)
    edges = [edge for edge in graph.edges if all(end in columns for end in edge)]
    return pd.DataFrame(columns), ps.Graph(edges, list(columns))


def _categorical(codes):
    seen = np.bincount(codes) > 0
    # PyBNesian refuses the string type that pandas 3 would choose.
    levels = pd.Index([f"s{level}" for level in np.flatnonzero(seen)], dtype=object)
    return pd.Categorical.from_codes((seen.cumsum() - 1)[codes], levels)
