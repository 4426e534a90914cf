"""Plain values between Python and rpy2, by reticulate's rules, so that one R source serves both hosts.

rpy2's own converters are global state that differs between threads and notebook cells. None is used.
"""

from typing import Any

import numpy as np
from rpy2 import rinterface as r

_VECTORS: dict[type, Any] = {
    str: r.StrSexpVector,
    bool: r.BoolSexpVector,
    int: r.IntSexpVector,
    float: r.FloatSexpVector,
}


def from_r(value: Any) -> Any:
    """A named list is a dict, an array is numpy's, and a vector is a list unless it has one element."""
    if isinstance(value, r.ListSexpVector):
        items, names = list(map(from_r, value)), value.names
        return dict(zip(names, items, strict=True)) if isinstance(names, r.StrSexpVector) else items
    if not isinstance(value, r.StrSexpVector):
        if value.typeof == r.RTYPES.NILSXP:
            return None
        if "dim" in value.list_attrs():
            return np.array(value.memoryview()) if len(value) else np.empty(0, np.int32)
    items = list(value)
    return items[0] if len(items) == 1 else items


def to_r(value: Any, vector: bool = True) -> Any:
    """A list of one kind of scalar is a vector, unless `vector` is false."""
    if type(value) in _VECTORS:
        return _VECTORS[type(value)]([value])
    if value is None:
        return r.NULL
    if isinstance(value, r.Sexp):
        return value
    if isinstance(value, np.generic):
        return to_r(value.item())
    if isinstance(value, np.ndarray):
        if value.dtype.kind == "f":
            return r.FloatSexpVector.from_memoryview(np.ascontiguousarray(value, np.float64).data)
        return r.IntSexpVector.from_memoryview(np.ascontiguousarray(value, np.int32).data)
    if isinstance(value, dict):
        named = to_r(list(value.values()), vector=False)
        if value:
            named.names = r.StrSexpVector(list(value))
        return named
    kinds = set(map(type, value))
    if vector and len(kinds) == 1 and (kind := kinds.pop()) in _VECTORS:
        return _VECTORS[kind](value)
    return r.ListSexpVector([to_r(item) for item in value])
