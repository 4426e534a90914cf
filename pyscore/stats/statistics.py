"""All that scores ask of one table, each piece computed when first needed and then kept."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from pyscore._work import check_executor, serial_blas
from pyscore.errors import PyscoreError, listed, warn
from pyscore.stats.counts import Counts
from pyscore.stats.em import em_moments
from pyscore.stats.moments import Moments, centre, design, moments_of, widths_of
from pyscore.stats.standard import Standard, standard_of
from pyscore.stats.streamed import stream_counts, stream_moments
from pyscore.table import Covariance, Dataset, Stream, Table
from pyscore.table.dataset import Missing, Reading

MOST_STORED_COLUMNS = 20_000
Levels = tuple[tuple[str, ...] | None, ...]
Value = TypeVar("Value")

_by_table: WeakKeyDictionary[Table, dict[int, "Statistics"]] = WeakKeyDictionary()


class _kept(Generic[Value]):
    """`cached_property` without the lock that, in Python 3.11, all instances and so all folds share."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        return vars(instance).setdefault(self._compute.__name__, self._compute(instance))


class Statistics:
    """Any number of scores and threads can share one. `executor` reduces the parts of a stream."""

    def __init__(self, source: Dataset | Stream | Covariance, executor: Any = None) -> None:
        self.source, self._executor = source, executor
        self.names: tuple[str, ...] = source.names
        self.levels: Levels = source.levels
        self.notes: tuple[str, ...] = source.notes
        self.discrete = np.array([levels is not None for levels in self.levels], bool)
        self.widths = widths_of(self.levels)
        if isinstance(source, Covariance):
            zeros = np.zeros(len(self.names))
            self.moments = Moments(source.rows, zeros, zeros, source.matrix * (source.rows - 1))

    @classmethod
    def of(
        cls, table: Table, reading: Reading, columns: Sequence[str] | None, reader: str, executor: Any = None
    ) -> "Statistics":
        """The statistics of a table's columns, which live as long as the table does."""
        check_executor(executor)
        source = table.prepare(reading, columns, reader, stream=True)
        if executor is not None and not isinstance(source, Stream):
            warn("The executor was not used: it is for Parquet files and LazyFrames that are streamed.")
        return _by_table.setdefault(table, {}).setdefault(id(source), cls(source, executor))

    def with_moments(self, moments: Moments) -> "Statistics":
        """The same columns over other rows, such as a training fold, of which only moments are known."""
        other = Statistics(self.source)
        other.source, other.moments, other.notes = None, moments, ()  # type: ignore[assignment]
        return other

    @property
    def has_rows(self) -> bool:
        return isinstance(self.source, Dataset | Stream)

    @property
    def missing(self) -> Missing:
        """How gaps are treated; "drop" if there are none."""
        return "drop" if getattr(self.source, "missing", "drop") == "drop" else self.dataset.missing

    @_kept
    def rows(self) -> float:
        """The sample size N."""
        streamed = isinstance(self.source, Stream) and self.missing == "drop" and not self.discrete.all()
        return self.moments.rows if streamed or not self.has_rows else self.dataset.rows

    @_kept
    def dataset(self) -> Dataset:
        if isinstance(self.source, Dataset):
            return self.source
        if not isinstance(self.source, Stream):
            raise PyscoreError("This needs the rows themselves, and a covariance has none. Give the table.")
        reducible = self._executor is not None and self.discrete.all() and self.source.missing == "drop"
        dataset = stream_counts(self.source, self._executor) if reducible else self.source.collect()
        self.notes = dataset.notes
        return dataset

    @_kept
    def counts(self) -> Counts:
        return Counts(self.dataset)

    @_kept
    def moments(self) -> Moments:
        """Of the design columns: under missing="em" estimated, and otherwise of rows without gaps."""
        if self.widths.sum() > MOST_STORED_COLUMNS:
            raise PyscoreError(
                f"A covariance of {self.widths.sum():,} columns, counting each level as one, is past the "
                f"limit of {MOST_STORED_COLUMNS:,}. Leave columns out or merge levels. Under SemBic, "
                "precompute_covariances=False needs no covariance."
            )
        if self.missing != "drop":
            moments, notes = em_moments(design(self.dataset, slice(None)), self.weights)
            self.notes += tuple(notes)
            for note in notes:
                warn(note)
        elif isinstance(self.source, Stream):
            moments, self.notes = stream_moments(self.source, self._executor)
        else:
            moments = moments_of(self.dataset)
        return moments

    def deviation(self, variable: int) -> float:
        """The standard deviation of a continuous variable without gaps."""
        if isinstance(self.source, Dataset):
            return float(self.source.values[self.source.slots[variable]].std())
        column = self.widths[:variable].sum()
        return float(np.sqrt(self.moments.scatter[column, column] / self.rows))

    @property
    def weights(self) -> np.ndarray:
        return (
            np.ones(self.dataset.length) if self.dataset.weights is None else np.array(self.dataset.weights)
        )

    @_kept
    def correlations(self) -> tuple[Standard, np.ndarray]:
        moments = self.moments
        variance = moments.scatter.diagonal() / moments.rows
        self._check_range(variance, moments.offset)
        with serial_blas():
            standard = standard_of(variance, moments.mean, self.widths, self.discrete, moments.scatter)
            return standard, standard.correlations(moments)

    @_kept
    def unit_columns(self) -> tuple[Standard, np.ndarray]:
        """Centred columns of length 1, whose products are the correlations."""
        standard, block = self._standardised()
        block /= np.sqrt(self.rows)
        return standard, block

    def _standardised(self) -> tuple[Standard, np.ndarray]:
        """Columns of mean 0 and variance 1, with each row times the root of its weight."""
        block = design(self.dataset, slice(None))
        rows, origin, offset = centre(block, self.dataset.weights)
        variance = np.einsum("ij,ij->i", block, block) / rows
        self._check_range(variance, offset)
        standard = standard_of(variance, origin + offset, self.widths, self.discrete)
        return standard, standard.apply(block)

    @_kept
    def continuous(self) -> "Statistics":
        """The statistics of the continuous columns alone."""
        names = tuple(name for name, levels in zip(self.names, self.levels, strict=True) if levels is None)
        return Statistics(
            replace(self.dataset, names=names, levels=(None,) * len(names), codes=self.dataset.codes[:0])
        )

    @_kept
    def standard_rows(self) -> tuple[Standard, np.ndarray]:
        """Columns of mean 0 and variance 1 with NaN for gaps, for scores that go back to the rows."""
        if self.missing == "drop" and self.dataset.weights is None:
            return self._standardised()
        block, weights = design(self.dataset, slice(None)), self.weights
        origin, offset, variance = np.empty((3, len(block)))
        with np.errstate(over="ignore", invalid="ignore"):
            for position, column in enumerate(block):
                seen = ~np.isnan(column)
                origin[position] = column[seen.argmax()]
                column -= origin[position]
                offset[position] = np.average(column[seen], weights=weights[seen])
                column -= offset[position]
                variance[position] = np.average(column[seen] ** 2, weights=weights[seen])
        self._check_range(variance, offset)
        standard = standard_of(variance, origin + offset, self.widths, self.discrete)
        return standard, standard.apply(block)

    def _check_range(self, variance: np.ndarray, offset: np.ndarray) -> None:
        if self.rows < 2:
            raise PyscoreError(f"A variance needs at least 2 rows, and there is {self.rows:g}. Give more.")
        beyond = ~(variance < 1e290) | ((variance < 1e-290) & (offset != 0))
        if beyond.any():
            names = np.repeat(self.names, self.widths)[beyond].tolist()
            raise PyscoreError(
                f"The values of {listed(names)} are too large or too small to square. Rescale them."
            )
