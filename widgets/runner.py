"""From the scenario that is requested to the snapshot that is shown."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pyscore.search.methods import ALWAYS_EXACT
from pyscore.widgets.scenario import Scenario
from pyscore.widgets.snapshot import Snapshot, take_snapshot
from pyscore.widgets.threads import BackgroundWork

_BEFORE_IMPROVING = 0.3  # seconds; a slider that is still moving needs the cores more


class Runner:
    """A fixed graph is scored at once, and a search runs in the background. Hold the work's lock.

    `changed` is called whenever `requested`, `shown` or `busy` has changed, and `failed` with each refusal.
    """

    def __init__(
        self,
        scenario: Scenario,
        work: BackgroundWork,
        changed: Callable[[], None],
        failed: Callable[[BaseException], None],
    ) -> None:
        self.work, self._changed, self._failed = work, changed, failed
        large = len(scenario.columns) > ALWAYS_EXACT
        self.requested, self.shown = scenario, take_snapshot(scenario, None, quick=large)
        self.busy = False
        """Whether what is shown answers an earlier request."""

    @property
    def searching(self) -> bool:
        return self.busy or self.shown.provisional

    def begin(self) -> None:
        """Show the first snapshot."""
        self._show(self.shown, self.shown)

    def request(self, scenario: Scenario) -> None:
        earlier = self.requested
        if scenario.problem != earlier.problem:
            return self._start(scenario, earlier if self.searching else None)
        self.requested = scenario
        if not self.busy:
            self.shown = replace(self.shown, scenario=scenario)
        self._changed()

    def stop(self) -> None:
        """Return to what is on screen. A quick answer stays, under the method that gave it."""
        self.work.cancel()
        scenario, pins = self.shown.scenario, self.requested.pins
        if self.shown.provisional:
            scenario = replace(scenario, search=replace(scenario.search, method=self.shown.quick_method))
        self.requested = scenario if pins == scenario.pins else scenario.step(pins=pins)
        self._show(replace(self.shown, provisional=False))

    def _start(self, scenario: Scenario, interrupted: Scenario | None) -> None:
        self.work.cancel()
        earlier, last = self.requested, self.shown
        self.requested, self.busy = scenario, True
        fail = partial(self._fall_back, interrupted)
        if scenario.graph is None:
            self.work.start(
                partial(take_snapshot, scenario, last, True), partial(self._show, last=last), fail
            )
            return self._changed()
        try:
            snapshot = take_snapshot(scenario, last)
        except BaseException as error:  # Ctrl-C too must leave the controls true to the picture.
            self.requested = earlier
            fail(error)
            raise
        self._show(snapshot)

    def _show(self, snapshot: Snapshot, last: Snapshot | None = None) -> None:
        self.shown, self.busy = replace(snapshot, scenario=self.requested), False
        if snapshot.provisional:
            improve = partial(take_snapshot, self.requested, last)
            self.work.start(improve, self._show, partial(self._fall_back, None), _BEFORE_IMPROVING)
        self._changed()

    def _fall_back(self, interrupted: Scenario | None, error: BaseException) -> None:
        """A refused change must not cost the search that it interrupted."""
        if interrupted is None:
            self.stop()
        else:
            self._start(replace(interrupted, pins=self.requested.pins), None)
        self._failed(error)
