"""A DAG with fitted parameters."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from pyscore._display import Section
from pyscore._work import Job, serial_blas
from pyscore.errors import PyscoreError, listed, warn
from pyscore.graph import Graph, as_graph
from pyscore.graph.edges import parent_lists
from pyscore.learning import whole_number
from pyscore.stats.statistics import Statistics
from pyscore.table import as_table
from pyscore.validation.continuous import Gaussian, Line, Predictors
from pyscore.validation.discrete import Logistic, Multinomial
from pyscore.validation.families import by_kind
from pyscore.validation.nodes import checked_prior, fit_node, log_densities, summed_loss
from pyscore.validation.results import Result, frame, records
from pyscore.validation.samples import graph_statistics

if TYPE_CHECKING:
    import polars as pl

_KINDS = {Gaussian: "gaussian", Multinomial: "table", Logistic: "logistic"}
_NODES = {"node": str, "kind": str, "parents": list[str], "sd": float}
_COEFFICIENTS = {"node": str, "given": str, "level": str, "term": str, "estimate": float}
_PROBABILITIES = {"node": str, "given": str, "level": str, "count": float, "probability": float}
INTERCEPT, DEVIATION, OTHERWISE = "(intercept)", "(sd)", "(otherwise)"
Row = tuple[Any, ...]


def fit(data: Any, graph: Any, prior_size: float = 1.0) -> "Model":
    """Fit the parameters of a DAG, or of a CPDAG through a consistent DAG, on the graph's columns.

    prior_size: the weight, in rows, of the uniform prior of a discrete node. 0 is maximum likelihood.
    """
    prior_size = checked_prior(prior_size)
    return Model(*graph_statistics(as_table(data), as_graph(graph)), prior_size)


class Model(Result):
    """`coefficients` and `probabilities` are the parameters of `dag`."""

    def __init__(self, statistics: Statistics, dag: Graph, notes: tuple[str, ...], prior_size: float) -> None:
        self.dag, self.prior_size, self.rows = dag, prior_size, statistics.dataset.rows
        self.names, self.levels = statistics.names, statistics.levels
        self._parents = parent_lists(len(self.names), dag.indices(self.names))
        with serial_blas(), Job("Fitting", len(self.names), "node") as job:
            self._fitted: list[Any] = []
            for node, parents in enumerate(self._parents):
                job.watch()
                self._fitted.append(fit_node(statistics, node, parents, prior_size))
                job.steps[0] += 1
        self.notes = statistics.notes + notes

    def log_likelihood(self, data: Any) -> float:
        """Of new rows, in total. A family with gaps is judged on its complete rows, scaled up to all."""
        dataset = as_table(data).prepare_like(self.names, self.levels)
        totals = []
        for node, (name, known, levels) in enumerate(
            zip(self.names, self.levels, dataset.levels, strict=True)
        ):
            if known and levels and (new := levels[len(known) :]):
                warn(
                    f"The model has not seen {listed(new)} in {name!r}, so it counts as a level with no rows."
                )
            with serial_blas():
                logs = log_densities(self._fitted[node], dataset, node, self._parents[node])
            loss, rows = summed_loss(logs, dataset)
            if not rows:
                raise PyscoreError(f"No row is complete for {name!r} and its parents. Give some that are.")
            totals.append(-loss * (dataset.rows / rows))
        return math.fsum(totals)

    def sample(self, rows: int, seed: int = 0) -> "pl.DataFrame":
        """New rows drawn from the model. Discrete columns are Enums of the fitted levels."""
        import polars as pl

        rows, random = whole_number("rows", rows, 1), np.random.default_rng(whole_number("seed", seed))
        position = {name: at for at, name in enumerate(self.names)}
        drawn: dict[int, np.ndarray] = {}

        def stacked(parents: list[int], kind: type) -> np.ndarray:
            return np.array([drawn[parent] for parent in parents], kind).reshape(-1, rows)

        with serial_blas():
            for node in map(position.__getitem__, Graph(sorted(self.dag.edges), self.names).order()):
                groups, inputs = by_kind(self.levels, self._parents[node])
                drawn[node] = self._fitted[node].draw(stacked(groups, int), stacked(inputs, float), random)
        return pl.DataFrame(
            {
                name: drawn[node]
                if levels is None
                else pl.Series(levels, dtype=pl.Enum(levels)).gather(drawn[node])
                for node, (name, levels) in enumerate(zip(self.names, self.levels, strict=True))
            }
        )

    @property
    def nodes(self) -> "pl.DataFrame":
        """Per node: its kind of distribution, its parents, and its residual `sd` if it has just one."""
        return frame(_NODES, self.node_rows)

    @property
    def coefficients(self) -> "pl.DataFrame":
        """The regressions: `given` a configuration of discrete parents, and for a `level`'s log odds."""
        return frame(_COEFFICIENTS, self.coefficient_rows)

    @property
    def probabilities(self) -> "pl.DataFrame":
        """The tables, for the configurations that occur. In any other, all levels are equally likely."""
        return frame(_PROBABILITIES, self.probability_rows)

    @cached_property
    def node_rows(self) -> list[Row]:
        return [
            (
                name,
                _KINDS[type(fitted)],
                [self.names[parent] for parent in parents],
                math.sqrt(fitted.pooled.variance)
                if isinstance(fitted, Gaussian) and not fitted.lines
                else None,
            )
            for name, parents, fitted in zip(self.names, self._parents, self._fitted, strict=True)
        ]

    @cached_property
    def coefficient_rows(self) -> list[Row]:
        return [
            (name, given, level, term, float(estimate))
            for node, name in enumerate(self.names)
            for given, level, terms, estimates in self._regressions(node)
            for term, estimate in zip([INTERCEPT, *terms], estimates, strict=True)
        ]

    @cached_property
    def probability_rows(self) -> list[Row]:
        return [
            (self.names[node], given, *cell)
            for node, fitted in enumerate(self._fitted)
            if isinstance(fitted, Multinomial)
            for given, counts, chances in zip(self._given(node), *fitted.table(), strict=True)
            for cell in zip(self.levels[node] or (), counts.tolist(), chances.tolist(), strict=True)
        ]

    def _regressions(self, node: int) -> Iterator[tuple[str, str | None, list[str], Any]]:
        fitted = self._fitted[node]
        if isinstance(fitted, Multinomial):
            return
        terms = self._terms(node, fitted.predictors)
        if isinstance(fitted, Logistic):
            for level, estimates in zip((self.levels[node] or ())[1:], fitted.coefficients(), strict=True):
                yield "", level, terms, estimates
            return
        lines: dict[str, Line] = dict(zip(self._given(node), fitted.lines, strict=True))
        groups, _ = by_kind(self.levels, self._parents[node])
        if not lines or len(lines) < math.prod(len(self.levels[parent] or ()) for parent in groups):
            lines[OTHERWISE if lines else ""] = fitted.pooled
        for given, line in lines.items():
            estimates = [line.intercept, *line.slopes, math.sqrt(line.variance)]
            yield given, None, [*terms[: len(line.slopes)], DEVIATION], estimates

    def _terms(self, node: int, predictors: Predictors) -> list[str]:
        groups, inputs = by_kind(self.levels, self._parents[node])
        return [self.names[parent] for parent in inputs] + [
            self._label(parent, code)
            for parent, codes in zip(groups, predictors.indicated, strict=True)
            for code in codes
        ]

    def _given(self, node: int) -> list[str]:
        groups, _ = by_kind(self.levels, self._parents[node])
        return [
            ", ".join(map(self._label, groups, codes))
            for codes in self._fitted[node].configurations.T.tolist()
        ]

    def _label(self, variable: int, code: int) -> str:
        return f"{self.names[variable]}={(self.levels[variable] or ())[code]}"

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            "rows": self.rows,
            "prior_size": self.prior_size,
            "nodes": records(_NODES, self.node_rows),
            "coefficients": records(_COEFFICIENTS, self.coefficient_rows),
            "probabilities": records(_PROBABILITIES, self.probability_rows),
            "notes": list(self.notes),
        }

    def _describe(self) -> tuple[str, list[Section], tuple[str, ...]]:
        sections = []
        for header, rows in (_COEFFICIENTS, self.coefficient_rows), (_PROBABILITIES, self.probability_rows):
            used = [at for at in range(len(header)) if at > 2 or any(row[at] for row in rows)]
            cells = [[_shown(name, row[at]) for at, name in enumerate(header) if at in used] for row in rows]
            sections.append(Section([name for at, name in enumerate(header) if at in used], cells))
        title = f"Parameters of {len(self.names):,} nodes, from {self.rows:,.0f} rows"
        return title, sections, self.notes

    def _picture(self) -> str:
        return self.dag._repr_svg_() or ""


def _shown(name: str, value: Any) -> Any:
    return "" if value is None else int(value) if name == "count" and value % 1 == 0 else value
