"""A graph as an SVG picture.

Labels have their own ground and lines are mid-tones, so it reads on a light or a dark page. It has no
ids or style sheets, which would clash between the pictures in one notebook.
"""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import pairwise
from numbers import Real
from typing import NamedTuple

from pyscore.errors import PyscoreError
from pyscore.graph.edges import Edge, topological
from pyscore.graph.layout import Layout, lay_out
from pyscore.graph.text import NOT_TEXT

HEIGHT = 26.0
MARGIN = 12.0
LONGEST_LABEL = 28
THINNEST, USUAL, THICKEST = 0.9, 1.4, 5.0
ARROW, LINK, BOX, BORDER, INK = "#7b8798", "#d9822b", "#eef3fb", "#5b82bd", "#17233a"


class Line(NamedTuple):
    tail: str
    head: str
    directed: bool
    width: float
    note: str


class Picture(NamedTuple):
    width: float
    height: float
    markup: str


def draw(
    nodes: Sequence[str],
    edges: Sequence[Edge],
    undirected: Sequence[Edge],
    widths: Mapping[Edge, float] | None,
    title: str,
) -> str:
    rank = {node: index for index, node in enumerate(topological(nodes, edges))}
    links = [(a, b) if rank[a] < rank[b] else (b, a) for a, b in undirected]
    lines = _lines(edges, links, {} if widths is None else widths)
    whole = _packed([_component(*part) for part in _components(rank, lines)])
    width, height = math.ceil(whole.width), math.ceil(whole.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" style="max-width:100%;height:auto" text-anchor="middle" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="13">\n'
        f"<title>{_text(title)}</title>\n{whole.markup}</svg>\n"
    )


def _lines(edges: Sequence[Edge], links: Sequence[Edge], widths: Mapping[Edge, float]) -> list[Line]:
    values = {edge: widths.get(edge) for edge in edges}
    values |= {(a, b): widths.get((a, b), widths.get((b, a))) for a, b in links}
    for edge, value in values.items():
        if value is not None and not isinstance(value, Real):
            raise PyscoreError(f"The width of {edge} is {value!r:.40}. Give a number.")
    top = max((value for value in values.values() if value and 0 < value < math.inf), default=1.0)
    lines = []
    for index, ((tail, head), value) in enumerate(values.items()):
        directed = index < len(edges)
        note = f"{tail} {'→' if directed else '—'} {head}" + ("" if value is None else f": {value:.4g}")
        # Gains span orders of magnitude; the root keeps the small ones apart.
        share = math.sqrt(min(value / top, 1)) if value and value > 0 else 0
        width = THINNEST + share * (THICKEST - THINNEST) if widths else USUAL
        lines.append(Line(tail, head, directed, width, note))
    return lines


def _components(rank: Mapping[str, int], lines: list[Line]) -> list[tuple[list[str], list[Line]]]:
    """The connected parts, largest first, each with its nodes in topological order."""
    touching = defaultdict(list)
    for line in lines:
        touching[line.tail].append(line)
        touching[line.head].append(line)
    parts, seen = [], set()
    for start in rank:
        if start in seen:
            continue
        seen.add(start)
        members = [start]
        for node in members:
            for line in touching[node]:
                if (other := line.head if line.tail == node else line.tail) not in seen:
                    seen.add(other)
                    members.append(other)
        members.sort(key=rank.__getitem__)
        parts.append((members, [line for node in members for line in touching[node] if line.tail == node]))
    return sorted(parts, key=lambda part: -len(part[0]))


def _packed(parts: list[Picture]) -> Picture:
    """Set the parts side by side, in shelves."""
    area = sum(part.width * part.height for part in parts)
    limit = max(640, math.sqrt(2 * area), *(part.width for part in parts))
    x = y = width = height = 0.0
    groups = []
    for part in parts:
        if x + part.width > limit:
            x, y = 0.0, height
        groups.append(f'<g transform="translate({x:.1f} {y:.1f})">\n{part.markup}</g>\n')
        x += part.width
        width, height = max(width, x), max(height, y + part.height)
    return Picture(width, height, "".join(groups))


