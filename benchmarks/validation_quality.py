"""The simulations behind docs/validation.md: python benchmarks/validation_quality.py [bootstrap | tune]"""

import sys
import warnings
from itertools import pairwise

import numpy as np

import pyscore as ps

# kind, variables, rows, simulated tables
CASES = [
    ("gaussian", 10, 100, 40),
    ("gaussian", 10, 1000, 40),
    ("gaussian", 30, 200, 20),
    ("gaussian", 30, 5000, 10),
    ("gaussian", 100, 500, 6),
    ("gaussian", 100, 5000, 6),
    ("discrete", 10, 300, 40),
    ("discrete", 10, 5000, 40),
    ("discrete", 30, 1000, 12),
    ("discrete", 30, 10000, 6),
    ("mixed", 12, 1000, 20),
]
SCORES = {"gaussian": ps.SemBic(), "discrete": ps.DiscreteBic(), "mixed": ps.DegenerateGaussianBic()}
# The scheme, and what multiplies the penalty.
SCHEMES = {
    "subsample": ("subsample", 1),
    "bnlearn": ("bnlearn", 1),
    "bnlearn, 1.5c": ("bnlearn", 1.5),
    "bnlearn, 2c": ("bnlearn", 2),
}
BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)


def simulate(kind, size, rows, seed):
    """A random DAG with 1.5 edges a node, and rows from it, with the columns in random order."""
    random = np.random.default_rng([size, rows, seed])
    pairs = [(tail, head) for head in range(size) for tail in range(head)]
    arcs = [pairs[at] for at in random.choice(len(pairs), size * 3 // 2, replace=False)]
    columns, effects = [], []
    for node in range(size):
        parents = [tail for tail, head in arcs if head == node]
        if kind == "discrete":
            cell = np.zeros(rows, int)
            for parent in parents:
                cell = cell * 3 + effects[parent]
            chances = random.dirichlet(np.ones(random.integers(2, 4)), 3 ** len(parents))
            codes = (random.random((rows, 1)) > chances.cumsum(axis=1)[cell, :-1]).sum(axis=1)
            effects.append(codes)
            columns.append(codes.astype(str))
            continue
        slopes = random.uniform(0.1, 0.9, len(parents)) * random.choice([-1, 1], len(parents))
        values = random.normal(size=rows) + sum(b * effects[p] for b, p in zip(slopes, parents, strict=True))
        if kind == "mixed" and node % 2:
            codes = np.digitize(values, np.quantile(values, [1 / 3, 2 / 3]))
            effects.append(1.2 * (codes - 1))
            columns.append(codes.astype(str))
        else:
            effects.append(values)
            columns.append(values)
    data = {f"x{node}": columns[node] for node in random.permutation(size)}
    return ps.Table(data), ps.Graph([(f"x{tail}", f"x{head}") for tail, head in arcs], list(data))


def line(*cells):
    print(
        "|",
        " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells),
        "|",
        flush=True,
    )


def report(measure, header, scores, thinning=1):
    """The mean figures of each case, under the score of its kind."""
    line("Score", "Variables", "Rows", "Tables", *header)
    means = []
    for kind, size, rows, tables in (case for case in CASES if case[0] in scores):
        seeds = range(tables // thinning)
        means.append(np.mean([measure(*simulate(kind, size, rows, seed), scores[kind]) for seed in seeds], 0))
        line(repr(scores[kind]), size, rows, len(seeds), *means[-1])
    line("mean", "", "", "", *np.mean(means, axis=0))


def resampling(scores):
    """The strengths' squared error per true edge, and how often edges of each strength are true."""
    seen = {name: [] for name in SCHEMES}

    def errors(table, truth, score):
        true, figures = set(map(frozenset, truth.edges)), []
        for name, (scheme, factor) in SCHEMES.items():
            own = score.replace(penalty_discount=factor * score.penalty_discount)
            rows = ps.bootstrap(table, own, resamples=40, scheme=scheme).edge_rows
            strengths = dict.fromkeys(true, 0.0) | {frozenset(row[:2]): row[2] for row in rows}
            pairs = [(strength, pair in true) for pair, strength in strengths.items()]
            seen[name] += [pair for pair in pairs if pair[0]]
            figures.append(sum((strength - real) ** 2 for strength, real in pairs) / len(true))
        return figures

    report(errors, SCHEMES, scores, thinning=2)
    line("Strength", *(f"{low} to {high}" for low, high in pairwise(BANDS)))
    for name, pairs in seen.items():
        strength, real = np.transpose(pairs)
        band = np.digitize(strength, BANDS[1:-1])
        line(name, *(np.bincount(band, real) / np.bincount(band)))


def tuning(scores):
    """The SHD at the default setting, at the tuned one, and at the best of the grid."""

    def distances(table, truth, score):
        result = ps.tune(table, score)
        shd = {trial.score: ps.compare(trial.graph, truth).shd for trial in result.trials}
        return shd[score], shd[result.best], min(shd.values())

    report(distances, ["Default", "Tuned", "Best in grid"], scores)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ps.PyscoreWarning)
    asked = sys.argv[1:] or ["bootstrap", "tune"]
    if "bootstrap" in asked:
        resampling(SCORES)
        resampling({"gaussian": ps.SemBic(1)})
    if "tune" in asked:
        tuning(SCORES)
        tuning({"discrete": ps.BDeu()})
