"""The simulations behind the default score. See docs/choosing.md. Name tables to print only those."""

import sys
import warnings
from pathlib import Path

import networks
import numpy as np
from incomplete import holed
from timing import bnlearn

import pyscore as ps
from pyscore.r_wrapper import from_bn

sys.path.append(str(Path(__file__).resolve().parent.parent))
from tests import regimes

FIRST_SEED = 1000  # The rules were worked out on seeds below 30.
NAMED = (ps.SemBic(), ps.RankBic(), ps.MixedBic())
DISCRETE = (ps.DiscreteBic(), ps.QNML(), ps.BDeu(), ps.BDeu(1), ps.ExtendedBic())
NETWORKS = (
    "child",
    "insurance",
    "alarm",
    "water",
    "barley",
    "hailfinder",
    "hepar2",
    "win95pts",
    "pathfinder",
)


def line(*cells):
    print(
        f"| {' | '.join(f'{cell:.1f}' if isinstance(cell, float) else str(cell) for cell in cells)} |",
        flush=True,
    )


def header(*names):
    line(*names)
    line(*["---"] * len(names))


def mean_shd(cases, learn):
    """Infinite if a table is refused."""
    try:
        return float(np.mean([ps.compare(learn(data), truth).shd for data, truth in cases]))
    except ps.PyscoreError:
        return np.inf


def under(score, method="auto"):
    return lambda data: ps.learn(data, score, method).cpdag


def tabu(data):
    """With bnlearn's default score, on text as factors and numbers as doubles."""
    kinds = {name: float if column.dtype.kind in "fi" else "category" for name, column in data.items()}
    return from_bn(bnlearn("tabu(d)", data.astype(kinds), runs=1)[1]).cpdag()


def simulated(name, count, scale=1):
    tables = (regimes.make(name, FIRST_SEED + seed, scale) for seed in range(count))
    return [(data, ps.Graph(edges, list(data))) for data, edges in tables]


def shapes():
    header("Table", "Columns × rows", "Default", "bnlearn's `tabu`")
    for name, (columns, rows, *_) in regimes.REGIMES.items():
        cases = simulated(name, 30)
        line(name, f"{columns} × {rows:,}", mean_shd(cases, under(None)), mean_shd(cases, tabu))


def sizes():
    header("Table", "A third of the rows", "Best named score", "Ten times the rows", "Best named score")
    for name in list(regimes.REGIMES)[:14]:
        cells = []
        for cases in (simulated(name, 10, 1 / 3), simulated(name, 5, 10)):
            # QNML takes too long on hundreds of levels, and on wide noise, which it fills with edges.
            countable = int(cases[0][0].nunique().max() <= 10 and cases[0][0].shape[1] < 100)
            scores = [*NAMED, *[ps.QNML()] * countable, *[ps.CurvedBic()] * (name == "curved")]
            cells += [mean_shd(cases, under(None)), min(mean_shd(cases, under(score)) for score in scores)]
        line(name, *cells)


def repository():
    header(
        "Rows",
        "Default",
        "Default, on whole numbers",
        *(f"`{type(s).__name__}{'(1)' * (s == ps.BDeu(1))}`" for s in DISCRETE),
    )
    for rows in (1000, 5000):
        cases = [networks.discrete(name, rows, FIRST_SEED) for name in NETWORKS]
        coded = [(data.apply(lambda column: column.cat.codes), truth) for data, truth in cases]
        means = [mean_shd(cases, under(None)), mean_shd(coded, under(None))]
        means += [
            mean_shd(cases, under(score, "boss" if isinstance(score, ps.BDeu) else "auto"))
            for score in DISCRETE
        ]
        line(f"{rows:,}", *(round(len(cases) * mean) for mean in means))


def wide():
    header("Rows", "Columns", "Default", "`SemBic()`", "`ExtendedBic()`")
    for rows, size in [(100, 25), (100, 100), (100, 500), (400, 200), (400, 800)]:
        cases = [networks.gaussian(size, 2, rows, FIRST_SEED + seed) for seed in range(max(2, 1000 // size))]
        line(
            rows,
            size,
            *(mean_shd(cases, under(score, "fges")) for score in (None, ps.SemBic(), ps.ExtendedBic())),
        )


def missing():
    header("Table", "Default", '`missing="drop"`')
    for name in regimes.INCOMPLETE:
        cases = simulated(name, 30)
        dropped = mean_shd([(ps.Table(data, missing="drop"), truth) for data, truth in cases], under(None))
        line(name, mean_shd(cases, under(None)), "refused" if dropped == np.inf else dropped)


def networks_missing():
    header("Network", "Complete", "15% missing")
    for name in "alarm", "insurance", "hepar2":
        cases = [networks.discrete(name, 5000, FIRST_SEED + seed) for seed in range(10)]
        incomplete = [(holed(data, 0.15, seed), truth) for seed, (data, truth) in enumerate(cases)]
        line(name, mean_shd(cases, under(None)), mean_shd(incomplete, under(None)))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for table in (shapes, sizes, repository, wide, missing, networks_missing):
        if table.__name__ in (sys.argv[1:] or [table.__name__]):
            table()
            print()
