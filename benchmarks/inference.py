"""Queries and imputation on the repository's networks, beside pyAgrum. Its answers check ours.

Both sides start from a loaded model. Each call triangulates afresh, and ends with every answer in hand.
"""

import gzip
import os
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import networks
import numpy as np
import pyagrum
from timing import Figure, Row, ours, timed

import pyscore as ps
from pyscore._work import thread_count

sys.path.append(str(Path(__file__).resolve().parent.parent))
from tests.network.inference.truth import as_pyagrum, holes

AIMS = {"alarm": 10, "hepar2": 10, "win95pts": 10, "andes": 10, "munin1": 1, "pigs": 1, "diabetes": 1}
ENGINES = (pyagrum.LazyPropagation, pyagrum.ShaferShenoyInference)
QUESTIONS = 5
TOLERANCE = 1e-6  # pyAgrum reads a BIF file's numbers in single precision.


def load(name):
    path = networks.path_of(name)
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, f"{name}.bif")
        plain.write_bytes(gzip.decompress(path.read_bytes()))
        model = ps.read_model(path)
        # pyAgrum cannot parse the levels in child, such as Asy/Patch.
        return model, as_pyagrum(model) if name == "child" else pyagrum.loadBN(str(plain))


@contextmanager
def cores(count):
    before = os.environ.get("PYSCORE_THREADS", "")
    os.environ["PYSCORE_THREADS"] = str(count)
    pyagrum.setNumberOfThreads(count)
    try:
        yield "one core" if count == 1 else f"{count} cores"
    finally:
        os.environ["PYSCORE_THREADS"] = before


def peer_marginals(kind, network, given, names):
    engine = kind(network)
    engine.setEvidence(given)
    engine.makeInference()
    return [engine.posterior(name) for name in names]


def questions(model, count, seed):
    """In each, another fifth of the variables is observed."""
    random = np.random.default_rng(seed)
    for row in model.sample(count, seed).iter_rows(named=True):
        yield {name: row[name] for name in random.permutation(model.names)[: len(row) // 5].tolist()}


def gap(answers, theirs):
    pairs = zip(answers.values(), theirs, strict=True)
    largest = max(np.abs(list(own.probabilities.values()) - other.toarray()).max() for own, other in pairs)
    assert largest < TOLERANCE and not any(answer.error for answer in answers.values())
    return largest


def marginals(seed, quick):
    for name, aim in list(AIMS.items())[: 4 if quick else None]:
        model, network = load(name)
        for count in sorted({1, thread_count()}):
            seconds, peers = 0, dict.fromkeys(ENGINES, 0)
            with cores(count) as label:
                for given in questions(model, QUESTIONS, seed):
                    spent, answers = ours(partial(model.marginals, given))
                    seconds += spent
                    for kind in ENGINES:
                        spent, theirs = timed(partial(peer_marginals, kind, network, given, list(answers)))
                        peers[kind] += spent
                    gap(answers, theirs)
            fastest = min(peers, key=peers.get)
            peer = f"pyAgrum's {fastest.__name__}"
            yield Row(
                "marginals", f"{name}, {label}", seconds / QUESTIONS, peer, peers[fastest] / QUESTIONS, aim
            )


def agreement(seed, quick):
    """Every discrete network of the repository."""
    names = sorted(path.name.partition(".")[0] for path in networks.path_of("alarm").parent.glob("*.bif.gz"))
    names, largest = [name for name in names if not (quick and name.startswith(("munin", "link")))], 0
    for name in names:
        model, network = load(name)
        (given,) = questions(model, 1, seed)
        answers = model.marginals(given)
        largest = max(largest, gap(answers, peer_marginals(ENGINES[0], network, given, list(answers))))
    yield Figure(f"The largest gap to pyAgrum's marginals, on {len(names)} networks", f"{largest:.0e}")


def peer_impute(kind, network, rows):
    engine, filled = kind(network), []
    for row in rows:
        engine.setEvidence({name: level for name, level in row.items() if level is not None})
        engine.makeInference()
        filled.append({name: engine.posterior(name).tolist() for name, level in row.items() if level is None})
    return filled


def imputing(seed, quick):
    model, network = load("alarm")
    rows = holes(model.sample(2000 if quick else 10_000, seed), 0.2, seed)
    levels, listed = dict(zip(model.names, model.levels, strict=True)), rows.to_dicts()
    for count in sorted({1, thread_count()}):
        with cores(count) as label:
            seconds, filled = ours(partial(model.impute, rows))
            peers = {kind: timed(partial(peer_impute, kind, network, listed), 1) for kind in ENGINES}
        fastest = min(peers, key=lambda kind: peers[kind][0])
        for row, theirs in zip(filled.iter_rows(named=True), peers[fastest][1], strict=True):
            for name, chances in theirs.items():
                assert chances[levels[name].index(row[name])] > max(chances) - TOLERANCE
        described = f"alarm, {len(rows):,} rows, 20% missing, {label}"
        yield Row("impute", described, seconds, f"pyAgrum's {fastest.__name__}", peers[fastest][0], 50)


def mixed_imputing(seed, quick):
    model = ps.random_model(20, 3, "mixed", seed)
    rows = holes(model.sample(10_000, seed), 0.2, seed)
    seconds = ours(partial(model.impute, rows), 1)[0]
    yield Figure("Imputing 10,000 rows of 20 mixed columns, 20% missing", f"{seconds:.1f} s")


CASES = [marginals, agreement, imputing, mixed_imputing]
