"""Numbers as people write them: decimal commas, grouped thousands, typographic minus signs."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

_EXPONENT = r"([eE][+-]?\d+)?"
_POINT = re.compile(
    rf"[+-]?(([1-9]\d{{0,2}}([, ]\d{{3}})+|\d+)(\.\d*)?|\.\d+){_EXPONENT}|[+-]?(?i:inf|infinity)"
)
_GROUPED = re.compile(r"-?([1-9]\d{0,2}(\.\d{3})?|0)")
_TYPOGRAPHY = str.maketrans("−'’", "-  ")
_SHAPE = str.maketrans("23456789", "1" * 8)  # Thousands of numerals have only a few dozen shapes.
_SWAP = str.maketrans(",.", ".,")


class AmbiguousNumberError(ValueError):
    """A numeral such as 1,234 has two readings, and its neighbours do not say which is meant."""


def number_in(label: str) -> float:
    """The value of a numeral with a decimal point, or NaN."""
    if not label.isascii() or "'" in label:
        label = unicodedata.normalize("NFKC", label).translate(_TYPOGRAPHY)
    return float(label.replace(",", "").replace(" ", "")) if _POINT.fullmatch(label) else np.nan


def is_number(label: str) -> bool:
    """Whether this is a numeral in either style."""
    return not (np.isnan(number_in(label)) and np.isnan(number_in(label.translate(_SWAP))))


def decimal_mark(cells: Sequence[str]) -> str:
    """The decimal mark that a file's cells show beyond doubt: ".", "," or, if none or both, nothing."""
    shapes = {cell.translate(_SHAPE) for cell in cells if "," in cell or "." in cell}
    point, comma = map(np.isfinite, _both_ways(list(shapes)))
    only_point, only_comma = (point & ~comma).any(), (comma & ~point).any()
    return "" if only_point == only_comma else "." if only_point else ","


def may_be_grouped(labels: Sequence[str]) -> bool:
    """Whether points may set off thousands, as in 799 and 1.071. Rounded decimals seldom mix like that."""
    if "." not in "".join(labels):
        return False
    numerals = [label for label in labels if label[-1:].isdecimal()]
    hundreds = any(len(label) == 3 and label.isdecimal() for label in numerals)
    return hundreds and all(map(_GROUPED.fullmatch, numerals))


def parse_numbers(labels: Sequence[str], mark: str = "") -> np.ndarray:
    """Each label's value, or NaN for a word, in the style that fits most. The file's `mark` settles a tie."""
    if mark != "," and "," not in "".join(labels) and not may_be_grouped(labels):
        return np.array([number_in(label) for label in labels])
    point, comma = _both_ways(labels)
    lead = np.isnan(point).sum() - np.isnan(comma).sum()
    differ = np.flatnonzero((point < comma) | (point > comma))
    if lead == 0 and len(differ) and not mark:
        raise AmbiguousNumberError(labels[differ[0]])
    return comma if lead > 0 or (lead == 0 and mark == ",") else point


def _both_ways(labels: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    point = [number_in(label) for label in labels]
    return np.array(point), np.array([number_in(label.translate(_SWAP)) for label in labels])
