"""The simulations behind docs/validation.md: python benchmarks/validation_quality.py [bootstrap | tune]"""

import sys
import warnings

import numpy as np

import pyscore as ps

# kind, variables, rows, simulated tables
CASES = [
    ("gaussian", 10, 100, 20),
    ("gaussian", 10, 1000, 20),
    ("gaussian", 30, 200, 10),
    ("gaussian", 30, 5000, 10),
    ("gaussian", 100, 500, 4),
    ("gaussian", 100, 5000, 4),
    ("discrete", 10, 300, 20),
    ("discrete", 10, 5000, 20),
    ("discrete", 30, 1000, 6),
    ("discrete", 30, 10000, 4),
    ("mixed", 15, 1000, 10),
]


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


def pairs_of(graph):
    return set(map(frozenset, graph.arcs()))


def resampling(table, truth):
    """Per scheme: the strengths' squared error per true edge, and the consensus's SHD and false edges."""
    score = ps.learn(table, method="hc").score
    doubled = score.replace(penalty_discount=2 * score.penalty_discount)
    true, figures = pairs_of(truth), []
    for own, scheme in (score, "subsample"), (doubled, "bnlearn"), (score, "bnlearn"):
        result = ps.bootstrap(table, own, resamples=40, scheme=scheme)
        strengths = dict.fromkeys(true, 0.0) | {frozenset(row[:2]): row[2] for row in result.edge_rows}
        error = sum((strength - (pair in true)) ** 2 for pair, strength in strengths.items())
        comparison = ps.compare(result.consensus(), truth.cpdag())
        false = sum(strength for pair, strength in strengths.items() if pair not in true)
        figures.append((error / len(true), comparison.shd, false))
    return np.ravel(figures, order="F")


def tuning(table, truth):
    """The SHD at the default setting, at the tuned one, and at the best of the grid."""
    result, default = ps.tune(table, method="boss"), ps.learn(table, method="boss").score
    shd = {trial.score: ps.compare(trial.graph, truth).shd for trial in result.trials}
    return shd[default], shd[result.best], min(shd.values())


def report(measure, header):
    print(f"| Data | Variables | Rows | Tables | {' | '.join(header)} |\n|{'---|' * (4 + len(header))}")
    means = []
    for *case, tables in CASES:
        means.append(np.mean([measure(*simulate(*case, seed)) for seed in range(tables)], axis=0))
        print(
            "|",
            " | ".join([*map(str, [*case, tables]), *(f"{mean:.3g}" for mean in means[-1])]),
            "|",
            flush=True,
        )
    print("| mean | | | |", " | ".join(f"{mean:.3g}" for mean in np.mean(means, axis=0)), "|\n")


if __name__ == "__main__":
    warnings.simplefilter("ignore", ps.PyscoreWarning)
    asked = sys.argv[1:] or ["bootstrap", "tune"]
    if "bootstrap" in asked:
        measures, schemes = ("error", "SHD", "false"), ("subsample", "doubled", "bnlearn")
        report(resampling, [f"{measure}: {scheme}" for measure in measures for scheme in schemes])
    if "tune" in asked:
        report(tuning, ["default", "tuned", "best in grid"])
