"""The user's choices about reading a table, checked once."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import Annotated, Any, Literal, NamedTuple, cast, get_args, get_type_hints

from pyscore._names import is_label, name_of
from pyscore.errors import PyscoreError, listed, suggestion
from pyscore.table.column_reader import ColumnReader
from pyscore.table.columns import label_of
from pyscore.table.dataset import Reading
from pyscore.table.missing import Missing
from pyscore.table.weights import WeightKind

KINDS = ("discrete", "continuous", "ordinal")


class Option(NamedTuple):
    """An option of `Table`, as the interfaces present it."""

    help: str
    takes: Literal["names", "marks", "name"] | tuple[str, ...] = "names"
    """Some columns, some cell values, one column, or one of these words."""


Names = frozenset[str]


class Options(NamedTuple):
    """What `Table` was told, in a regular form. Each option is declared here, for every interface."""

    discrete: Annotated[Names, Option("read these columns as categories")] = frozenset()
    continuous: Annotated[Names, Option("read these columns as measurements")] = frozenset()
    ordinal: Annotated[Names, Option("read these columns as ordered levels, such as ratings")] = frozenset()
    columns: Annotated[Names | None, Option("use only these columns")] = None
    exclude: Annotated[Names, Option("leave these columns out")] = frozenset()
    missing: Annotated[Missing, Option("how to treat missing values", tuple(Missing))] = Missing.EM
    missing_values: Annotated[Names, Option("further marks for them, such as -99", "marks")] = frozenset()
    weights: Annotated[Any, Option("the column that weights the rows", "name")] = None
    weight_kind: Annotated[WeightKind | None, Option("what the weights are", get_args(WeightKind))] = None

    def updated(self, known: Iterable[str], given: Mapping[str, Any]) -> "Options":
        """These options under those given, for a table with the `known` columns."""
        changes, names = dict(given), dict.fromkeys(known)
        for option, value in given.items():
            takes = OPTIONS[option].takes
            if takes in ("names", "marks"):
                if isinstance(value, Mapping | bool):
                    raise PyscoreError(f"{option}= takes a list, not {value!r}.")
                values = [value] if is_label(value, names) else value
                changes[option] = frozenset(map(name_of if takes == "names" else label_of, values))
            if takes == "names" or (takes == "name" and isinstance(value, str)):
                wanted = sorted(changes[option]) if takes == "names" else [value]
                refuse_unknown(wanted, names, f", which {option}= names")
            elif isinstance(takes, tuple) and not (isinstance(value, str) and value in takes):
                raise PyscoreError(f"{option}={value!r} is unknown. {suggestion(value, takes)}")
        redeclared = {name for kind in KINDS for name in changes.get(kind, ())}
        for kind in KINDS:
            changes.setdefault(kind, getattr(self, kind) - redeclared)
        if "weights" in given:
            changes.setdefault("weight_kind", None)  # New weights need not be of the old ones' kind.
        options = self._replace(**changes)
        if options.weight_kind and options.weights is None:
            raise PyscoreError("weight_kind= is given, but no weights=. Give both, or neither.")
        for one, other in combinations(KINDS, 2):
            if both := getattr(options, one) & getattr(options, other):
                raise PyscoreError(f"Both {one}= and {other}= name {listed(sorted(both))}. Choose one.")
        return options._replace(missing=Missing(options.missing))

    def uses(self, name: str) -> bool:
        """Whether a column is a variable."""
        chosen = self.columns is None or name in self.columns
        return chosen and name not in self.exclude and name != self.weight_column

    def declares(self, name: str) -> bool:
        """Whether the user named a column's kind."""
        return name in self.discrete or name in self.continuous or name in self.ordinal

    @property
    def weight_column(self) -> str | None:
        """The column that holds the weights, if one does."""
        return self.weights if isinstance(self.weights, str) else None

    def column_reader(
        self, name: str, reading: Reading, reader: str, rows: float, first_row: int | None = 1
    ) -> ColumnReader:
        """The reader of one column, with any kind that the user declared for it."""
        kind = next(kind for kind in KINDS if name in getattr(self, kind)) if self.declares(name) else None
        if kind == "ordinal":  # A score that needs numbers takes the levels for them.
            reading = "continuous" if reading == "continuous" else "discrete"
        elif kind and reading not in ("mixed", kind):
            raise PyscoreError(
                f"Column {name!r} is declared {kind}, and {reader} needs {reading} columns. "
                f"Take it out of {kind}=, or choose a score for mixed data."
            )
        elif kind:
            reading, reader = cast(Reading, kind), f"{kind}="
        return ColumnReader(
            name, reading, reader, rows, bool(kind), self.missing_values, first_row, kind == "ordinal"
        )


OPTIONS: dict[str, Option] = {
    name: hint.__metadata__[0] for name, hint in get_type_hints(Options, include_extras=True).items()
}


def refuse_unknown(wanted: Iterable[str], known: Mapping[str, Any], context: str = "") -> None:
    """Name the first wanted column that the table lacks."""
    for name in wanted:
        if name not in known:
            raise PyscoreError(f"The table has no column {name!r}{context}. {suggestion(name, known)}")
