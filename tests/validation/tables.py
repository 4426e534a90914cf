"""Small tables for the tests of the validation layer."""

import numpy as np
import polars as pl

import pyscore as ps

DAG = ps.Graph([("a", "c"), ("b", "c"), ("c", "d"), ("a", "e"), ("d", "e")], nodes=list("abcde"))
XY = ps.Graph([("x", "y")])
DISCRETE_COLUMNS = {"gaussian": "", "discrete": "abcde", "mixed": "bd"}
KINDS = list(DISCRETE_COLUMNS)
AS_TYPED = ps.DegenerateGaussianBic()
"""It takes each column as its type says, and every effect as straight."""


def table(kind, rows=300, seed=0, missing=0.0):
    """Rows from DAG. In the mixed table, the discrete d has the continuous parent c."""
    random, columns, shown = np.random.default_rng(seed), {}, {}
    for node in DAG.nodes:
        values = random.normal(size=rows) + sum(0.8 * columns[parent] for parent in DAG.parents(node))
        cells = pl.Series(values)
        if node in DISCRETE_COLUMNS[kind]:
            values = np.digitize(values, [-0.5, 0.5]) - 1
            cells = pl.Series(np.array(["low", "mid", "top"])[values + 1]).cast(
                pl.Enum(["low", "mid", "top"])
            )
        columns[node], shown[node] = (
            values,
            cells.set(pl.Series(random.random(rows) < missing), None) if missing else cells,
        )
    return pl.DataFrame(shown)


def counted_and_repeated(kind, rows=300):
    """A table with frequency weights, and the same rows written out."""
    data, weights = table(kind, rows), np.random.default_rng(0).integers(0, 4, rows)
    return ps.Table(data, weights=weights, weight_kind="frequency"), data[np.arange(rows).repeat(weights)]


def without(data, rows):
    return data[np.setdiff1d(np.arange(len(data)), rows)]


def awkward(kind, rows=600, seed=0):
    """Rows from XY that, unless they are "straight", no linear Gaussian model suits."""
    x, noise = np.random.default_rng(seed).normal(size=(2, rows))
    both = np.array([x, x**2 + 0.5 * noise if kind == "curved" else 0.8 * x + 0.6 * noise])
    shown = {
        "lognormal": np.exp(both),
        "counts": np.floor(np.exp(1 + both)),
        "zeros": np.expm1(both).clip(0),
        "ratings": 1 + np.digitize(both, [-1.5, -1, -0.3, 0.2, 0.9, 1.4]),
    }
    return pl.DataFrame(dict(zip("xy", shown.get(kind, both), strict=True)))
