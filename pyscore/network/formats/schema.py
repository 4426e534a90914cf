"""The layout of a model file, which docs/models.md describes.

Files of every version must open in every later release. So these records are apart from the classes in
memory, which may change, and a field is never removed, renamed or given another meaning. A new field has a
default. A file that uses a new field or kind gets a higher version, since an older release cannot read it.
"""

from typing import Annotated

from msgspec import Meta, Struct

FORMAT, VERSION = "pyscore model", 1
MOST_LEVELS = 2**16 - 1

Numbers = list[float]
Size = Annotated[float, Meta(ge=0)]
Chance = Annotated[float, Meta(ge=0, le=1)]
Code = Annotated[int, Meta(ge=0, lt=MOST_LEVELS)]


class Header(Struct):
    """What any version starts with."""

    format: str = ""
    version: int | None = None


class Record(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A field that we do not know might change the meaning of the others, so it is refused."""


class Spline(Record, tag_field="kind", tag="spline"):
    parent: str
    knots: Numbers


class Legendre(Record, tag_field="kind", tag="legendre"):
    parent: str
    low: float
    high: float
    terms: Annotated[int, Meta(ge=0, le=1000)]


class Design(Record):
    curves: list[Spline | Legendre] = []
    shares: list[list[Size]] = []


class Line(Record):
    height: float
    slopes: Numbers
    variance: Size
    centre: Numbers | None = None
    errors: list[Size | None] | None = None


class Table(Record, tag_field="kind", tag="table"):
    probabilities: list[list[Size]]
    configurations: list[list[Code]] | None = None
    counts: list[list[Size]] | None = None
    new_level: list[Chance] | Chance = 0.0


class Gaussian(Record, tag_field="kind", tag="gaussian"):
    line: Line
    design: Design | None = None
    configurations: list[list[Code]] = []
    lines: list[Line] = []


class Logistic(Record, tag_field="kind", tag="logistic"):
    heights: Numbers
    slopes: list[Numbers]
    centre: Numbers | None = None
    design: Design | None = None
    new_level: Chance = 0.0
    errors: list[Size | None] | None = None


class Probit(Record, tag_field="kind", tag="probit"):
    thresholds: Numbers
    slopes: Numbers
    centre: Numbers | None = None
    design: Design | None = None
    new_level: Chance = 0.0
    errors: list[Size | None] | None = None


class NormalScores(Record, tag_field="kind", tag="normal scores"):
    values: Annotated[Numbers, Meta(min_length=2)]
    scores: Numbers
    step: Size = 0.0
    origin: float = 0.0


class LevelScores(Record, tag_field="kind", tag="level scores"):
    scores: Numbers


Distribution = Table | Gaussian | Logistic | Probit


class Node(Record, kw_only=True):
    name: Annotated[str, Meta(min_length=1)]
    levels: Annotated[list[str], Meta(min_length=1, max_length=MOST_LEVELS)] | None = None
    parents: list[str] = []
    transform: NormalScores | LevelScores | None = None
    distribution: Distribution


class File(Record, kw_only=True):
    format: str
    version: int
    rows: Size = 0.0
    prior_size: Size | None = None
    notes: list[str] = []
    undirected: list[tuple[str, str]] = []
    nodes: list[Node]
