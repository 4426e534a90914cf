"""Calls from compiled code to a score's kernel, by address.

Numba would compile every search again for every kernel type. Through an address, each search and
each kernel is compiled once, and only if it is used.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import types

from pyscore._jit import inlined, is_shipped, kernel, with_methods
from pyscore._numba import COMPILING, RECORD_BYTES, caller, record_at, storer

SCORE, LOG_LIKELIHOOD, PARAMETERS, PENALTY, PRIOR, SINGULAR = range(6)

_PARENTS = types.int64[::1]
_TERMS = types.Tuple([types.float64] * 4 + [types.boolean])(types.voidptr, types.int64, _PARENTS)
_TOGGLES = types.float64(types.voidptr, types.int64, _PARENTS, types.boolean[::1], types.float64[::1])


class Callee(NamedTuple):
    """The addresses of a compiled method and of the record that it acts on. Zeros stand for none."""

    method: Any = 0  # Without compiling, the bound method itself.
    record: int = 0


class Pinned:
    """Keeps a kernel, and its copy in native form, alive while compiled code holds their addresses."""

    def __init__(self, record: Any, method: str, edge_prices: np.ndarray | None = None) -> None:
        if edge_prices is not None:
            self._plain = Pinned(record, method)
            record = Surcharged(self._plain.callee, edge_prices)
        self._record, self._native = record, np.empty(RECORD_BYTES // 8, np.int64)
        kind: type = type(record)
        address, pin = self._native.ctypes.data, _pinner(method, is_shipped(kind))
        self.callee: Callee = Callee(pin(record, address) if COMPILING else getattr(record, method), address)


@cache
def _pinner(method: str, stored: bool) -> Callable[[Any, int], int]:
    return kernel({"terms": _pin_terms, "toggles": _pin_toggles}[method], stored=stored)


def _pin_terms(record: Any, address: int) -> int:
    return _store_for_terms(record, address)


def _pin_toggles(record: Any, address: int) -> int:
    return _store_for_toggles(record, address)


def _terms_of(pointer: Any, node: int, parents: np.ndarray) -> Any:
    return record_at(pointer).terms(node, parents)


def _toggles_of(pointer: Any, node: int, parents: np.ndarray, wanted: np.ndarray, gains: np.ndarray) -> Any:
    return record_at(pointer).toggles(node, parents, wanted, gains)


_store_for_terms, _store_for_toggles = storer(_terms_of, _TERMS), storer(_toggles_of, _TOGGLES)
_call_terms, _call_toggles = caller(_TERMS), caller(_TOGGLES)


@inlined
def local_score(scale: float, fit: float, penalty: float, prior: float) -> float:
    return scale * fit - penalty + prior


@inlined
def terms(callee: Callee, scale: float, node: int, parents: np.ndarray) -> tuple[float, ...]:
    """A family's local score and what its kernel gave: see SCORE to SINGULAR."""
    fit, parameters, penalty, prior, singular = _call_terms(callee.method, callee.record, (node, parents))
    return local_score(scale, fit, penalty, prior), fit, parameters, penalty, prior, 1.0 * singular


@inlined
def toggles(callee: Callee, node: int, parents: np.ndarray, wanted: np.ndarray, gains: np.ndarray) -> float:
    return _call_toggles(callee.method, callee.record, (node, parents, wanted, gains))


@with_methods
class Surcharged(NamedTuple):
    """Any kernel or sweeper, with a further price for each edge."""

    plain: Callee
    prices: np.ndarray

    def terms(self, node: int, parents: np.ndarray) -> tuple[float, float, float, float, bool]:
        plain = self.plain
        fit, parameters, penalty, prior, singular = _call_terms(plain.method, plain.record, (node, parents))
        for parent in parents:
            penalty += self.prices[node, parent]
        return fit, parameters, penalty, prior, singular

    def toggles(self, node: int, parents: np.ndarray, wanted: np.ndarray, gains: np.ndarray) -> float:
        score, prices = toggles(self.plain, node, parents, wanted, gains), self.prices[node]
        for other in range(len(gains)):
            gains[other] -= prices[other] if wanted[other] else 0.0
        for parent in parents:
            gains[parent] += 2 * prices[parent] if wanted[parent] else 0.0
            score -= prices[parent]
        return score
