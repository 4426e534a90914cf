"""What a search must respect, and the graph that it starts from."""

import numpy as np

from pyscore.errors import PyscoreError
from pyscore.graph import Graph, Knowledge
from pyscore.graph.edges import spelled
from pyscore.graph.pdag import compelled
from pyscore.graph.rules import Rules, allowed, arcs_of, flip, pinned
from pyscore.report import GraphScore
from pyscore.scorer import SCORE, Scorer


def refuse_own_rows(scorer: Scorer) -> None:
    if scorer.statistics.missing.per_family:
        raise PyscoreError(
            "missing='available' scores each family on other rows, so a search would take chance for edges. "
            "Leave missing= out, and every row is used."
        )


def rules_for(scorer: Scorer, knowledge: Knowledge) -> Rules:
    """The user's knowledge, and the edges that the score forbids."""
    names, forbidden_parents = scorer.names, scorer.binding.forbidden_parents
    rules = knowledge.rules(names)
    if forbidden_parents is None:
        return rules
    for head in range(len(names)):
        rules.forbidden[head] |= np.packbits(forbidden_parents(head), bitorder="little")
    rules = rules._replace(restrictive=True)
    # A pair that must be joined either way may have only one way left.
    for tail, head in arcs_of(rules.required).tolist():
        if not allowed(rules, tail, head) and not pinned(rules, tail, head):
            flip(rules.required, tail, head)
    return rules


def first_arcs(
    scorer: Scorer, start: Graph | None, rules: Rules, cap: int, max_parents: int | None
) -> np.ndarray:
    """The given graph, or else the empty one, with the required edges added."""
    names = scorer.names
    position = {name: at for at, name in enumerate(names)}
    given = Graph() if start is None else start
    for node in given.nodes:
        scorer.local(node)  # Refuses a node that is not a column.
    given = given.dag_within(
        lambda tail, head: (
            allowed(rules, position[tail], position[head])
            and not pinned(rules, position[head], position[tail])
        )
    )
    required = arcs_of(rules.required).tolist()
    edges = [*given.edges, *((names[t], names[h]) for t, h in required if pinned(rules, t, h))]
    try:
        rank = {name: at for at, name in enumerate(Graph(edges, names).order())}
    except PyscoreError as error:
        raise PyscoreError(f"The start and the required edges do not fit together. {error}") from None
    graph = Graph(
        edges + [(names[t], names[h]) for t, h in required if rank[names[t]] < rank[names[h]]], names
    )
    arcs = graph.indices(names)
    scorer.terms(((head, [tail]) for tail, head in arcs.tolist()), quiet=True)  # Refuses what the score bars.
    if barred := [
        edge for edge, arc in zip(graph.edges, arcs.tolist(), strict=True) if not allowed(rules, *arc)
    ]:
        raise PyscoreError(
            f"The start has {spelled(barred)}, which the knowledge rules out. Change one of them."
        )
    demanded = sorted({*map(tuple, required), *map(tuple, arcs.tolist())})
    demands = np.bincount([head for _, head in demanded], minlength=1)
    if demands.max() > cap:
        node = names[demands.argmax()]
        why = "max_parents is" if cap == max_parents else "so few rows allow only"
        raise PyscoreError(
            f"The required edges or the start give {node!r} {demands.max()} parents "
            f"({spelled([(names[tail], node) for tail, head in demanded if names[head] == node])}), "
            f"but {why} {cap}. Drop some."
        )
    GraphScore(scorer, graph)  # Refuses a start that has no score.
    return arcs


def row_cap(scorer: Scorer) -> int:
    """Any N − 1 columns fit exactly, so a regression may have about half as many."""
    if scorer.binding.widths is None:
        return len(scorer.names)
    return max(int(scorer.statistics.rows - 2) // 2, 0)


def row_cap_binds(scorer: Scorer, arcs: np.ndarray, rules: Rules, max_parents: int | None) -> bool:
    """Whether some node is at the cap, or would gain from a variable that is too wide to fit under it."""
    widths, cap, size = scorer.binding.widths, row_cap(scorer), len(scorer.names)
    if widths is None or cap >= widths.sum() - 1:
        return False
    free = np.bincount(arcs[:, 1], minlength=size) < (size if max_parents is None else max_parents)
    if (free & (widths + np.bincount(arcs[:, 1], widths[arcs[:, 0]], size) == cap + 1)).any():
        return True
    if widths.max() <= 1:
        return False
    # An undirected neighbour is a parent in some equivalent DAG.
    arcs = np.vstack([arcs, arcs[~compelled(size, arcs, rules), ::-1]])
    spare = cap + 1 - widths - np.bincount(arcs[:, 1], widths[arcs[:, 0]], size)
    for node in np.flatnonzero(free & (spare < widths.max())).tolist():
        parents = arcs[arcs[:, 1] == node, 0].tolist()
        barred = set(np.flatnonzero(widths > spare[node]).tolist()) - {node, *parents}
        trials = [parents, *([*parents, other] for other in barred)]
        if scorer.terms(((node, trial) for trial in trials), quiet=True)[:, SCORE].argmax() > 0:
            return True
    return False
