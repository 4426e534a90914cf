"""Where data enters: a source, its options, and the arrays made from them."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from pyscore import _display
from pyscore._display import Displayed, Section
from pyscore._names import is_label, name_of
from pyscore.errors import PyscoreError, listed, suggestion
from pyscore.table import description
from pyscore.table import stream as streams
from pyscore.table.coding import Variable
from pyscore.table.column_reader import plainly_continuous
from pyscore.table.columns import as_column
from pyscore.table.covariance import Covariance
from pyscore.table.dataset import Dataset, Reading
from pyscore.table.options import OPTIONS, Options, refuse_unknown
from pyscore.table.rows import assemble, finish, missing_counts, read_weights, refuse_length, report_warnings
from pyscore.table.scans import Scan
from pyscore.table.series import as_given
from pyscore.table.sources import Frame, Source, open_source
from pyscore.table.stream import Stream
from pyscore.table.weight_kind import inferred_weight_kind
from pyscore.table.weights import WeightKind

if TYPE_CHECKING:
    import polars as pl

MAX_VARIABLES = 100_000
_SHOWN = 40  # Printing reads each column that it shows.
_READINGS = get_args(Reading)
_DEFAULTS = Options()
Names = Sequence[str] | str | None


class Table(Displayed):
    """Data, and how to read it.

    `data` is a path, a polars or pandas frame, a 2-D array, a dict of columns, a `Covariance`, or a
    `Table`, whose options hold unless they are given again.

    discrete, continuous, ordinal: columns whose kind is declared rather than inferred.
    missing: "em" (the default) uses every row; "drop" only the complete ones; "available" each family's own.
    weights: a column's name, or one number a row.
    weight_kind: "frequency" for counts of repeated rows, or "sampling", as in a survey. Unless it is given,
        fractional weights are sampling weights, and whole ones need a table that is plainly one of counts.
    columns, exclude: the columns to use, and those to leave out.
    missing_values: further marks for a missing value, such as -99.
    """

    def __init__(
        self,
        data: Any,
        discrete: Names = None,
        continuous: Names = None,
        missing: str | None = None,
        weights: Any = None,
        columns: Names = None,
        exclude: Names = None,
        missing_values: Any = None,
        weight_kind: WeightKind | None = None,
        ordinal: Names = None,
    ) -> None:
        given = {name: value for name, value in locals().items() if name in OPTIONS and value is not None}
        inherits = isinstance(data, Table)
        self._source: Source = data._source if inherits else open_source(data)
        self._options: Options = data._options if inherits else _DEFAULTS
        self._prepared: dict[tuple[Any, ...], Dataset | Stream | Covariance] = {}
        if weights is not None and is_label(weights, self._source.names):
            given["weights"] = name_of(weights)
        elif weights is not None:
            given["weights"] = read_weights(as_column(weights), "weights")
        if given:
            self._options = self._options.updated(self._source.names, given)
        self._check_options()
        if self._options.weights is not None and not self._options.weight_kind:
            assert not isinstance(self._source, Covariance)
            self._options = self._options._replace(
                weight_kind=inferred_weight_kind(self._source, self._options)
            )
        names = self._source.names
        self.names = tuple(names if self._options is _DEFAULTS else filter(self._options.uses, names))
        """The variables, in the table's order."""

    def prepare(
        self,
        reading: Reading = "mixed",
        columns: Sequence[str] | None = None,
        reader: str = "this score",
        stream: bool = False,
    ) -> Dataset | Stream | Covariance:
        """Some columns, read as the score named `reader` demands. With `stream`, large scans stay on disk."""
        if reading not in _READINGS:
            raise PyscoreError(f"reading={reading!r} is unknown. {suggestion(reading, _READINGS)}")
        names = self.select(columns)
        key = (reading, names, stream and isinstance(self._source, Scan))
        if key not in self._prepared:
            self._prepared[key] = self._prepare(reading, names, reader, stream)
        return self._prepared[key]

    def prepare_like(self, names: Sequence[str], levels: Sequence[Sequence[str] | None]) -> Dataset:
        """New rows for a fitted model: its columns in its order, with new levels after the known ones."""
        self.select(names)
        frame = self._load(names)
        return self._pack(names, self._like(frame, names, levels), self._weights(frame), may_be_empty=True)

    def read_like(self, names: Sequence[str], levels: Sequence[Sequence[str] | None]) -> list[Variable]:
        """Likewise, but every row of each column, whatever it lacks or weighs."""
        if names:
            self.select(names)
        return self._like(self._load(names or self.names[:1]), names, levels)

    def _like(
        self, frame: Frame, names: Sequence[str], levels: Sequence[Sequence[str] | None]
    ) -> list[Variable]:
        by_name = dict(zip(frame.names, frame.columns, strict=True))
        variables = []
        for name, known in zip(names, levels, strict=True):
            column_reader = self._options.column_reader(
                name, "continuous" if known is None else "discrete", "the model", 0
            )
            variables.append(column_reader.read_as(as_column(by_name[name]), known))
        return variables

    @property
    def length(self) -> int:
        """The number of rows as given. A covariance has none."""
        return 0 if isinstance(self._source, Covariance) else self._source.length

    @property
    def estimates_missing(self) -> bool:
        return self._options.missing.estimated

    def series(self, names: Sequence[str]) -> "dict[str, pl.Series]":
        """Some columns as they were given, to be passed on beside a result."""
        assert not isinstance(self._source, Covariance)
        return as_given(self._source, self.select(names)) if names else {}

    def describe(self) -> "pl.DataFrame":
        """How each column is read when no score is named: its kind and levels, or why it is refused."""
        schema = dict(zip(description.Line._fields, (str, str, int, int, str, str), strict=True))
        return _display.frame(schema, list(map(tuple, description.describe(self._source, self._options))))

    def _describe(self) -> tuple[str, Sequence[Section], Sequence[str]]:
        source, options, count = self._source, self._options, len(self.names)
        rows = source.rows if isinstance(source, Covariance) else source.length
        kind = "Covariance" if isinstance(source, Covariance) else "Table"
        title = f"{kind} of {rows:,} rows and {count:,} columns"
        title += "" if options.missing.estimated else f", missing={options.missing!r}"
        title += "" if options.weights is None else f", with {options.weight_kind} weights"
        lines = list(description.describe(source, options, _SHOWN))
        rest = [f"... and {count - _SHOWN:,} more columns: see describe()."] if count > _SHOWN else []
        notes = [*rest, *source.notes, *dict.fromkeys(line.note for line in lines if line.note)]
        return title, [Section(description.Line._fields[:-1], [line[:-1] for line in lines])], notes

    def _check_options(self) -> None:
        options, source = self._options, self._source
        if isinstance(source, Covariance):
            if options.weights is not None or options.missing.per_family or options.missing_values:
                raise PyscoreError(
                    "A covariance has no rows for weights=, missing= or missing_values= to act on."
                )
            if options.discrete or options.ordinal:
                raise PyscoreError(
                    "A covariance has no discrete= or ordinal= columns. Declare none, or give the rows."
                )
        elif isinstance(options.weights, np.ndarray):
            rows = source.length
            if len(options.weights) != rows:
                raise PyscoreError(
                    f"There are {len(options.weights):,} weights for {rows:,} rows. Give one a row."
                )

    def select(self, columns: Sequence[str] | None) -> tuple[str, ...]:
        """These variables in the table's order, or all for None, with their names checked."""
        names = self.names
        if columns is not None:
            known, columns = dict.fromkeys(names), [name_of(name) for name in columns]
            for name in columns:
                if name not in known and name in self._source.names:
                    raise PyscoreError(
                        f"Column {name!r} is needed, but columns=, exclude= or weights= takes it out."
                    )
            refuse_unknown(columns, known)
            names = tuple(filter(set(columns).__contains__, names))
        if not names:
            raise PyscoreError("The table is empty: it has no columns to score.")
        if len(names) > MAX_VARIABLES:
            raise PyscoreError(
                f"The table has {len(names):,} columns, and the limit is {MAX_VARIABLES:,}. "
                "Choose some with columns=, or transpose it if the variables are in its rows."
            )
        if len(set(names)) < len(names):
            repeated = [name for name, count in Counter(names).items() if count > 1]
            raise PyscoreError(f"More than one column is named {listed(repeated)}. Give each its own name.")
        return names

    def _prepare(
        self, reading: Reading, names: tuple[str, ...], reader: str, stream: bool
    ) -> Dataset | Stream | Covariance:
        source, options = self._source, self._options
        if isinstance(source, Covariance):
            if reading == "discrete":
                raise PyscoreError(
                    f"A covariance holds no counts, and {reader} needs them. Give the rows, or use SemBic."
                )
            wanted = set(names)
            return source.select([at for at, name in enumerate(source.names) if name in wanted])
        if isinstance(source, Scan) and source.length * len(names) > streams.CHUNK_CELLS:
            opened = streams.open_stream(source, names, options, reading, reader)
            return opened if stream else opened.collect()
        frame = self._load(names)
        columns, weights = frame.columns, self._weights(frame)
        # Column by column, a matrix in row order would be read many times over.
        if options is _DEFAULTS and type(columns) is np.ndarray and plainly_continuous(columns, reading):
            return Dataset(names, (None,) * len(names), np.empty((0, frame.length), np.uint8), columns)
        counted = weights.sum() if weights is not None and options.weight_kind == "frequency" else 0
        rows = max(frame.length, counted)
        variables = [
            options.column_reader(name, reading, reader, rows).read_whole(as_column(column))
            for name, column in zip(frame.names, columns, strict=True)
            if name != options.weight_column
        ]
        return self._pack(names, variables, weights)

    def _load(self, names: Sequence[str]) -> Frame:
        """These columns and that of the weights, in memory."""
        source, column = self._source, self._options.weight_column
        if isinstance(source, Covariance):
            raise PyscoreError("This needs the rows themselves, and a covariance has none. Give the table.")
        wanted = dict.fromkeys(names if column is None else [*names, column])
        if isinstance(source, Scan):
            source = streams.load(source, list(wanted))
        elif len(wanted) < len(source.names):
            kept = [at for at, name in enumerate(source.names) if name in wanted]
            source = Frame(
                [source.names[at] for at in kept], [source.columns[at] for at in kept], source.length
            )
        if not source.length:
            raise PyscoreError("The table is empty: it has column names but no rows.")
        refuse_length(source.length)
        return source

    def _weights(self, frame: Frame) -> np.ndarray | None:
        name, kind = self._options.weight_column, self._options.weight_kind
        if name is None:
            return read_weights(as_column(self._options.weights), "weights", kind) if kind else None
        if frame.names.count(name) > 1:
            raise PyscoreError(f"More than one column is named {name!r}. Give each its own name.")
        return read_weights(as_column(frame.columns[frame.names.index(name)]), name, kind)

    def _pack(
        self,
        names: Sequence[str],
        variables: list[Variable],
        weights: np.ndarray | None,
        may_be_empty: bool = False,
    ) -> Dataset:
        notes = (*self._source.notes, *report_warnings(variables))
        dataset = assemble(names, variables, weights, self._options)
        return finish(
            dataset, missing_counts(names, variables) if dataset.dropped else {}, notes, may_be_empty
        )


def as_table(data: Any) -> Table:
    """A `Table` as it is, and anything else read with the default options."""
    return data if isinstance(data, Table) else Table(data)
