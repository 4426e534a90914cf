"""A graph as an SVG picture.

Labels have their own ground and lines are mid-tones, so it reads on a light or a dark page. It has no
ids or style sheets, which would clash between the pictures in one notebook.
"""

from collections.abc import Mapping
from html import escape

from pyscore.graph.drawing.scene import HEIGHT, Box, Route, Scene
from pyscore.graph.drawing.strokes import (
    ARROW,
    BORDER,
    BOX,
    CORNER,
    INK,
    LINK,
    USUAL,
    for_line,
    line_widths,
    stroke_of,
)
from pyscore.graph.edges import NOT_TEXT, Edge, summary

THINNEST_MARKED = 1.8
MARKS = {"new": "#1a9e6c", "turned": "#9a6be0", "required": "#2f7de1", "gone": "#e0525f"}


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
    strokes = line_widths(scene, widths)
    markup = [_gone_edge(edge, scene) for edge, mark in marks.items() if mark == "gone"]
    for (tail, head), route in scene.routes.items():
        arrow = (tail, head) in directed
        value = for_line((tail, head), widths or {}, arrow)
        mark = for_line((tail, head), marks, arrow)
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


def _node(name: str, number: int, box: Box) -> str:
    return (
        f'<g class="node" data-node="{number}"><title>{_text(name)}</title>'
        f'<rect x="{box.x - box.width / 2:.1f}" y="{box.top:.1f}" width="{box.width:.1f}" '
        f'height="{HEIGHT:g}" rx="{CORNER:g}" fill="{BOX}" stroke="{BORDER}"/>'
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
    curve, corners = stroke_of(route, directed, width)
    head = f'<path d="M{_points(corners)}z" fill="{colour}"/>' if corners else ""
    path = f"M{_points(curve[:1])}C{_points(curve[1:])}"
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:.2f}"/>{head}'


def _points(points: Route) -> str:
    return " ".join(f"{x:.1f} {y:.1f}" for x, y in points)


def _text(text: str) -> str:
    return escape(NOT_TEXT.sub("\ufffd", text))
