"""Columns in their final form, and the array work that gives categories their small codes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyscore.table.columns import TELLING_ROWS, label_of, occurring
from pyscore.table.dataset import Order

MAX_LEVELS = 65_534  # Codes take at most two bytes, and one code means missing.


class Variable(NamedTuple):
    """One column as a `Dataset` will hold it."""

    cells: np.ndarray
    """Float64, NaN where missing. Or codes, of which the level count means missing."""
    levels: tuple[str, ...] | None = None
    missing: np.ndarray | None = None
    """Which rows lack a value, if any do."""
    fixed: int = 0
    """How many of the first levels stay even if no row has them."""
    warning: str = ""
    """What the user should be warned of."""
    order: Order = "none"


def code_type(count: int) -> type[np.unsignedinteger]:
    """The smallest type that holds this many levels and a code for missing."""
    return np.uint8 if count < 2**8 else np.uint16 if count < 2**16 else np.uint32


def recode(
    codes: np.ndarray, labels: Sequence[str | None], levels: Sequence[str], fixed: int = 0
) -> Variable:
    """Turn codes into `labels` into codes into `levels`. Any other label or code is missing."""
    count = len(levels)
    if codes.min(initial=0) < 0:
        codes, labels = np.where(codes < 0, np.int32(len(labels)), codes), [*labels, None]
    if list(labels) == list(levels):
        return Variable(codes, tuple(levels), None, fixed)
    index: dict[str | None, int] = {level: code for code, level in enumerate(levels)}
    lookup = np.array([index.get(label, count) for label in labels], code_type(count))
    codes = lookup.take(codes)
    return Variable(codes, tuple(levels), codes == count if codes.max(initial=0) == count else None, fixed)


def without_unused_levels(variable: Variable) -> Variable:
    """Forget the levels that no row has, unless they are fixed."""
    levels, fixed = variable.levels, variable.fixed
    if levels is None or fixed == len(levels):
        return variable
    used = occurring(variable.cells, len(levels))
    used[:fixed] = True
    if used.all():
        return variable
    kept = [level for level, keep in zip(levels, used, strict=True) if keep]
    return recode(variable.cells, [*levels, None], kept, fixed)._replace(order=variable.order)


def categories_of(numbers: np.ndarray) -> Variable:
    """Make each distinct number a level, in rising order."""
    missing = np.isnan(numbers) if numbers.dtype.kind == "f" else None
    if missing is None or not missing.any():
        codes, distinct = _factorize(numbers)
        return Variable(codes, tuple(map(label_of, distinct)))
    present, distinct = _factorize(numbers[~missing])
    codes = np.full(len(numbers), len(distinct), code_type(len(distinct)))
    codes[~missing] = present
    return Variable(codes, tuple(map(label_of, distinct)), missing)


def _factorize(numbers: np.ndarray) -> tuple[np.ndarray, list[float]]:
    """Codes and distinct values, without sorting the column."""
    if not len(numbers):
        return np.empty(0, np.uint8), []
    low, high = numbers.min().item(), numbers.max().item()
    if high - low < MAX_LEVELS and abs(low) < 2**52:  # Beyond that, floats skip whole numbers.
        numbers = numbers.astype(np.int32) if numbers.itemsize < 4 and low < 0 else numbers
        span, shifted = int(high - low) + 1, numbers - low if low else numbers
        offsets = shifted.astype(code_type(span), copy=False)
        if numbers.dtype.kind != "f" or (low.is_integer() and (offsets == shifted).all()):
            used = occurring(offsets, span)
            distinct = [low + offset for offset in np.flatnonzero(used).tolist()]
            if len(distinct) < span:
                offsets = (used.cumsum() - 1).astype(code_type(len(distinct))).take(offsets)
            return offsets, distinct
    values = np.unique(numbers[:TELLING_ROWS])
    codes = values.searchsorted(numbers)
    unseen = values.take(codes, mode="clip") != numbers
    if unseen.any():
        values = np.union1d(values, numbers[unseen])
        codes = values.searchsorted(numbers)
    return codes.astype(code_type(len(values))), values.tolist()
