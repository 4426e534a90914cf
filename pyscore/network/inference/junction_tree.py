"""Exact inference in groups of discrete nodes, each on a junction tree of its own.

Collecting turns each clique into its node's distribution given its later neighbours and the evidence.
From there, one pass back gives either the posteriors or a joint draw.
"""

import math
from typing import NamedTuple

import numpy as np

from pyscore._jit import inlined, kernel, routine
from pyscore.network.inference.cliques import (
    END,
    SOURCE,
    Row,
    Tree,
    align,
    clique_of,
    first_cell,
    message_of,
    plant,
)
from pyscore.network.inference.groups import IDLE, Cases
from pyscore.network.inference.network import Layout
from pyscore.network.inference.triangulation import NO_ROOM, ORDER, Elimination, triangulate

_TINY = 1e-200  # A product below this sends its group to logarithms, well before any digit is lost.


class Findings(NamedTuple):
    """What to find. An empty array is not wanted."""

    log_evidence: np.ndarray  # (row, group). Only the groups that have NaN here are solved.
    columns: np.ndarray  # per node: where it begins in a row of `beliefs`, or -1
    beliefs: np.ndarray
    counts: np.ndarray  # Laid out as the tables are. Each row adds its weight to each family.
    weights: np.ndarray


@kernel
def solve(
    layout: Layout,
    cases: Cases,
    offsets: np.ndarray,
    logs: np.ndarray,
    found: Findings,
    graph: Elimination,
    tree: Tree,
    lists: np.ndarray,
    most_cells: int,
    stop: np.ndarray,
) -> int:
    """Solve the groups that fit the scratch space. Returns the room that others, within the limit, need."""
    needed, size = 0, len(layout.sizes)
    heads, links, members = lists[0], lists[1], lists[2]
    for at in range(len(cases.cells)):
        row, groups = Row(cases.cells[at], offsets[min(at, len(offsets) - 1)], logs), cases.groups[at]
        heads[:] = END
        for family in range(size):
            if groups[family] != IDLE:
                links[family], heads[groups[family]] = heads[groups[family]], family
        for group in range(size):
            if heads[group] == END or not np.isnan(found.log_evidence[at, group]) or stop[0]:
                continue
            family, length, count = heads[group], 0, 0
            while family != END:
                members[length] = family
                count += np.isnan(row.values[family])
                family, length = links[family], length + 1
            if not count:
                found.log_evidence[at, group] = _look_up(layout, row, group, found, at, members)
                continue
            cells = triangulate(layout, row.values, members[:length], graph)
            if cells == NO_ROOM:
                needed = max(needed, 4 * len(graph.lists))
            elif cells <= most_cells:
                room = plant(layout, row, members[:length], graph, tree, count)
                if room > len(tree.cells):
                    needed = max(needed, room)
                else:
                    _solve_group(layout, row, graph, tree, count, found, at, group)
    return needed


@inlined
def _look_up(layout: Layout, row: Row, family: int, found: Findings, at: int, unused: np.ndarray) -> float:
    cell = first_cell(layout, row, family, unused)
    if len(found.counts):
        found.counts[cell] += found.weights[at]
    return np.log(layout.tables[cell])


@inlined
def _solve_group(
    layout: Layout, row: Row, graph: Elimination, tree: Tree, count: int, found: Findings, at: int, group: int
) -> None:
    order, total = graph.nodes[ORDER, :count], np.nan
    for attempt in range(2):
        if np.isnan(total):
            total = _collect(layout, row, graph, tree, order, attempt > 0)
    found.log_evidence[at, group] = total
    if total == -np.inf:
        return
    if found.beliefs.size or len(found.counts):
        _distribute(layout, row, graph, tree, order, found, at)


