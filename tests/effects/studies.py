"""Simulated studies whose true effect is known, because the treatment can be set in them.

z (a number) and g (three groups) confound x and y, and m carries part of the effect.
"""

import re
from collections.abc import Callable
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import expit

import pyscore as ps

GRAPH = ps.Graph([("z", "x"), ("g", "x"), ("x", "m"), ("m", "y"), ("x", "y"), ("z", "y"), ("g", "y")])
GROUPS = np.array(["a", "b", "c"])

# From a standard-sized drive to the column, and from the column to its push on m and y.
TREATMENTS = {
    "number": (lambda drive: drive, lambda x: x),
    "two levels": (lambda drive: GROUPS[(drive > 0.3) * 1], lambda x: (x == "b") * 1.0),
    "three levels": (
        lambda drive: GROUPS[np.digitize(drive, [-0.5, 0.5])],
        lambda x: (x == "b") - 0.5 * (x == "c"),
    ),
    "bounded": (lambda drive: 2 * np.tanh(drive / 1.5), lambda x: x),
    "rating": (lambda drive: 1 + np.digitize(drive, [-1.3, -0.5, 0.5, 1.3]), lambda x: 0.7 * (x - 3)),
    "skewed": (lambda drive: np.exp(0.7 * drive), lambda x: np.log(x) / 0.7),
}
OUTCOMES = {
    "number": lambda signal, random: signal + random.normal(size=len(signal)),
    "two levels": lambda signal, random: GROUPS[(random.random(len(signal)) < expit(signal - 0.5)) * 1],
    "three levels": lambda signal, random: GROUPS[
        (np.outer([0, 1, -0.5], signal) + random.gumbel(size=(3, len(signal)))).argmax(axis=0)
    ],
    "rating": lambda signal, random: (
        1 + np.digitize(signal + random.normal(size=len(signal)), [-2, -0.7, 0.7, 2])
    ),
    "skewed": lambda signal, random: np.exp(0.5 * (signal + random.normal(size=len(signal)))),
}


class Study(NamedTuple):
    treatment: str = "number"
    outcome: str = "number"
    confounding: Callable = lambda z: z
    """What of z acts on both."""
    response: Callable = lambda push, z: push
    """What of the treatment acts on y directly."""
    spoiled: Callable = lambda columns, random: columns
    """From the population's columns to the table that is analysed."""
    between: tuple | None = None

    def columns(self, rows, random, setting=None, shift=None):
        z, group = random.normal(size=rows), random.integers(3, size=rows)
        offset, cause = np.array([-0.5, 0, 0.5])[group], self.confounding(z)
        shown, push = TREATMENTS[self.treatment]
        x = shown(0.5 * cause + 0.6 * offset + random.normal(size=rows))
        x = np.full(rows, setting) if setting is not None else x + shift if shift else x
        m = 0.6 * push(x) + random.normal(size=rows)
        signal = 0.3 * self.response(push(x), z) + 0.5 * m + 0.6 * cause + offset
        return {"z": z, "g": GROUPS[group], "x": x, "m": m, "y": OUTCOMES[self.outcome](signal, random)}

    def table(self, rows, seed):
        random = np.random.default_rng(seed)
        return self.spoiled(self.columns(rows, random), random)

    def covered(self, rows, seed):
        """For each estimate from one table: whether its interval holds the truth."""
        found = ps.effect(self.table(rows, seed), GRAPH, "x", "y", between=self.between)
        return [one.low <= self.truth(one, found.notes) <= one.high for one in found.possible]

    def truth(self, estimate, notes):
        """Of what the result says that it estimates."""

        def mean(setting=None, shift=None):
            return _means(self, setting, shift)[estimate.level]

        if estimate.change != "+1":
            start, end = self.between or [int(e) if e.isdigit() else e for e in estimate.change.split(" → ")]
            return mean(end) - mean(start)
        if ends := re.search(r"goes from (\S+) to (\S+)\. ", " ".join(notes)):
            start, end = (round(float(own) * 50) / 50 for own in ends.groups())  # so that few need simulating
            return (mean(end) - mean(start)) / (end - start)
        if self.treatment == "skewed":  # A shift down would pass 0.
            return (mean(shift=0.02) - mean()) / 0.02
        return (mean(shift=0.15) - mean(shift=-0.15)) / 0.3


@cache
def _means(study, setting, shift):
    """Of y by level, or under None, in a large population. Every setting meets the same noise."""
    y = study.columns(300_000, np.random.default_rng(2**40), setting, shift)["y"]
    levels = {str(level): (y == level).mean() for level in np.unique(y)} if y.dtype.kind != "f" else {}
    return levels | ({} if y.dtype.kind == "U" else {None: y.mean()})


def _surveyed(columns, random):
    """Rows with a high outcome are sampled less often, and weigh more."""
    chances = np.where(columns["y"] > 0.5, 0.3, 0.9)
    kept = random.random(len(chances)) < chances
    rows = {name: cells[kept] for name, cells in columns.items()}
    return ps.Table(rows, weights=1 / chances[kept], weight_kind="sampling")


def _mistyped(columns, random):
    for name in "yz":
        columns[name][random.integers(len(columns[name]), size=2)] = 9999
    return columns


def _uneven(columns, random):
    return columns | {"y": columns["y"] + np.abs(columns["x"]) * random.normal(size=len(columns["y"]))}


KINDS = {pair: Study(*pair) for pair in product(TREATMENTS, OUTCOMES)}
COMPLICATIONS = {
    "a curved confounder": Study("two levels", confounding=lambda z: 0.7 * (z**2 - 1)),
    "a slightly curved confounder": Study(confounding=lambda z: z + 0.15 * z**2),
    "a curved effect": Study(response=lambda push, z: 4 * np.tanh(1.5 * push)),
    "a slightly curved effect": Study(response=lambda push, z: 2 * np.tanh(push)),
    "the same, between two values": Study(response=lambda push, z: 2 * np.tanh(push), between=(-1, 1)),
    "the same, of a bounded treatment": Study("bounded", response=lambda push, z: 2 * np.tanh(push)),
    "an effect that varies": Study("two levels", response=lambda push, z: push * (1 + 3 * z)),
    "uneven noise": Study(spoiled=_uneven),
    "sampling weights": Study("two levels", spoiled=_surveyed),
    "mistyped values": Study(spoiled=_mistyped),
}
