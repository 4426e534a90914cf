"""Simulated tables with a known graph, in the shapes that real data takes."""

import numpy as np
import pandas as pd
from scipy.special import expit


def dag(rng, size, per_node=1.3):
    pairs = [(a, b) for b in range(size) for a in range(b)]
    chosen = rng.choice(len(pairs), round(per_node * size), replace=False)
    return [[a for a, b in (pairs[i] for i in sorted(chosen)) if b == node] for node in range(size)]


def slopes(rng, count):
    return rng.uniform(0.4, 0.9, count) * rng.choice([-1, 1], count)


def standard(x):
    return (x - x.mean(0)) / x.std(0)


def linear(rng, parents, rows, noise=None):
    x = np.zeros((rows, len(parents)))
    for node, given in enumerate(parents):
        own = standard(noise(rows)) if noise else rng.normal(size=rows)
        x[:, node] = standard(x[:, given] @ slopes(rng, len(given)) + own)
    return x


def tables(rng, parents, rows):
    levels = rng.integers(2, 5, len(parents))
    x = np.zeros((rows, len(parents)), int)
    for node, given in enumerate(parents):
        cell = np.ravel_multi_index(x[:, given].T, levels[given]) if given else np.zeros(rows, int)
        table = rng.dirichlet(np.full(levels[node], 0.7 if given else 4), int(np.prod(levels[given])))
        x[:, node] = (rng.random((rows, 1)) > table.cumsum(1)[cell][:, :-1]).sum(1)
    return x


def words(codes):
    return np.array(list("abcdefghijklmnop"), object)[codes]


def clinical(rng, parents, rows):
    """Measurements, skewed laboratory values, ratings, common and rare flags, and uneven categories."""
    signal, columns = np.zeros((rows, len(parents))), {}
    for node, given in enumerate(parents):
        drive = signal[:, given] @ slopes(rng, len(given))
        kind = rng.choice(["normal", "skewed", "rating", "flag", "rare", "category"])
        value = standard(drive + rng.normal(size=rows))
        if kind in ("normal", "skewed"):
            signal[:, node], columns[node] = (
                value,
                50 + 10 * value if kind == "normal" else np.exp(1.2 * value),
            )
        elif kind == "rating":
            columns[node] = np.digitize(value, [-1.2, -0.4, 0.4, 1.2]) + 1
            signal[:, node] = standard(columns[node])
        elif kind == "category":
            effects = rng.normal(size=5)
            odds = np.outer(drive, effects) - 1.2 * np.log(np.arange(1, 6)) + rng.gumbel(size=(rows, 5))
            signal[:, node], columns[node] = standard(effects[odds.argmax(1)]), words(odds.argmax(1))
        else:
            flag = rng.random(rows) < expit(1.5 * drive - (4.5 if kind == "rare" else 0.5))
            flag[:2] = True
            signal[:, node], columns[node] = 2.0 * flag, np.where(flag, "yes", "no")
    return pd.DataFrame(columns)


def curved(rng, parents, rows):
    shapes = [np.square, np.abs, lambda v: np.tanh(2 * v), lambda v: np.sin(1.5 * v), lambda v: v]
    x = np.zeros((rows, len(parents)))
    for node, given in enumerate(parents):
        parts = [
            slope * standard(shapes[rng.integers(5)](x[:, a]))
            for a, slope in zip(given, slopes(rng, len(given)), strict=True)
        ]
        x[:, node] = standard(sum(parts) + rng.normal(size=rows))
    return x


def spoil(rng, x, share, value):
    hit = rng.random(x.shape) < share
    return np.where(hit, value(x.shape), x)


def bad_row(rng, x):
    x[rng.integers(len(x))] = 999
    return x


def rare_flags(rng, parents, rows):
    frame = pd.DataFrame(np.where(rng.random((rows, len(parents))) < 0.006, "yes", "no"))
    frame.iloc[rng.permutation(rows)[: len(parents)], :] = np.where(np.eye(len(parents)), "yes", "no")
    return frame.assign(age=rng.normal(50, 10, rows)).drop(columns=0).set_axis(range(len(parents)), axis=1)


def cut(x, edges):
    return np.digitize(x, edges) + 1


def skewed(rng, parents, rows):
    return linear(rng, parents, rows, lambda rows: rng.exponential(size=rows))


def as_codes(rng, frame):
    """Text as whole numbers in no order."""
    for name in frame.select_dtypes(exclude="number"):
        codes, levels = pd.factorize(frame[name])
        frame[name] = rng.permutation(len(levels))[codes]
    return frame


