"""Fitting, cross-validation, resampling and tuning."""

from functools import partial

import networks
import pybnesian
from scoring import ladder
from timing import Figure, Row, bnlearn, described, ours, timed

import pyscore as ps

# Made once, outside the timing of later runs, and used by the cases that name `cluster`.
CLUSTER = """
if (!exists("cluster")) {
  cluster <<- parallel::makePSOCKcluster(2, master = "127.0.0.1")
  parallel::clusterEvalQ(cluster, library(bnlearn))
}
"""


def fitting(seed, quick):
    for kind in ("discrete", "continuous"):
        for name, data, graph in ladder(kind, seed, quick):
            model = pybnesian.DiscreteBN if kind == "discrete" else pybnesian.GaussianNetwork
            peers = {
                "PyBNesian": timed(lambda: model(list(graph.nodes), list(graph.edges)).fit(data))[0],  # noqa: B023
                "bnlearn": bnlearn("bn.fit(g, d)", data, graph)[0],
            }
            fastest = min(peers, key=peers.get)
            named = ps.DiscreteBic() if kind == "discrete" else ps.SemBic()
            for feature, score in ("fit", named), ("fit, default score", None):
                seconds = ours(partial(ps.fit, data, graph, score=score))[0]
                yield Row(feature, name, seconds, fastest, peers[fastest])


def resampling(seed, quick):
    inputs = [("sachs", networks.discrete("sachs", 200, seed), ps.DiscreteBic(), 200, 0.08)]
    inputs += [("alarm", networks.discrete("alarm", 20_000, seed), ps.DiscreteBic(), 20, 1)]
    inputs += [] if quick else [("Gaussian", networks.gaussian(100, 2, 1000, seed), ps.SemBic(1), 10, 1)]
    for name, (data, graph), score, resamples, aim in inputs:
        bnlearn(CLUSTER, data)
        cases = [
            (
                f"bootstrap with hc, {resamples} resamples",
                partial(ps.bootstrap, data, score, "hc", resamples, scheme="bnlearn"),
                f"boot.strength(d, R = {resamples}, algorithm = 'hc'",
                25,
            ),
            (
                "10-fold CV with hc",
                partial(ps.cross_validate, data, score=score, method="hc"),
                "bn.cv(d, 'hc'",
                25,
            ),
            ("10-fold CV of a graph", partial(ps.cross_validate, data, graph, score), "bn.cv(d, g", 10),
            (
                "10-fold CV of a graph, default score",
                partial(ps.cross_validate, data, graph),
                "bn.cv(d, g",
                2,
            ),
        ]
        for feature, function, call, target in cases:
            seconds, label = ours(function)[0], described(name, data)
            yield Row(
                feature, label, seconds, "bnlearn", bnlearn(f"{call})", data, graph)[0], max(2, aim * target)
            )
            if "hc" in call:  # bnlearn 5.1 fails to cross-validate a fixed graph on a cluster.
                peer = bnlearn(f"{call}, cluster = cluster)", data, graph)[0]
                yield Row(feature, label, seconds, "bnlearn, 2 workers", peer)
    bnlearn('parallel::stopCluster(cluster); rm("cluster", envir = globalenv())', data, runs=1)


def tuning(seed, quick):
    grid = [1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8]
    for name, (data, _), score in [
        ("alarm", networks.discrete("alarm", 20_000, seed), ps.DiscreteBic()),
        ("Gaussian", networks.gaussian(100, 2, 20_000, seed), ps.SemBic()),
    ]:
        one = ours(partial(ps.tune, data, score, method="hc", penalty_discount=[2]))[0]
        ten = ours(partial(ps.tune, data, score, method="hc", penalty_discount=grid))[0]
        yield Figure(
            f"`tune` with hc, 10 values against 1, {described(name, data)}",
            f"{ten / one:.1f}× ({ten:.2f} s)",
            "4×",
        )


def choosing(seed, quick):
    for size, rows in (20, 1000), (100, 20_000), (100, 200_000), (1000, 1000):
        data = networks.gaussian(size, 2, rows, seed)[0]
        default, named = (ours(partial(ps.learn, data, score))[0] for score in (None, ps.SemBic()))
        yield Figure(
            f"`learn` with the default score, against naming it, {described('Gaussian', data)}",
            f"{default * 1e3:,.0f} against {named * 1e3:,.0f} ms",
            "50 ms or a quarter more",
        )


CASES = [choosing, fitting, resampling, tuning]
