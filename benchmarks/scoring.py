"""Reading, local scores, whole graphs and CPDAGs."""

import tempfile
from functools import partial
from pathlib import Path

import networks
import numpy as np
import pandas as pd
import pybnesian
from timing import Figure, Row, bnlearn, described, ours, timed

import pyscore as ps
from pyscore.r_wrapper import crosscheck

FAMILIES = 5000


def ladder(kind, seed, quick):
    """Small, usual and ten-times-usual inputs, with their names."""
    for rows in (200, 20_000) if quick else (200, 20_000, 200_000):
        if kind == "discrete":
            name = "sachs" if rows == 200 else "alarm"
            data, graph = networks.discrete(name, rows, seed)
        else:
            name = "Gaussian" if kind == "continuous" else "mixed"
            make = networks.gaussian if kind == "continuous" else networks.mixed
            data, graph = make(10 if rows == 200 else 100 if kind == "continuous" else 30, 3, rows, seed)
        yield described(name, data), data, graph


def reading(seed, quick):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for kind in ("discrete", "continuous"):
            for name, data, _ in ladder(kind, seed, quick):
                (data if kind == "discrete" else data.round(5)).to_csv(path, index=False)
                peer = timed(partial(pd.read_csv, path, dtype="category" if kind == "discrete" else None))[0]
                yield Row("read CSV", name, ours(lambda: ps.Table(path).prepare())[0], "pandas", peer)


def fresh_families(names, count, seed):
    random = np.random.default_rng(seed)
    picks = (random.choice(names, 2 + i % 4, replace=False).tolist() for i in range(count))
    return [(node, parents) for node, *parents in picks]


def _local_many(name, data, score, seed, target):
    families = fresh_families(list(data), FAMILIES, seed)
    discrete = score.reading == "discrete"
    model = (pybnesian.DiscreteBN if discrete else pybnesian.GaussianNetwork)(list(data))
    # The peer remembers nothing, so on long tables a share of the families tells its time.
    share = families[: FAMILIES if len(data) < 100_000 else 200]
    peer = pybnesian.BDe if isinstance(score, ps.BDeu) else pybnesian.BIC

    def theirs():
        scorer = peer(data)
        return [scorer.local_score(model, *family) for family in share]

    seconds = ours(lambda: score.bind(data).local_many(families))[0]
    peer_seconds = timed(theirs)[0] * FAMILIES / len(share)
    return Row(f"local_many, {score.name}", described(name, data), seconds, "PyBNesian", peer_seconds, target)


def local_scores(seed, quick):
    for rows in (20_000,) if quick else (20_000, 1_000_000):
        alarm = networks.discrete("alarm", rows, seed)[0]
        yield _local_many("alarm", alarm, ps.DiscreteBic(), seed, 8)
        yield _local_many("alarm", alarm, ps.BDeu(), seed, 8)
        gaussian = networks.gaussian(40, 3, rows, seed)[0]
        yield _local_many("Gaussian", gaussian, ps.SemBic(), seed, 50)
    for levels in (4, 12):
        data = networks.many_levels(37, levels, 20_000, seed)[0]
        yield _local_many(f"{levels} even levels", data, ps.DiscreteBic(), seed, 2)
    families, scorer = fresh_families(list(gaussian), FAMILIES, seed), ps.SemBic().bind(gaussian)
    scorer.local("x0")
    seconds = timed(lambda: [scorer.local(*family) for family in families], runs=1)[0]
    yield Figure("One Gaussian `local` call, on a fresh family", f"{seconds / FAMILIES * 1e6:.1f} µs", "5 µs")


def whole_graphs(seed, quick):
    for kind, scores in {
        "discrete": {
            "discrete-bic": "bic",
            "bdeu": "bde",
            "k2": "k2",
            "bds": "bds",
            "qnml": "qnml",
            "extended-bic": "ebic",
        },
        "continuous": {"sem-bic": "bic-g", "bge": "bge"},
        "mixed": {"conditional-gaussian-bic": "bic-cg", "degenerate-gaussian-bic": "bic-cg"},
    }.items():
        for size, (name, data, graph) in enumerate(ladder(kind, seed, quick)):
            for place, (score, theirs) in enumerate(scores.items()):
                if place == 0 or size == 1:
                    seconds = ours(partial(ps.score_graph, data, graph, score))[0]
                    peer = bnlearn(f"score(g, d, type = '{theirs}')", data, graph)[0]
                    yield Row(f"score_graph, {score}", name, seconds, f"bnlearn {theirs}", peer, 3)


def cross_check(seed, quick):
    data, graph = networks.discrete("alarm", 20_000, seed)
    seconds = ours(partial(crosscheck, data, graph, ps.BDeu()))[0]
    yield Figure(
        f"`crosscheck` on {described('alarm', data)}, bnlearn's run included", f"{seconds * 1e3:.0f} ms"
    )


def cpdags(seed, quick):
    for size in (10, 100, 1000):
        graph = ps.random_model(size, 4, seed=seed).dag
        dag, seconds = pybnesian.Dag(list(graph.nodes), list(graph.edges)), ours(graph.cpdag)[0]
        peers = {
            "PyBNesian": timed(dag.to_pdag)[0],
            "bnlearn": bnlearn("cpdag(g)", pd.DataFrame({"x": [0.0]}), graph)[0],
        }
        for peer, peer_seconds in peers.items():
            yield Row("DAG to CPDAG", f"{size:,} nodes", seconds, peer, peer_seconds)


CASES = [reading, local_scores, whole_graphs, cross_check, cpdags]
