"""Our numbers beside live bnlearn's."""

import math
from typing import TYPE_CHECKING, Any

import pyscore as ps
from pyscore._display import Displayed, Section, frame, on_rows, records
from pyscore.errors import PyscoreError, held_back, whole_number
from pyscore.graph import as_graph
from pyscore.graph.edges import spelled
from pyscore.learning.unnamed import as_others_read, comparable_score, logistic_edges
from pyscore.r_wrapper.arguments import Plain, held_out_counts, plain_columns, plain_graph
from pyscore.report import GraphScore
from pyscore.scores import as_score
from pyscore.scores.base import NoCounterpart
from pyscore.scores.degenerate_gaussian import DegenerateGaussianBic
from pyscore.table import Dataset, as_table

if TYPE_CHECKING:
    import polars as pl

TOLERANCE = 1e-9  # Far above the rounding of either program, and far below any difference of definition.
_NODES = {"node": str, "pyscore": float, "converted": float, "bnlearn": float, "difference": float}
_FOLDS = {"fold": int, "pyscore": float, "bnlearn": float, "difference": float}


def scored_for_comparison(graph: ps.Graph, table: ps.Table, score: Any) -> GraphScore:
    """By default under a score that the other tool has. Whether it suits the data is beside the point."""
    table = as_others_read(table)
    score = comparable_score(table, graph) if score is None else as_score(score)
    return GraphScore(ps.Scorer(score, score.statistics(table, graph.nodes, None)), graph)


def prepare_check(data: Any, graph: Any, score: Any, folds: int | None, seed: int) -> Plain:
    """Our numbers, and the task for bnlearn if it has a counterpart."""
    if folds is None and seed != 0:
        raise PyscoreError(f"seed={seed!r} draws the folds, and there are none. Give folds too, or no seed.")
    table = as_others_read(as_table(data))
    result = scored_for_comparison(as_graph(graph), table, score)
    nodes = [[row[0], row[-1]] for row in result.node_rows]
    ours: Plain = {"score": repr(result.score), "rows": float(result.rows), "nodes": nodes}
    try:
        if not result.scorer.statistics.has_rows:
            raise NoCounterpart("bnlearn", "a covariance in place of rows")
        if edges := logistic_edges(result.scorer.statistics, result.dag):
            raise NoCounterpart(
                "bnlearn", f"a continuous parent of a discrete node, as in {spelled(edges[:1])}"
            )
        converted, arguments = result.counterpart("bnlearn")
    except NoCounterpart as lack:
        return {"ours": ours | {"lacks": str(lack)}, "task": None}
    for row, value in zip(nodes, converted.tolist(), strict=True):
        row.append(value)
    dataset = result.scorer.statistics.dataset
    counts = [dataset.units.astype(float)]
    if folds is not None:
        validated = _cross_validated(table, dataset, result.dag, whole_number("folds", folds, 2), seed)
        ours["folds"] = [[fold, loss] for fold, loss in enumerate(validated.fold_losses.tolist(), 1)]
        counts = held_out_counts(dataset, validated)
    # Plain names, because bnlearn puts some into formulas and model strings.
    dag = ps.Graph.from_indices([f"V{at}" for at in range(len(nodes))], result.dag.indices(dataset.names))
    task = {"columns": plain_columns(dataset), "counts": counts, "graph": plain_graph(dag)}
    return {"ours": ours | {"arguments": arguments}, "task": task | {"arguments": arguments}}


def _cross_validated(table: ps.Table, dataset: Dataset, dag: ps.Graph, folds: int, seed: int) -> Any:
    """With the columns read as they were scored. As in bnlearn, none is ranked or curved.

    Only a discrete table has a prior there.
    """
    discrete = [name for name, levels in zip(dataset.names, dataset.levels, strict=True) if levels]
    continuous = sorted(set(dataset.names) - set(discrete))
    with held_back():  # Scoring has already warned of the same rows.
        as_scored = ps.Table(table, discrete, continuous)
        return ps.cross_validate(
            as_scored,
            dag,
            DegenerateGaussianBic(),
            folds=folds,
            prior_size=float(not continuous),
            seed=seed,
        )


class CrossCheck(Displayed):
    """`agrees` is true only if bnlearn ran, and each number is within a relative 1e-9 of ours.

    If bnlearn has no counterpart of a setting, `lacks` says which.
    """

    def __init__(self, ours: Plain, theirs: Plain | None) -> None:
        self._score, self.rows, self.lacks = ours["score"], ours["rows"], ours.get("lacks")
        self.arguments: Plain = ours.get("arguments", {})
        """What bnlearn's `score()` was given."""
        self.version: str | None = theirs["version"] if theirs else None
        self.node_rows = [(*row, None, None, None) for row in ours["nodes"]]
        self.fold_rows: list[tuple[Any, ...]] = []
        if theirs:
            self.node_rows = _beside(ours["nodes"], theirs["nodes"])
            self.fold_rows = _beside(ours.get("folds", []), theirs["folds"])
        self.agrees = bool(theirs) and all(map(_close, self.node_rows + self.fold_rows))

    @property
    def nodes(self) -> "pl.DataFrame":
        """Per node: our value, that value on bnlearn's scale, bnlearn's, and the difference."""
        return frame(_NODES, self.node_rows)

    @property
    def folds(self) -> "pl.DataFrame":
        """Per fold, if `folds` was given: our loss, bnlearn's, and the difference."""
        return frame(_FOLDS, self.fold_rows)

    def to_dict(self) -> Plain:
        """Plain values, ready for JSON."""
        return {
            "agrees": self.agrees,
            "lacks": self.lacks,
            "rows": self.rows,
            "version": self.version,
            "arguments": self.arguments,
            "nodes": records(_NODES, self.node_rows),
            "folds": records(_FOLDS, self.fold_rows),
        }

    def _describe(self) -> tuple[str, list[Section], list[str]]:
        if self.lacks:
            return f"{self._score} was not compared with bnlearn", [], [self.lacks]

        def shown(rows: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
            return [(*row[:-1], "no value" if row[-1] is None else f"{row[-1]:+.1e}") for row in rows]

        title = f"{self._score} {'agrees' if self.agrees else 'DOES NOT AGREE'} with bnlearn {self.version}"
        title += on_rows(self.rows)
        sections = [
            Section(list(_NODES), shown(self.node_rows)),
            Section(list(_FOLDS), shown(self.fold_rows)),
        ]
        given = ", ".join(f"{name} = {value!r}" for name, value in self.arguments.items())
        notes = [f"bnlearn was given {given}."]
        if any(row[-1] is None for row in self.node_rows + self.fold_rows):
            notes.append(
                "Some loss or score is not finite, as when a fold holds a configuration too rare to fit."
            )
        return title, sections, notes


def _beside(ours: list[list[Any]], theirs: list[float]) -> list[tuple[Any, ...]]:
    """Our rows, each with bnlearn's value and the difference from it, or None where either has no number."""
    return [
        (*row, value, row[-1] - value) if math.isfinite(row[-1] - value) else (*row, None, None)
        for row, value in zip(ours, theirs, strict=True)
    ]


def _close(row: tuple[Any, ...]) -> bool:
    *_, theirs, difference = row
    return theirs is not None and abs(difference) <= TOLERANCE * max(1, abs(theirs))
