"""Run tasks on all cores or on an executor, which gets their shared data once a worker."""

import pickle
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pyscore._work import Job, serial_blas, submitted, thread_count
from pyscore.errors import Warned, held_back, warn

Result = TypeVar("Result")
Task = Callable[[Any, Any], Result]

_MOST_SCATTERS = 3  # A cluster that loses the data so often will not finish.
_MOST_WARNINGS = 10  # Each fold may word its own, and more would bury the result.


def run_tasks(
    label: str, unit: str, task: Task[Result], items: Sequence[Any], shared: Any, executor: Any
) -> tuple[list[Result], tuple[str, ...]]:
    """`task(item, shared)` for each item, in order. Each distinct warning is given once, and as a note."""
    with serial_blas(), Job(label, len(items), unit) as job:

        def here(item: Any) -> tuple[Result, Warned]:
            answer = _quietly(item, task, shared)
            job.steps[0] += 1
            return answer

        answers = (
            job.map(here, items) if executor is None else _on_executor(job, executor, task, items, shared)
        )
    warned = dict(pair for _, own in answers for pair in own.items())
    notes = tuple(warned)[:_MOST_WARNINGS]
    for note in notes:
        warn(note, warned[note])
    return [result for result, _ in answers], notes


def worker_count(executor: Any) -> int:
    if _is_dask(executor):
        return max(1, sum(executor.nthreads().values()))
    return getattr(executor, "_max_workers", None) or thread_count()


def _is_dask(executor: Any) -> bool:
    return hasattr(executor, "scatter")


def _on_executor(job: Job, executor: Any, task: Task[Result], items: Sequence[Any], shared: Any) -> list[Any]:
    if _is_dask(executor):
        return list(_on_dask(job, executor, task, items, shared))
    if isinstance(executor, ThreadPoolExecutor):
        return list(submitted(job, executor, _on_worker, items, task, shared))
    # An executor cannot address its workers, so each fetches the data from a file when it first needs it.
    with tempfile.TemporaryDirectory(prefix="pyscore-") as folder:
        path = Path(folder, "shared.pickle")
        with path.open("wb") as file:
            pickle.dump(shared, file, pickle.HIGHEST_PROTOCOL)
        answers = list(submitted(job, executor, _from_file, items, task, path))
    # Workers on other machines cannot see the file.
    unserved = [item for item, answer in zip(items, answers, strict=True) if answer is None]
    job.steps[0] -= len(unserved)
    late = iter(list(submitted(job, executor, _on_worker, unserved, task, shared)))
    return [answer or next(late) for answer in answers]


def _on_dask(job: Job, client: Any, task: Task[Result], items: Sequence[Any], shared: Any) -> Iterator[Any]:
    done = 0
    for attempt in range(1, _MOST_SCATTERS + 1):
        [scattered] = client.scatter([shared], broadcast=True, hash=False)
        try:
            for answer in submitted(job, client, _on_worker, items[done:], task, scattered):
                done += 1
                yield answer
            return
        except CancelledError:
            # Dask reruns a dead worker's tasks, but cannot remake the data if no other worker has it.
            if attempt == _MOST_SCATTERS or scattered.status == "finished":
                raise


def _from_file(item: Any, task: Task[Result], path: Path) -> tuple[Result, Warned] | None:
    return _on_worker(item, task, _loaded(path)) if path.exists() else None


@lru_cache(1)
def _loaded(path: Path) -> Any:
    with path.open("rb") as file:
        return pickle.load(file)


def _on_worker(item: Any, task: Task[Result], shared: Any) -> tuple[Result, Warned]:
    # Inside a job, a task starts no threads of its own and draws no progress bar.
    with serial_blas():
        return Job().run(lambda: _quietly(item, task, shared))


def _quietly(item: Any, task: Task[Result], shared: Any) -> tuple[Result, Warned]:
    with held_back() as warned:
        return task(item, shared), warned
