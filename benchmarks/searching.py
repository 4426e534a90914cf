"""Each search beside its peers, with the quality of both answers."""

from functools import partial

import flopsearch
import networks
import numpy as np
import pybnesian
import tetrad_port
from timing import MOST_RUNS, Figure, Row, bnlearn, described, ours, quality, timed

import pyscore as ps
from pyscore.r_wrapper import from_bn


def by_flop(data, restarts=0):
    seconds, matrix = timed(lambda: flopsearch.flop(data.to_numpy(), 2.0, restarts=restarts), runs=1)
    return seconds, ps.Graph.from_arcs(
        [data.columns[arc].tolist() for arc in np.argwhere(matrix)], list(data)
    )


def by_tetrad(data, method="fges"):
    search = getattr(tetrad_port.TetradPort(), f"run_{method}")
    seconds, (_, graph) = timed(lambda: search(data, penalty_discount=2.0), runs=1)
    return seconds, ps.Graph(graph["directed_edges"], list(data), graph["undirected_edges"])


def by_pybnesian(data):
    kind = pybnesian.DiscreteBNType if (data.dtypes == "category").all() else pybnesian.GaussianNetworkType
    seconds, model = timed(lambda: pybnesian.hc(data, bn_type=kind(), score="bic", operators=["arcs"]))
    return seconds, ps.Graph(model.arcs(), list(data))


def by_bnlearn(code):
    def search(data):
        seconds, network = bnlearn(code, data)
        return seconds, from_bn(network)

    return search


def race(feature, name, cases, score, peers, **options):
    """`peers` maps a name to a search and the ratio aimed at. Times are means over the cases."""
    runs = MOST_RUNS if len(cases) == 1 else 1
    ps.learn(cases[0][0], score, **options)
    seconds, found = zip(
        *(timed(partial(ps.learn, data, score, **options), runs) for data, _ in cases), strict=True
    )
    own = quality(cases, [learned.dag for learned in found], score)
    label = described(name, cases[0][0]) + (f", mean of {len(cases)}" if cases[1:] else "")
    for peer, (search, target) in peers.items():
        peer_seconds, graphs = zip(*(search(data) for data, _ in cases), strict=True)
        note = f"{own} against {quality(cases, graphs, score)}"
        yield Row(feature, label, np.mean(seconds), peer, np.mean(peer_seconds), target, note)


def gaussians(size, degree, count, seed, rows=1000):
    return f"degree {degree}", [networks.gaussian(size, degree, rows, seed + i) for i in range(count)]


def gaussian_boss(seed, quick):
    sizes = [(60, 4, 20), (60, 10, 20), (200, 4, 6), (200, 10, 4), (500, 4, 3), (500, 10, 2)]
    for size, degree, count in sizes[:3] if quick else sizes:
        yield from race(
            "boss", *gaussians(size, degree, count, seed), ps.SemBic(), {"FLOP": (by_flop, 3)}, method="boss"
        )


def equal_time(seed, quick):
    for size, degree, count in [(60, 4, 5)] if quick else [(60, 4, 10), (60, 10, 6), (200, 4, 3)]:
        _, cases = gaussians(size, degree, count, seed)
        limits, theirs = zip(*(by_flop(data, 20) for data, _ in cases), strict=True)
        found = [
            ps.learn(data, ps.SemBic(), "boss", restarts=10**9, time_limit=0.95 * limit).dag
            for (data, _), limit in zip(cases, limits, strict=True)
        ]
        what = (
            f"boss in the {np.mean(limits):.1f} s of FLOP's 20 restarts, {size} variables of degree {degree}"
        )
        yield Figure(
            what, quality(cases, found, ps.SemBic()), f"FLOP's {quality(cases, theirs, ps.SemBic())}"
        )


