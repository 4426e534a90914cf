"""Our numbers beside live bnlearn's."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

import pyscore as ps
from pyscore._display import Displayed, Section, on_rows
from pyscore.errors import PyscoreError, held_back
from pyscore.learning import whole_number
from pyscore.r_wrapper.arguments import Plain, plain_columns, plain_graph
from pyscore.scores.base import NoCounterpart
from pyscore.table import Dataset, as_table

if TYPE_CHECKING:
    import polars as pl

TOLERANCE = 1e-9
_NODE_COLUMNS = ("node", "pyscore", "converted", "bnlearn", "difference")
_FOLD_COLUMNS = ("fold", "pyscore", "bnlearn", "difference")


def pose(data: Any, graph: Any, score: Any, folds: int | None, seed: int) -> Plain:
    """Our numbers, and the task for bnlearn if it has a counterpart."""
    if folds is None and seed != 0:
        raise PyscoreError(f"seed={seed!r} draws the folds, and there are none. Give folds too, or no seed.")
    table = as_table(data)
    result = ps.score_graph(table, graph, score)
    scores = {row[0]: row[-1] for row in result.node_rows}
    ours: Plain = {
        "score": repr(result.score),
        "rows": float(result.rows),
        "nodes": [[name, value] for name, value in scores.items()],
    }
    try:
        if not result.scorer.statistics.has_rows:
            raise NoCounterpart("bnlearn", "a covariance in place of rows")
        converted, arguments = result.counterpart("bnlearn")
    except NoCounterpart as lack:
        return {"ours": ours | {"lacks": str(lack)}, "task": None}
    for row, value in zip(ours["nodes"], converted.tolist(), strict=True):
        row.append(value)
    dataset = result.scorer.statistics.dataset
    if folds is None:
        task = _task(dataset, result.dag, _repeated(np.arange(dataset.length), dataset.weights))
    else:
        ours["folds"], task = _folded(table, dataset, result.dag, whole_number("folds", folds, 2), seed)
    return {"ours": ours | {"arguments": arguments}, "task": task | {"arguments": arguments}}


def _folded(
    table: ps.Table, dataset: Dataset, dag: ps.Graph, folds: int, seed: int
) -> tuple[list[Any], Plain]:
    """Our loss on each fold, and a task whose rows come fold after fold."""
    discrete = [
        name for name, levels in zip(dataset.names, dataset.levels, strict=True) if levels is not None
    ]
    as_scored = ps.Table(table, discrete, sorted(set(dataset.names) - set(discrete)))
    # bnlearn has a prior only for wholly discrete networks.
    bayes = len(discrete) == len(dataset.names)
    with held_back():  # Scoring has already warned of the same rows.
        result = ps.cross_validate(as_scored, dag, folds=folds, prior_size=float(bayes), seed=seed)
    positions = np.arange(dataset.length) if dataset.positions is None else dataset.positions
    held = [
        _repeated(positions.searchsorted(rows), weights)
        for rows, weights in zip(result.held_out, result.held_out_weights, strict=True)
    ]
    fit: Plain = (
        {"fit": "bayes", "fit_arguments": {"iss": 1.0}} if bayes else {"fit": None, "fit_arguments": {}}
    )
    task = _task(dataset, dag, np.concatenate(held)) | fit | {"sizes": list(map(len, held))}
    return [[fold, loss] for fold, loss in enumerate(result.fold_losses.tolist(), 1)], task


def _repeated(rows: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    return rows if weights is None else rows.repeat(weights.astype(np.int64))


def _task(dataset: Dataset, dag: ps.Graph, rows: np.ndarray) -> Plain:
    """These rows as bnlearn takes them: complete, unweighted, and factors or doubles."""
    columns = plain_columns(dataset, rows)
    # Plain names, because bnlearn puts some into formulas and model strings.
    names = [f"V{at}" for at in range(len(columns))]
    return {
        "columns": columns,
        "graph": plain_graph(ps.Graph.from_indices(names, dag.indices(dataset.names))),
    }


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
        return _frame(self.node_rows, _NODE_COLUMNS, str)

    @property
    def folds(self) -> "pl.DataFrame":
        """Per fold, if `folds` was given: our loss, bnlearn's, and the difference."""
        return _frame(self.fold_rows, _FOLD_COLUMNS, int)

    def to_dict(self) -> Plain:
        """Plain values, ready for JSON."""

        def records(rows: list[tuple[Any, ...]], columns: tuple[str, ...]) -> list[Plain]:
            return [dict(zip(columns, row, strict=True)) for row in rows]

        return {
            "agrees": self.agrees,
            "lacks": self.lacks,
            "rows": self.rows,
            "version": self.version,
            "arguments": self.arguments,
            "nodes": records(self.node_rows, _NODE_COLUMNS),
            "folds": records(self.fold_rows, _FOLD_COLUMNS),
        }

    def _describe(self) -> tuple[str, list[Section], list[str]]:
        if self.lacks:
            return f"{self._score} was not compared with bnlearn", [], [self.lacks]

        def shown(rows: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
            return [(*row[:-1], "no value" if row[-1] is None else f"{row[-1]:+.1e}") for row in rows]

        title = f"{self._score} {'agrees' if self.agrees else 'DOES NOT AGREE'} with bnlearn {self.version}"
        title += on_rows(self.rows)
        sections = [
            Section(_NODE_COLUMNS, shown(self.node_rows)),
            Section(_FOLD_COLUMNS, shown(self.fold_rows)),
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


def _frame(rows: list[tuple[Any, ...]], columns: tuple[str, ...], label: type) -> "pl.DataFrame":
    import polars as pl

    return pl.DataFrame(rows, {columns[0]: label} | dict.fromkeys(columns[1:], float), orient="row")
