"""Small tables for the tests of the validation layer."""

import numpy as np
import polars as pl

import pyscore as ps

DAG = ps.Graph([("a", "c"), ("b", "c"), ("c", "d"), ("a", "e"), ("d", "e")], nodes=list("abcde"))
DISCRETE_COLUMNS = {"gaussian": "", "discrete": "abcde", "mixed": "bd"}
KINDS = list(DISCRETE_COLUMNS)


def table(kind, rows=300, seed=0, gaps=0.0):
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
            cells.set(pl.Series(random.random(rows) < gaps), None) if gaps else cells,
        )
    return pl.DataFrame(shown)


def without(data, rows):
    return data[np.setdiff1d(np.arange(len(data)), rows)]
