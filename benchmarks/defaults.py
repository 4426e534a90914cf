"""The simulations behind the defaults for wide tables and for gaps. See docs/choosing.md."""

import warnings

import networks
import numpy as np

import pyscore as ps

GAMMAS = (0.125, 0.25, 0.375, 0.5)


def line(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def mean_shd(cases, score, table=lambda data: data, method="fges"):
    found = (ps.compare(ps.learn(table(data), score, method).cpdag, truth).shd for data, truth in cases)
    return f"{np.mean(list(found)):.1f}"


def wide_tables():
    line("Table", "Rows", "Columns", "Plain BIC", *(f"γ = {gamma}" for gamma in GAMMAS))
    line(*["---"] * (4 + len(GAMMAS)))
    for kind, make, plain in [
        ("continuous", networks.gaussian, ps.SemBic()),
        ("mixed", networks.mixed, ps.DegenerateGaussianBic()),
    ]:
        for rows, size in [
            (100, 25),
            (100, 50),
            (100, 100),
            (100, 200),
            (100, 500),
            (400, 200),
            (400, 400),
            (400, 800),
        ]:
            cases = [make(size, 2, rows, seed) for seed in range(max(2, 1000 // size))]
            line(
                kind, rows, size, *(mean_shd(cases, score) for score in [plain, *map(ps.ExtendedBic, GAMMAS)])
            )
    noise = [
        (
            np.random.default_rng(seed).normal(size=(100, 2000)),
            ps.Graph(nodes=[f"X{i + 1}" for i in range(2000)]),
        )
        for seed in range(3)
    ]
    line("noise", 100, 2000, "not run", *(mean_shd(noise, ps.ExtendedBic(gamma)) for gamma in GAMMAS))


def gaps():
    choices = ("drop", "available", "em")
    line("Table", "No gaps", *(f"`{choice}`" for choice in choices))
    line(*["---"] * 5)
    for name, make in {
        "5 continuous × 300": lambda seed: networks.gaussian(5, 2, 300, seed),
        "20 continuous × 1,000": lambda seed: networks.gaussian(20, 3, 1000, seed),
        "20 mixed × 1,000": lambda seed: networks.mixed(20, 3, 1000, seed),
        "alarm, 37 discrete × 5,000": lambda seed: networks.discrete("alarm", 5000, seed),
    }.items():
        cases, random = [make(seed) for seed in range(10)], np.random.default_rng(0)
        gapped = [(data.mask(random.random(data.shape) < 0.1), truth) for data, truth in cases]
        cells = [mean_shd(cases, None, method="boss")]
        for choice in choices:
            try:
                cells.append(
                    mean_shd(gapped, None, lambda data, choice=choice: ps.Table(data, missing=choice), "boss")
                )
            except ps.PyscoreError:
                cells.append("refused")
        line(name, *cells)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    gaps()
    print()
    wide_tables()
