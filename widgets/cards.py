"""What the card says about the selected node or edge."""

from contextlib import suppress

from pyscore.errors import PyscoreError
from pyscore.widgets.columns import tiers
from pyscore.widgets.snapshot import Snapshot
from pyscore.widgets.view import Plain

_MOST_SUGGESTED = 4  # A short list keeps the menus below it in sight.


def card(shown: Snapshot, names: tuple[str, ...]) -> Plain:
    """About one node, or the edge between two. It is empty once they are no longer drawn."""
    if len(names) == 1 and names[0] in shown.graph.nodes:
        return _node(shown, names[0])
    for (tail, head), gain in shown.result.gains.items():
        if {tail, head} == set(names):
            return {
                "edge": (tail, head),
                "gain": gain,
                "directed": (tail, head) in shown.graph.edges,
                "required": (tail, head) in shown.scenario.knowledge.required,
            }
    return {}


def _node(shown: Snapshot, node: str) -> Plain:
    result, knowledge = shown.result, shown.scenario.knowledge
    _, parents, likelihood, _, penalty, prior, score = next(row for row in result.node_rows if row[0] == node)
    descendants, additions = {node}, []
    for other in result.dag.order():
        if not descendants.isdisjoint([other, *result.dag.parents(other)]):
            descendants.add(other)
        elif other not in parents and knowledge.allows(other, node):
            with suppress(PyscoreError):  # A family that the score does not define.
                additions.append((other, result.scorer.gain(other, node, parents)))
    removals = [(one, -result.gains[one, node]) for one in parents if (one, node) not in knowledge.required]
    return {
        "node": node,
        "tier": tiers(shown.scenario).get(node),
        "parents": shown.graph.parents(node),
        "children": shown.graph.children(node),
        "linked": [a if b == node else b for a, b in shown.graph.undirected if node in (a, b)],
        "likelihood": likelihood,
        "scale": result.score.scale,
        "penalty": penalty,
        "prior": prior,
        "score": score,
        "additions": sorted(additions, key=lambda pair: -pair[1])[:_MOST_SUGGESTED],
        "removals": sorted(removals, key=lambda pair: -pair[1])[:_MOST_SUGGESTED],
    }