def with_codes(rng, parents, rows, levels, others):
    """A third of the columns are codes of so many levels, and the others are changed by a function."""
    signal, columns = np.zeros((rows, len(parents))), {}
    for node, given in enumerate(parents):
        drive = signal[:, given] @ slopes(rng, len(given))
        if rng.random() < 0.35:
            effects = rng.normal(size=rng.integers(*levels))
            columns[node] = (np.outer(drive, effects) + rng.gumbel(size=(rows, len(effects)))).argmax(1)
            signal[:, node] = standard(effects[columns[node]])
        else:
            signal[:, node] = standard(drive + rng.normal(size=rows))
            columns[node] = others(signal[:, node])
    return pd.DataFrame(columns)


def one_u_shape(rng, parents, rows):
    x, bent = np.zeros((rows, len(parents))), rng.choice(np.flatnonzero(list(map(len, parents))))
    for node, given in enumerate(parents):
        inputs = x[:, given]
        if node == bent:
            inputs[:, 0] = standard(inputs[:, 0] ** 2)
        x[:, node] = standard(inputs @ slopes(rng, len(given)) + rng.normal(size=rows))
    return x


def poisson(rng, parents, rows):
    x = np.zeros((rows, len(parents)), int)
    for node, given in enumerate(parents):
        x[:, node] = rng.poisson(np.exp(1 + 0.6 * standard(np.log1p(x[:, given])) @ slopes(rng, len(given))))
    return x


def by_group(rng, parents, rows):
    """Each combination of a measurement's categorical parents has its own line."""
    columns, sizes = {}, np.where(rng.random(len(parents)) < 0.35, rng.integers(2, 4, len(parents)), 0)
    for node, given in enumerate(parents):
        groups, measured = [a for a in given if sizes[a]], [a for a in given if not sizes[a]]
        cell = np.ravel_multi_index([columns[a] for a in groups], sizes[groups]) if groups else 0
        cells = int(np.prod(sizes[groups]))
        drive = (rng.normal(size=cells)[cell] + np.zeros(rows)) * bool(groups)
        for a in measured:
            drive += slopes(rng, cells)[cell] * columns[a]
        if sizes[node]:
            odds = np.outer(drive, np.linspace(-1, 1, sizes[node])) + rng.gumbel(size=(rows, sizes[node]))
            columns[node] = odds.argmax(1)
        else:
            columns[node] = standard(drive + rng.normal(size=rows))
    return pd.DataFrame({node: words(own) if sizes[node] else own for node, own in columns.items()})


def bad_patch(rng, x):
    x[np.ix_(rng.choice(len(x), 5), rng.choice(x.shape[1], 7, replace=False))] = 999
    return x


def at_random(rng, parents, rows):
    """Three columns go missing where the node with the most parents, which is always observed, is high."""
    x, cause = linear(rng, parents, rows), np.argmax([len(given) for given in parents])
    for column in rng.choice(np.delete(np.arange(len(parents)), cause), 3, replace=False):
        x[rng.random(rows) < 0.7 * expit(8 * (x[:, cause] - 0.2)), column] = np.nan
    return x


def half_empty(rng, parents, rows):
    x = linear(rng, parents, rows)
    x[:, ::2] = spoil(rng, x[:, ::2], 0.7, lambda shape: np.nan)
    return x


