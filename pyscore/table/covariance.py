"""A covariance matrix that stands in for the rows, and Tetrad's file format for it."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyscore._files import FilePath, find_separator, read_text, reading, split_cells, write_text
from pyscore._names import name_of
from pyscore.errors import PyscoreError, listed
from pyscore.table.numerals import AmbiguousNumberError, decimal_mark, is_number, parse_numbers

_ASYMMETRY = 1e-6  # Correlations that were computed twice in single precision differ by less.
_ROUNDING = 1e-4  # How far below 0 printed digits may push an eigenvalue of the correlations.
_SAMPLE_SIZE = re.compile(r'[\s,;|"]*\d{1,18}[\s,;|"]*')
_KNOWLEDGE = re.compile(r"^[ \t]*/knowledge", re.IGNORECASE | re.MULTILINE)
_BLANK = re.compile(r"[\s,;|]*|\s*//.*")


class Covariance:
    """The sample covariance (divisor N − 1) of the variables `names`, taken over `rows` rows."""

    matrix: np.ndarray
    names: tuple[str, ...]
    rows: int
    notes: tuple[str, ...] = ()

    def __init__(self, matrix: Any, names: Sequence[str], rows: int) -> None:
        if not isinstance(rows, int | float | np.number) or not 2 <= rows < 2**63 or rows % 1:
            raise PyscoreError(f"A covariance needs its number of rows, a whole number from 2, not {rows!r}.")
        if isinstance(names, str) or not hasattr(names, "__iter__"):
            raise PyscoreError(f"A covariance needs a list of names, not {names!r}.")
        self.names, self.rows = tuple(map(name_of, names)), int(rows)
        repeated = [name for name, count in Counter(self.names).items() if count > 1 or not name]
        if repeated:
            raise PyscoreError(
                f"The covariance has repeated or empty names: {listed(repeated)}. Rename them."
            )
        self.matrix = _validated(matrix, self.names)

    @property
    def levels(self) -> tuple[None, ...]:
        """Every variable is continuous."""
        return (None,) * len(self.names)

    def select(self, positions: Sequence[int]) -> "Covariance":
        """The covariance of some of the variables."""
        if len(positions) == len(self.names):
            return self
        part = Covariance(
            self.matrix[np.ix_(positions, positions)], [self.names[p] for p in positions], self.rows
        )
        part.notes = self.notes
        return part

    def __repr__(self) -> str:
        return f"Covariance of {listed(self.names)} over {self.rows:,} rows"


def _validated(values: Any, names: Sequence[str]) -> np.ndarray:
    try:
        matrix = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError):
        raise PyscoreError("A covariance must be a square matrix of numbers.") from None
    if not names or matrix.shape != (len(names), len(names)):
        raise PyscoreError(
            f"The covariance has the shape {matrix.shape} but {len(names)} names. Give one a row."
        )

    def refuse(wrong: np.ndarray, problem: str) -> None:
        if wrong.any():
            row, column = np.argwhere(wrong)[0]
            raise PyscoreError(
                f"The covariance is {problem}: the entry for {names[row]!r} and {names[column]!r} "
                f"is {matrix[row, column]:g}. Check it against its source."
            )

    refuse(~(np.abs(matrix) < 1e280), "not finite")
    refuse(np.diag(matrix.diagonal() < 0), "not positive semi-definite")
    deviations = np.sqrt(matrix.diagonal())
    scale = np.outer(deviations, deviations)
    refuse(np.abs(matrix - matrix.T) > _ASYMMETRY * scale, "not symmetric")
    refuse(np.abs(matrix) > (1 + _ROUNDING) * scale, "not positive semi-definite")
    matrix = (matrix + matrix.T) / 2
    correlations = matrix / np.where(scale > 0, scale, 1)
    try:
        np.linalg.cholesky(correlations + _ROUNDING * np.eye(len(names)))
    except np.linalg.LinAlgError:
        eigenvalues, vectors = np.linalg.eigh(correlations)
        worst = [names[position] for position in np.argsort(-np.abs(vectors[:, 0]))[:3]]
        raise PyscoreError(
            f"The covariance is not positive semi-definite: its correlations have the eigenvalue "
            f"{eigenvalues[0]:.3g}, mostly through {listed(worst)}. Check their entries, or give more digits."
        ) from None
    return matrix


def _from_sample_size(text: str) -> list[tuple[int, str]]:
    """The numbered lines that hold something, from the sample size on. A title may stand above."""
    text = _KNOWLEDGE.split(text.replace("\u00a0", " "), 1)[0]
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if not _BLANK.fullmatch(line)]
    start = next((at for at, (_, line) in enumerate(lines[:6]) if _SAMPLE_SIZE.fullmatch(line)), len(lines))
    return lines[start:]


def _names_and_rows(lines: Sequence[tuple[int, str]]) -> tuple[list[str], list[list[str]]]:
    """The cells below the sample size. A row may start with its name."""
    header, *body = [line for _, line in lines[1:]]
    separator = find_separator(f"{header}\n{body[-1]}\n")

    def cells_of(line: str) -> list[str]:
        return [cell for _, row in split_cells([line], separator) for cell in row if cell]

    names, rows = cells_of(header), list(map(cells_of, body))
    if len(names) == 1 < len(rows):
        names = names[0].split()
    if all(row[:1] == [name] and not is_number(name) for name, row in zip(names, rows, strict=False)):
        rows = [row[1:] for row in rows]
    return names, [" ".join(row).split() for row in rows]


def is_covariance(head: str) -> bool:
    """Whether a file starts with a sample size, names, and then a triangle or a square of numbers."""
    lines = _from_sample_size(head)
    if len(lines) < 3:
        return False
    names, rows = _names_and_rows(lines)
    if len(rows) == 1:
        return len(rows[0]) == 1 and is_number(rows[0][0]) and not is_number(names[0])
    if all(len(row) == at for at, row in enumerate(rows, 1)):
        return True
    # A square with a faulty cell or column counts too, so that it is refused and not read as a few rows.
    if len(rows) > len(names) + 1 or min(map(len, rows[:2])) < 2:
        return False
    if len(rows) == len(names):
        return 2 * sum(is_number(cell) for row in rows for cell in row) > len(rows) ** 2
    # The head of a wide table under a title such as a year looks like that of a square, but is not symmetric.
    above, below = parse_numbers([rows[0][1], rows[1][0]], decimal_mark(rows[0]) or ".")
    return math.isclose(above, below, rel_tol=0.01)


def refuse_bare_covariance(columns: Any) -> None:
    """A covariance that lacks its sample size would pass for a table of a few rows."""
    if len(columns) > 2 and all(isinstance(column, np.ndarray) for column in columns):
        square = np.array(columns)
        if np.allclose(square, square.T, _ASYMMETRY, 0) and (square != np.floor(square)).any():
            raise PyscoreError(
                "The table is square and symmetric, like a covariance. "
                "If it is one, put its sample size alone on a line above the names."
            )


def read_covariance(path: FilePath) -> Covariance:
    """Read Tetrad's format: the sample size, the names, then the lower triangle or the whole matrix."""
    text = read_text(path)
    with reading(path):
        return parse_covariance(text)


