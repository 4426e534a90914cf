"""A graph as an SVG picture.

Labels have their own ground and lines are mid-tones, so it reads on a light or a dark page. It has no
ids or style sheets, which would clash between the pictures in one notebook.
"""

import math
from collections.abc import Mapping
from html import escape
from itertools import pairwise
from numbers import Real
from typing import TypeVar

from pyscore.errors import PyscoreError
from pyscore.graph.drawing.scene import HEIGHT, Box, Route, Scene
from pyscore.graph.edges import NOT_TEXT, Edge, summary

THINNEST, USUAL, THINNEST_MARKED, THICKEST = 0.9, 1.4, 1.8, 5.0
ARROW, LINK, BOX, BORDER, INK = "#7b8798", "#d9822b", "#eef3fb", "#5b82bd", "#17233a"
MARKS = {"new": "#1a9e6c", "turned": "#9a6be0", "required": "#2f7de1", "gone": "#e0525f"}

Value = TypeVar("Value")


def draw(
    scene: Scene,
    widths: Mapping[Edge, float] | None = None,
    title: str | None = None,
    marks: Mapping[Edge, str] | None = None,
) -> str:
    """`marks` gives edges one of `MARKS`. Those that are "gone" are not in the graph, and are dashed."""
    graph, marks = scene.graph, marks or {}
    number = {node: position for position, node in enumerate(graph.nodes)}
    directed = set(graph.edges)
    values = {line: _for_line(line, widths or {}, line in directed) for line in scene.routes}
    strokes = _strokes(values) if widths else dict.fromkeys(values, USUAL)
    markup = [_gone_edge(edge, scene) for edge, mark in marks.items() if mark == "gone"]
    for (tail, head), route in scene.routes.items():
        arrow, value = (tail, head) in directed, values[tail, head]
        mark = _for_line((tail, head), marks, arrow)
        note = f"{tail} {'→' if arrow else '—'} {head}" + ("" if value is None else f": {value:.4g}")
        flag = f' data-mark="{mark}"' if mark else ""
        stroke = max(strokes[tail, head], THINNEST_MARKED if mark else 0)
        line = _line(route, arrow, stroke, MARKS[mark] if mark else ARROW if arrow else LINK)
        markup.append(
            f'<g class="{"edge" if arrow else "undirected"}" data-ends="{number[tail]} {number[head]}"{flag}>'
            f"<title>{_text(note)}</title>{line}</g>\n"
        )
    markup += [_node(node, position, scene.boxes[node]) for node, position in number.items()]
    left, top, width, height = scene.frame
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'viewBox="{left} {top} {width} {height}" style="max-width:100%;height:auto" text-anchor="middle" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="13">\n'
        f"<title>{_text(title or summary(graph))}</title>\n{''.join(markup)}</svg>\n"
    )


def _for_line(line: Edge, values: Mapping[Edge, Value], directed: bool) -> Value | None:
    return values.get(line, None if directed else values.get((line[1], line[0])))


def _strokes(values: Mapping[Edge, float | None]) -> dict[Edge, float]:
    for edge, value in values.items():
        if value is not None and not isinstance(value, Real):
            raise PyscoreError(f"The width of {edge} is {value!r:.40}. Give a number.")
    top = max((value for value in values.values() if value and 0 < value < math.inf), default=1.0)
    # Gains span orders of magnitude; the root keeps the small ones apart.
    return {
        edge: THINNEST + (THICKEST - THINNEST) * math.sqrt(min(value / top, 1) if value and value > 0 else 0)
        for edge, value in values.items()
    }


def _node(name: str, number: int, box: Box) -> str:
    return (
        f'<g class="node" data-node="{number}"><title>{_text(name)}</title>'
        f'<rect x="{box.x - box.width / 2:.1f}" y="{box.top:.1f}" width="{box.width:.1f}" '
        f'height="{HEIGHT:g}" rx="7" fill="{BOX}" stroke="{BORDER}"/>'
        f'<text x="{box.x:.1f}" y="{box.top + 17.5:.1f}" fill="{INK}">{_text(box.label)}</text></g>\n'
    )


def _gone_edge(edge: Edge, scene: Scene) -> str:
    """It takes no part in the layout, so it bows to stay clear of the edges that do."""
    (x0, y0), (x1, y1) = ((scene.boxes[end].x, scene.boxes[end].top + HEIGHT / 2) for end in edge)
    bow = (x0 + x1) / 2 + (y1 - y0) / 6, (y0 + y1) / 2 - (x1 - x0) / 6
    return (
        f'<g class="gone"><title>{_text(" — ".join(edge))}: gone</title>'
        f'<path d="M{x0:.1f} {y0:.1f}Q{bow[0]:.1f} {bow[1]:.1f} {x1:.1f} {y1:.1f}" fill="none" '
        f'stroke="{MARKS["gone"]}" stroke-width="{USUAL}" stroke-dasharray="5 4"/></g>\n'
    )


def _line(route: Route, directed: bool, width: float, colour: str) -> str:
    head = ""
    if directed:
        (x, y), length, half = route[-1], 6.5 + width, 2.6 + 0.7 * width
        route = [*route[:-1], (x, y - length + 0.5)]
        head = f'<path d="M{x:.1f} {y:.1f}l{half:.1f} {-length:.1f}h{-2 * half:.1f}z" fill="{colour}"/>'
    return f'<path d="{_curve(route)}" fill="none" stroke="{colour}" stroke-width="{width:.2f}"/>{head}'


def _curve(route: Route) -> str:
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


def _text(text: str) -> str:
    return escape(NOT_TEXT.sub("\ufffd", text))