def unanswered(rng, frame):
    """A third of the columns are often missing where some other column is high."""
    frame = pd.DataFrame(frame)
    cause, *others = rng.permutation(frame.shape[1])[: 1 + frame.shape[1] // 3]
    places = np.unique(frame[cause], return_inverse=True)[1]
    high = places > places.mean()
    for column in others:
        frame[column] = frame[column].mask(high & (rng.random(len(frame)) < 0.6))
    return frame


def holed(name, share, holes=None):
    """A regime with this share of its cells missing completely at random, or else changed by `holes`."""
    *size, table = REGIMES[name]

    def with_holes(rng, parents, rows):
        frame = pd.DataFrame(table(rng, parents, rows))
        return holes(rng, frame) if holes else frame.mask(rng.random(frame.shape) < share)

    return *size, with_holes


# name: (columns, rows, edges a node, the table)
REGIMES = {
    "gaussian": (15, 1000, 1.3, linear),
    "skewed noise": (15, 5000, 1.3, skewed),
    "heavy-tailed noise": (15, 5000, 1.3, lambda r, g, n: linear(r, g, n, lambda n: r.standard_t(4, n))),
    "lognormal": (15, 2000, 1.3, lambda r, g, n: np.exp(1.3 * linear(r, g, n))),
    "one bad row": (15, 1000, 1.3, lambda r, g, n: bad_row(r, linear(r, g, n))),
    "stray values": (
        15,
        1000,
        1.3,
        lambda r, g, n: spoil(r, linear(r, g, n), 0.003, lambda s: r.normal(0, 100, s)),
    ),
    "ratings": (15, 400, 1.3, lambda r, g, n: np.digitize(linear(r, g, n), np.linspace(-1.6, 1.6, 6)) + 1),
    "counts": (15, 1000, 1.3, lambda r, g, n: np.floor(np.exp(0.8 + 0.8 * linear(r, g, n))).astype(int)),
    "categories": (15, 3000, 1.3, lambda r, g, n: words(tables(r, g, n))),
    "category codes": (15, 3000, 1.3, tables),
    "clinical": (20, 2000, 1.3, clinical),
    "unrelated rare flags": (30, 1000, 0, rare_flags),
    "unrelated answers": (150, 1000, 0, lambda r, g, n: np.where(r.random((n, len(g))) < 0.5, "yes", "no")),
    "curved": (12, 2000, 1.3, curved),
    "uniform noise": (15, 3000, 1.3, lambda r, g, n: linear(r, g, n, r.random)),
    "percentages": (15, 2000, 1.3, lambda r, g, n: 100 * expit(3 * linear(r, g, n))),
    "a ceiling": (15, 1000, 1.3, lambda r, g, n: np.minimum(linear(r, g, n), 0.6)),
    "mostly zeros": (15, 2000, 1.3, lambda r, g, n: np.maximum(np.exp(linear(r, g, n)) - 1.2, 0)),
    "three-point ratings": (15, 1000, 1.3, lambda r, g, n: cut(linear(r, g, n), [-0.6, 0.6])),
    "lopsided ratings": (15, 1000, 1.3, lambda r, g, n: cut(linear(r, g, n), [0, 0.7, 1.3, 2])),
    "Poisson counts": (15, 2000, 1.3, poisson),
    "ratings and codes": (
        15,
        2000,
        1.3,
        lambda r, g, n: with_codes(r, g, n, (3, 7), lambda x: cut(x, [-1.2, -0.4, 0.4, 1.2])),
    ),
    "codes of 11 to 15 levels": (12, 4000, 1.3, lambda r, g, n: with_codes(r, g, n, (11, 16), lambda x: x)),
    "clinical, as codes": (20, 2000, 1.3, lambda r, g, n: as_codes(r, clinical(r, g, n))),
    "five half-bad rows": (15, 1000, 1.3, lambda r, g, n: bad_patch(r, linear(r, g, n))),
    "-99 for missing": (15, 1000, 1.3, lambda r, g, n: spoil(r, linear(r, g, n), 0.004, lambda s: -99)),
    "one U-shape": (15, 1000, 1.3, one_u_shape),
    "slopes by group": (15, 2000, 1.3, by_group),
    "mild stray values": (
        15,
        1000,
        1.3,
        lambda r, g, n: spoil(r, linear(r, g, n), 0.01, lambda s: r.normal(0, 6, s)),
    ),
    "curved and lognormal": (12, 2000, 1.3, lambda r, g, n: np.exp(curved(r, g, n))),
}
INCOMPLETE = {
    "gaussian, missing at random": (15, 10_000, 1.3, at_random),
    "unrelated, half the columns 70% missing": (15, 1000, 0, half_empty),
    "gaussian, half the columns 70% missing": (15, 5000, 1.3, half_empty),
    "categories, 10% missing": holed("categories", 0.1),
    "categories, missing at random": holed("categories", None, unanswered),
    "unrelated answers, 50% missing": holed("unrelated answers", 0.5),
    "clinical, 5% missing": holed("clinical", 0.05),
    "clinical, missing at random": holed("clinical", None, unanswered),
    "ratings, 20% missing": holed("ratings", 0.2),
    "category codes, 20% missing": holed("category codes", 0.2),
    "lognormal, 20% missing": holed("lognormal", 0.2),
    "lognormal, missing at random": holed("lognormal", None, unanswered),
    "skewed noise, 20% missing": holed("skewed noise", 0.2),
    "curved, 10% missing": holed("curved", 0.1),
    "one bad row, 10% missing": holed("one bad row", 0.1),
}


def make(name, seed, scale=1):
    """Columns come in a random order, so that their positions tell nothing."""
    size, rows, per_node, table = (REGIMES | INCOMPLETE)[name]
    rng = np.random.default_rng(seed)
    parents = dag(rng, size, per_node)
    frame = pd.DataFrame(table(rng, parents, int(rows * scale))).rename(columns=lambda node: f"v{node}")
    edges = [(f"v{a}", f"v{b}") for b, given in enumerate(parents) for a in given]
    return frame[list(rng.permutation(frame.columns))], edges
