"""Exact inference in groups whose continuous nodes are jointly Gaussian, once the discrete ones are set.

Each family is one equation in the unknown values, scaled by its noise. Givens rotations solve them by
least squares, which keeps the digits that a covariance or a precision matrix would lose.
"""

import math
from typing import NamedTuple

import numpy as np

from pyscore._jit import inlined, kernel
from pyscore._work import Job
from pyscore.network.gaussian import LinearGaussian
from pyscore.network.inference.groups import IDLE, Cases, batches
from pyscore.network.inference.network import Layout, Network
from pyscore.network.inference.posterior import Posterior
from pyscore.network.transforms import NormalScores

MOST_CONFIGURATIONS = 256
MOST_ENTRIES = 2**27
"""In the matrices of one group, over all its configurations. They take up to 1 GB."""
LEAST_DEVIATION = 1e-100  # It stands for none, where a node is a function of its parents.
_BATCH = 2**19
_LOG_ROOT = math.log(2 * math.pi) / 2


def straight_parents(network: Network, node: int) -> dict[int, int]:
    """The parents in which a node's mean is linear, each with its position among the slopes."""
    own = network.nodes[node].distribution
    if not isinstance(own, LinearGaussian):
        return {}
    return {parent: at for at, parent in enumerate(network.regressors(node)) if at not in own.design.curves}


def solve_gaussian(network: Network, cases: Cases, posterior: Posterior) -> None:
    """Take the groups that are Gaussian and within the limits."""
    sizes, unknown = network.layout.sizes, cases.unknown
    measured, awkward = unknown & (sizes == 0), np.zeros(unknown.shape, bool)
    for node in np.flatnonzero((cases.groups != IDLE).any(axis=0)).tolist():
        linear = [] if network.step(node) else [node, *straight_parents(network, node)]
        if others := [at for at in network.families[node] if at not in linear]:
            awkward[:, node] = measured[:, others].any(axis=1)
    bits = cases.totals(unknown * np.log2(np.maximum(sizes, 1)))
    configurations, dimensions = np.exp2(bits.clip(max=62)).round(), cases.totals(measured)
    chosen = (dimensions > 0) & (cases.totals(awkward) == 0) & (configurations <= MOST_CONFIGURATIONS)
    chosen &= configurations * dimensions**2 <= MOST_ENTRIES
    cases, configurations = cases.only(chosen), np.where(chosen, configurations, 0).astype(np.int64)
    for rows in batches(configurations.max(axis=1) * len(sizes), _BATCH):
        _mix(network, cases.take(rows), configurations[rows], posterior, rows)


def _mix(
    network: Network, cases: Cases, configurations: np.ndarray, posterior: Posterior, rows: np.ndarray
) -> None:
    """Copy j of a row has each group in its configuration j. The copies are weighed by their evidence."""
    sizes, unknown, counts = network.layout.sizes, cases.unknown, configurations.max(axis=1)
    starts, origin = counts.cumsum() - counts, np.arange(len(counts)).repeat(counts)
    number = (np.arange(len(origin)) - starts[origin])[:, None].repeat(len(sizes), axis=1)
    present = number < configurations[origin]
    copies = cases.take(origin).only(present)
    for node in np.flatnonzero(unknown.any(axis=0) & (sizes > 0)).tolist():
        at = np.flatnonzero(unknown[origin, node])
        group = at, cases.groups[origin[at], node]
        number[group], copies.cells[at, node] = np.divmod(number[group], sizes[node])
    means, variances, logs = _condition(network, copies)
    logs = np.where(present, logs, -np.inf)
    evidence = np.logaddexp.reduceat(logs, starts)
    posterior.log_evidence[rows] = np.where(configurations > 0, evidence, posterior.log_evidence[rows])
    shares = copies.spread(np.exp(logs - np.where(evidence > -np.inf, evidence, 0)[origin]))
    for node in np.flatnonzero(unknown.any(axis=0) & (posterior.columns >= 0)).tolist():
        at = np.flatnonzero(shares[:, node] * unknown[origin, node])
        share, owner, beliefs = shares[at, node], origin[at], np.zeros((len(rows), network.widths[node]))
        share = share / np.bincount(owner, share)[owner]  # Far out, the logs have few digits to spare.
        if sizes[node]:
            np.add.at(beliefs, (owner, copies.cells[at, node].astype(np.intp)), share)
        else:
            mean, variance, transform = means[at, node], variances[at, node], network.nodes[node].transform
            if isinstance(transform, NormalScores):
                mean, variance = transform.moments(mean, np.sqrt(variance))
            beliefs[:, 0] = np.bincount(owner, share * mean, len(rows))
            beliefs[:, 1] = np.bincount(
                owner, share * (variance + (mean - beliefs[owner, 0]) ** 2), len(rows)
            )
        posterior.of(node)[rows[unknown[:, node]]] = beliefs[unknown[:, node]]


class Equations(NamedTuple):
    """Per row and family: coefficients · (the unknown members' shifts) = residual + standard noise."""

    coefficients: np.ndarray  # (row, entry of `Layout.members`)
    residuals: np.ndarray  # (row, family)


