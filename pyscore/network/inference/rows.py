"""Predicting and imputing many rows. They are solved in chunks of a fixed size, whatever the threads."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from pyscore._work import Job
from pyscore.errors import PyscoreError, listed, suggestion, warn
from pyscore.network.inference.groups import Cases, grouped
from pyscore.network.inference.network import Network
from pyscore.network.inference.posterior import Posterior
from pyscore.network.inference.queries import position_of
from pyscore.network.inference.sampling import FEW, Sampling
from pyscore.network.inference.solving import (
    OVERFLOW,
    impossibility,
    solve,
    strayed,
    unsolved,
    warn_of_strays,
)
from pyscore.table import Dataset, Table, as_table

if TYPE_CHECKING:
    import polars as pl

Result = TypeVar("Result")
_CHUNK_ROWS, _CHUNK_CELLS = 1024, 2**18


class Columns(NamedTuple):
    """Rows, by the model's nodes. A missing value is NaN, or the level count of its column."""

    cells: Sequence[np.ndarray | None]  # None for an absent column
    levels: Sequence[Sequence[str] | None]
    places: np.ndarray  # where each row stood in the user's table

    @classmethod
    def of(cls, dataset: Dataset) -> "Columns":
        return cls([dataset.column(at) for at in range(len(dataset.names))], dataset.levels, dataset.places)

    @property
    def length(self) -> int:
        return len(self.places)

    def block(self, rows: slice) -> np.ndarray:
        """A (row, node) array, with NaN for whatever is unknown."""
        block = np.empty((len(self.cells), rows.stop - rows.start))
        for out, cells in zip(block, self.cells, strict=True):
            out[:] = np.nan if cells is None else cells[rows]
        block[block == [[np.nan if own is None else len(own)] for own in self.levels]] = np.nan
        return np.ascontiguousarray(block.T)


