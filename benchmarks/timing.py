"""How a case is timed and written down, and how bnlearn is called."""

import time
from functools import cache
from typing import NamedTuple

import numpy as np

import pyscore as ps

MOST_RUNS = 7
SECONDS_A_CASE = 1.0


class Row(NamedTuple):
    feature: str
    input: str
    seconds: float
    peer: str
    peer_seconds: float
    target: float = 2
    note: str = ""
    interface: str = "Python"

    @property
    def ratio(self):
        return self.peer_seconds / self.seconds


class Figure(NamedTuple):
    """A measurement with no peer."""

    what: str
    value: str
    target: str = ""


def timed(function, runs=MOST_RUNS):
    """The least seconds of a few runs, and the result. No run can use anything that another computed."""
    times = []
    while len(times) < runs and sum(times) < SECONDS_A_CASE:
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return min(times), result


def ours(function, runs=MOST_RUNS):
    """The same after one more run, which may have to compile."""
    function()
    return timed(function, runs)


def described(name, data):
    return f"{name}, {data.shape[0]:,} × {data.shape[1]:,}"


def quality(cases, graphs, score):
    """The mean total less that of the true graph, and the mean SHD to it."""
    pairs = [
        (
            ps.score_graph(data, graph, score).total - ps.score_graph(data, truth, score).total,
            ps.compare(graph, truth).shd,
        )
        for (data, truth), graph in zip(cases, graphs, strict=True)
    ]
    return "{:+,.0f}, SHD {:.1f}".format(*np.mean(pairs, axis=0))


@cache
def _r():
    from rpy2 import robjects

    robjects.r("suppressMessages(library(bnlearn)); options(warn = -1)")
    return robjects


def bnlearn(code, data, graph=None, runs=MOST_RUNS):
    """Time R code on `d` and `g`, which are converted beforehand."""
    from pyscore.r_wrapper import to_bn

    r = _r()
    columns = {name: _r_column(column) for name, column in data.items()}
    frame = r.r("function(x) data.frame(x, check.names = FALSE)")(r.ListVector(columns))
    function, network = r.r(f"function(d, g) {{ {code} }}"), r.NULL if graph is None else to_bn(graph)
    return timed(lambda: function(frame, network), runs)


def _r_column(column):
    from rpy2.rinterface import FloatSexpVector, IntSexpVector

    r = _r()
    if column.dtype != "category":
        return FloatSexpVector.from_memoryview(memoryview(column.to_numpy().copy()))
    codes = IntSexpVector.from_memoryview(memoryview(column.cat.codes.to_numpy(np.int32) + 1))
    factor = r.r("function(x, levels) structure(replace(x, x == 0, NA), levels = levels, class = 'factor')")
    return factor(codes, r.StrVector(column.cat.categories))