def _condition(network: Network, cases: Cases) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The means and variances of the unknown scaled values, and each group's log evidence."""
    layout, unknown, shape = network.layout, cases.unknown, cases.cells.shape
    # An unknown value is measured from what its parents predict, so that no large mean cancels digits.
    scaled = np.column_stack([network.scaled(node, cells) for node, cells in enumerate(cases.cells.T)])
    equations, logs = Equations(np.zeros((shape[0], len(layout.members))), np.zeros(shape)), np.zeros(shape)
    active, touched = cases.groups != IDLE, network.over_families(np.logical_or, unknown)
    for node in layout.order[active.any(axis=0)[layout.order]].tolist():
        parents, own = network.parents[node], network.nodes[node]
        if len(rows := np.flatnonzero(active[:, node] & ~touched[:, node])):
            given = [scaled[rows, parent] for parent in parents]
            logs[rows, node] = network.log_density(node, cases.cells[rows, node], given)
        if not len(rows := np.flatnonzero(active[:, node] & touched[:, node])):
            continue
        assert isinstance(own.distribution, LinearGaussian)
        given = [scaled[rows, parent] for parent in parents]
        mean, variance, slopes = own.distribution.lines_at(network.given(node, given, rows.shape))
        hidden, deviation = unknown[rows, node], np.maximum(np.sqrt(variance), LEAST_DEVIATION)
        constant = ~hidden & (variance == 0) & ~slopes.any(axis=0)  # It explains nothing, as in the scores.
        scale = np.where(constant, 0, 1 / deviation)
        scaled[rows[hidden], node] = mean[hidden]
        equations.residuals[rows, node] = (mean - scaled[rows, node]) * scale
        equations.coefficients[rows, layout.starts[node + 1] - 1] = scale
        for parent, at in straight_parents(network, node).items():
            equations.coefficients[rows, layout.starts[node] + parents.index(parent)] = -slopes[at] * scale
        logs[rows, node] = np.where(constant, 0, -np.log(deviation) - _LOG_ROOT)
        if isinstance(own.transform, NormalScores):
            logs[rows[~hidden], node] += own.transform.log_slope(cases.cells[rows[~hidden], node])
    logs, variances, largest = cases.totals(logs), np.zeros(shape), int(cases.totals(unknown).max())
    scratch = np.empty((largest + 1) * (largest + 2)), np.empty((4, shape[1]), np.int64)
    job = Job()
    job.run(lambda: _solve(layout, cases, equations, scaled, variances, logs, *scratch, job.stop))
    return scaled, variances, logs


@kernel
def _solve(
    layout: Layout,
    cases: Cases,
    equations: Equations,
    means: np.ndarray,
    variances: np.ndarray,
    logs: np.ndarray,
    room: np.ndarray,
    lists: np.ndarray,
    stop: np.ndarray,
) -> None:
    heads, links, places, nodes = lists[0], lists[1], lists[2], lists[3]
    for row in range(len(means)):
        values, groups = cases.cells[row], cases.groups[row]
        heads[:] = IDLE
        # The lists run from children to parents, so the matrix starts triangular.
        for family in layout.order:
            if groups[family] != IDLE:
                links[family], heads[groups[family]] = heads[groups[family]], family
        for group in range(len(heads)):
            family, count = heads[group], 0
            while family != IDLE:
                if np.isnan(values[family]):
                    places[family], nodes[count] = count, family
                    count += 1
                family = links[family]
            if not count:
                continue
            width, family = count + 1, heads[group]
            room[: width * width] = 0.0
            spare = room[count * width : width * width]
            while family != IDLE and not stop[0]:
                spare[:] = 0.0
                spare[count] = equations.residuals[row, family]
                for at in range(layout.starts[family], layout.starts[family + 1]):
                    if np.isnan(values[layout.members[at]]):
                        spare[places[layout.members[at]]] = equations.coefficients[row, at]
                _rotate_in(room, spare)
                logs[row, group] -= spare[count] ** 2 / 2
                family = links[family]
            for place in range(count - 1, -1, -1):
                logs[row, group] += _LOG_ROOT - np.log(abs(room[place * width + place]))
                shift, variance = _invert_row(room, width, place)
                means[row, nodes[place]] += shift
                variances[row, nodes[place]] = variance
                if stop[0]:
                    return


@inlined
def _rotate_in(triangle: np.ndarray, equation: np.ndarray) -> None:
    """Add an equation to a triangular system. What is left of its last entry is its misfit."""
    width = len(equation)
    for place in range(width - 1):
        if equation[place]:
            kept, added = triangle[place * width + place : (place + 1) * width], equation[place:]
            length = math.hypot(kept[0], added[0])
            cosine, sine = kept[0] / length, added[0] / length
            for at in range(len(added)):
                kept[at], added[at] = (
                    cosine * kept[at] + sine * added[at],
                    cosine * added[at] - sine * kept[at],
                )


@inlined
def _invert_row(triangle: np.ndarray, width: int, place: int) -> tuple[float, float]:
    """Replace a row by that of the inverse, as the later ones are. Returns its solution and variance."""
    own, spare = triangle[place * width : (place + 1) * width], triangle[(width - 1) * width : width * width]
    spare[place:] = 0.0
    spare[place], spare[-1] = 1.0, own[-1]
    for later in range(place + 1, width - 1):
        if own[later]:
            sums, inverse = spare[later:], triangle[later * width + later : (later + 1) * width]
            for at in range(len(sums)):
                sums[at] -= own[later] * inverse[at]
    pivot, variance = own[place], 0.0
    for at in range(place, width):
        own[at] = spare[at] / pivot
        variance += own[at] ** 2 if at < width - 1 else 0.0
    return own[-1], variance
