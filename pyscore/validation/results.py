"""What the results share: frames and JSON from plain rows, and a plot."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pyscore._display import Displayed
from pyscore.scores import Score

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes


class Result(Displayed):
    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw on these matplotlib axes, or on new ones."""
        from pyscore.validation.plots import plot

        return plot(self, ax)


def frame(schema: Mapping[str, Any], rows: Sequence[Sequence[Any]]) -> "pl.DataFrame":
    import polars as pl

    return pl.DataFrame(rows, schema, orient="row")


def records(names: Iterable[str], rows: Iterable[Sequence[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(names, map(finite, row), strict=True)) for row in rows]


def finite(value: Any) -> Any:
    """JSON has no infinity, so it gets None."""
    return None if isinstance(value, float) and math.isinf(value) else value


def score_record(score: Score) -> dict[str, Any]:
    return {"name": getattr(score, "name", type(score).__name__), **score.settings}