def parse_covariance(text: str) -> Covariance:
    """The covariance that a file's text holds."""
    lines = _from_sample_size(text)
    if len(lines) < 3:
        raise PyscoreError(
            "A covariance file needs a line with the sample size, a line of names, and the lower triangle."
        )
    (_, size), _, *body = lines
    names, rows = _names_and_rows(lines)
    if len(rows) != len(names):
        raise PyscoreError(
            f"The covariance has {len(names)} names but {len(rows)} rows. Give one row a name."
        )
    square = len(rows[0]) > 1
    mark = decimal_mark([cell for row in rows[:50] for cell in row])
    matrix = np.zeros((len(names), len(names)))
    for position, ((number, _), row) in enumerate(zip(body, rows, strict=True)):
        width = len(names) if square else position + 1
        if len(row) != width:
            raise PyscoreError(f"Line {number} of the covariance has {len(row)} entries, not {width}.")
        matrix[position, :width] = _entries(row, number, mark)
    full = matrix if square else matrix + np.tril(matrix, -1).T
    covariance = Covariance(full, names, int(re.findall(r"\d+", size)[0]))
    if _KNOWLEDGE.search(text):
        covariance.notes = ("The knowledge below the covariance is not used. Give it as a file of its own.",)
    return covariance


def _entries(row: list[str], line: int, mark: str) -> np.ndarray:
    try:
        values = parse_numbers(row, mark)
        if not np.isnan(values).any():
            return values
        wrong = row[np.isnan(values).argmax()]
    except AmbiguousNumberError as error:
        wrong = error.args[0]
    raise PyscoreError(
        f"Line {line} of the covariance holds {wrong!r}. Write a plain number, such as 1234.5."
    )


def write_covariance(covariance: Covariance, path: FilePath) -> None:
    """Write Tetrad's format, with every digit."""
    awkward = [name for name in covariance.names if name != name.strip() or not name.isprintable()]
    if awkward:
        raise PyscoreError(f"A covariance file cannot hold the names {listed(awkward)}. Rename them.")
    plain = all(re.fullmatch(r"[\w.+-]+", name) for name in covariance.names)
    header = "\t".join(name if plain else '"' + name.replace('"', '""') + '"' for name in covariance.names)
    triangle = ["\t".join(map(repr, row[: at + 1].tolist())) for at, row in enumerate(covariance.matrix)]
    write_text(path, "\n".join([str(covariance.rows), header, *triangle, ""]))
