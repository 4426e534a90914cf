"""Learning from tables with missing values."""

from functools import partial

import networks
import numpy as np
from timing import Figure, Row, bnlearn, described, ours

import pyscore as ps
from pyscore.r_wrapper import from_bn


def holed(data, share, seed):
    return data.mask(np.random.default_rng(seed).random(data.shape) < share)


def structural_em(seed, quick):
    """bnlearn's default takes minutes, so it runs once. Its quick mode imputes from each node's parents."""
    for name in ["alarm"] if quick else ["alarm", "insurance", "hepar2"]:
        whole, truth = networks.discrete(name, 5000, seed)
        data = holed(whole, 0.15, seed)
        seconds, found = ours(partial(ps.learn, data))
        peers = {"structural.em, parents": ("structural.em(d, impute = 'parents')", 1)}
        peers |= {} if quick or name != "alarm" else {"structural.em": ("structural.em(d)", 20)}
        for peer, (code, aim) in peers.items():
            peer_seconds, theirs = bnlearn(code, data, runs=1)
            distances = (ps.compare(graph, truth).shd for graph in (found.cpdag, from_bn(theirs).cpdag()))
            note = "SHD {} against SHD {}".format(*distances)
            yield Row("learn, 15% missing", described(name, data), seconds, peer, peer_seconds, aim, note)


def growth(seed, quick):
    for name, make in {
        "alarm": partial(networks.discrete, "alarm"),
        "20 Gaussian": partial(networks.gaussian, 20, 3),
        "20 mixed": partial(networks.mixed, 20, 3),
    }.items():
        sizes = [5000, 50_000] if quick else [5000, 50_000, 500_000]
        times = [ours(partial(ps.learn, holed(make(rows, seed)[0], 0.1, seed)), 1)[0] for rows in sizes]
        yield Figure(
            f"`learn` with 10% missing on {name}, at {', '.join(f'{rows:,}' for rows in sizes)} rows",
            ", ".join(f"{seconds:.2f} s" for seconds in times),
            "in proportion",
        )


CASES = [structural_em, growth]
