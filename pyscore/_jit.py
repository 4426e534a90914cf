"""How Python becomes machine code here: a few decorators, and helpers for compiled code.

Compiled code releases the GIL and cannot allocate. Without allocation numba counts no references,
which is what makes tuples of arrays cheap to pass around; callers hand in the scratch space.
With NUMBA_DISABLE_JIT=1 the same code runs as plain Python, for a debugger.
"""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import numba
import numpy as np
from numba.extending import register_jitable

from pyscore import _numba
from pyscore._numba import COMPILING, OPTIONS

Function = TypeVar("Function", bound=Callable[..., Any])
Record = TypeVar("Record", bound=type)


def kernel(function: Function, *, stored: bool = True) -> Any:
    """Compile a function that Python calls, at its first use, and keep it on disk if `stored`."""
    if not COMPILING:
        return np.errstate(all="ignore")(function)  # Hashes overflow on purpose.
    dispatcher = numba.njit(nogil=True, **OPTIONS)(function)
    if stored:
        _numba.keep_on_disk(dispatcher)
    return dispatcher


def routine(function: Function, **options: Any) -> Function:
    """Let compiled code call this function. Python still calls the original."""
    return register_jitable(**OPTIONS, **options)(function)


def inlined(function: Function) -> Function:
    """A routine for inner loops, where a call would cost more than the body."""
    return routine(function, forceinline=True)


def sliced(function: Function) -> Function:
    """A routine that returns part of an array. No call can, so numba pastes its body into each caller."""
    return numba.njit(inline="always", **OPTIONS)(function)


def reordered(function: Function) -> Function:
    """A routine over finite numbers whose sums may be regrouped, so that they vectorise."""
    return routine(function, fastmath={"reassoc", "contract"}, forceinline=True)


def with_methods(record: Record) -> Record:
    """Let compiled code call the methods of a NamedTuple. Unlike a jitclass, this keeps the disk cache."""
    # Numba tells an argument's class by name, and would run the code of an earlier class of this name.
    if namesakes := sum(other.__name__.partition("#")[0] == record.__name__ for other in _numba.records):
        record.__name__ += f"#{namesakes + 1}"
    _numba.records.append(record)
    is_shipped.cache_clear()
    for name, member in vars(record).items():
        if inspect.isfunction(member) and not name.startswith("_"):
            _numba.add_method(name, member)
    return record


@cache
def is_shipped(record: type) -> bool:
    """Whether the class is as the package's files define it. The disk cache sees edits to no other."""
    versions = sum(repr(other) == repr(record) for other in _numba.records)
    return record.__module__.startswith("pyscore.") and versions == 1


popcount: Any = _numba.popcount if COMPILING else lambda word: int(word).bit_count()
to_bits: Any = inlined(lambda value: np.float64(value).view(np.int64))
from_bits: Any = inlined(lambda value: np.int64(value).view(np.float64))


@inlined
def scramble(value: Any) -> Any:
    """A 64-bit hash of an integer (SplitMix64). A set's key is the XOR of its members' hashes."""
    bits = (np.uint64(np.int64(value)) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> np.uint64(31)))


@inlined
def copy(out: Any, values: Any) -> None:
    """`out[: len(values)] = values`, which numba cannot do without allocating."""
    for position in range(len(values)):
        out[position] = values[position]


@routine
def sort(values: Any) -> bool:
    """Sort a few numbers in place, which numba's own sort cannot without allocating. True if any moved."""
    moved = False
    for position in range(1, len(values)):
        value = values[position]
        while position and values[position - 1] > value:
            values[position], moved = values[position - 1], True
            position -= 1
        values[position] = value
    return moved
