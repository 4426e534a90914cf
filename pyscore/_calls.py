"""Calls from compiled code to a score's kernel, by address.

Numba would compile every search again for every kernel type. Through an address, each search and
each kernel is compiled once, and only if it is used.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from pyscore._jit import inlined, is_shipped, kernel

_PARENTS = types.int64[::1]
_TERMS = types.Tuple([types.float64] * 4 + [types.boolean])(types.voidptr, types.int64, _PARENTS)
_TOGGLES = types.float64(types.voidptr, types.int64, _PARENTS, types.boolean[::1], types.float64[::1])
_RECORD_BYTES = 4096


class Callee(NamedTuple):
    """A compiled method and the record that it acts on. Zeros stand for none."""

    method: int = 0
    record: int = 0


class Pinned:
    """Keeps a kernel, and its copy in native form, alive while compiled code holds their addresses."""

    def __init__(self, record: Any, method: str) -> None:
        self._record, self._native = record, np.empty(_RECORD_BYTES // 8, np.int64)
        address = self._native.ctypes.data
        self.callee = Callee(_pinner(method, is_shipped(type(record)))(record, address), address)


@cache
def _pinner(method: str, stored: bool) -> Callable[[Any, int], int]:
    return kernel({"terms": _pin_terms, "toggles": _pin_toggles}[method], stored=stored)


def _pin_terms(record: Any, address: int) -> int:
    return _store_for_terms(record, address)


def _pin_toggles(record: Any, address: int) -> int:
    return _store_for_toggles(record, address)


def _load(typing: Any, pointer: Any) -> Any:
    """`pointer[0]`, which numba gets wrong for a record that holds a bool."""
    return pointer.dtype(pointer), lambda context, builder, _, values: context.unpack_value(
        builder, pointer.dtype, values[0]
    )


_record_at: Any = intrinsic(_load)


def _terms_of(pointer: Any, node: int, parents: np.ndarray) -> Any:
    return _record_at(pointer).terms(node, parents)


def _toggles_of(pointer: Any, node: int, parents: np.ndarray, wanted: np.ndarray, gains: np.ndarray) -> Any:
    return _record_at(pointer).toggles(node, parents, wanted, gains)


def _storer(entry: Callable[..., Any], signature: Any) -> Any:
    """Code that copies a record to an address, and gives the address of `entry` compiled for its type."""

    @intrinsic
    def store(typing: Any, record: Any, address: Any) -> Any:
        typed = signature.return_type(types.CPointer(record), *signature.args[1:])

        def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
            if context.get_abi_sizeof(context.get_data_type(record)) > _RECORD_BYTES:
                raise TypeError("A kernel can hold about 50 arrays at most.")
            place = builder.inttoptr(values[1], context.get_data_type(record).as_pointer())
            context.pack_value(builder, record, values[0], place)
            dispatcher = kernel(entry, stored=False, no_cpython_wrapper=True)
            dispatcher.compile(typed)
            compiled = dispatcher.overloads[typed.args]
            context.add_linking_libs([compiled.library])
            return builder.ptrtoint(context.declare_function(builder.module, compiled.fndesc), cgutils.intp_t)

        return types.int64(record, types.int64), emit

    return store


def _caller(signature: Any) -> Any:
    """Code that calls an address as numba calls its own functions, so exceptions pass through."""

    @intrinsic
    def call(typing: Any, method: Any, record: Any, arguments: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
            result, kinds = signature.return_type, signature.args
            function = builder.inttoptr(
                values[0], context.call_conv.get_function_type(result, kinds).as_pointer()
            )
            passed = [
                builder.inttoptr(values[1], cgutils.voidptr_t),
                *cgutils.unpack_tuple(builder, values[2]),
            ]
            status, value = context.call_conv.call_function(builder, function, result, kinds, passed)
            with cgutils.if_unlikely(builder, status.is_error):
                context.call_conv.return_status_propagate(builder, status)
            return value

        return signature.return_type(types.int64, types.int64, types.Tuple(signature.args[1:])), emit

    return call


_store_for_terms, _store_for_toggles = _storer(_terms_of, _TERMS), _storer(_toggles_of, _TOGGLES)
_call_terms, _call_toggles = _caller(_TERMS), _caller(_TOGGLES)


@inlined
def terms(callee: Callee, node: int, parents: np.ndarray) -> tuple[float, float, float, float, bool]:
    return _call_terms(callee.method, callee.record, (node, parents))


@inlined
def toggles(callee: Callee, node: int, parents: np.ndarray, wanted: np.ndarray, gains: np.ndarray) -> float:
    return _call_toggles(callee.method, callee.record, (node, parents, wanted, gains))


@inlined
def local(callee: Callee, scale: float, node: int, parents: np.ndarray) -> float:
    fit, _, penalty, prior, _ = terms(callee, node, parents)
    return scale * fit - penalty + prior