def chunks(columns: Columns) -> list[slice]:
    step = max(min(_CHUNK_ROWS, _CHUNK_CELLS // len(columns.cells)), 1)
    return [slice(start, min(start + step, columns.length)) for start in range(0, columns.length, step)]


def solve_rows(
    network: Network,
    columns: Columns,
    wanted: np.ndarray,
    sampling: Sampling,
    summary: Callable[[slice, Cases, Posterior], Result],
) -> list[Result]:
    """A summary of each chunk's posterior. With no node wanted, it holds the evidence of whole rows."""
    new_levels = any(
        len(own or ()) > size for own, size in zip(columns.levels, network.layout.sizes, strict=True)
    )
    effective, strays = np.empty(columns.length), set[str]()

    def work(rows: slice) -> Result:
        cases = grouped(network, columns.block(rows), wanted, not wanted.any())
        own = sampling._replace(seed=(*sampling.seed, rows.start))
        posterior = solve(network, cases, wanted, own, new_levels)
        if not network.tabular:
            _refuse_overflow(cases, posterior, columns.places[rows])
        effective[rows] = posterior.effective
        strays.update(strayed(network, cases, posterior))
        job.steps[0] += len(cases.cells)
        return summary(rows, cases, posterior)

    with Job("Inferring", columns.length, "row") as job:
        results = job.map(work, chunks(columns))
    warn_of_strays(strays)
    if few := int((effective < FEW).sum()):
        warn(
            f"Few samples carry the weight in {few:,} of {columns.length:,} rows, whose answers are rough. "
            f"In the worst they are worth about {effective.min():.0f}. "
            "Such rows are unlikely under the model, or lack much. Check them, or raise samples=."
        )
    return results


def predict(network: Network, rows: Any, target: Any, sampling: Sampling) -> "pl.DataFrame":
    import polars as pl

    at = position_of(network, target)
    found = predicted_cells(network, as_table(rows), at, sampling)
    name, levels, beliefs = network.names[at], network.nodes[at].levels, found[1:-1]
    if levels is None:
        answers = {name: found[0], f"{name}_sd": np.sqrt(beliefs[1])}
    else:
        answers = {name: _labelled(levels, found[0])}
        answers |= {f"{name}={level}": chances for level, chances in zip(levels, beliefs, strict=True)}
    return pl.DataFrame(answers | {f"{name}_error": found[-1]})


def predicted_cells(network: Network, table: Table, at: int, sampling: Sampling) -> np.ndarray:
    """A column for each row: the prediction; the probabilities, or the mean and variance; and the error."""
    columns = _read(network, table, at)

    def summary(rows: slice, cases: Cases, posterior: Posterior) -> np.ndarray:
        _refuse_impossible(network, rows, cases, posterior)
        posterior.fill(cases.cells, network.layout.sizes)
        return np.vstack([cases.cells[:, at], posterior.of(at).T, posterior.errors[:, at]])

    return np.hstack(solve_rows(network, columns, np.arange(len(network.nodes)) == at, sampling, summary))


def impute(network: Network, rows: Any, sampling: Sampling) -> "pl.DataFrame":
    import polars as pl

    table = as_table(rows)
    cells = imputed_cells(network, table, sampling)
    found = {
        node.name: pl.Series(own) if node.levels is None else _labelled(node.levels, own)
        for node, own in zip(network.nodes, cells, strict=True)
    }
    continuous = {node.name for node in network.nodes if node.levels is None}
    for name, given in table.series([name for name in table.names if name not in continuous]).items():
        found[name] = _typed_like(found[name], given) if name in found else given
    return pl.DataFrame({name: found[name] for name in [*table.names, *network.names] if name in found})


def imputed_cells(network: Network, table: Table, sampling: Sampling) -> np.ndarray:
    """A (node, row) array of values and codes. R takes it as it is, since polars hangs in a forked worker."""
    columns, sizes = _read(network, table), network.layout.sizes

    def filled(rows: slice, cases: Cases, posterior: Posterior) -> np.ndarray:
        _refuse_impossible(network, rows, cases, posterior)
        posterior.fill(cases.cells, sizes)
        return cases.cells.T

    return np.hstack(solve_rows(network, columns, np.ones(len(sizes), bool), sampling, filled))


def _labelled(levels: Sequence[str], codes: np.ndarray) -> Any:
    import polars as pl

    return pl.Series(levels, dtype=pl.Enum(levels)).gather(codes.astype(np.uint32))


def _typed_like(labels: "pl.Series", given: "pl.Series") -> "pl.Series":
    """Levels that were given as numbers or as truth values go back as such, if they all can."""
    import polars as pl

    if given.dtype == pl.Boolean:
        typed = labels.cast(str).replace_strict({"False": False, "True": True}, default=None)
    elif given.dtype.is_numeric():
        typed = labels.cast(str).cast(given.dtype, strict=False)
    else:
        return labels
    return labels if typed.has_nulls() else typed


def _read(network: Network, table: Table, target: int | None = None) -> Columns:
    """The table's columns that the model has, but for the target, which is not even read."""
    present = set(table.names)
    if present.isdisjoint(network.names):
        raise PyscoreError(
            f"The table has none of the model's variables, which are {listed(network.names)}. "
            f"Its columns are {listed(table.names)}. Give them the model's names."
        )
    _warn_of_misspellings(network, table)
    nodes = [node for at, node in enumerate(network.nodes) if node.name in present and at != target]
    variables = table.read_like([node.name for node in nodes], [node.levels for node in nodes])
    cells: list[np.ndarray | None] = [None] * len(network.nodes)
    for node, variable in zip(nodes, variables, strict=True):
        if node.levels and variable.levels and len(variable.levels) > len(node.levels):
            row = int(
                np.argmax((variable.cells >= len(node.levels)) & (variable.cells < len(variable.levels)))
            )
            level = variable.levels[variable.cells[row]]
            raise PyscoreError(
                f"Column {node.name!r} holds {level!r} in row {row + 1:,}, and the model has no such level. "
                f"{suggestion(level, node.levels)} To take it as missing, use "
                f"Table(..., missing_values=[{level!r}])."
            )
        cells[network.positions[node.name]] = variable.cells
    return Columns(cells, [node.levels for node in network.nodes], np.arange(table.length))


def _warn_of_misspellings(network: Network, table: Table) -> None:
    """An absent column is no error, so one that differs in case or spacing would be lost without a word."""

    def plain(name: str) -> str:
        return "".join(filter(str.isalnum, name.casefold()))

    present = set(table.names)
    extra = {plain(name): name for name in table.names if name not in network.positions}
    for name in network.names:
        if name not in present and plain(name) in extra:
            warn(
                f"The table lacks {name!r}, and its {extra[plain(name)]!r} is not used. "
                "Rename it if they are one."
            )


def _refuse_overflow(cases: Cases, posterior: Posterior, places: np.ndarray) -> None:
    lost = unsolved(cases, posterior).any(axis=1) | ~np.isfinite(posterior.beliefs).all(axis=1)
    if lost.any():
        raise PyscoreError(f"Row {places[lost.argmax()] + 1:,} {OVERFLOW}")


def _refuse_impossible(network: Network, rows: slice, cases: Cases, posterior: Posterior) -> None:
    if (impossible := posterior.log_evidence == -np.inf).any():
        row = int(impossible.any(axis=1).argmax())
        raise PyscoreError(
            f"Row {rows.start + row + 1:,} cannot occur: {impossibility(network, cases, posterior, row)}. "
            "Correct the row, or fit the model with a prior_size above 0."
        )
