"""What `effect` returns."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from pyscore._display import Displayed, Section, frame, on_rows
from pyscore.errors import PyscoreError
from pyscore.graph.edges import Edge, spelled

if TYPE_CHECKING:
    import polars as pl

ASSUMPTIONS = (
    "This assumes that the graph is right and that no common cause is hidden. "
    "The 95% interval takes the graph as given, and ignores any search for it."
)


class Estimate(NamedTuple):
    change: str
    """Of the treatment: "+1" for one more unit, or else "from → to"."""
    level: str | None
    """The level of the outcome whose probability changes by `estimate`. None if its mean does."""
    estimate: float
    low: float
    high: float
    standard_error: float
    adjusted_for: tuple[str, ...]
    assumed: tuple[Edge, ...]
    """The directions that this estimate takes for undirected edges at the treatment."""


class Effect(Displayed):
    """`possible` holds an `Estimate` for each change, level and way to direct the graph that matters."""

    def __init__(
        self, treatment: str, outcome: str, possible: Sequence[Estimate], rows: float, notes: Sequence[str]
    ) -> None:
        self.treatment, self.outcome, self.possible, self.rows = treatment, outcome, tuple(possible), rows
        self._questions = len({(one.change, one.level) for one in possible})
        self.identified = len(possible) == self._questions
        """Whether all the graph's DAGs give the same effect."""
        ways = len(possible) // self._questions
        undecided = (
            f"The graph allows {ways} effects, by the way its undirected edges point, and the data cannot "
            "choose among them. Direct those edges, or learn the graph with knowledge."
        )
        self.notes = (*[undecided] * (not self.identified), ASSUMPTIONS, *notes)

    @property
    def estimate(self) -> float:
        """If there is just one."""
        self._require_one_question()
        self._require_identified()
        return self.possible[0].estimate

    @property
    def low(self) -> float:
        """The lower end of the 95% interval or, if the graph allows several effects, the lowest of theirs."""
        self._require_one_question()
        return min(one.low for one in self.possible)

    @property
    def high(self) -> float:
        """Likewise, the upper end."""
        self._require_one_question()
        return max(one.high for one in self.possible)

    @property
    def adjusted_for(self) -> tuple[str, ...]:
        self._require_identified()
        return self.possible[0].adjusted_for

    def _require_identified(self) -> None:
        if not self.identified:
            raise PyscoreError(f"{self.notes[0]} Each is in .possible, and .low and .high span them all.")

    def _require_one_question(self) -> None:
        if self._questions > 1:
            raise PyscoreError(
                f"The levels of {self.treatment!r} and {self.outcome!r} make {self._questions} effects. "
                "See .table for all, or ask for one with between= and level=."
            )

    @property
    def table(self) -> "pl.DataFrame":
        """`possible` as a frame."""
        numbers = dict.fromkeys(["estimate", "low", "high", "standard_error"], float)
        schema = {"change": str, "level": str} | numbers | {"adjusted_for": list[str], "assumed": str}
        return frame(schema, [(*one[:-2], list(one.adjusted_for), directions(one)) for one in self.possible])

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            "treatment": self.treatment,
            "outcome": self.outcome,
            "rows": self.rows,
            "identified": self.identified,
            "possible": [one._asdict() for one in self.possible],
            "notes": list(self.notes),
        }

    def _describe(self) -> tuple[str, list[Section], tuple[str, ...]]:
        header = [self.treatment, "changes", "by", "95% from", "to", "adjusted for", "if"]
        rows = [
            [
                one.change,
                f"the mean of {self.outcome}" if one.level is None else f"P({self.outcome} = {one.level})",
                *(_Figure(value) for value in (one.estimate, one.low, one.high)),
                ", ".join(one.adjusted_for) or "nothing",
                directions(one),
            ]
            for one in self.possible
        ]
        shown = len(header) - (not any(row[-1] for row in rows))
        title = f"Total effect of {self.treatment} on {self.outcome}{on_rows(self.rows)}"
        return title, [Section(header[:shown], [row[:shown] for row in rows])], self.notes


def directions(estimate: Estimate) -> str:
    return spelled(estimate.assumed, most=len(estimate.assumed))


class _Figure(NamedTuple):
    """Four significant digits, since an effect per unit can be of any size."""

    value: float

    def __str__(self) -> str:
        return f"{self.value:,.0f}" if 1e3 <= abs(self.value) < 1e12 else f"{self.value + 0.0:.4g}"
