"""Where a drawing puts each box and line, either afresh or close to an earlier drawing."""

import heapq
import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from pyscore.graph.drawing.labels import short_labels
from pyscore.graph.drawing.layout import NODE_GAP, Layout, Spot, lay_out, lay_out_near
from pyscore.graph.edges import Edge, GraphParts, sorter, topological

# Lengths are in pixels, and were chosen by eye for 13-pixel labels.
HEIGHT = 26.0
MARGIN = 12.0
LEAST_GAP = 30.0
USUAL_WIDTH = 640.0
MOST_STRETCH = 6.0

Route = list[tuple[float, float]]


class Box(NamedTuple):
    label: str
    x: float
    """Of its middle."""
    top: float
    width: float


class Scene(NamedTuple):
    graph: GraphParts
    boxes: dict[str, Box]
    routes: dict[Edge, Route]
    """From the upper end to the lower, which for a directed edge is from tail to head."""
    frame: tuple[int, int, int, int]
    """Left, top, width and height."""
    spots: dict[str, Spot]
    bends: dict[Edge, dict[int, float]]

    @property
    def depth(self) -> int:
        return len({spot.layer for spot in self.spots.values()})


def arrange(graph: GraphParts, earlier: Scene | None = None, among: Sequence[str] = ()) -> Scene:
    """Parents above children. Given an `earlier` scene of the same nodes, as little as possible moves.

    For a part of a graph, `among` holds the nodes of the whole, which its labels must tell apart too.
    """
    order = topological(graph.nodes, graph.edges) if earlier is None else _order_near(graph, earlier.spots)
    rank = {node: position for position, node in enumerate(order)}
    lines = [*graph.edges, *((a, b) if rank[a] < rank[b] else (b, a) for a, b in graph.undirected)]
    arcs = [(rank[tail], rank[head]) for tail, head in lines]
    labels = list(map(short_labels(among or graph.nodes).__getitem__, order))
    sizes = [max(38, _text_width(label) + 18) for label in labels]
    if earlier is None:
        layout = _packed(sizes, arcs)
    else:
        bends = [earlier.bends.get(line, {}) for line in lines]
        layout = lay_out_near(sizes, arcs, [earlier.spots[node] for node in order], bends)
    x, layer, paths = layout
    tops = _tops(layout)
    left, right = _extent(layout, sizes)
    top, bottom = min(tops.values()), max(tops.values()) + HEIGHT
    return Scene(
        graph,
        {node: Box(labels[at], x[at], tops[layer[at]], sizes[at]) for node, at in rank.items()},
        dict(zip(lines, _routes(layout, sizes, tops), strict=True)),
        (
            math.floor(left - MARGIN),
            math.floor(top - MARGIN),
            math.ceil(right - left + 2 * MARGIN),
            math.ceil(bottom - top + 2 * MARGIN),
        ),
        {node: Spot(x[at], layer[at]) for node, at in rank.items()},
        {line: {layer[p]: x[p] for p in path[1:-1]} for line, path in zip(lines, paths, strict=True)},
    )


def _order_near(graph: GraphParts, spots: Mapping[str, Spot]) -> list[str]:
    """Parents first, and otherwise by old layer, so that undirected edges keep their upper ends."""
    unsorted = sorter(graph.nodes, graph.edges)
    unsorted.prepare()
    ready, order = list[tuple[int, str]](), []
    while unsorted.is_active():
        for node in unsorted.get_ready():
            heapq.heappush(ready, (spots[node].layer, node))
        order.append(heapq.heappop(ready)[1])
        unsorted.done(order[-1])
    return order


def _components(size: int, arcs: Sequence[tuple[int, int]]) -> list[list[int]]:
    """The connected parts, largest first."""
    part = [[node] for node in range(size)]
    for arc in arcs:
        small, large = sorted((part[end] for end in arc), key=len)
        if small is not large:
            large += small
            for node in small:
                part[node] = large
    return sorted((sorted(own) for node, own in enumerate(part) if own[0] == node), key=len, reverse=True)


