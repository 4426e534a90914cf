"""Work that leaves the kernel free, and work that must return to its main thread."""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pyscore._work import Cancelled, cancelled_by

_BETWEEN_REPORTS = 0.25  # seconds


class BackgroundWork:
    """Runs one piece of work at a time in the background. Only the newest delivers, and under `lock`.

    `steps` holds those done and their total, if known. `progressed` is called when it changes.
    """

    def __init__(self, lock: threading.RLock, progressed: Callable[[], None] = lambda: None) -> None:
        self._lock, self._progressed, self._cancel = lock, progressed, threading.Event()
        self._thread: threading.Thread | None = None
        self.steps: tuple[int, int | None] = (0, None)

    def start(
        self,
        work: Callable[[], Any],
        deliver: Callable[[Any], None],
        fail: Callable[[Exception], None],
        delay: float = 0.0,
    ) -> None:
        reported = time.monotonic()

        def report(done: int, total: int | None) -> None:
            nonlocal reported
            if time.monotonic() - reported > _BETWEEN_REPORTS:
                reported = time.monotonic()
                with self._lock:
                    if not cancel.is_set():
                        self.steps = done, total
                        self._progressed()

        def run() -> None:
            if cancel.wait(delay):
                return
            try:
                with cancelled_by(cancel, report):
                    outcome, receiver = work(), deliver
            except Cancelled:
                return
            except Exception as error:
                outcome, receiver = error, fail
            with self._lock:
                if not cancel.is_set():
                    receiver(outcome)

        with self._lock:
            self.cancel()
            cancel = self._cancel = threading.Event()
            self._thread = threading.Thread(target=run, daemon=True)
            self._thread.start()

    def cancel(self) -> None:
        with self._lock:
            self._cancel.set()
            self._thread, self.steps = None, (0, None)

    def wait(self) -> None:
        """Until the newest work has delivered, including any that starts meanwhile."""
        while thread := self._unfinished():
            thread.join(0.05)  # Briefly, since newer work may replace this thread.

    def _unfinished(self) -> threading.Thread | None:
        with self._lock:  # One piece of work may be about to start the next.
            thread = self._thread
            return (
                thread if thread and thread.is_alive() and thread is not threading.current_thread() else None
            )


def main_thread_caller() -> Callable[[Callable[[], None]], Any]:
    """Make it on the main thread. JupyterLab may deliver clicks on another, where R must not be called."""
    with suppress(RuntimeError):
        return asyncio.get_running_loop().call_soon_threadsafe
    return lambda function: function()
