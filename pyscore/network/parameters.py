"""A node's parameters as labelled rows, for frames, JSON and printing."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pyscore.network.gaussian import LinearGaussian
from pyscore.network.logistic import Logistic
from pyscore.network.node import Node, parent_labels
from pyscore.network.probability_table import ProbabilityTable
from pyscore.network.probit import OrderedProbit

NODES = {"node": str, "kind": str, "parents": list[str], "sd": float}
COEFFICIENTS = {
    "node": str,
    "given": str,
    "level": str,
    "term": str,
    "estimate": float,
    "standard_error": float,
}
PROBABILITIES = {"node": str, "given": str, "level": str, "count": float, "probability": float}
INTERCEPT, DEVIATION, OTHERWISE = "(intercept)", "(sd)", "(otherwise)"
THRESHOLD = "(threshold)"
Row = tuple[Any, ...]


def scale_of(node: Node) -> str:
    """What the node's estimates and `sd` are measured in."""
    gaussian = "normal score" if node.transform else "own units"
    return {"gaussian": gaussian, "logistic": "log odds", "probit": "probit", "table": "probability"}[
        node.distribution.kind
    ]


def node_row(node: Node) -> Row:
    own = node.distribution
    deviation = math.sqrt(own.line.variance) if isinstance(own, LinearGaussian) and not own.lines else None
    return node.name, own.kind, list(node.parents), deviation


def coefficient_rows(node: Node, parents: Sequence[Node]) -> Iterator[Row]:
    own, (continuous, discrete) = node.distribution, parent_labels(parents)
    if isinstance(own, Logistic):
        terms = [INTERCEPT, *own.design.labels(continuous, discrete)]
        labels = [("", level, term) for level in (node.levels or ())[1:] for term in terms]
        yield from _rows(node, labels, own.log_odds().ravel(), own.errors)
    elif isinstance(own, OrderedProbit):
        cuts = [("", level, THRESHOLD) for level in (node.levels or ())[:-1]]
        slopes = [("", None, term) for term in own.design.labels(continuous, discrete)]
        yield from _rows(node, [*cuts, *slopes], [*own.uncentred_thresholds(), *own.slopes], own.errors)
    elif isinstance(own, LinearGaussian):
        lines = [
            (given, own.lines[at], discrete[:0]) for given, at in _in_order(own.configurations, discrete)
        ]
        if not lines or len(lines) < math.prod(map(len, discrete)):
            lines.append((OTHERWISE if lines else "", own.line, discrete))
        for given, line, indicated in lines:
            terms = [INTERCEPT, *own.design.labels(continuous, indicated)]
            estimates = [line.intercept, *line.slopes]
            yield from _rows(node, [(given, None, term) for term in terms], estimates, line.errors)
            yield node.name, given, None, DEVIATION, math.sqrt(line.variance), None


def _rows(node: Node, labels: Sequence[Row], estimates: Any, errors: np.ndarray | None) -> Iterator[Row]:
    known = [math.nan] * len(labels) if errors is None else errors.tolist()
    for label, estimate, error in zip(labels, estimates, known, strict=True):
        yield node.name, *label, float(estimate), error if math.isfinite(error) else None


def probability_rows(node: Node, parents: Sequence[Node]) -> Iterator[Row]:
    if isinstance(own := node.distribution, ProbabilityTable):
        for given, at in _in_order(own.configurations, parent_labels(parents)[1]):
            counts = [None] * own.probabilities.shape[1] if own.counts is None else own.counts[at].tolist()
            if own.counts is None or any(counts):
                cells = zip(node.levels or (), counts, own.probabilities[at].tolist(), strict=True)
                yield from ((node.name, given, *cell) for cell in cells)


def _in_order(configurations: np.ndarray, labels: Sequence[Sequence[str]]) -> list[tuple[str, int]]:
    """Each configuration's label and position, in the order of the parents' levels."""
    ordered = sorted((codes, at) for at, codes in enumerate(configurations.T.tolist()))
    return [
        (", ".join(own[code] for own, code in zip(labels, codes, strict=True)), at) for codes, at in ordered
    ]


def bars(coefficients: list[Row], probabilities: list[Row]) -> tuple[str, list[tuple[str, float]], str]:
    """For a plot: what the bars show, each one's label and value, and which ones come first."""
    slopes = [
        (f"{row[3]} → {_label(row)}", row[4])
        for row in coefficients
        if row[3] not in (INTERCEPT, DEVIATION, THRESHOLD)
    ]
    if slopes:
        return "slope", sorted(slopes, key=lambda bar: -abs(bar[1])), "largest"
    if probabilities:
        return "probability", [(_label(row), row[4]) for row in probabilities], "first"
    return "mean", [(_label(row), row[4]) for row in coefficients if row[3] == INTERCEPT], "first"


def _label(row: Row) -> str:
    node, given, level, *_ = row
    return node + (f"={level}" if level else "") + (f" | {given}" if given else "")
