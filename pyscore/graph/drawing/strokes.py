"""The colours, widths and curves of a drawing, in any format."""

import math
from collections.abc import Mapping
from itertools import pairwise
from numbers import Real
from typing import Any, NamedTuple, TypeVar

from pyscore._names import name_of
from pyscore.errors import PyscoreError
from pyscore.graph.drawing.scene import Route, Scene
from pyscore.graph.edges import Edge

THINNEST, USUAL, THICKEST = 0.9, 1.4, 5.0
ARROW, LINK, BOX, BORDER, INK = "#7b8798", "#d9822b", "#eef3fb", "#5b82bd", "#17233a"
CORNER = 7.0

Value = TypeVar("Value")


class Stroke(NamedTuple):
    curve: Route
    """A start, and then two controls and an end for each cubic Bézier segment."""
    head: Route
    """The corners of the arrowhead, if there is one."""


def as_widths(widths: Any) -> dict[Edge, float]:
    """From numbers by edge, or from a result whose `edges` have strengths, such as a bootstrap."""
    edges = getattr(widths, "edges", widths)
    if {"tail", "head", "strength"} <= set(getattr(edges, "columns", ())):
        widths = dict(zip(zip(edges["tail"], edges["head"], strict=True), edges["strength"], strict=True))
    if widths is None:
        return {}
    if not isinstance(widths, Mapping) or not all(isinstance(key, tuple) and len(key) == 2 for key in widths):
        raise PyscoreError(
            "widths must be numbers by edge, as in {('a', 'b'): 0.9}, or a bootstrap's result."
        )
    return {(name_of(a), name_of(b)): width for (a, b), width in widths.items()}


def for_line(line: Edge, values: Mapping[Edge, Value], directed: bool) -> Value | None:
    return values.get(line, None if directed else values.get((line[1], line[0])))


def line_widths(scene: Scene, widths: Mapping[Edge, float] | None) -> dict[Edge, float]:
    """In pixels, for each of the scene's routes."""
    if not widths:
        return dict.fromkeys(scene.routes, USUAL)
    directed = set(scene.graph.edges)
    values = {line: for_line(line, widths, line in directed) for line in scene.routes}
    for edge, value in values.items():
        if value is not None and not isinstance(value, Real):
            raise PyscoreError(f"The width of {edge} is {value!r:.40}. Give a number.")
    top = max([1.0, *(value for value in values.values() if value and value < math.inf)])
    shares = {edge: min(value / top, 1) if value and value > 0 else 0 for edge, value in values.items()}
    # Strengths are drawn as they are. Gains span orders of magnitude, and the root keeps small ones apart.
    power = 1 if top == 1 else 0.5
    return {edge: THINNEST + (THICKEST - THINNEST) * share**power for edge, share in shares.items()}


def stroke_of(route: Route, directed: bool, width: float) -> Stroke:
    if not directed:
        return Stroke(_curve(route), [])
    (x, y), length, half = route[-1], 6.5 + width, 2.6 + 0.7 * width
    head = [(x, y), (x + half, y - length), (x - half, y - length)]
    return Stroke(_curve([*route[:-1], (x, y - length + 0.5)]), head)


def _curve(route: Route) -> Route:
    """A smooth path, upright at its ends. Between them it leans little, so as to clear the boxes."""
    slopes = [(x1 - x0) / (y1 - y0) for (x0, y0), (x1, y1) in pairwise(route)]
    leans = [0, *(sorted([0, a, b])[1] for a, b in pairwise(slopes)), 0]
    points = [(x, y, max(-0.5, min(lean, 0.5))) for (x, y), lean in zip(route, leans, strict=True)]
    curve = route[:1]
    for (x0, y0, lean0), (x1, y1, lean1) in pairwise(points):
        pull = 0.55 * (y1 - y0)
        curve += [(x0 + lean0 * pull, y0 + pull), (x1 - lean1 * pull, y1 - pull), (x1, y1)]
    return curve