@inlined
def _collect(
    layout: Layout, row: Row, graph: Elimination, tree: Tree, order: np.ndarray, in_logs: bool
) -> float:
    """The log probability of the group's evidence, or NaN if that takes logarithms."""
    total, size = 0.0, len(layout.sizes)
    for node in order:
        clique, source = clique_of(layout, tree, node), tree.nodes[SOURCE, node]
        clique[:] = 0.0 if in_logs else 1.0
        while source != END:
            first, outer, inner = align(layout, row, graph, tree, source, node)
            if source >= size:
                table, logged = message_of(layout, tree, source - size), in_logs
            elif row.offsets[source] >= 0:
                table, logged = row.logs[first:], True
            else:
                table, logged = layout.tables[first:], False
            if in_logs:
                _add_logs(clique, table, outer, inner, logged)
            elif logged or not _multiply(clique, table, outer, inner):
                return np.nan
            source = tree.following[source]
        message = message_of(layout, tree, node)
        total += _sum_out_logs(clique, message) if in_logs else _sum_out(clique, message)
        if total == -np.inf:
            break
    return total


@inlined
def _multiply(clique: np.ndarray, table: np.ndarray, outer: np.ndarray, inner: np.ndarray) -> bool:
    """False if a product came near to underflow."""
    tiny = False
    for run in range(len(outer)):
        cells, entries = clique[run * len(inner) :], table[outer[run] :]
        for at in range(len(inner)):
            cell, entry = cells[at], entries[inner[at]]
            cells[at] = cell * entry
            tiny |= (cell * entry < _TINY) & (cell > 0) & (entry > 0)
    return not tiny


@routine
def _add_logs(
    clique: np.ndarray, table: np.ndarray, outer: np.ndarray, inner: np.ndarray, logged: bool
) -> None:
    for run in range(len(outer)):
        cells, entries = clique[run * len(inner) :], table[outer[run] :]
        for at in range(len(inner)):
            cells[at] += entries[inner[at]] if logged else np.log(entries[inner[at]])


@inlined
def _sum_out(clique: np.ndarray, message: np.ndarray) -> float:
    """Leave the conditional distribution and a message whose peak is 1. Returns the log of the true peak."""
    width, peak = len(message), 0.0
    for at in range(width):
        total = 0.0
        for cell in range(at, len(clique), width):
            total += clique[np.uint64(cell)]
        message[at], peak, share = total, max(peak, total), 1 / total if total else 0.0
        for cell in range(at, len(clique), width):
            clique[np.uint64(cell)] *= share
    share = 1 / peak
    for at in range(width):
        message[at] *= share
    return np.log(peak)


@routine
def _sum_out_logs(clique: np.ndarray, message: np.ndarray) -> float:
    """The same from logarithms. The message stays in them."""
    width, peak = len(message), -np.inf
    for at in range(width):
        top, total = -np.inf, 0.0
        for cell in range(at, len(clique), width):
            top = max(top, clique[cell])
        for cell in range(at, len(clique), width):
            clique[cell] = math.exp(clique[cell] - top) if top > -np.inf else 0.0
            total += clique[cell]
        for cell in range(at, len(clique), width):
            clique[cell] /= max(total, 1.0)
        message[at] = top + np.log(total)
        peak = max(peak, message[at])
    for at in range(width):
        message[at] -= peak
    return peak


@inlined
def _distribute(
    layout: Layout, row: Row, graph: Elimination, tree: Tree, order: np.ndarray, found: Findings, at: int
) -> None:
    """Each message becomes the posterior of its nodes, and so each clique that of its own."""
    size = len(layout.sizes)
    for node in order[::-1]:
        clique, message = clique_of(layout, tree, node), message_of(layout, tree, node)
        if node == order[-1]:
            message[0] = 1.0
        for level in range(layout.sizes[node]):
            cells, total = clique[level * len(message) :], 0.0
            for cell in range(len(message)):
                cells[cell] *= message[cell]
                total += cells[cell]
            if found.columns[node] >= 0:
                found.beliefs[at, found.columns[node] + level] = min(total, 1.0)
        source = tree.nodes[SOURCE, node]
        while source != END:
            if source >= size or len(found.counts):
                first, outer, inner = align(layout, row, graph, tree, source, node)
                if source >= size:
                    sums, weight = message_of(layout, tree, source - size), 1.0
                    sums[:] = 0.0
                else:
                    sums, weight = found.counts[first:], found.weights[at]
                for run in range(len(outer)):
                    cells, entries = clique[run * len(inner) :], sums[outer[run] :]
                    for cell in range(len(inner)):
                        entries[inner[cell]] += weight * cells[cell]
            source = tree.following[source]
