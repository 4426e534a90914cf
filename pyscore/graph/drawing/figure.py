"""A graph as a PNG or PDF picture. It is the SVG's drawing, made by matplotlib without a window."""

import io
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

from pyscore.errors import listed, warn
from pyscore.graph.drawing.scene import HEIGHT, Box, Scene
from pyscore.graph.drawing.strokes import (
    ARROW,
    BORDER,
    BOX,
    CORNER,
    INK,
    LINK,
    Stroke,
    line_widths,
    stroke_of,
)
from pyscore.graph.edges import NOT_TEXT, Edge

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PER_INCH = 96  # of the scene's pixels
_POINTS = 72 / _PER_INCH
_DOTS_PER_INCH, _MOST_DOTS, _LONGEST_SIDE = 300, 50_000_000, 30_000  # A larger PNG gets fewer dots an inch.
_FONT_SIZE, _PADDING = 12.0, 8.0


def picture(scene: Scene, widths: Mapping[Edge, float], format: str) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure

    left, top, width, height = scene.frame
    # Publishers refuse matplotlib's usual Type 3 fonts.
    with matplotlib.rc_context({"pdf.fonttype": 42, "savefig.bbox": "standard", "text.usetex": False}):
        figure = Figure((width / _PER_INCH, height / _PER_INCH))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(left, left + width), ylim=(top + height, top))
        axes.set_axis_off()
        directed = set(scene.graph.edges)
        for line, thickness in line_widths(scene, widths).items():
            _draw_line(axes, stroke_of(scene.routes[line], line in directed, thickness), thickness)
        fonts, lacking = _fonts_for({letter for box in scene.boxes.values() for letter in _label(box)})
        for box in scene.boxes.values():
            _draw_node(axes, box, _label(box).translate(dict.fromkeys(map(ord, lacking), "\ufffd")), fonts)
        most = min(math.sqrt(_MOST_DOTS / width / height), _LONGEST_SIDE / max(width, height))
        dots, file = min(_DOTS_PER_INCH, _PER_INCH * most), io.BytesIO()
        undated = {"CreationDate": None} if format == "pdf" else None  # The same graph gives the same bytes.
        figure.savefig(file, format=format, dpi=dots, facecolor="white", metadata=undated)
    return file.getvalue()


def _draw_line(axes: "Axes", stroke: Stroke, width: float) -> None:
    from matplotlib.patches import PathPatch, Polygon
    from matplotlib.path import Path

    colour, path = (
        ARROW if stroke.head else LINK,
        Path(stroke.curve, [Path.MOVETO, *[Path.CURVE4] * (len(stroke.curve) - 1)]),
    )
    axes.add_artist(PathPatch(path, fill=False, edgecolor=colour, linewidth=width * _POINTS))
    if stroke.head:
        axes.add_artist(Polygon(stroke.head, facecolor=colour, linewidth=0))


def _label(box: Box) -> str:
    return " ".join(NOT_TEXT.sub("\ufffd", box.label).split())


def _fonts_for(letters: set[str]) -> tuple[list[str], set[str]]:
    """The usual font, and others for letters that it lacks, such as Chinese. Also those that all lack."""
    from matplotlib import font_manager

    usual, fonts = font_manager.get_font(font_manager.findfont(font_manager.FontProperties())), list[str]()
    others = {entry.name for entry in font_manager.fontManager.ttflist if "Last Resort" not in entry.name}
    for name in [usual.family_name, *sorted(others)]:
        if not letters:
            break
        font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[name])))
        if covered := {letter for letter in letters if font.get_char_index(ord(letter))}:
            fonts, letters = [*fonts, name], letters - covered
    if letters:
        warn(
            f"No font here has {listed(sorted(letters))}. Install one that has, or write the picture as .svg."
        )
    return [*fonts, "DejaVu Sans"], letters


def _draw_node(axes: "Axes", box: Box, label: str, fonts: list[str]) -> None:
    from matplotlib.font_manager import FontProperties
    from matplotlib.patches import FancyBboxPatch
    from matplotlib.textpath import text_to_path

    corner, style = (box.x - box.width / 2, box.top), f"round,pad=0,rounding_size={CORNER}"
    axes.add_artist(FancyBboxPatch(corner, box.width, HEIGHT, style, fc=BOX, ec=BORDER, linewidth=_POINTS))
    # The box was sized by an estimate, and this font may be wider.
    needed = text_to_path.get_text_width_height_descent(
        label, FontProperties(family=fonts, size=_FONT_SIZE), False
    )[0]
    size = _FONT_SIZE * min(1, (box.width - _PADDING) / max(needed, 1))
    axes.text(
        box.x,
        box.top + 17.5,
        label,
        color=INK,
        family=fonts,
        size=size * _POINTS,
        ha="center",
        parse_math=False,
    )