def _component(nodes: list[str], lines: list[Line]) -> Picture:
    index = {node: position for position, node in enumerate(nodes)}
    labels = [node if len(node) <= LONGEST_LABEL else node[: LONGEST_LABEL - 1] + "…" for node in nodes]
    sizes = [max(38, _text_width(label) + 18) for label in labels]
    layout = lay_out(sizes, [(index[line.tail], index[line.head]) for line in lines])
    halves = [size / 2 for size in sizes] + [0] * (len(layout.x) - len(nodes))
    left = min(x - half for x, half in zip(layout.x, halves, strict=True)) - MARGIN
    layout = layout._replace(x=[x - left for x in layout.x])
    tops = _tops(layout)
    markup = [_line(line, route) for line, route in zip(lines, _routes(layout, sizes, tops), strict=True)]
    for node, label, size, x, layer in zip(nodes, labels, sizes, layout.x, layout.layer, strict=False):
        markup.append(
            f'<g class="node"><title>{_text(node)}</title><rect x="{x - size / 2:.1f}" y="{tops[layer]:.1f}" '
            f'width="{size:.1f}" height="{HEIGHT:g}" rx="7" fill="{BOX}" stroke="{BORDER}"/>'
            f'<text x="{x:.1f}" y="{tops[layer] + 17.5:.1f}" fill="{INK}">{_text(label)}</text></g>\n'
        )
    right = max(x + half for x, half in zip(layout.x, halves, strict=True))
    return Picture(right + MARGIN, tops[-1] + HEIGHT + MARGIN, "".join(markup))


def _tops(layout: Layout) -> list[float]:
    """Where each layer starts. Layers are further apart where edges travel far sideways."""
    reach = [0.0] * max(layout.layer)
    for path in layout.paths:
        for upper, lower in pairwise(path):
            layer = layout.layer[upper]
            reach[layer] = max(reach[layer], abs(layout.x[upper] - layout.x[lower]))
    tops = [MARGIN]
    for sideways in reach:
        tops.append(tops[-1] + HEIGHT + min(30 + sideways / 9, 130))
    return tops


def _routes(layout: Layout, sizes: list[float], tops: list[float]) -> Iterator[list[tuple[float, float]]]:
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


def _line(line: Line, route: list[tuple[float, float]]) -> str:
    colour, head = LINK, ""
    if line.directed:
        (x, y), length, half = route[-1], 6.5 + line.width, 2.6 + 0.7 * line.width
        route = [*route[:-1], (x, y - length + 0.5)]
        colour = ARROW
        head = f'<path d="M{x:.1f} {y:.1f}l{half:.1f} {-length:.1f}h{-2 * half:.1f}z" fill="{colour}"/>'
    return (
        f'<g class="{"edge" if line.directed else "undirected"}"><title>{_text(line.note)}</title>'
        f'<path d="{_curve(route)}" fill="none" stroke="{colour}" '
        f'stroke-width="{line.width:.2f}"/>{head}</g>\n'
    )


def _curve(route: list[tuple[float, float]]) -> str:
    """A smooth path, upright at its ends. Between them it leans little, so as to clear the boxes."""
    slopes = [(x1 - x0) / (y1 - y0) for (x0, y0), (x1, y1) in pairwise(route)]
    leans = [0, *(sorted([0, a, b])[1] for a, b in pairwise(slopes)), 0]
    points = [(x, y, max(-0.5, min(lean, 0.5))) for (x, y), lean in zip(route, leans, strict=True)]
    path = f"M{route[0][0]:.1f} {route[0][1]:.1f}"
    for (x0, y0, lean0), (x1, y1, lean1) in pairwise(points):
        pull = 0.55 * (y1 - y0)
        path += f"C{x0 + lean0 * pull:.1f} {y0 + pull:.1f} {x1 - lean1 * pull:.1f} {y1 - pull:.1f}"
        path += f" {x1:.1f} {y1:.1f}"
    return path


def _text_width(label: str) -> float:
    """An estimate, since the viewer chooses the font."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" or letter in "MWm@%" for letter in label)
    return 7.0 * len(label) + 2.0 * sum(map(str.isupper, label)) + 6.0 * wide


def _text(text: str) -> str:
    return escape(NOT_TEXT.sub("\ufffd", text))
