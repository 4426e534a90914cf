"""How Python becomes machine code here: a few decorators and their disk cache.

Compiled code releases the GIL and cannot allocate. Without allocation numba counts no references,
which is what makes tuples of arrays cheap to pass around; callers hand in the scratch space.
"""

import hashlib
import inspect
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache
from numba.extending import intrinsic, overload_method, register_jitable
from platformdirs import user_cache_dir

Function = TypeVar("Function", bound=Callable[..., Any])
Record = TypeVar("Record", bound=type)

_config_lock = threading.Lock()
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
                dispatcher._cache = _SharedCache(function)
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
    for name, member in vars(record).items():
        if inspect.isfunction(member) and not name.startswith("_"):
            _register_method(record, name, member)
    return record


def _register_method(record: type, name: str, method: Callable[..., Any]) -> None:
    @wraps(method)  # Numba wants the chooser and the method to have one signature.
    def choose(self: Any, *arguments: Any) -> Any:
        return vars(self.instance_class).get(name)

    if name not in _method_names:
        _method_names.add(name)
        overload_method(numba.types.BaseNamedTuple, name, jit_options=_OPTIONS, strict=False)(choose)  # type: ignore[call-arg]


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


@cache
def _cache_folder() -> str:
    """Numba misses edits to a callee in another file, so the folder is named after all compiled source."""
    digest = hashlib.sha256(numba.__version__.encode())
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        if b"pyscore._jit" in (source := path.read_bytes()) or path.name == "_jit.py":
            digest.update(source)
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("pyscore")
    return str(Path(root, digest.hexdigest()[:16]))


class _SharedCache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        compiled = super().load_overload(sig, target_context)
        if compiled is None:
            _explain_wait()
        return compiled

    def save_overload(self, sig: Any, data: Any) -> None:
        from filelock import FileLock

        # Unlocked, two processes could give one file name to two signatures.
        with suppress(OSError), FileLock(Path(self.cache_path, "lock")):
            super().save_overload(sig, data)


@cache
def _explain_wait() -> None:
    print(
        "pyscore is compiling code for this machine. It takes seconds, and only on first use.",
        file=sys.stderr,
    )
