"""What a search maximises, and its one question: what would toggling each parent gain?"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pyscore._calls import SCORE, Callee, Pinned, terms, toggles
from pyscore._jit import inlined, routine
from pyscore._work import Job
from pyscore.binding import Binding, KernelMaker
from pyscore.graph.rules import Rules, allowed


class Objective(NamedTuple):
    """A problem as compiled code reads it, with one thread's kernels and scratch."""

    kernel: Callee
    sweeper: Callee
    scale: float
    tolerance: float
    rules: Rules
    max_parents: int
    widths: np.ndarray  # per variable; empty unless `max_width` applies
    max_width: int
    stop: np.ndarray
    steps: np.ndarray
    parents: np.ndarray  # the question
    gains: np.ndarray  # the answer
    wanted: np.ndarray
    trial: np.ndarray


@dataclass(frozen=True)
class Problem:
    """A score, and the limits within which a search maximises it."""

    binding: Binding
    scale: float
    equivalent: bool
    rules: Rules
    max_parents: int
    max_width: int
    """The most columns in a family, if the binding has `widths`."""
    tolerance: float
    """A smaller gain counts as none."""
    job: Job
    _alive: list[Pinned] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.rules.tier)

    def objective(self, sweeper: KernelMaker | None) -> Objective:
        """A fresh one. What it computes depends only on what it has been asked, never on other threads."""
        widths = self.binding.widths
        return Objective(
            self._pin(self.binding.kernel, "terms"),
            self._pin(sweeper, "toggles") if sweeper else Callee(),
            self.scale,
            self.tolerance,
            self.rules,
            self.max_parents,
            widths if widths is not None and widths.max() > 1 else np.empty(0, np.int64),
            self.max_width,
            self.job.stop,
            self.job.steps,
            np.empty(self.size + 1, np.int64),
            np.empty(self.size),
            np.empty(self.size, bool),
            np.empty(self.size + 1, np.int64),
        )

    def _pin(self, make: KernelMaker, method: str) -> Callee:
        self._alive.append(pinned := Pinned(make(self.max_parents + 1), method, self.binding.edge_prices))
        return pinned.callee


@inlined
def family_terms(objective: Objective, node: int, parents: np.ndarray) -> tuple[float, ...]:
    return terms(objective.kernel, objective.scale, node, parents)


@inlined
def fits(objective: Objective, node: int, count: int) -> bool:
    """Whether the first `count` of `parents` are few enough."""
    return count <= objective.max_parents and (count == 0 or _spare_width(objective, node, count) >= 0)


@inlined
def _spare_width(objective: Objective, node: int, count: int) -> int:
    spare = objective.max_width
    if len(objective.widths):
        spare -= objective.widths[node]
        for parent in objective.parents[:count]:
            spare -= objective.widths[parent]
    return spare


@routine
def toggle_gains(objective: Objective, node: int, count: int, adding: bool) -> float:
    """Fill `gains` for a node with the first `count` of `parents`, and give its local score.

    Additions that are not allowed, or not asked for by `adding`, gain -inf.
    """
    parents, wanted, gains = objective.parents[:count], objective.wanted, objective.gains
    running = not objective.stop[0]
    adding = adding and running and count < objective.max_parents
    wanted.fill(adding)
    if adding and (objective.rules.restrictive or len(objective.widths)):
        spare = _spare_width(objective, node, count)
        for other in range(len(wanted)):
            narrow = len(objective.widths) == 0 or objective.widths[other] <= spare
            wanted[other] = narrow and allowed(objective.rules, other, node)
    wanted[node] = False
    for parent in parents:
        wanted[parent] = True
    score = (
        toggles(objective.sweeper, node, parents, wanted, gains)
        if objective.sweeper.method and running
        else np.nan
    )
    if np.isnan(score):
        score = family_terms(objective, node, parents)[SCORE]
        gains.fill(np.nan)
    unknown = False
    for other in range(len(gains)):
        gains[other] = gains[other] if wanted[other] else -np.inf
        unknown |= np.isnan(gains[other])
    if unknown:
        _one_by_one(objective, node, count, score)
    return score


@routine
def _one_by_one(objective: Objective, node: int, count: int, score: float) -> None:
    """Fill in the gains that are NaN, each from a local score."""
    parents, trial, gains = objective.parents, objective.trial, objective.gains
    for position in range(count):
        if np.isnan(gains[parents[position]]):
            for kept in range(count - 1):
                trial[kept] = parents[kept + (kept >= position)]
            gains[parents[position]] = _gain(objective, node, trial[: count - 1], score)
    # The candidate goes last, which lets a kernel keep its work on the rest.
    for other in range(len(gains)):
        if np.isnan(gains[other]):
            parents[count] = other
            gains[other] = (
                -np.inf if objective.stop[0] else _gain(objective, node, parents[: count + 1], score)
            )


@inlined
def _gain(objective: Objective, node: int, parents: np.ndarray, before: float) -> float:
    after = family_terms(objective, node, parents)[SCORE]
    return after - before if after > -np.inf else -np.inf
