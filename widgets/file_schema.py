"""The layout of a saved explorer, which docs/explorer.md describes.

Files of every version must open in every later release. So these records are apart from the classes in
memory, and a field is never removed, renamed or given another meaning. A new field has a default, and a
file that uses it gets a higher version, since an older release cannot read it.
"""

from typing import Literal

from msgspec import Struct

FORMAT, VERSION = "pyscore explorer", 1

Edges = list[tuple[str, str]]
Setting = bool | int | float | str | list[str] | None


class Header(Struct):
    """What any version starts with."""

    format: str = ""
    version: int = 0


class Record(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A field that we do not know might hold some of the user's work, so it is refused."""


class Table(Record):
    columns: list[str]
    rows: float
    declared: dict[str, Literal["discrete", "continuous"]] = {}
    left_out: list[str] = []


class Score(Record):
    name: str
    settings: dict[str, Setting]
    """All of them, so that a later release's defaults change nothing."""
    chosen: bool = False
    """Whether it began as the default."""


class Rules(Record):
    required: Edges = []
    forbidden: Edges = []
    joined: Edges = []
    tiers: list[list[str]] = []
    forbid_within: list[int] = []


class Graph(Record):
    nodes: list[str]
    edges: Edges = []
    undirected: Edges = []


class File(Record):
    format: str
    version: int
    table: Table
    score: Score | None
    """None for a score that is the user's own code."""
    method: str
    seed: int
    rules: Rules
    learned: bool
    graph: Graph
    """The one that was on screen, learned or not."""
    total: float | None
    """None if a search had yet to answer."""
    pins: dict[str, Graph] = {}
    given: dict[str, str | float] = {}
    do: dict[str, str | float] = {}
