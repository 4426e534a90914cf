"""A slow question about a snapshot, answered in the background."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from pyscore._work import Cancelled
from pyscore.errors import held_back
from pyscore.widgets.snapshot import Snapshot
from pyscore.widgets.threads import BackgroundWork
from pyscore.widgets.view import Plain, error_text


class Listener(NamedTuple):
    """Who shows the studies. Both functions are called under the lock."""

    lock: threading.RLock
    finished: Callable[[], None]
    progressed: Callable[[], None]


class Study:
    """An outcome is kept with the question that it answers, and shown only while that is the question."""

    offer = about = waiting = ""
    delay = 0.0
    stoppable = True

    def __init__(self, listener: Listener) -> None:
        self.work, self._listener = BackgroundWork(listener.lock, listener.progressed), listener
        self._running: Any = None
        self._answered: Any = None
        self._outcome: Any = None

    @property
    def running(self) -> bool:
        return self._running is not None

    def question(self, shown: Snapshot) -> Any:
        """All that the outcome depends on."""
        scenario = shown.scenario
        return scenario.table, scenario.columns, scenario.score, scenario.search

    def task(self, shown: Snapshot) -> Callable[[], Any]:
        """The work, which runs on another thread."""
        raise NotImplementedError

    def present(self, outcome: Any, shown: Snapshot) -> Plain:
        raise NotImplementedError

    def outcome(self, shown: Snapshot) -> Any:
        """The result, the exception that ended the work, or None."""
        return self._outcome if self._answered == self.question(shown) else None

    def result(self, shown: Snapshot) -> Any:
        outcome = self.outcome(shown)
        return None if isinstance(outcome, Exception) else outcome

    def obstacle(self, shown: Snapshot) -> str:
        """Why it cannot be done, if so."""
        has_rows = shown.result.scorer.statistics.has_rows
        return "" if has_rows else "This needs the rows, and a covariance has none."

    def start(self, shown: Snapshot) -> None:
        self._running = self.question(shown)
        self._launch(partial(_quietly, self.task(shown)), partial(self._finish, self._running))

    def start_if_unanswered(self, shown: Snapshot) -> None:
        self.cancel(unless=shown)
        if not self.running and self.outcome(shown) is None and not self.obstacle(shown):
            self.start(shown)

    def cancel(self, unless: Snapshot | None = None) -> None:
        if self.running and (unless is None or self._running != self.question(unless)):
            self.work.cancel()
            self._running = None

    def stop(self) -> None:
        """Cancel, and do not start on this question again unasked."""
        if self.running:
            self._answered, self._outcome = self._running, Cancelled()
            self.cancel()

    def describe(self, shown: Snapshot) -> Plain:
        if obstacle := self.obstacle(shown):
            return {"message": obstacle}
        outcome = self.outcome(shown)
        if self.running:
            return {"waiting": self.waiting}
        if outcome is None or isinstance(outcome, Cancelled):
            return {"offer": self.offer, "about": self.about}
        if isinstance(outcome, Exception):
            return {"offer": "Try again", "failed": error_text(outcome)}
        return self.present(outcome, shown)

    def _launch(self, task: Callable[[], Any], finish: Callable[[Any], None]) -> None:
        self.work.start(task, finish, finish, self.delay)

    def _finish(self, question: Any, outcome: Any) -> None:
        with self._listener.lock:
            if question == self._running:
                self._running, self._answered, self._outcome = None, question, outcome
                self._listener.finished()


def _quietly(task: Callable[[], Any]) -> Any:
    """A warning from another thread would land in whichever cell ran last. The outcome's notes repeat it."""
    with held_back():
        return task()


def further_notes(notes: tuple[str, ...], shown: Snapshot) -> list[str]:
    return [note for note in notes if note not in shown.notes]
