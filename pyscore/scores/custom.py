"""A user's own Python function as a score."""

import ctypes
import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from numbers import Real
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numba
import numpy as np

from pyscore._jit import with_methods
from pyscore._work import apart
from pyscore.errors import PyscoreError
from pyscore.scores.base import Binding, Score
from pyscore.stats.statistics import Statistics
from pyscore.table import Dataset, Table

_MOST_REMEMBERED = 2**18  # local scores, in about 50 MB
# Compiled code can hold only numbers, so it finds the function by a handle.
_callers: WeakValueDictionary[int, Callable[..., float]] = WeakValueDictionary()


class CustomScore(Score):
    """`function(node, parents)` gives the local score of a node and a tuple of parents; larger is better.

    The data only names the variables. The function is called from one thread at a time, and its results
    are remembered. Say `equivalent=False` if equivalent DAGs can score differently.

    >>> CustomScore(lambda node, parents: -len(parents)).bind({"x": [0], "y": [0]}).local("y", ["x"])
    -1.0
    """

    reading = "mixed"
    function: Callable[[str, tuple[str, ...]], float]

    def __init__(self, function: Callable[[str, tuple[str, ...]], float], equivalent: bool = True) -> None:
        if not callable(function):
            raise PyscoreError(f"CustomScore takes a function of (node, parents), not {function!r}.")
        vars(self).update(function=function, equivalent=equivalent)

    def statistics(self, table: Table, columns: Sequence[str] | None, executor: Any) -> Statistics:
        names = table.select(columns)
        return Statistics(Dataset(names, (None,) * len(names), np.empty((0, 0), np.uint8), ()))

    def prepare(self, statistics: Statistics) -> Binding:
        names = statistics.names

        @lru_cache(_MOST_REMEMBERED)
        def local(node: int, *parents: int) -> float:
            family = names[node], tuple(names[parent] for parent in parents)
            value = apart(self.function, *family)
            if not isinstance(value, Real) or not math.isfinite(value):
                raise PyscoreError(
                    f"The custom score gave {value!r} for {family[0]!r} with parents {family[1]}. "
                    "Return a finite number, and rule out edges with Knowledge."
                )
            return float(value)

        def kernel(most_parents: int) -> Callback:
            _callers[id(local)] = local  # The closure keeps it alive for as long as the binding.
            return Callback(id(local))

        return Binding(kernel, 2e-5, threads=1)

    def __repr__(self) -> str:
        return f"CustomScore({getattr(self.function, '__name__', self.function)})"


@with_methods
class Callback(NamedTuple):
    handle: int

    def terms(self, node: int, parents: np.ndarray) -> tuple[float, float, float, float, bool]:
        handle, address, count = self.handle, parents.ctypes.data, len(parents)
        with numba.objmode(value="float64"):
            value = _call(handle, node, address, count)
        return value, 0.0, 0.0, 0.0, False


def _call(handle: int, node: int, address: int, count: int) -> float:
    return _callers[handle](node, *sorted((ctypes.c_int64 * count).from_address(address)))
