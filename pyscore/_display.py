"""Results as text and as HTML, from one description, and their tables as frames and as JSON."""

import math
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import polars as pl

_MOST_ROWS = 60
_SIDE_BY_SIDE = "display:flex;flex-wrap:wrap;gap:0 2em;align-items:flex-start"


class Section(NamedTuple):
    """A table. Text is set to the left and numbers to the right."""

    header: Sequence[str]
    rows: Sequence[Sequence[Any]]


class Displayed:
    """A result that describes itself as a title, some tables and some notes."""

    def _describe(self) -> tuple[str, Sequence[Section], Sequence[str]]:
        raise TypeError(f"{type(self).__name__} must describe itself.")

    def text(self, most_rows: int | None = None) -> str:
        title, sections, notes = self._describe()
        tables = [_text_table(section, most_rows) for section in sections if section.rows]
        return "\n\n".join(filter(None, [title, *tables, "\n".join(notes)]))

    def __repr__(self) -> str:
        return self.text(_MOST_ROWS)

    def _repr_html_(self) -> str:
        title, sections, notes = self._describe()
        tables = "".join(_html_table(section) for section in sections if section.rows)
        remarks = "".join(f'<p style="opacity:.75;margin:.2em 0">{escape(note)}</p>' for note in notes)
        row = f'<div style="{_SIDE_BY_SIDE}">{self._picture()}{tables}</div>'
        return f"<div><p><b>{escape(title)}</b></p>{row}{remarks}</div>"

    def _picture(self) -> str:
        """SVG to show beside the tables."""
        return ""


def frame(schema: Mapping[str, Any], rows: Sequence[Sequence[Any]]) -> "pl.DataFrame":
    import polars as pl

    return pl.DataFrame(rows, schema, orient="row")


def records(names: Iterable[str], rows: Iterable[Sequence[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(names, map(finite, row), strict=True)) for row in rows]


def finite(value: Any) -> Any:
    """JSON has no infinity, so it gets None."""
    return None if isinstance(value, float) and math.isinf(value) else value


def on_rows(rows: float) -> str:
    """For a title: how many rows a result counted. A score that reads no table has none."""
    return f", on {rows:,.0f} rows" if rows else ""


def _cells(section: Section, most_rows: int | None) -> tuple[list[list[str]], list[bool], str]:
    shown = section.rows[:most_rows]
    cells = [[_cell(value) for value in row] for row in [section.header, *shown]]
    rest = len(section.rows) - len(shown)
    return cells, [isinstance(value, str) for value in shown[0]], f"... and {rest:,} more" if rest else ""


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value + 0.0:.4f}" if abs(value) < 1e12 else f"{value:.4e}"
    return "" if value is None else str(value)


def _text_table(section: Section, most_rows: int | None) -> str:
    cells, left, rest = _cells(section, most_rows)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [
        "  ".join(
            f"{cell:{'<' if text else '>'}{width}}"
            for cell, text, width in zip(row, left, widths, strict=True)
        )
        for row in cells
    ]
    return "\n".join(line.rstrip() for line in [*lines, rest] if line)


def _html_table(section: Section) -> str:
    (header, *body), left, rest = _cells(section, _MOST_ROWS)

    def line(row: list[str], tag: str) -> str:
        sides = ("left" if text else "right" for text in left)
        cells = (
            f'<{tag} style="text-align:{side}">{escape(cell)}</{tag}>'
            for cell, side in zip(row, sides, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    foot = f'<tr><td colspan="{len(header)}">{rest}</td></tr>' if rest else ""
    rows = "".join(line(row, "td") for row in body) + foot
    return f'<table style="margin:0 0 1em"><thead>{line(header, "th")}</thead><tbody>{rows}</tbody></table>'
