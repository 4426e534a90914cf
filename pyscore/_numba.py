"""All that rests on numba's private API. Read this file before raising the cap on numba's version."""

import hashlib
import os
import pickle
import sys
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any

import numba
from numba import types
from numba.core import cgutils
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.typing.templates import infer_getattr, make_overload_method_template
from numba.extending import intrinsic, overload
from platformdirs import user_cache_dir

_config: Any = numba.config
COMPILING = not _config.DISABLE_JIT
OPTIONS: Any = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
RECORD_BYTES = 16_384  # An array takes 56 to 88 of them.

records: list[type] = []
"""The NamedTuple classes whose methods compiled code may call."""
_method_names: set[str] = set()
_config_lock = threading.Lock()


def keep_on_disk(dispatcher: Any) -> None:
    # Numba takes the folder from a global, and threads make kernels too.
    with _config_lock:
        usual, _config.CACHE_DIR = _config.CACHE_DIR, cache_folder()
        with suppress(RuntimeError):  # No folder is writable, so every process compiles for itself.
            dispatcher._cache = _Cache(dispatcher.py_func)
        _config.CACHE_DIR = usual


@cache
def cache_folder() -> str:
    """Numba misses edits to a callee in another file, so the folder is named after all compiled source."""
    digest = hashlib.sha256(f"{numba.__version__} {_config.BOUNDSCHECK}".encode())
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        if b"pyscore._jit" in (source := path.read_bytes()) or path.name == "_jit.py":
            digest.update(source)
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("pyscore")
    return str(Path(root, digest.hexdigest()[:16]))


class _Cache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CacheFiles(self.cache_path, self._impl.filename_base, stamp)


class _CacheFiles(IndexDataCacheFile):
    """One checksummed file a signature. Numba's own index would need a lock, which NFS may not give."""

    def load(self, key: Any) -> Any:
        with suppress(Exception):  # A file that is absent or damaged in any way is compiled again.
            stamp, stored_key, code = pickle.loads(zlib.decompress(Path(self._path(key)).read_bytes()))
            if (stamp, stored_key) == (self._source_stamp, key):
                return code
        _explain_wait()
        return None

    def save(self, key: Any, data: Any) -> None:
        with suppress(OSError), self._open_for_write(self._path(key)) as file:
            file.write(zlib.compress(self._dump((self._source_stamp, key, data)), level=0))

    def _path(self, key: Any) -> str:
        return self._data_path(self._data_name(zlib.crc32(repr(key).encode())))


@cache
def _explain_wait() -> None:
    print(
        "pyscore is compiling code for this machine. It takes seconds, and only on first use.",
        file=sys.stderr,
    )


def add_method(name: str, example: Callable[..., Any]) -> None:
    """Let compiled code call the method of this name on any of `records` that has one."""

    @wraps(example)  # Numba wants the chooser and the method to have one signature.
    def choose(self: Any, *arguments: Any) -> Any:
        return vars(self.instance_class).get(name)

    template: Any = make_overload_method_template(types.BaseNamedTuple, name, choose, "never")

    class OnlyOurs(template):
        """`overload_method` would claim the name on every namedtuple in the process, hiding their fields."""

        def _resolve(self, kind: Any, attribute: str) -> Any:
            ours = kind.instance_class in records and attribute not in kind.fields
            return super()._resolve(kind, attribute) if ours else None

    if name not in _method_names:
        _method_names.add(name)
        infer_getattr(OnlyOurs)
        overload(choose, jit_options=OPTIONS, strict=False)(choose)


@intrinsic
def popcount(typing: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, _, values: builder.ctpop(values[0])


def _record_at(typing: Any, pointer: Any) -> Any:
    """`pointer[0]`, which numba gets wrong for a record that holds a bool."""
    return pointer.dtype(pointer), lambda context, builder, _, values: context.unpack_value(
        builder, pointer.dtype, values[0]
    )


record_at: Any = intrinsic(_record_at)


def storer(entry: Callable[..., Any], signature: Any) -> Any:
    """Code that copies a record to an address, and gives the address of `entry` compiled for its type."""

    @intrinsic
    def store(typing: Any, record: Any, address: Any) -> Any:
        typed = signature.return_type(types.CPointer(record), *signature.args[1:])

        def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
            if context.get_abi_sizeof(context.get_data_type(record)) > RECORD_BYTES:
                raise TypeError("A kernel can hold about 200 arrays at most.")
            place = builder.inttoptr(values[1], context.get_data_type(record).as_pointer())
            context.pack_value(builder, record, values[0], place)
            dispatcher = numba.njit(**OPTIONS | {"no_cpython_wrapper": True})(entry)
            dispatcher.compile(typed)
            compiled = dispatcher.overloads[typed.args]
            context.add_linking_libs([compiled.library])
            return builder.ptrtoint(context.declare_function(builder.module, compiled.fndesc), cgutils.intp_t)

        return types.int64(record, types.int64), emit

    return store


def caller(signature: Any) -> Any:
    """Code that calls an address as numba calls its own functions, so exceptions pass through."""
    if not COMPILING:
        return lambda method, record, arguments: method(*arguments)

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
