"""The back end as a function that the embedded R can call."""

import atexit
import inspect
import math
import sys
import time
from typing import Any

from rpy2 import rinterface

from pyscore.r_wrapper.backend import call
from pyscore.r_wrapper.values import from_r, to_r

_held: dict[str, Any] = {}  # R aborts the process if Python frees what R still uses.
_INTERRUPT_LASTS = 2.0  # seconds. An older Ctrl-C was meant for other R code than ours.


class _Dispatcher:
    def __init__(self) -> None:
        self._interrupted, self._usual_hook = -math.inf, sys.unraisablehook
        self.__signature__ = inspect.signature(self.__call__)  # rpy2 asks for it on every call.

    def __call__(self, *arguments: Any) -> Any:
        try:
            if time.monotonic() - self._interrupted < _INTERRUPT_LASTS:
                raise KeyboardInterrupt
            _held["reply"] = to_r(call(*map(from_r, arguments)))
        except KeyboardInterrupt:
            self._interrupted, _held["reply"] = -math.inf, to_r({"error": "Interrupted."})
        return _held["reply"]

    def notice(self, unraisable: Any) -> None:
        """rpy2 swallows a Ctrl-C that lands in R code. A signal handler would not last: Jupyter resets it."""
        if unraisable.exc_type is KeyboardInterrupt and "_processevents" in repr(unraisable):
            self._interrupted = time.monotonic()
        self._usual_hook(unraisable)


def r_function() -> Any:
    dispatcher = _Dispatcher()
    sys.unraisablehook = dispatcher.notice
    atexit.register(_held.clear)  # Any later, and rpy2 is too far gone to release them.
    return _held.setdefault("function", rinterface.rternalize(dispatcher))
