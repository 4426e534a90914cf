"""The part of the explorer that the browser draws, and the plain values that it draws from."""

import secrets
from base64 import b64encode
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from pyscore.errors import PyscoreError
from pyscore.graph.drawing.svg import draw
from pyscore.graph.edges import Edge
from pyscore.widgets.snapshot import Snapshot

Plain = dict[str, Any]

_STATIC = Path(__file__).with_name("static")
_MOST_SUGGESTED = 4  # A short list keeps the menus below it in sight.


def _concatenated(pattern: str) -> str:
    return "\n".join(path.read_text("utf-8") for path in sorted(_STATIC.glob(pattern)))


class View(anywidget.AnyWidget):
    """Only the kernel sets these traits. The browser answers with messages."""

    # anywidget loads one module, so the scripts share a scope and need no build step.
    _esm, _css = _concatenated("*.js"), _concatenated("*.css")

    picture = traitlets.Dict().tag(sync=True)
    summary = traitlets.Dict().tag(sync=True)
    selection = traitlets.Dict().tag(sync=True)
    panel = traitlets.Dict().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)
    busy = traitlets.Bool().tag(sync=True)
    still_class = traitlets.Unicode().tag(sync=True)

    def __init__(self) -> None:
        super().__init__(still_class=f"ps-still-{secrets.token_hex(6)}")

    def still(self, svg: str) -> dict[str, str]:
        """A picture to stand in where there is no kernel. This view hides it for as long as it lives."""
        source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
        image = f'<img class="{self.still_class}" alt="The graph in the explorer" src="{source}">'
        return {"text/html": image, "image/svg+xml": svg}


def error_text(error: BaseException) -> str:
    return str(error) if isinstance(error, PyscoreError) else f"{type(error).__name__}: {error}"


def drawing(shown: Snapshot, strengths: Mapping[Edge, float] | None, changes: bool = True) -> str:
    required = set(shown.scenario.knowledge.required).intersection(shown.graph.edges)
    marks = (shown.marks if changes else {}) | dict.fromkeys(required, "required")
    return draw(shown.scene, shown.result.gains if strengths is None else strengths, marks=marks)


def summary(shown: Snapshot) -> Plain:
    scenario, graph = shown.scenario, shown.graph
    return {
        "total": shown.result.total,
        "earlier": shown.earlier_total,
        "score": repr(scenario.score),
        "nodes": len(graph.nodes),
        "edges": len(graph.edges) + len(graph.undirected),
        "undirected": len(graph.undirected),
        "marks": dict(Counter(shown.marks.values())),
        "undo": scenario.before is not None,
        "required": scenario.knowledge.required,
        "forbidden": scenario.knowledge.forbidden,
        "notes": shown.notes,
    }


def selection(shown: Snapshot, names: tuple[str, ...]) -> Plain:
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
        "likelihood": likelihood,
        "scale": result.score.scale,
        "penalty": penalty,
        "prior": prior,
        "score": score,
        "linked": any(node in link for link in shown.graph.undirected),
        "additions": sorted(additions, key=lambda pair: -pair[1])[:_MOST_SUGGESTED],
        "removals": sorted(removals, key=lambda pair: -pair[1])[:_MOST_SUGGESTED],
    }
