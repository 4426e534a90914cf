"""All that scores ask of one table, each piece computed when first needed and then kept."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from pyscore._work import check_executor, serial_blas
from pyscore.errors import PyscoreError, warn
from pyscore.stats.cached import cached
from pyscore.stats.contingency import Contingency, NumberedFamily
from pyscore.stats.counts import Counts
from pyscore.stats.em import check_width, em_moments
from pyscore.stats.moments import Moments, moments_of, widths_of
from pyscore.stats.outliers import Bulk, Fences, bulk_of, fences_of
from pyscore.stats.recoding import Recoding
from pyscore.stats.standardiser import Standardiser, check_range, standardised, standardiser_of
from pyscore.stats.streamed import Summary, by_chunk, stream_counts, summarise
from pyscore.stats.survey import (
    SAMPLE_CELLS,
    SCREENING_CELLS,
    observed_together,
    ranges_of,
    sample_rows,
    stacked,
    thinned,
)
from pyscore.table import Covariance, Dataset, Stream, Table
from pyscore.table.dataset import Reading
from pyscore.table.missing import Missing

MOST_STORED_COLUMNS = 20_000  # whose covariance takes 3.2 GB
MOST_INDICATED_LEVELS = 100  # A regression takes time cubic in its columns, so rarer levels may share one.
Levels = tuple[tuple[str, ...] | None, ...]
Value = TypeVar("Value")

_by_table: WeakKeyDictionary[Table, dict[tuple[int, int], "Statistics"]] = WeakKeyDictionary()


class Statistics:
    """Any number of scores and threads can share one. `executor` reduces the parts of a stream.

    For some rows, see `subset`, and for transformed or expanded columns, the module `derived`.
    """

    def __init__(self, source: Dataset | Stream | Covariance, executor: Any = None) -> None:
        self._source, self._executor = source, executor
        self.names: tuple[str, ...] = source.names
        self.levels: Levels = source.levels
        self.discrete = np.array([levels is not None for levels in self.levels], bool)
        self.widths = widths_of(self.levels)
        self.has_rows = not isinstance(source, Covariance)
        self.is_streamed = isinstance(source, Stream)
        self.has_sampling_weights = not isinstance(source, Covariance) and source.weight_kind == "sampling"
        self.order = getattr(source, "order", ("none",) * len(self.names))
        self.declared = getattr(source, "declared", (False,) * len(self.names))
        self.recoding = Recoding()
        """What was done to the table's own rows and columns to give these."""
        self._remembered: dict[Hashable, Any] = {}

    @classmethod
    def of(
        cls, table: Table, reading: Reading, columns: Sequence[str] | None, reader: str, executor: Any = None
    ) -> "Statistics":
        """The statistics of a table's columns, which live as long as the table does."""
        check_executor(executor)
        source = table.prepare(reading, columns, reader, stream=True)
        if executor is not None and not isinstance(source, Stream):
            warn("The executor was not used: it is for Parquet files and LazyFrames that are streamed.")
        return _by_table.setdefault(table, {}).setdefault((id(source), id(executor)), cls(source, executor))

    def subset(self, rows: np.ndarray, units: np.ndarray | None = None) -> "Statistics":
        """The statistics of some rows, or of so many units from each, with the levels of the whole table."""
        return Statistics(self.dataset.take(rows, units))

    def derived(self, change: Callable[[Dataset], Dataset], notes: Sequence[str] = ()) -> "Statistics":
        """Of the table as changed by a function that treats each row by itself."""
        source, notes = self._source, (*self._reading_notes, *notes)
        if not isinstance(source, Stream):
            return Statistics(replace(change(self.dataset), notes=notes))
        sample = replace(change(self.sample()), notes=notes)
        other = Statistics(source.changed(change, sample), self._executor)
        other._stream_sample = sample
        return other

    def remembered(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Something that is computed from these statistics, kept as long as they are."""
        return (
            self._remembered[key] if key in self._remembered else self._remembered.setdefault(key, compute())
        )

    def by_chunk(self, function: Callable[[Dataset], Value]) -> list[Value]:
        """A function of all the rows, or of each chunk of a stream."""
        source = self._source
        return (
            by_chunk(function, source, self._executor)
            if isinstance(source, Stream)
            else [function(self.dataset)]
        )

    @property
    def length(self) -> int:
        """The number of stored rows. For a stream, it is that before any is dropped."""
        return (self._source if isinstance(self._source, Stream) else self.dataset).length

    def sample(self, cells: int | None = None) -> Dataset:
        """Evenly spread rows of about so many cells. By default, that is all of an ordinary table."""
        rows = self._stream_sample if isinstance(self._source, Stream) else self.dataset
        share = sample_rows(cells or SAMPLE_CELLS, len(self.names)) / self.length
        return self.remembered((thinned, cells), lambda: thinned(rows, share))

    @cached
    def _stream_sample(self) -> Dataset:
        return replace(stacked(self._summary[0].sample), missing=self.missing)

    @cached
    def ranges(self) -> np.ndarray:
        """(2, column): the lowest and the highest value."""
        return self._summary[0].ranges if isinstance(self._source, Stream) else ranges_of(self.dataset)

    @cached
    def screened(self) -> "Statistics":
        """The rows that show what the columns are like. Folds may share them, and all that they show."""
        return Statistics(self.sample(SCREENING_CELLS))

    @cached
    def bulk(self) -> Bulk:
        return bulk_of(self.dataset)

    @cached
    def fences(self) -> Fences:
        return fences_of(self.screened.bulk, self.ranges, self.by_chunk)

    @cached
    def _summary(self) -> tuple[Summary, tuple[str, ...]]:
        """A stream's first pass, and its notes. It takes the moments too, if they are likely to be wanted."""
        source: Any = self._source
        narrow = self.widths.max() < MOST_INDICATED_LEVELS and self.widths.sum() <= MOST_STORED_COLUMNS
        summary = summarise(source, self._executor, narrow and self._keeps_no_rows)
        return summary, source.conclude(summary.kept, summary.dropped, summary.absent)

    @cached
    def missing(self) -> Missing:
        """How missing values are treated. It is `complete` if there are none."""
        source = self._source
        if isinstance(source, Covariance) or source.missing.complete:
            return Missing.DROP
        if isinstance(source, Stream) and not self.discrete.all():
            return source.missing if self._summary[0].absent.any() else Missing.DROP
        return self.dataset.missing

    @cached
    def observed(self) -> np.ndarray:
        """By pair of variables: the weight of the rows that have both."""
        check_width(len(self.names))
        return np.sum(self.by_chunk(observed_together), axis=0)

    @cached
    def rows(self) -> float:
        """The sample size N."""
        if isinstance(self._source, Covariance):
            return self._source.rows
        return self._summary[0].rows if self._keeps_no_rows else self.dataset.rows

    @property
    def notes(self) -> tuple[str, ...]:
        """What results should say about the reading. They are the same whenever they are asked for."""
        if self.missing.estimated and not self.discrete.any():
            return self._moments_and_notes[1]
        return self._reading_notes

    @property
    def _reading_notes(self) -> tuple[str, ...]:
        if not isinstance(self._source, Stream):
            return self._source.notes
        return self._summary[1] if self._keeps_no_rows else self.dataset.notes

    @property
    def _keeps_no_rows(self) -> bool:
        """Whether the table is known by its moments, unless a score insists on the rows."""
        streamed = isinstance(self._source, Stream) and not self.discrete.all()
        return streamed or isinstance(self._source, Covariance)

    @cached
    def dataset(self) -> Dataset:
        source = self._source
        if isinstance(source, Dataset):
            return source
        if isinstance(source, Covariance):
            raise PyscoreError("This needs the rows themselves, and a covariance has none. Give the table.")
        reducible = self._executor is not None and self.discrete.all()
        return stream_counts(source, self._executor) if reducible else source.collect()

    @cached
    def counts(self) -> Counts:
        return Counts(self.dataset)

    def contingency(self, node: int, parents: Sequence[int]) -> Contingency:
        """The counts of a discrete node by its discrete parents, in the rows that are complete for them."""
        family = NumberedFamily(self.dataset, node, parents)
        return Contingency(family.configurations, family.count(*self._every_row))

    @cached
    def _every_row(self) -> tuple[np.ndarray, np.ndarray]:
        return np.arange(self.dataset.length), self.dataset.weights_or_ones

    @cached
    def moments(self) -> Moments:
        """Of the design columns. With missing values they are estimated, by EM."""
        return self._moments_and_notes[0]

    @property
    def has_moments(self) -> bool:
        """Whether they have been taken, and so cost nothing more."""
        return "moments" in vars(self)

    @cached
    def _moments_and_notes(self) -> tuple[Moments, tuple[str, ...]]:
        source = self._source
        if isinstance(source, Covariance):
            zeros = np.zeros(len(self.names))
            return Moments(source.rows, zeros, zeros, source.matrix * (source.rows - 1)), source.notes
        if self.widths.sum() > MOST_STORED_COLUMNS:
            raise PyscoreError(
                f"A covariance of {self.widths.sum():,} columns, counting each level as one, is past the "
                f"limit of {MOST_STORED_COLUMNS:,}. Leave columns out or merge levels. Under SemBic, "
                "precompute_covariances=False needs no covariance."
            )
        if self.missing.complete and isinstance(source, Stream):
            moments: Any = self._summary[0].moments or summarise(source, self._executor, True).moments
            return moments, self._summary[1]
        if self.missing.complete:
            return moments_of(self.dataset), self.dataset.notes
        check_width(self.widths.sum())
        sample, observed = self.sample(), np.repeat(self.observed.diagonal(), self.widths)
        moments, notes = em_moments(sample, observed, self.by_chunk if sample.length < self.length else None)
        for note in notes:
            warn(note)
        return moments, (*self._reading_notes, *notes)

    def deviation(self, variable: int) -> float:
        """The standard deviation of a complete continuous variable."""
        if not self._keeps_no_rows:
            return float(self.dataset.column(variable).std())
        column = self.widths[:variable].sum()
        return float(np.sqrt(self.moments.scatter[column, column] / self.rows))

    @cached
    def correlations(self) -> tuple[Standardiser, np.ndarray]:
        moments = self.moments
        variance = moments.scatter.diagonal() / moments.rows
        check_range(np.repeat(self.names, self.widths), self.rows, variance, moments.offset)
        with serial_blas():
            standardiser = standardiser_of(
                variance, moments.mean, self.widths, self.discrete, moments.scatter
            )
            return standardiser, standardiser.correlations(moments)

    @cached
    def standard_rows(self) -> tuple[Standardiser, np.ndarray]:
        """Columns of mean 0 and variance 1, NaN where missing, for scores that go back to the rows."""
        return standardised(self.dataset)

    @cached
    def unit_columns(self) -> tuple[Standardiser, np.ndarray]:
        """Those columns scaled to length 1, so that their products are the correlations."""
        standardiser, block = standardised(self.dataset)
        block *= np.sqrt(self.dataset.weights_or_ones / self.rows)
        return standardiser, block
