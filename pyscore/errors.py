"""The errors and warnings that a user can cause, and help with wording them."""

import difflib
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real
from typing import Any

QUOTED = r"""(?<![\w)])(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
"""A pattern for the user's text in a message, which no rewording may change."""


class PyscoreError(ValueError):
    """Bad input. The message says what is wrong, where, and what to do."""


class PyscoreWarning(UserWarning):
    """The result is well defined, but rests on something that the user should know."""


class SingularityWarning(PyscoreWarning):
    """Some columns are constant, or exact linear functions of others."""


Warned = dict[str, type[PyscoreWarning]]
_held: ContextVar[Warned | None] = ContextVar("held", default=None)


@contextmanager
def held_back() -> Iterator[Warned]:
    """Collect this thread's warnings instead of issuing them. `catch_warnings` would take every thread's."""
    held: Warned = {}
    token = _held.set(held)
    try:
        yield held
    finally:
        _held.reset(token)


def warn(message: str, category: type[PyscoreWarning] = PyscoreWarning) -> None:
    """Issue a warning that points at the user's line rather than at ours."""
    if (held := _held.get()) is not None:
        held[message] = category
        return
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "pyscore":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def whole_number(name: str, value: Any, least: int = 0) -> int:
    if not (is_number(value) and least <= value < 2**63 and value % 1 == 0):
        raise PyscoreError(f"{name} cannot be {value!r}. It must be a whole number from {least}.")
    return int(value)


def listed(names: Iterable[object], most: int = 8) -> str:
    """Quote names for a message, and cut a long list short."""
    quoted = [repr(name) for name in names]
    rest = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def suggestion(name: object, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists them."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    nearest = difflib.get_close_matches(str(name).casefold(), by_folded, n=1)
    if nearest:
        return f"Did you mean {by_folded[nearest[0]]!r}?"
    return f"Choose from {listed(by_folded.values(), most=12)}."
