"""A Bayesian network with its parameters."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from pyscore._display import Displayed, Section, frame, records
from pyscore._work import serial_blas
from pyscore.errors import PyscoreError, listed, suggestion, warn, whole_number
from pyscore.graph import Graph
from pyscore.network import parameters
from pyscore.network.families import parents_of
from pyscore.network.likelihood import log_likelihood
from pyscore.network.node import Node, check_shape
from pyscore.network.parameters import COEFFICIENTS, DEVIATION, INTERCEPT, NODES, PROBABILITIES, Row
from pyscore.stats.statistics import Statistics
from pyscore.table import Dataset, as_table

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes


class Model(Displayed):
    """`coefficients` and `probabilities` are the parameters of `dag`. `fit` makes one, or give its nodes.

    >>> from pyscore.network import Line, LinearGaussian
    >>> dose, effect = LinearGaussian(Line(0, [], 1)), LinearGaussian(Line(1, [2], 0.25))
    >>> Model([Node("dose", dose), Node("effect", effect, ["dose"])]).dag.edges
    (('dose', 'effect'),)
    """

    def __init__(
        self,
        nodes: Iterable[Node],
        rows: float = 0.0,
        prior_size: float | None = None,
        notes: Iterable[str] = (),
    ) -> None:
        self._nodes, self.rows, self.prior_size, self.notes = tuple(nodes), rows, prior_size, tuple(notes)
        self.names = tuple(node.name for node in self._nodes)
        self.levels = tuple(None if node.levels is None else tuple(node.levels) for node in self._nodes)
        self.distributions = tuple(node.distribution for node in self._nodes)
        positions = {name: position for position, name in enumerate(self.names)}
        edges = sorted((parent, node.name) for node in self._nodes for parent in node.parents)
        for parent, child in edges:
            if parent not in positions:
                raise PyscoreError(
                    f"The parent {parent!r} of {child!r} is no node. {suggestion(parent, positions)}"
                )
        self.dag = Graph(edges, self.names)
        self.parents = tuple(tuple(positions[parent] for parent in node.parents) for node in self._nodes)
        """Per node: positions in `names`."""
        for family in self._families():
            check_shape(*family)

    def _families(self) -> Iterable[tuple[Node, list[Node]]]:
        return zip(
            self._nodes, ([self._nodes[parent] for parent in own] for own in self.parents), strict=True
        )

    def log_likelihood(self, data: Any) -> float:
        """Of new rows, in total. An incomplete family is judged on its complete rows, scaled up to all."""
        statistics, totals = Statistics(as_table(data).prepare_like(self.names, self.levels)), []
        for node, (name, known, levels) in enumerate(
            zip(self.names, self.levels, statistics.levels, strict=True)
        ):
            if known and levels and (new := levels[len(known) :]):
                warn(
                    f"The model has not seen {listed(new)} in {name!r}, so it counts as a level with no rows."
                )
            with serial_blas():
                total, rows = log_likelihood(self.distributions[node], statistics, node, self.parents[node])
            if not rows:
                raise PyscoreError(f"No row is complete for {name!r} and its parents. Give some that are.")
            totals.append(total * (statistics.rows / rows))
        return math.fsum(totals)

    def sample(self, rows: int, seed: int = 0) -> "pl.DataFrame":
        """New rows drawn from the model. Discrete columns are Enums of its levels."""
        import polars as pl

        rows, random = whole_number("rows", rows, 1), np.random.default_rng(whole_number("seed", seed))
        continuous, positions = self.levels.count(None), {name: at for at, name in enumerate(self.names)}
        codes = np.empty((len(self.names) - continuous, rows), np.uint16)
        drawn = Dataset(self.names, self.levels, codes, np.empty((continuous, rows)))
        with serial_blas():
            for node in map(positions.__getitem__, self.dag.order()):
                drawn.column(node)[:] = self.distributions[node].draw(
                    parents_of(drawn, self.parents[node]), random
                )
        columns = [
            drawn.column(node)
            if levels is None
            else pl.Series(levels, dtype=pl.Enum(levels))[drawn.column(node)]
            for node, levels in enumerate(self.levels)
        ]
        return pl.DataFrame(dict(zip(self.names, columns, strict=True)))

    @property
    def nodes(self) -> "pl.DataFrame":
        """Per node: its kind of distribution, its parents, and its residual `sd` if it has just one."""
        return frame(NODES, self.node_rows)

    @property
    def coefficients(self) -> "pl.DataFrame":
        """The regressions: `given` a configuration of discrete parents, and for a `level`'s log odds."""
        return frame(COEFFICIENTS, self.coefficient_rows)

    @property
    def probabilities(self) -> "pl.DataFrame":
        """The tables, for the configurations that occur. In any other, all levels are equally likely."""
        return frame(PROBABILITIES, self.probability_rows)

    @cached_property
    def node_rows(self) -> list[Row]:
        return list(map(parameters.node_row, self._nodes))

    @cached_property
    def coefficient_rows(self) -> list[Row]:
        return [row for family in self._families() for row in parameters.coefficient_rows(*family)]

    @cached_property
    def probability_rows(self) -> list[Row]:
        return [row for family in self._families() for row in parameters.probability_rows(*family)]

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            "rows": self.rows,
            "prior_size": self.prior_size,
            "nodes": records(NODES, self.node_rows),
            "coefficients": records(COEFFICIENTS, self.coefficient_rows),
            "probabilities": records(PROBABILITIES, self.probability_rows),
            "notes": list(self.notes),
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the slopes or, if there are none, the tables or the means."""
        from pyscore._plots import plot_parameters

        slopes = [
            (f"{row[3]} → {_label(row)}", row[4])
            for row in self.coefficient_rows
            if row[3] not in (INTERCEPT, DEVIATION)
        ]
        if slopes:
            return plot_parameters(ax, "slope", sorted(slopes, key=lambda bar: -abs(bar[1])), "largest")
        if self.probability_rows:
            return plot_parameters(
                ax, "probability", [(_label(row), row[4]) for row in self.probability_rows]
            )
        return plot_parameters(
            ax, "mean", [(_label(row), row[4]) for row in self.coefficient_rows if row[3] == INTERCEPT]
        )

    def _describe(self) -> tuple[str, list[Section], tuple[str, ...]]:
        sections = []
        for header, rows in (COEFFICIENTS, self.coefficient_rows), (PROBABILITIES, self.probability_rows):
            used = {
                at: name for at, name in enumerate(header) if any(row[at] not in ("", None) for row in rows)
            }
            cells = [[_shown(name, row[at]) for at, name in used.items()] for row in rows]
            sections.append(Section(list(used.values()), cells))
        title = f"Parameters of {len(self.names):,} nodes" + f", from {self.rows:,.0f} rows" * bool(self.rows)
        return title, sections, self.notes

    def _picture(self) -> str:
        return self.dag._repr_svg_() or ""


def _label(row: Row) -> str:
    node, given, level, *_ = row
    return node + (f"={level}" if level else "") + (f" | {given}" if given else "")


def _shown(name: str, value: Any) -> Any:
    return "" if value is None else int(value) if name == "count" and value % 1 == 0 else value