def gaussian_others(seed, quick):
    for size, degree, count in [(10, 3, 10), (100, 4, 3)] + ([] if quick else [(100, 8, 3), (300, 4, 1)]):
        yield from race(
            "fges",
            *gaussians(size, degree, count, seed),
            ps.SemBic(),
            {"tetrad-port": (by_tetrad, 5)},
            method="fges",
        )
    peers = {"tetrad-port": (partial(by_tetrad, method="grasp"), 2)}
    yield from race("grasp", *gaussians(40, 4, 3, seed), ps.SemBic(), peers, method="grasp")
    peers = {"bnlearn": (by_bnlearn("hc(d)"), 100), "PyBNesian": (by_pybnesian, 2)}
    yield from race("hc, sem-bic", *gaussians(100, 3, 1, seed), ps.SemBic(1), peers, method="hc")
    peers = {"bnlearn": (by_bnlearn("hc(d, score = 'bge')"), 50)}
    yield from race("hc, bge", *gaussians(50, 3, 1, seed, 5000), ps.BGe(), peers, method="hc")
    peers = {"bnlearn": (by_bnlearn("hc(d, score = 'bic-cg')"), 20)}
    for size, rows in [(30, 5000)] if quick else [(30, 5000), (30, 50_000)]:
        cases = [networks.mixed(size, 3, rows, seed)]
        yield from race(
            "hc, conditional-gaussian-bic", "mixed", cases, ps.ConditionalGaussianBic(), peers, method="hc"
        )
    for name, (data, _) in {
        "20 Gaussian": networks.gaussian(20, 4, 1000, seed),
        "18 discrete": networks.discrete("child", 5000, seed),
    }.items():
        table = data.iloc[:, : int(name[:2])]
        yield Figure(
            f"exact, {name} variables, {len(data):,} rows",
            f"{ours(partial(ps.learn, table, method='exact'), 1)[0]:.1f} s",
        )


def discrete_hc(seed, quick):
    inputs = [
        ("alarm", 5000),
        ("alarm", 20_000),
        ("hailfinder", 20_000),
        ("alarm", 1_000_000),
        ("andes", 5000),
        ("andes", 100_000),
    ]
    peers = {"PyBNesian": (by_pybnesian, 5), "bnlearn": (by_bnlearn("hc(d)"), 20)}
    for name, rows in inputs[:3] if quick else inputs:
        yield from race(
            "hc, discrete-bic",
            name,
            [networks.discrete(name, rows, seed)],
            ps.DiscreteBic(),
            peers,
            method="hc",
        )
    peers = {peer: (search, 2) for peer, (search, _) in peers.items()}
    for name, case in {
        "sachs": networks.discrete("sachs", 150, seed),
        "30 even levels": networks.many_levels(20, 30, 20_000, seed),
    }.items():
        yield from race("hc, discrete-bic", name, [case], ps.DiscreteBic(), peers, method="hc")


def discrete_others(seed, quick):
    peers = {"bnlearn hc": (by_bnlearn("hc(d)"), 1), "bnlearn tabu": (by_bnlearn("tabu(d)"), 1)}
    for name, count in [("alarm", 2)] if quick else [("alarm", 3), ("hailfinder", 3), ("win95pts", 2)]:
        cases = [networks.discrete(name, 20_000, seed + i) for i in range(count)]
        yield from race("boss, discrete-bic", name, cases, ps.DiscreteBic(), peers, method="boss")
    data, truth = case = networks.discrete("alarm", 20_000, seed)
    yield from race(
        "tabu", "alarm", [case], ps.DiscreteBic(), {"bnlearn": (by_bnlearn("tabu(d)"), 2)}, method="tabu"
    )

    ordered = data[list(truth.order())]
    knowledge = ps.Knowledge(tiers=[truth.order()[:18], truth.order()[18:]])
    code = "hc(d, blacklist = tiers2blacklist(list(names(d)[1:18], names(d)[-(1:18)])))"
    peers = {"bnlearn": (by_bnlearn(code), 2)}
    yield from race(
        "hc, two tiers",
        "alarm",
        [(ordered, truth)],
        ps.DiscreteBic(),
        peers,
        method="hc",
        knowledge=knowledge,
    )

    random = np.random.default_rng(seed)
    weights = random.integers(1, 4, len(data))
    text = data.astype(str)
    for what, table, code, frame in [
        ("text columns", lambda: text, "hc(d)", data),
        (
            "weights of 1 to 3",
            lambda: ps.Table(data, weights=weights, weight_kind="frequency"),
            "hc(d)",
            data.loc[data.index.repeat(weights)],
        ),
    ]:
        seconds = ours(lambda table=table: ps.learn(table(), ps.DiscreteBic(), "hc"))[0]
        yield Row(f"hc, {what}", described("alarm", data), seconds, "bnlearn", bnlearn(code, frame)[0])


CASES = [gaussian_boss, equal_time, gaussian_others, discrete_hc, discrete_others]
