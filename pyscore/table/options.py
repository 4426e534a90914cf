"""The user's choices about reading a table, checked once."""

from collections.abc import Container, Iterable, Mapping
from itertools import combinations
from typing import Any, NamedTuple, get_args

from pyscore._names import is_label, name_of
from pyscore.errors import PyscoreError, listed, suggestion
from pyscore.table.columns import label_of
from pyscore.table.dataset import Reading
from pyscore.table.meaning import Judge
from pyscore.table.missing import Missing
from pyscore.table.weights import WeightKind

KINDS = ("discrete", "continuous", "ordinal")
_CHOICES = {"missing": tuple(Missing), "weight_kind": get_args(WeightKind)}


class Options(NamedTuple):
    """What `Table` was told, in a regular form."""

    discrete: frozenset[str] = frozenset()
    continuous: frozenset[str] = frozenset()
    missing: Missing = Missing.DROP
    weights: Any = None
    columns: frozenset[str] | None = None
    exclude: frozenset[str] = frozenset()
    missing_values: frozenset[str] = frozenset()
    weight_kind: WeightKind | None = None
    ordinal: frozenset[str] = frozenset()

    def updated(self, known: Iterable[str], given: Mapping[str, Any]) -> "Options":
        """These options under those given, for a table with the `known` columns."""
        changes, names = dict(given), dict.fromkeys(known)
        for option in given.keys() & {*KINDS, "columns", "exclude", "missing_values"}:
            spell = label_of if option == "missing_values" else name_of
            changes[option] = frozenset(map(spell, _several(option, given[option], names)))
            if option != "missing_values":
                refuse_unknown(sorted(changes[option]), names, f", which {option}= names")
        if isinstance(given.get("weights"), str):
            refuse_unknown([given["weights"]], names, ", which weights= names")
        redeclared = {name for kind in KINDS for name in changes.get(kind, ())}
        for kind in KINDS:
            changes.setdefault(kind, getattr(self, kind) - redeclared)
        if "weights" in given:
            changes.setdefault("weight_kind", None)  # New weights need not be of the old ones' kind.
        options = self._replace(**changes)
        for option, choices in _CHOICES.items():
            if option in given and not (isinstance(value := given[option], str) and value in choices):
                raise PyscoreError(f"{option}={value!r} is unknown. {suggestion(value, choices)}")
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

    def judge(
        self, name: str, reading: Reading, reader: str, rows: float, first_row: int | None = 1
    ) -> Judge:
        """The judge of one column, with any kind that the user declared for it."""
        if not self.declares(name):
            return Judge(name, reading, reader, rows, False, self.missing_values, first_row)
        if name in self.ordinal:  # A score that needs numbers takes the levels for them.
            reading = "continuous" if reading == "continuous" else "discrete"
            return Judge(name, reading, reader, rows, True, self.missing_values, first_row, ordinal=True)
        kind: Reading = "discrete" if name in self.discrete else "continuous"
        if reading not in ("mixed", kind):
            raise PyscoreError(
                f"Column {name!r} is declared {kind}, and {reader} needs {reading} columns. "
                f"Take it out of {kind}=, or choose a score for mixed data."
            )
        return Judge(name, kind, f"{kind}=", rows, True, self.missing_values, first_row)


def refuse_unknown(wanted: Iterable[str], known: Mapping[str, Any], context: str = "") -> None:
    """Name the first wanted column that the table lacks."""
    for name in wanted:
        if name not in known:
            raise PyscoreError(f"The table has no column {name!r}{context}. {suggestion(name, known)}")


def _several(option: str, value: Any, names: Container[str]) -> Iterable[Any]:
    if isinstance(value, Mapping | bool):
        raise PyscoreError(f"{option}= takes a list, not {value!r}.")
    return [value] if is_label(value, names) else value