def _packed(sizes: list[float], arcs: Sequence[tuple[int, int]]) -> Layout:
    """Lay out each connected part alone, and slide it in from the right, as high up as it fits."""
    parts = []
    for nodes in _components(len(sizes), arcs):
        local = {node: position for position, node in enumerate(nodes)}
        own = {at: (local[tail], local[head]) for at, (tail, head) in enumerate(arcs) if tail in local}
        widths = [sizes[node] for node in nodes]
        part = _stretched(lay_out(widths, list(own.values())), widths)
        parts.append((nodes, own, part, max(part.layer) + 1, *_extent(part, widths)))
    length = sum(depth * (right - left + NODE_GAP) for *_, depth, left, right in parts)
    # The whole comes out about twice as wide as it is high.
    limit = max(
        USUAL_WIDTH,
        math.sqrt(2 * length * (HEIGHT + LEAST_GAP)),
        *(right - left for *_, left, right in parts),
    )
    filled = [0.0] * len(sizes)
    whole = Layout([0.0] * len(sizes), [0] * len(sizes), [[] for _ in arcs])
    for nodes, own, part, depth, left, right in parts:
        starts = enumerate(max(filled[at : at + depth]) for at in range(len(filled)))
        first, start = next((at, start) for at, start in starts if start + (right - left) <= limit)
        filled[first : first + depth] = [start + right - left + NODE_GAP] * depth
        points = [*nodes, *range(len(whole.x), len(whole.x) + len(part.x) - len(nodes))]
        for point, x, layer in zip(points, part.x, part.layer, strict=True):
            whole.x[point : point + 1], whole.layer[point : point + 1] = [start + x - left], [first + layer]
        for at, path in zip(own, part.paths, strict=True):
            whole.paths[at] = [points[point] for point in path]
    return whole


def _stretched(layout: Layout, sizes: list[float]) -> Layout:
    """A dense graph has a layer for nearly every node. Packed tight, its edges could not be told apart."""
    left, right = _extent(layout, sizes)
    bends = len(layout.x) - len(sizes)
    wanted = min(1.6 * USUAL_WIDTH, USUAL_WIDTH * bends / len(sizes))
    stretch = min(max(1.0, wanted / (right - left)), MOST_STRETCH)
    return layout._replace(x=[stretch * x for x in layout.x])


def _extent(layout: Layout, sizes: list[float]) -> tuple[float, float]:
    sides = [x + side * size for x, size in zip(layout.x, sizes, strict=False) for side in (-0.5, 0.5)]
    return min(sides + layout.x, default=0), max(sides + layout.x, default=0)


def _tops(layout: Layout) -> dict[int, float]:
    """Where each layer starts. Layers are further apart where edges travel far sideways."""
    reach = dict.fromkeys(sorted(layout.layer or [0]), 0.0)
    for path in layout.paths:
        for upper, lower in pairwise(path):
            layer = layout.layer[upper]
            reach[layer] = max(reach[layer], abs(layout.x[upper] - layout.x[lower]))
    tops, top = {}, min(reach) * (HEIGHT + LEAST_GAP)
    for layer, sideways in reach.items():
        tops[layer] = top
        top += HEIGHT + min(LEAST_GAP + sideways / 9, 190)
    return tops


def _routes(layout: Layout, sizes: list[float], tops: Mapping[int, float]) -> Iterator[Route]:
    """For each edge, where it leaves its tail, passes each layer between, and meets its head."""
    x, layer, paths = layout
    # The edges on one side of a box are spread along it, in the order of their far ends.
    sides = defaultdict(list)
    for path in paths:
        sides[path[0], "out"].append(path[1])
        sides[path[-1], "in"].append(path[-2])
    port = {}
    for (node, _), others in sides.items():
        step = min(11, (sizes[node] - 8) / len(others))
        for place, other in enumerate(sorted(others, key=x.__getitem__)):
            port[node, other] = x[node] + step * (place - (len(others) - 1) / 2)
    for path in paths:
        yield [
            (port[path[0], path[1]], tops[layer[path[0]]] + HEIGHT),
            *((x[point], tops[layer[point]] + HEIGHT / 2) for point in path[1:-1]),
            (port[path[-1], path[-2]], tops[layer[path[-1]]]),
        ]


def _text_width(label: str) -> float:
    """An estimate, since the viewer chooses the font."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" or letter in "MWm@%" for letter in label)
    return 7.0 * len(label) + 2.0 * sum(map(str.isupper, label)) + 6.0 * wide
