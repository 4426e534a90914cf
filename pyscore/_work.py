"""Long work: threads, a progress bar, a time limit, Ctrl-C and cancelling.

Threads are started per call. A long-lived pool would hang in a forked child, and R users fork.
"""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from typing import Any, Self, TypeVar

import numpy as np

from pyscore.errors import PyscoreError

Item = TypeVar("Item")
Result = TypeVar("Result")

WORTH_A_THREAD = 3e-4  # seconds of work; less would hardly repay starting one
_POLL = 0.02  # seconds, so that Ctrl-C feels immediate
_BAR_AFTER = 1.0  # seconds; a bar for a shorter job would only flicker

_enclosing_stop: ContextVar[np.ndarray | None] = ContextVar("enclosing_stop", default=None)
_cancel: ContextVar[threading.Event | None] = ContextVar("cancel", default=None)
Report = Callable[[int, int | None], None]
"""Takes the steps that are done, and their total if it is known."""
_report: ContextVar[Report | None] = ContextVar("report", default=None)


class Cancelled(Exception):
    """The event given to `cancelled_by` was set, or the enclosing job was stopped."""


@contextmanager
def cancelled_by(event: threading.Event, report: Report | None = None) -> Iterator[None]:
    """Jobs inside this block raise `Cancelled` once the event is set. They `report`, and show no bar."""
    token, report_token = _cancel.set(event), _report.set(report)
    try:
        yield
    finally:
        _report.reset(report_token)
        _cancel.reset(token)


def apart(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a user's function outside the enclosing job, whose time limit must not cut short its jobs."""
    context = copy_context()
    context.run(_enclosing_stop.set, None)
    return context.run(function, *arguments)


def thread_count() -> int:
    if asked := os.environ.get("PYSCORE_THREADS"):
        if not asked.isdecimal() or int(asked) < 1:
            raise PyscoreError(f"PYSCORE_THREADS is {asked!r}. Set it to a whole number from 1, or unset it.")
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Job:
    """Runs functions in threads while the caller's thread watches.

    Compiled code polls `stop[0]` and adds to `steps[0]`. A job inside another job's function runs in
    that thread, and stops with it.
    """

    def __init__(
        self, label: str = "", total: int | None = None, unit: str = "step", time_limit: float | None = None
    ) -> None:
        enclosing = _enclosing_stop.get()
        self._nested = enclosing is not None
        self.stop = np.zeros(1, np.int64) if enclosing is None else enclosing
        self.steps = np.zeros(1, np.int64)
        self._label, self._total, self._unit = label, total, unit
        self._started = time.monotonic()
        self.time_limit = time_limit
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    @property
    def timed_out(self) -> bool:
        return bool(self.stop[0])

    def run(self, function: Callable[[], Result]) -> Result:
        return self.map(lambda _: function(), [None])[0]

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        seconds: float = np.inf,
        threads: int | None = None,
    ) -> list[Result]:
        """The results in order. Work estimated at few `seconds` stays in this thread."""
        todo = list(items)
        if self._nested or (seconds < WORTH_A_THREAD and self.time_limit is None):
            results = [function(item) for item in todo]
            if self._nested and self.stop[0]:
                raise Cancelled
            return results
        results = [None] * len(todo)  # type: ignore[list-item]
        queue = enumerate(todo)
        errors: list[BaseException] = []

        def work() -> None:
            _enclosing_stop.set(self.stop)
            try:
                for position, item in queue:
                    if errors:
                        return
                    results[position] = function(item)
            except BaseException as error:
                errors.append(error)
                self.stop[0] = 1

        count = min(len(todo), threads or thread_count())
        workers = [
            threading.Thread(target=copy_context().run, args=[work], daemon=True) for _ in range(count)
        ]
        try:
            for worker in workers:
                worker.start()
            for worker in workers:
                while worker.is_alive():
                    self.watch()
                    worker.join(_POLL)
        except BaseException as error:
            errors.append(error)
            self.stop[0] = 1
            raise
        if errors:
            raise errors[0]
        return results

    def watch(self) -> None:
        """Apply cancelling and the time limit, and draw progress. Call it often while waiting."""
        elapsed = time.monotonic() - self._started
        if self.time_limit is not None and elapsed >= self.time_limit:
            self.stop[0] = 1
        if (cancel := _cancel.get()) is not None:
            if cancel.is_set():
                raise Cancelled
            if self._label and not self._nested and (report := _report.get()):
                report(int(self.steps[0]), self._total)
        elif self._label and elapsed > _BAR_AFTER and ("ipykernel" in sys.modules or sys.stderr.isatty()):
            if self._bar is None:
                from tqdm import tqdm

                self._bar = tqdm(desc=self._label, total=self._total, unit=f" {self._unit}s", leave=False)
            self._bar.update(int(self.steps[0]) - self._bar.n)


def check_stopped() -> None:
    """Raise `Cancelled` if the enclosing job was stopped. Ctrl-C reaches no thread but the main one."""
    if (stop := _enclosing_stop.get()) is not None and stop[0]:
        raise Cancelled


def check_executor(executor: Any) -> None:
    if executor is not None and not hasattr(executor, "submit"):
        raise PyscoreError(
            f"executor= takes a dask.distributed.Client or a concurrent.futures executor, not {executor!r}."
        )


def submitted(
    job: Job, executor: Any, function: Callable[..., Result], items: Iterable[Any], *shared: Any
) -> Iterator[Result]:
    """Each `function(item, *shared)` in order, from a Dask client or a `concurrent.futures` executor."""
    check_executor(executor)
    futures = deque(executor.submit(function, item, *shared) for item in items)
    try:
        while futures:
            while not futures[0].done():
                job.watch()
                time.sleep(_POLL / 10)
            yield futures.popleft().result()
            job.steps[0] += 1
    finally:
        for future in futures:
            future.cancel()


_blas_lock = threading.Lock()
_blas_users: list[Any] = []


@contextmanager
def serial_blas() -> Iterator[None]:
    """BLAS rounds differently on different thread counts, so we split the work and it gets one thread."""
    with _blas_lock:
        _free_blas()
        _blas_users.append(_blas_users[0] if _blas_users else _blas().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _blas_lock:
            limit = _blas_users.pop()
            if not _blas_users:
                _free_blas()
                limit.restore_original_limits()


def _free_blas() -> None:
    """From 3.8, threadpoolctl silently ignores every thread but the first to set a limit, until told."""
    for library in _blas().lib_controllers:
        if hasattr(library, "clear_controlling_thread"):
            library.clear_controlling_thread(force=True)


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
