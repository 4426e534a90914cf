"""The command line, plain R and the explorer."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from scoring import ladder
from timing import Figure, Row, ours, timed

import pyscore as ps

PYSCORE = [sys.executable, "-m", "pyscore"]
R_PREAMBLE = "library(bnlearn); a <- commandArgs(TRUE); d <- read.csv(a[1], stringsAsFactors = TRUE); "


def run(*command, **environment):
    done = subprocess.run(
        list(map(str, command)), env=os.environ | environment, capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout


def command_line(seed, quick):
    with tempfile.TemporaryDirectory() as folder:
        table, network = Path(folder, "table.csv"), Path(folder, "graph.bn")
        for size, (name, data, graph) in enumerate(ladder("discrete", seed, quick)):
            data.to_csv(table, index=False)
            ps.write_graph(graph, network)
            known = "model2network(readLines(a[2]))"
            commands = {
                "score": (["score", table, network], f"score({known}, d)"),
                "learn, hc": (["learn", table, "--method", "hc"], "hc(d)"),
                "cv, hc": (["cv", table, "--method", "hc"], "bn.cv(d, 'hc')"),
                "bootstrap, hc, 20 resamples": (
                    ["bootstrap", table, "--method", "hc", "--resamples", 20],
                    "boot.strength(d, R = 20, algorithm = 'hc')",
                ),
            }
            for feature, (arguments, code) in list(commands.items())[: 4 if size == 1 else 2]:
                seconds = ours(partial(run, *PYSCORE, *arguments, "--score", "discrete-bic"))[0]
                peer = timed(partial(run, "Rscript", "-e", R_PREAMBLE + code, table, network))[0]
                yield Row(feature, name, seconds, "Rscript, bnlearn", peer, interface="command line")
            if size == 0:
                yield from _start_up(table, network, Path(folder))


def _start_up(table, network, folder):
    imports = ours(partial(run, sys.executable, "-c", "import numba, polars"))[0]
    second = ours(partial(run, *PYSCORE, "score", table, network))[0]
    yield Figure(
        "A second `pyscore score`, against importing numba and polars",
        f"{second / imports:.1f}× ({second:.2f} s)",
        "3×",
    )
    first = timed(partial(run, *PYSCORE, "score", table, network, NUMBA_CACHE_DIR=str(folder / "score")), 1)[
        0
    ]
    yield Figure("The first `pyscore score`, which compiles", f"{first:.1f} s", "15 s")
    # The default search on many discrete columns compiles the most: tabu, FGES and BOSS.
    first = timed(
        partial(run, *PYSCORE, "learn", table, "--method", "boss", NUMBA_CACHE_DIR=str(folder / "learn")), 1
    )[0]
    yield Figure("The first `pyscore learn`, at its longest", f"{first:.1f} s", "30 s")


def plain_r(seed, quick):
    with tempfile.TemporaryDirectory() as library:
        run(*PYSCORE, "install-r", "--library", library)
        lines = run("Rscript", Path(__file__).with_name("in_r.R"), seed, R_LIBS=library)
    for feature, name, seconds, peer, peer_seconds, target in (
        line.split("\t") for line in lines.splitlines()
    ):
        yield Row(feature, name, float(seconds), peer, float(peer_seconds), float(target), interface="R")


def widget(seed, quick):
    import explorer

    for what, seconds in explorer.measure(seed).items():
        target = "200 ms" if "learn" in what else "100 ms" if "evidence" in what else "50 ms"
        yield Figure(f"Explorer: {what}", f"{seconds * 1e3:.0f} ms", target)


CASES = [command_line, plain_r, widget]
