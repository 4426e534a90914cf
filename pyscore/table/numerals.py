"""Numbers as people write them: decimal commas, grouped thousands, typographic minus signs."""

import re
from collections.abc import Sequence

import numpy as np

_EXPONENT = r"([eE][+-]?\d+)?"
_POINT = re.compile(
    rf"[+-]?(([1-9]\d{{0,2}}([, ]\d{{3}})+|\d+)(\.\d*)?|\.\d+){_EXPONENT}|[+-]?(?i:inf|infinity)"
)
_TYPOGRAPHY = str.maketrans("−\u00a0\u202f\u2009'’", "-     ")
_SWAP = str.maketrans(",.", ".,")


class AmbiguousNumberError(ValueError):
    """A numeral such as 1,234 has two readings, and its neighbours do not say which is meant."""


def number_in(label: str) -> float:
    """The value of a numeral with a decimal point, or NaN."""
    label = label if label.isascii() and "'" not in label else label.translate(_TYPOGRAPHY)
    return float(label.replace(",", "").replace(" ", "")) if _POINT.fullmatch(label) else np.nan


def is_number(label: str) -> bool:
    """Whether this is a numeral in either style."""
    return not (np.isnan(number_in(label)) and np.isnan(number_in(label.translate(_SWAP))))


def uses_decimal_comma(cells: Sequence[str]) -> bool:
    """Whether some cells can only have a decimal comma, and none can only have a decimal point."""
    if not any("," in cell for cell in cells):
        return False
    point, comma = map(np.isnan, _both_ways(cells))
    return bool((point & ~comma).any() and not (comma & ~point).any())


def parse_numbers(labels: Sequence[str], decimal_comma: bool = False) -> np.ndarray:
    """Each label's value, or NaN for a word, in the one style that fits most of them."""
    joined = "".join(labels)
    if not decimal_comma and "," not in joined:
        return np.array([number_in(label) for label in labels])
    point, comma = _both_ways(labels)
    lead = np.isnan(point).sum() - np.isnan(comma).sum()
    differ = np.flatnonzero((point < comma) | (point > comma))
    if lead == 0 and len(differ) and not (decimal_comma and "." not in joined):
        raise AmbiguousNumberError(labels[differ[0]])
    return comma if lead > 0 or (lead == 0 and decimal_comma) else point


def _both_ways(labels: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    point = [number_in(label) for label in labels]
    return np.array(point), np.array([number_in(label.translate(_SWAP)) for label in labels])
