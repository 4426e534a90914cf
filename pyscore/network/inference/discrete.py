"""Groups whose unknown nodes are all discrete: their factors, and the room for their junction trees."""

import numpy as np

from pyscore._work import Job, check_stopped
from pyscore.network.inference import junction_tree
from pyscore.network.inference.cliques import TREE_ROWS, Tree
from pyscore.network.inference.groups import IDLE, Cases, batches
from pyscore.network.inference.junction_tree import Findings
from pyscore.network.inference.network import Network
from pyscore.network.inference.posterior import Posterior
from pyscore.network.inference.triangulation import NODE_ROWS, Elimination

MOST_CELLS = 2**27
"""In the cliques of one group. With their messages, they take up to 1.5 GB."""
_MOST_TERMS, _BATCH = 2**25, 2**22
_FIRST_ROOM = 2**17
NOTHING = np.empty(0)


def propagate(
    network: Network,
    cases: Cases,
    found: Findings,
    offsets: np.ndarray | None = None,
    logs: np.ndarray = NOTHING,
) -> None:
    """A group past the limit keeps NaN as its evidence. `offsets` and `logs` are those of each `Row`."""
    size = len(network.nodes)
    offsets = np.full((1, size), -1) if offsets is None else offsets

    def attempt(room: int, stop: np.ndarray) -> int:
        nodes = np.empty((NODE_ROWS + TREE_ROWS + 5, size), np.int64)
        graph = Elimination(nodes[:NODE_ROWS], np.empty(room, np.int64))
        tree = Tree(nodes[NODE_ROWS:-5], nodes[-5:-3].ravel(), np.empty(room), np.empty(room, np.uint32))
        return junction_tree.solve(
            network.layout, cases, offsets, logs, found, graph, tree, nodes[-3:], MOST_CELLS, stop
        )

    job = Job()
    room = attempt(_FIRST_ROOM, job.stop)
    while room:  # Large trees are solved in a thread, where Ctrl-C need not wait for them.
        room = job.map(lambda room: attempt(room, job.stop), [room])[0]
    check_stopped()


def solve_tables(network: Network, cases: Cases, posterior: Posterior) -> None:
    """Where every family has its table in the layout."""
    found = Findings(posterior.log_evidence, posterior.columns, posterior.beliefs, NOTHING, NOTHING)
    propagate(network, cases, found)


def solve_discrete(network: Network, cases: Cases, posterior: Posterior, most_terms: int) -> None:
    """Any other family is worked out for each row, at every configuration of its unknown members.

    Its terms are its members times those configurations. A group is left if a family has too many.
    """
    sizes = network.layout.sizes
    new_levels = network.over_families(np.logical_or, (cases.cells >= sizes) & (sizes > 0))
    cells = network.over_families(np.multiply, np.where(np.isnan(cases.cells), sizes, 1.0))
    cells = np.where((network.layout.offsets < 0) | new_levels, cells, 0)
    terms = cells * np.diff(network.layout.starts)
    cases = cases.only(cases.totals(np.where(terms > most_terms, np.inf, terms)) <= _MOST_TERMS)
    active = cases.groups != IDLE
    cells = np.where(active, cells, 0).astype(np.int64)
    for rows in batches(terms.sum(axis=1, where=active) + active.any(axis=1), _BATCH):
        part, evidence, beliefs = cases.take(rows), posterior.log_evidence[rows], posterior.beliefs[rows]
        offsets, logs = _factors(network, part.cells, cells[rows])
        known = (offsets >= 0) & ~network.over_families(np.logical_or, np.isnan(part.cells))
        evidence[known] = logs[offsets[known]]
        if ((part.groups != IDLE) & ~known).any():
            found = Findings(evidence, posterior.columns, beliefs, NOTHING, NOTHING)
            propagate(network, part, found, offsets, logs)
        posterior.log_evidence[rows], posterior.beliefs[rows] = evidence, beliefs


def _factors(network: Network, cells: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The offsets and logs of the families that have a length."""
    offsets, blocks, used = np.full(cells.shape, -1), [NOTHING], 0
    for node in np.flatnonzero(lengths.any(axis=0)).tolist():
        rows = np.flatnonzero(lengths[:, node])
        counts = lengths[rows, node]
        starts = counts.cumsum() - counts
        number, columns = np.arange(counts.sum()) - starts.repeat(counts), []
        for member in reversed(network.families[node]):
            known, size = cells[rows, member], network.layout.sizes[member]
            column = (known if member == node else network.scaled(member, known)).repeat(counts)
            if len(unknown := np.flatnonzero(np.isnan(column))):
                number[unknown], codes = np.divmod(number[unknown], size)
                column[unknown] = codes if member == node else network.scaled(member, np.arange(size))[codes]
            columns.append(column)
        blocks.append(network.log_density(node, columns[0], columns[:0:-1]))
        offsets[rows, node], used = used + starts, used + len(number)
    return offsets, np.concatenate(blocks)
