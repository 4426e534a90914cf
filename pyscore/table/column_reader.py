"""Whether a column is continuous, discrete or a mistake. This is decided here for every source."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from pyscore.errors import PyscoreError, listed
from pyscore.table.coding import MAX_LEVELS, Variable, categories_of, recode, without_unused_levels
from pyscore.table.columns import Column, Factor, Text, Unusable, label_of
from pyscore.table.dataset import Order, Reading
from pyscore.table.numerals import AmbiguousNumberError, number_in, parse_numbers
from pyscore.table.scales import in_scale_order

MISSING_MARKERS = frozenset({"", "NA", "*", "?", "<NA>", "#N/A", "#NULL!"}) | {
    sign + word
    for sign in ("", "+", "-")
    for word in ("NaN", "nan", "NAN", "nan(ind)")  # As C prints them.
}
MOST_CODES = 10  # Whole numbers with at most this many distinct values are category codes.
LARGEST = 1e140  # Sums of squares of anything larger could overflow.

_TRUTH = ("False", "True")
_DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d\d(\d\d)?|\d\d?[- ][^\W\d]{3,9}[- ]\d{2,4}"
    r"|[^\W\d]{3,9}\.? \d\d?, \d{4}|\d\d?:\d\d)([T :].*)?"
)
_AMOUNT = re.compile(r"[-+(]?[$€£¥]? ?-?\d[\d.,\s]*[$€£¥%)]?|-?\d+[.,]\d+ ?[^\W\d]+")


def plainly_continuous(matrix: np.ndarray, reading: Reading) -> bool:
    """Whether a glance shows every row of a matrix to be a continuous column with nothing missing."""
    if matrix.dtype != np.float64:
        return False
    head = matrix[:, :8]  # Among so many measurements, one is nearly always a fraction.
    plain = reading == "continuous" or (reading == "mixed" and (head != np.floor(head)).any(axis=1).all())
    return bool(plain and np.einsum("ij,ij->", matrix, matrix) < LARGEST**2)


@dataclass(slots=True)
class ColumnReader:
    """Reads one column, and words what is wrong with it."""

    name: str
    reading: Reading
    reader: str
    """Who demands that reading, for messages."""
    rows: float
    declared: bool = False
    """Whether the user named this column's kind, which lifts the checks for likely mistakes."""
    markers: frozenset[str] = frozenset()
    """The user's own marks for a missing value."""
    first_row: int | None = 1
    """The number of the first row, or None if the cells are a summary and not the rows."""
    ordinal: bool = False
    """Whether the kind that the user named is ordinal."""
    known: frozenset[str] = frozenset()
    """The levels of a model. One such as 'NA' is that level, and not a missing value."""

    def read(self, column: Column) -> Variable:
        """Decide the column's kind and levels."""
        if isinstance(column, np.ndarray):
            variable = self._numbers(column)
        elif isinstance(column, Unusable):
            raise self._refusal(column.reason, self._leave_out())
        else:
            variable = self._labels(column)
        if variable.levels is not None and len(variable.levels) > MAX_LEVELS:
            raise self._refusal(f"has more than {MAX_LEVELS:,} levels, which is the limit", self._leave_out())
        if variable.levels is None or not self.declared:
            return variable
        return self._ordered(variable, column) if self.ordinal else variable._replace(order="none")

    def read_whole(self, column: Column) -> Variable:
        """Like `read`, for all of a column, which must then hold something."""
        variable = self.read(column)
        if not len(variable.cells) or (variable.missing is not None and variable.missing.all()):
            raise self._refusal("has no values", self._leave_out())
        return variable

    def read_as(self, column: Column, levels: Sequence[str] | None, closed: bool = False) -> Variable:
        """Read a column of a known kind. Known levels keep their codes; new ones follow unless `closed`."""
        self.reading, self.declared = "continuous" if levels is None else "discrete", True
        self.known = frozenset(filter(None, levels or ()))
        variable = self.read(column)
        if levels is None or variable.levels is None:
            return variable
        # One file's '01' or 'TRUE' is another's 1 or True.
        known = {_spelling(level): level for level in levels} | {level: level for level in levels}
        labels = [known.get(label, known.get(_spelling(label), label)) for label in variable.levels]
        merged = levels if closed else list(dict.fromkeys([*levels, *labels]))
        absent = [] if variable.missing is None else [None]
        return without_unused_levels(recode(variable.cells, [*labels, *absent], merged, len(levels)))

    def _ordered(self, variable: Variable, column: Column) -> Variable:
        """Numbers and truth values have an order of their own. Words need one from their type."""
        levels = variable.levels or ()
        if isinstance(column, Text | Factor) and variable.order == "none" and set(levels) - set(_TRUTH):
            values = self._parse(list(levels), column.decimal_mark if isinstance(column, Text) else "")
            if np.isnan(values).any():
                raise self._refusal(
                    f"is declared ordinal, but the order of its levels ({listed(levels, 4)}) is not known",
                    "Write them as numbers, or make the column an ordered categorical or factor",
                )
            rising = [levels[at] for at in values.argsort(kind="stable")]
            variable = recode(variable.cells, [*levels, None], rising, variable.fixed)
        return variable._replace(order="ordinal")

    def _numbers(self, numbers: np.ndarray) -> Variable:
        kind, missing = numbers.dtype.kind, None
        if kind == "b" and self.reading != "continuous":
            return without_unused_levels(Variable(numbers.astype(np.uint8), _TRUTH))
        if self.markers:
            marks = np.array([number_in(marker) for marker in self.markers])
            marked = np.isin(numbers, marks.astype(numbers.dtype) if kind == "f" else marks)
            numbers = np.where(marked, np.nan, numbers) if marked.any() else numbers
        if numbers.dtype.kind == "f":
            numbers = numbers.astype(np.float64, copy=False)
            if not np.einsum("i,i->", numbers, numbers) < LARGEST**2:
                missing = self._missing_in(numbers)
        if self.reading == "discrete" or (self.reading == "mixed" and _may_be_codes(numbers)):
            if not self.declared and self.reading == "discrete":
                self._refuse_fractions(numbers)
            variable = categories_of(numbers)._replace(order="undecided")
            levels = variable.levels or ()
            if self.reading == "discrete":
                self._refuse_identifiers(levels, "identifiers or measurements")
                return variable
            if len(levels) <= MOST_CODES and all(float(level).is_integer() for level in levels):
                return variable
        values = numbers.astype(np.float64, copy=False)
        if self.reading == "mixed" and _counts_rows(values):
            warning = f"Column {self.name!r} counts the rows, like an identifier. {self._leave_out()}."
            return Variable(values, warning=warning)
        return Variable(values, None, missing)

    def _missing_in(self, numbers: np.ndarray) -> np.ndarray | None:
        huge = np.abs(numbers) > LARGEST
        if huge.any():
            row = int(huge.argmax())
            problem = f"holds {numbers[row]}{self._at(row)}, which is too large to score"
            raise self._refusal(problem, "Correct the value, or leave it empty")
        missing = np.isnan(numbers)
        return missing if missing.any() else None

    def _labels(self, column: Factor | Text) -> Variable:
        codes = column.codes
        if isinstance(column, Factor):
            labels = [None if level in self.markers else level for level in column.levels]
            if self.reading != "continuous":
                levels = [level for level in dict.fromkeys(labels) if level is not None]
                order: Order = (
                    "undecided" if column.ordered is None else "ordinal" if column.ordered else "none"
                )
                return recode(codes, labels, levels, len(levels))._replace(order=order)
            column = Text(codes, column.levels)
        marks = (MISSING_MARKERS - self.known) | self.markers
        labels = [None if label in marks else label for label in map(_tidy, column.labels)]
        if {label.capitalize() for label in labels if label} <= set(_TRUTH):
            labels = [label and label.capitalize() for label in labels]
            if self.reading == "continuous":
                labels = [label and str(_TRUTH.index(label)) for label in labels]
        distinct = sorted({label for label in labels if label})
        values = self._parse(distinct, column.decimal_mark)
        words = [label for label, value in zip(distinct, values.tolist(), strict=True) if math.isnan(value)]
        if words and self.reading == "continuous":
            problem = f"holds text ({self._first(words, codes, labels)}), and {self.reader} needs numbers"
            raise self._refusal(problem, self._word_remedy(len(words) < len(distinct)))
        as_text = column.typed and (self.reading == "discrete" or len(distinct) <= MOST_CODES)
        if not words and (self.reading == "continuous" or not as_text):
            return self._numbers(np.append(values, np.nan).take(recode(codes, labels, distinct).cells))
        warning = "" if self.declared else self._check_text(distinct, values, words, codes, labels)
        if not words:
            distinct = [distinct[position] for position in values.argsort(kind="stable")]
        elif (self.ordinal or not self.declared) and (rising := in_scale_order(distinct)):
            return recode(codes, labels, rising)._replace(warning=warning, order="undecided")
        return recode(codes, labels, distinct)._replace(warning=warning)

    def _parse(self, labels: list[str], mark: str) -> np.ndarray:
        try:
            return parse_numbers(labels, mark)
        except AmbiguousNumberError as error:
            if self.declared and self.reading == "discrete":
                return np.full(len(labels), np.nan)
            problem = f"holds {error.args[0]!r}, whose mark may set off decimals or thousands"
            raise self._refusal(problem, "Save it with decimal points and no thousands marks") from None

    def _check_text(
        self, distinct: list[str], values: np.ndarray, words: list[str], codes: np.ndarray, labels: list
    ) -> str:
        """Refuse text that is unlikely to be a category, and return a warning about any lesser problem."""
        numbers = values[~np.isnan(values)]
        if 0 < len(words) < len(numbers):
            problem = f"holds numbers, but also text ({self._first(words, codes, labels)})"
            if len(numbers) > MOST_CODES or (numbers != np.floor(numbers)).any():
                raise self._refusal(problem, self._word_remedy(True))
            return f"Column {self.name!r} {problem}, which is read as a level. {self._word_remedy(True)}."
        if words and all(map(_DATE.fullmatch, words)):
            raise self._refusal(f"holds dates or times, such as {words[0]!r}", self._leave_out(or_keep=True))
        if len(words) > MOST_CODES and all(map(_AMOUNT.fullmatch, words)):
            problem = f"holds numbers with units or other marks, such as {words[0]!r}"
            raise self._refusal(problem, f"Write plain numbers, or {self._declare()}")
        self._refuse_identifiers(distinct, "identifiers or free text")
        alike: dict[str, str] = {}
        for word in words:
            plain = unicodedata.normalize("NFKC", word).casefold().rstrip(".")
            other = alike.setdefault(plain.lstrip("# "), word)  # A row may have been commented out.
            if other != word and len(word + other) > 2:
                problem = f"has the levels {other!r} and {word!r}, which are kept apart"
                return f"Column {self.name!r} {problem}. Spell them alike, or {self._declare()}."
        return ""

    def _refuse_identifiers(self, levels: Sequence[str], what: str) -> None:
        # A few dozen rows may well hold many levels, so up to twice MOST_CODES they must never repeat.
        count = len(levels)
        most = self.rows / 2 if count > 2 * MOST_CODES else self.rows - 1
        if not self.declared and count > max(MOST_CODES, most):
            problem = f"looks like {what}: {count:,} values ({listed(levels, 2)}) in {self.rows:,.0f} rows"
            raise self._refusal(problem, self._leave_out(or_keep=True))

    def _refuse_fractions(self, numbers: np.ndarray) -> None:
        if numbers.dtype.kind == "f" and (fractions := np.floor(numbers) < numbers).any():
            row = int(fractions.argmax())
            problem = f"holds fractions ({numbers[row]}{self._at(row)}), and {self.reader} needs categories"
            raise self._refusal(problem, f"Choose a score for continuous or mixed data, or {self._declare()}")

    def _first(self, words: Iterable[str], codes: np.ndarray, labels: list) -> str:
        """The first of these words in the column, and where it is."""
        wanted = set(words)
        found = np.isin(codes, [code for code, label in enumerate(labels) if label in wanted])
        row = int(found.argmax())
        return f"{labels[codes[row]][:60]!r}{self._at(row)}" if found.any() else repr(min(wanted))

    def _at(self, row: int) -> str:
        return "" if self.first_row is None else f" in row {self.first_row + row:,}"

    def _word_remedy(self, among_numbers: bool) -> str:
        if not among_numbers:
            return f"{self._leave_out()}, or choose a score for discrete or mixed data"
        return f"Correct the value, name it in missing_values=, or {self._declare()}"

    def _declare(self) -> str:
        return f"declare the column with Table(..., discrete=[{self.name!r}])"

    def _leave_out(self, or_keep: bool = False) -> str:
        remedy = f"Leave it out with Table(..., exclude=[{self.name!r}]) or columns="
        return f"{remedy}, or {self._declare()}" if or_keep else remedy

    def _refusal(self, problem: str, remedy: str) -> PyscoreError:
        return PyscoreError(f"Column {self.name!r} {problem}. {remedy}.")


def _may_be_codes(numbers: np.ndarray) -> bool:
    """False if the first rows already rule out category codes."""
    if len(numbers) and numbers[0] % 1 > 0:
        return False
    head = {number for number in numbers[:64].tolist() if number == number}
    return len(head) <= MOST_CODES and not any(number % 1 for number in head)


def _counts_rows(values: np.ndarray) -> bool:
    """Whether these run 1, 2, 3, ... A run of up to 200 from elsewhere may be years, and is left alone."""
    count = len(values)
    if count <= MOST_CODES or values[-1] - values[0] != count - 1:
        return False
    return bool((values[0] in (0, 1) or count > 200) and (np.diff(values) == 1).all())


def _tidy(label: str) -> str:
    return unicodedata.normalize("NFC", label.strip())


def level_spelled(value: object, levels: Sequence[str]) -> str | None:
    """The level that one value names, as it would in a column."""
    if (label := label_of(value)) in levels:
        return label
    return {_spelling(level): level for level in levels}.get(_spelling(label))


def _spelling(label: str) -> str:
    number = number_in(label)
    if label.capitalize() in _TRUTH:
        return label.capitalize()
    return label if math.isnan(number) else label_of(number)
