"""Layered layout of a DAG (Sugiyama, Tagawa and Toda 1981): layers, then order, then positions."""

from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

# Lengths are in pixels, and were chosen by eye for 13-pixel labels.
NODE_GAP = 16.0
BEND_GAP = 9.0
NODE_INERTIA = 8.0  # A node that moves disturbs the eye more than a bend does.
# Sweeps times points, so that a large graph gets fewer sweeps rather than more time.
WORK = 60_000
# Beyond this no line can be followed anyway, and edges pass behind nodes instead of between them.
MOST_BENDS = 8_000

Links = list[list[int]]


class Spot(NamedTuple):
    x: float
    layer: int


class Layout(NamedTuple):
    """Points are the nodes, and then the places where long edges cross a layer."""

    x: list[float]
    layer: list[int]
    paths: list[list[int]]
    """For each edge, its points from tail to head."""


def lay_out(widths: Sequence[float], arcs: Sequence[tuple[int, int]]) -> Layout:
    """Place nodes of these widths. Each arc must lead from a lower number to a higher one."""
    layer = _layers(len(widths), arcs)
    if _is_tangle(layer, arcs):
        # With no bends between them, nodes would be pulled into one column. The golden ratio scatters them.
        span = 200 * max(layer)
        anchors = [Spot(span * (0.618034 * node % 1), own) for node, own in enumerate(layer)]
        return lay_out_near(widths, arcs, anchors, [{}] * len(arcs))
    layer, paths = _with_bends(layer, arcs)
    above, below = _links(len(layer), [step for path in paths for step in pairwise(path)])
    sweeps = max(2, min(60, WORK // len(layer)))
    rows = _ordered_rows(layer, above, below, sweeps)
    return Layout(_positions(rows, widths, above, below, sweeps), layer, paths)


def lay_out_near(
    widths: Sequence[float],
    arcs: Sequence[tuple[int, int]],
    anchors: Sequence[Spot],
    bends: Sequence[Mapping[int, float]],
) -> Layout:
    """Move nodes from their `anchors` only as far as the arcs demand. `bends`: each arc's old x by layer."""
    layer, paths = _with_bends(_layers_near([anchor.layer for anchor in anchors], arcs), arcs)
    x = [anchor.x for anchor in anchors]
    for (tail, *between, head), known in zip(paths, bends, strict=True):
        slope = (x[head] - x[tail]) / (len(between) + 1)
        x += [known.get(layer[point], x[tail] + slope * step) for step, point in enumerate(between, 1)]
    rows = defaultdict(list)
    for point in sorted(range(len(x)), key=x.__getitem__):
        rows[layer[point]].append(point)
    for row in rows.values():
        weights = [NODE_INERTIA if point < len(widths) else 1.0 for point in row]
        _settle(x, row, _offsets(row, widths), [x[point] for point in row], weights)
    return Layout(x, layer, paths)


def _is_tangle(layer: list[int], arcs: Sequence[tuple[int, int]]) -> bool:
    return sum(layer[head] - layer[tail] - 1 for tail, head in arcs) > MOST_BENDS


def _with_bends(layer: list[int], arcs: Sequence[tuple[int, int]]) -> tuple[list[int], Links]:
    if _is_tangle(layer, arcs):
        return layer, [list(arc) for arc in arcs]
    paths = []
    for tail, head in arcs:
        crossed = range(layer[tail] + 1, layer[head])
        paths.append([tail, *range(len(layer), len(layer) + len(crossed)), head])
        layer.extend(crossed)
    return layer, paths


def _layers_near(anchors: list[int], arcs: Sequence[tuple[int, int]]) -> list[int]:
    """Push heads down or tails up, whichever disturbs less."""
    down, up = anchors.copy(), anchors.copy()
    for tail, head in sorted(arcs):
        down[head] = max(down[head], down[tail] + 1)
    for tail, head in sorted(arcs, reverse=True):
        up[tail] = min(up[tail], up[head] - 1)
    return down if sum(down) - sum(anchors) <= sum(anchors) - sum(up) else up


def _links(size: int, arcs: Sequence[tuple[int, int]]) -> tuple[Links, Links]:
    above: Links = [[] for _ in range(size)]
    below: Links = [[] for _ in range(size)]
    for tail, head in arcs:
        above[head].append(tail)
        below[tail].append(head)
    return above, below


def _layers(size: int, arcs: Sequence[tuple[int, int]]) -> list[int]:
    parents, children = _links(size, arcs)
    layer = [0] * size
    for node in range(size):
        layer[node] = max((layer[parent] + 1 for parent in parents[node]), default=0)
    # A node with no fewer edges out than in shortens them by sinking towards its children.
    for node in reversed(range(size)):
        if children[node] and len(children[node]) >= len(parents[node]):
            layer[node] = min(layer[child] for child in children[node]) - 1
    return layer


def _ordered_rows(layer: list[int], above: Links, below: Links, sweeps: int) -> Links:
    """The points of each layer from left to right, in the order with the fewest crossings seen."""
    best: Links = []
    fewest = None
    starts = max(1, sweeps // 10)
    for start in range(starts):
        rows = _walked_rows(layer, above, below, start * len(layer) // starts)
        place = [0] * len(layer)
        for row in rows:
            _number(row, place)
        for sweep in range(sweeps // starts):
            near = below if sweep % 2 else above
            for row in reversed(rows) if sweep % 2 else rows:
                # Points with no neighbour on that side keep their places.
                centre = {p: sum(place[q] for q in near[p]) / len(near[p]) for p in row if near[p]}
                moving = iter(sorted(centre, key=centre.__getitem__))
                row[:] = [next(moving) if point in centre else point for point in row]
                _number(row, place)
            for row in rows:
                _swap_neighbours(row, place, above, below)
            crossings = sum(_crossings(row, place, below) for row in rows)
            if fewest is None or crossings < fewest:
                best, fewest = [row.copy() for row in rows], crossings
            if not crossings:
                return best
    return best


def _walked_rows(layer: list[int], above: Links, below: Links, start: int) -> Links:
    """Rows in the order of a depth-first walk, which starts trees off without a crossing."""
    rows: Links = [[] for _ in range(max(layer) + 1)]
    seen = set()
    stack = [*range(len(layer)), start]
    while stack:
        point = stack.pop()
        if point not in seen:
            seen.add(point)
            rows[layer[point]].append(point)
            stack += above[point] + below[point]
    return rows


def _number(row: list[int], place: list[int]) -> None:
    for index, point in enumerate(row):
        place[point] = index


def _swap_neighbours(row: list[int], place: list[int], above: Links, below: Links) -> None:
    for index in range(len(row) - 1):
        left, right = row[index : index + 2]
        saved = 0
        for near in (above, below):
            for a in near[left]:
                for b in near[right]:
                    saved += (place[a] > place[b]) - (place[a] < place[b])
        if saved > 0:
            row[index : index + 2] = right, left
            place[right], place[left] = index, index + 1


def _crossings(row: list[int], place: list[int], below: Links) -> int:
    ends: list[int] = []
    count = 0
    for point in row:
        for end in sorted(place[lower] for lower in below[point]):
            count += len(ends) - bisect_right(ends, end)
            insort(ends, end)
    return count


def _positions(rows: Links, widths: Sequence[float], above: Links, below: Links, sweeps: int) -> list[float]:
    """Pull each point towards its neighbours, as far as the others in its row allow."""
    nodes = len(widths)
    x = [0.0] * len(above)
    packed = [_offsets(row, widths) for row in rows]
    for row, offsets in zip(rows, packed, strict=True):
        for point, offset in zip(row, offsets, strict=True):
            x[point] = offset - (offsets[0] + offsets[-1]) / 2
    # The inner steps of a long edge pull hardest, which keeps it straight.
    pulls = [
        [(other, 4.0 if min(point, other) >= nodes else 1.0) for other in above[point] + below[point]]
        for point in range(len(x))
    ]
    weight = [sum(pull for _, pull in near) or 1.0 for near in pulls]
    turns = list(zip(rows, packed, strict=True))
    for _ in range(sweeps):
        for row, offsets in turns + turns[::-1]:
            wanted = [sum(x[other] * pull for other, pull in pulls[p]) / weight[p] for p in row]
            _settle(x, row, offsets, wanted, [weight[p] for p in row])
    return x


def _offsets(row: list[int], widths: Sequence[float]) -> list[float]:
    """Where the points of a row stand when packed tight."""
    spans = [widths[point] + NODE_GAP if point < len(widths) else BEND_GAP for point in row]
    return [end - span / 2 for end, span in zip(accumulate(spans), spans, strict=True)]


def _settle(
    x: list[float], row: list[int], offsets: list[float], wanted: list[float], weights: list[float]
) -> None:
    """Put a row's points as near to where they are wanted as their order and widths allow."""
    # Points keep clear of each other as long as their shifts from the tight packing never fall.
    shifts = _isotonic([place - offset for place, offset in zip(wanted, offsets, strict=True)], weights)
    for point, offset, shift in zip(row, offsets, shifts, strict=True):
        x[point] = offset + shift


def _isotonic(values: list[float], weights: list[float]) -> list[float]:
    """The nearest sequence that never falls. Rows are so short and many that scipy's doubles the time."""
    pools: list[tuple[float, float, int]] = []
    for mean, weight in zip(values, weights, strict=True):
        count = 1
        while pools and pools[-1][0] > mean:
            other, other_weight, other_count = pools.pop()
            mean = (mean * weight + other * other_weight) / (weight + other_weight)
            weight, count = weight + other_weight, count + other_count
        pools.append((mean, weight, count))
    return [mean for mean, _, count in pools for _ in range(count)]
