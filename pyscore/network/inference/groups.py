"""A row's unknown cells fall into groups that share no family, and so are independent given the rest."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyscore._jit import inlined, kernel
from pyscore.network.inference.network import Layout, Network

IDLE = -1


class Cases(NamedTuple):
    """Rows to solve. Both arrays are (row, node)."""

    cells: np.ndarray
    """Values in the user's units, or codes, and NaN where unknown."""
    groups: np.ndarray
    """Each family's group, named by one of its families, or IDLE. An unknown cell is in its own family's.

    A family with no unknown member is a group by itself."""

    @property
    def unknown(self) -> np.ndarray:
        return np.isnan(self.cells) & (self.groups != IDLE)

    def take(self, rows: np.ndarray) -> "Cases":
        return Cases(self.cells.take(rows, axis=0), self.groups.take(rows, axis=0))

    def totals(self, values: np.ndarray) -> np.ndarray:
        """The sums over each group's families, at the group's name."""
        sums = np.zeros(self.groups.shape)
        _add_up(self.groups, np.ascontiguousarray(values, float), sums)
        return sums

    def spread(self, by_group: np.ndarray) -> np.ndarray:
        """For each family, its group's entry. An idle family gets 0."""
        row_starts = np.arange(0, self.groups.size, self.groups.shape[1])[:, None]
        return np.where(self.groups != IDLE, by_group.take(self.groups + row_starts), by_group.dtype.type())

    def only(self, chosen: np.ndarray) -> "Cases":
        """With all groups idle but those marked at their names."""
        groups = self.groups.copy()
        _keep(groups, np.ascontiguousarray(chosen))
        return Cases(self.cells, groups)


def grouped(
    network: Network, cells: np.ndarray, wanted: np.ndarray, whole: bool, cut: np.ndarray | None = None
) -> Cases:
    """The groups of the `wanted` nodes or, if `whole`, also all that the row's probability needs.

    Barren nodes, which are above nothing known or wanted, are idle. So are the families that `cut` marks.
    """
    groups, marks = np.empty(cells.shape, np.int64), np.zeros(len(wanted), bool)
    _label(network.layout, cells, wanted, marks.copy() if cut is None else cut, whole, groups, marks)
    return Cases(cells, groups)


def batches(costs: np.ndarray, most: float) -> Iterator[np.ndarray]:
    """The rows that cost anything, in runs that cost about `most` at the most."""
    if len(rows := np.flatnonzero(costs)):
        yield from np.split(rows, np.flatnonzero(np.diff(costs[rows].cumsum() // most)) + 1)


@kernel
def _add_up(groups: np.ndarray, values: np.ndarray, sums: np.ndarray) -> None:
    for row in range(len(groups)):
        for family, group in enumerate(groups[row]):
            if group != IDLE:
                sums[row, group] += values[row, family]


@kernel
def _keep(groups: np.ndarray, chosen: np.ndarray) -> None:
    for row in range(len(groups)):
        for family, group in enumerate(groups[row]):
            if group != IDLE and not chosen[row, group]:
                groups[row, family] = IDLE


@inlined
def _root(links: np.ndarray, node: int) -> int:
    while links[node] != node:
        links[node] = links[links[node]]
        node = links[node]
    return node


@kernel
def _label(
    layout: Layout,
    cells: np.ndarray,
    wanted: np.ndarray,
    cut: np.ndarray,
    whole: bool,
    groups: np.ndarray,
    needed: np.ndarray,
) -> None:
    count = len(wanted)
    for row in range(len(cells)):
        values, links = cells[row], groups[row]
        for node in range(count):
            counts = wanted[node] if np.isnan(values[node]) else not cut[node]
            links[node], needed[node] = node if counts else IDLE, whole
        for place in range(count - 1, -1, -1):
            node = layout.order[place]
            if links[node] == IDLE:
                continue
            for at in range(layout.starts[node], layout.starts[node + 1] - 1):
                parent = layout.members[at]
                if np.isnan(values[parent]):
                    other = parent if links[parent] == IDLE else _root(links, parent)
                    links[other] = _root(links, node)
        for node in range(count):
            if links[node] != IDLE:
                links[node] = _root(links, node)
                needed[links[node]] |= wanted[node] and np.isnan(values[node])
        for node in range(count):
            if links[node] != IDLE and not needed[links[node]]:
                links[node] = IDLE
