"""How Python becomes machine code here: a few decorators and their disk cache.

Compiled code releases the GIL and cannot allocate. Without allocation numba counts no references,
which is what makes tuples of arrays cheap to pass around; callers hand in the scratch space.
"""

import hashlib
import inspect
import os
import pickle
import sys
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.typing.templates import infer_getattr, make_overload_method_template
from numba.extending import intrinsic, overload, register_jitable
from platformdirs import user_cache_dir

Function = TypeVar("Function", bound=Callable[..., Any])
Record = TypeVar("Record", bound=type)

_config_lock = threading.Lock()
_records: list[type] = []
_method_names: set[str] = set()
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function, *, stored: bool = True, **options: Any) -> Any:
    """Compile a function that Python calls, at its first use, and keep it on disk if `stored`."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS, **options)(function)
    if stored:
        # Numba takes the folder from a global, and threads make kernels too.
        with _config_lock:
            usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _cache_folder()  # type: ignore[attr-defined]
            with suppress(RuntimeError):  # No folder is writable, so every process compiles for itself.
                dispatcher._cache = _Cache(function)
            numba.config.CACHE_DIR = usual  # type: ignore[attr-defined]
    return dispatcher


def routine(function: Function, **options: Any) -> Function:
    """Let compiled code call this function. Python still calls the original."""
    return register_jitable(**_OPTIONS, **options)(function)


def inlined(function: Function) -> Function:
    """A routine for inner loops, where a call would cost more than the body."""
    return routine(function, forceinline=True)


def reordered(function: Function) -> Function:
    """A routine over finite numbers whose sums may be regrouped, so that they vectorise."""
    return routine(function, fastmath={"reassoc", "contract"}, forceinline=True)


def with_methods(record: Record) -> Record:
    """Let compiled code call the methods of a NamedTuple. Unlike a jitclass, this keeps the disk cache."""
    # Numba tells an argument's class by name, and would run the code of an earlier class of this name.
    if namesakes := sum(other.__name__.partition("#")[0] == record.__name__ for other in _records):
        record.__name__ += f"#{namesakes + 1}"
    _records.append(record)
    for name, member in vars(record).items():
        if inspect.isfunction(member) and not name.startswith("_"):
            _register_method(name, member)
    return record


def is_shipped(record: type) -> bool:
    """Whether the class is as the package's files define it. The disk cache sees edits to no other."""
    versions = sum(repr(other) == repr(record) for other in _records)
    return record.__module__.startswith("pyscore.") and versions == 1


def _register_method(name: str, method: Callable[..., Any]) -> None:
    @wraps(method)  # Numba wants the chooser and the method to have one signature.
    def choose(self: Any, *arguments: Any) -> Any:
        return vars(self.instance_class).get(name)

    template: Any = make_overload_method_template(numba.types.BaseNamedTuple, name, choose, "never")

    class OnlyOurs(template):
        """`overload_method` would claim the name on every namedtuple in the process, hiding their fields."""

        def _resolve(self, kind: Any, attribute: str) -> Any:
            ours = kind.instance_class in _records and attribute not in kind.fields
            return super()._resolve(kind, attribute) if ours else None

    if name not in _method_names:
        _method_names.add(name)
        infer_getattr(OnlyOurs)
        overload(choose, jit_options=_OPTIONS, strict=False)(choose)


def _unary(source: Any, target: Any, emit: Callable[..., Any]) -> Any:
    @intrinsic
    def instruction(typing: Any, value: Any) -> Any:
        return target(source), lambda context, builder, _, args: emit(
            builder, args[0], context.get_value_type(target)
        )

    return instruction


popcount = _unary(numba.uint64, numba.int64, lambda builder, word, _: builder.ctpop(word))
to_bits = _unary(numba.float64, numba.int64, lambda builder, value, kind: builder.bitcast(value, kind))
from_bits = _unary(numba.int64, numba.float64, lambda builder, value, kind: builder.bitcast(value, kind))


@inlined
def scramble(value: Any) -> Any:
    """A 64-bit hash of an integer (SplitMix64). A set's key is the XOR of its members' hashes."""
    bits = (numba.uint64(value) + numba.uint64(1)) * numba.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> numba.uint64(30))) * numba.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> numba.uint64(27))) * numba.uint64(0x94D049BB133111EB)
    return numba.int64(bits ^ (bits >> numba.uint64(31)))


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


@cache
def _cache_folder() -> str:
    """Numba misses edits to a callee in another file, so the folder is named after all compiled source."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())  # type: ignore[attr-defined]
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
