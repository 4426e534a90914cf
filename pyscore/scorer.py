"""A score and a table: local scores of families, one at a time or in batches."""

import math
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from pyscore import _calls
from pyscore._calls import SCORE, SINGULAR, Callee, Pinned
from pyscore._jit import kernel, sort
from pyscore._names import ByName, is_label
from pyscore._work import WORTH_A_THREAD, Job, thread_count
from pyscore.binding import Binding
from pyscore.errors import PyscoreError, SingularityWarning, listed, suggestion, warn
from pyscore.graph import Graph
from pyscore.imputation import completed, edge_prices, unseen_pairs_notes, with_categories_drawn
from pyscore.stats.statistics import Statistics

_MOST_REMEMBERED = 2**16  # local scores, in about 10 MB
_MOST_WARNINGS = 10


class Scorer:
    """Local scores on statistics that are prepared once. Threads may share it.

    Of the score it asks only `recoded`, `curves`, `prepare`, `scale` and a few flags.
    """

    def __init__(self, score: Any, statistics: Statistics, notes: Sequence[str] = ()) -> None:
        self.score, self.names, self._unrecoded = score, statistics.names, statistics
        self.statistics: Statistics = score.recoded(statistics)
        self.binding: Binding = _bound(score, self.statistics)
        self.notes: tuple[str, ...] = (*self.statistics.notes, *unseen_pairs_notes(self.statistics), *notes)
        """What results should say about the reading and the choice of score."""
        self._positions = ByName({name: position for position, name in enumerate(self.names)})
        self._memory: dict[tuple[int, ...], float] = {}
        self._warned: set[str] = set()
        self._thread = threading.local()

    @property
    def singularities(self) -> list[str]:
        """What it has warned about so far."""
        return sorted(self._warned)

    def local(self, node: str, parents: Iterable[str] = ()) -> float:
        """The score of a node given its parents. Larger is better."""
        head, tails = self._family(node, parents)
        key = (head, *tails)
        if (value := self._memory.get(key)) is None:
            method, record = self._kernel(len(tails))
            value, singular = _one(method, record, self.score.scale, head, np.array(tails, np.int64))
            if singular or not math.isfinite(value):
                self._report(head, tails, value)
            if len(self._memory) >= _MOST_REMEMBERED:
                self._memory.clear()
            self._memory[key] = value
        return value

    def local_many(self, families: Iterable[tuple[str, Iterable[str]]]) -> np.ndarray:
        """The scores of (node, parents) pairs, on all cores."""
        positions = self._positions
        members: list[int] = []
        stops = [0]
        for family in _as_list(families):
            try:
                node, parents = family
                if type(parents) is not list and type(parents) is not tuple:
                    parents = _as_list(parents)
                members.append(positions[node])
                members += map(positions.__getitem__, parents)
            except KeyError:
                self._family(node, parents)
            except (TypeError, ValueError):
                raise PyscoreError(
                    f"{family!r} is not a family. Give pairs such as ('y', ['a', 'b'])."
                ) from None
            stops.append(len(members))
        return self._terms(np.array(members, np.int64), np.array(stops))[:, SCORE].copy()

    def gain(self, parent: str, node: str, given: Iterable[str] = ()) -> float:
        """What adding parent -> node is worth, when the node's parents are `given`."""
        given = _as_list(given)
        difference = self.local(node, [*given, parent]) - self.local(node, given)
        if self.binding.ranker is None:
            return difference
        head, tails = self._family(node, given)
        wanted, gains = np.zeros(len(self.names), bool), np.empty(len(self.names))
        wanted[self._positions[parent]] = True
        ranker = Pinned(self.binding.ranker(len(tails)), "toggles", self.binding.edge_prices)
        _toggles(ranker.callee, head, np.array(tails, np.int64), wanted, gains)
        return float(gains[wanted][0])

    def allows(self, tail: str, head: str) -> bool:
        """Whether the score itself permits this edge."""
        forbidden = self.binding.forbidden_parents
        return forbidden is None or not forbidden(self._positions[head])[self._positions[tail]]

    def leaning(self, tail: str, head: str) -> float:
        """How much more the edge gains by itself than its reverse does, or 0 if that is only rounding."""
        a, b = self._positions[tail], self._positions[head]
        scores = self.terms([(b, [a]), (a, []), (a, [b]), (b, [])], quiet=True)[:, SCORE]
        lead = float(scores @ [1, 1, -1, -1])
        return lead if abs(lead) > 1e-7 * np.abs(scores).sum() else 0.0

    def dag_of(self, graph: Graph) -> Graph:
        """A DAG that fits the graph, with each undirected edge the way that the score leans, if it can be."""
        if self.score.partly_equivalent:
            with suppress(PyscoreError):
                return graph.dag_within(lambda tail, head: self.leaning(tail, head) >= 0)
        return graph.dag_within(self.allows)

    def terms(self, families: Iterable[tuple[int, Sequence[int]]], *, quiet: bool = False) -> np.ndarray:
        """For families of column positions, a row each: see SCORE to SINGULAR. `quiet` gives no warning."""
        members: list[int] = []
        stops = [0]
        for node, parents in families:
            members += (node, *parents)
            stops.append(len(members))
        return self._terms(np.array(members, np.int64), np.array(stops), quiet)

    def _terms(self, members: np.ndarray, stops: np.ndarray, quiet: bool = False) -> np.ndarray:
        count = len(stops) - 1
        out, most_parents = np.empty((count, 6)), int(np.diff(stops).max(initial=1))
        seconds = count * self.binding.seconds
        # Eight batches a thread even out their times.
        step = max(1, count if seconds < 2 * WORTH_A_THREAD else count // (8 * thread_count()))
        with Job("Scoring", count, "family") as job:

            def batch(start: int) -> None:
                callee, own = self._kernel(most_parents), slice(start, start + step)
                _many(callee, self.score.scale, members, stops[start : own.stop + 1], out[own], job.stop)
                job.steps[0] += len(out[own])

            job.map(batch, range(0, count, step), seconds / 2, self.binding.threads)
        for row in np.flatnonzero(~np.isfinite(out[:, SCORE]) | (out[:, SINGULAR] > quiet)):
            head, *tails = members[stops[row] : stops[row + 1]].tolist()
            self._family(self.names[head], [self.names[tail] for tail in tails])
            self._report(head, tails, out[row, SCORE])
        return out

    def _kernel(self, most_parents: int) -> Callee:
        """This thread's kernel. It is made with space to spare, so that it is seldom made again."""
        own = self._thread
        if getattr(own, "most_parents", -1) < most_parents:
            most_parents = max(2 * most_parents, 8)
            own.kernel = Pinned(self.binding.kernel(most_parents), "terms", self.binding.edge_prices)
            own.most_parents = most_parents
        return own.kernel.callee

    def _family(self, node: str, parents: Iterable[str]) -> tuple[int, list[int]]:
        """Column positions, with the parents sorted so that their order cannot change a digit."""
        if type(parents) is not list and type(parents) is not tuple:
            parents = _as_list(parents)
        try:
            head, tails = self._positions[node], sorted(map(self._positions.__getitem__, parents))
        except KeyError as error:
            raise PyscoreError(
                f"There is no column {error.args[0]!r}. {suggestion(error.args[0], self.names)}"
            ) from None
        except TypeError:
            raise PyscoreError(
                f"A family is a name and a list of names, not {node!r} and {parents!r}."
            ) from None
        if len({head, *tails}) <= len(tails):
            if head in tails:
                raise PyscoreError(f"{node!r} is among its own parents. Take it out.")
            repeated = next(tail for tail in tails if tails.count(tail) > 1)
            raise PyscoreError(
                f"{self.names[repeated]!r} is repeated among the parents of {node!r}. List it once."
            )
        return head, tails

    def _report(self, node: int, parents: list[int], value: float) -> None:
        if not math.isfinite(value):
            raise PyscoreError(self._why_undefined(node, parents))
        for message in self.binding.explain(node, parents) if len(self._warned) < _MOST_WARNINGS else ():
            if message not in self._warned:
                self._warned.add(message)
                last = " Further cases go unreported." if len(self._warned) == _MOST_WARNINGS else ""
                warn(message + last, SingularityWarning)

    def _why_undefined(self, node: int, parents: list[int]) -> str:
        name, kinds = self.names[node], np.where(self.statistics.discrete, "discrete", "continuous")
        for parent in parents:
            if not self.allows(self.names[parent], name):
                return (
                    f"Under {type(self.score).__name__}, the {kinds[node]} {name!r} cannot have the "
                    f"{kinds[parent]} parent {self.names[parent]!r}. "
                    "Reverse the edge, or use DegenerateGaussianBic."
                )
        family = (
            f"{name!r} with the parents {listed(self.names[parent] for parent in parents)}"
            if parents
            else repr(name)
        )
        if self.statistics.missing.per_family:
            return f"Too few rows are complete for {family}. Give it fewer parents, or try missing='em'."
        return (
            f"The score of {family} is too large for a number. Give it fewer parents, or milder parameters."
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Scorer, (self.score, self._unrecoded)

    def __repr__(self) -> str:
        return f"<Scorer: {self.score!r} on {len(self.names):,} variables>"


def _bound(score: Any, statistics: Statistics) -> Binding:
    """With missing values, it scores an estimate of the complete table, and edges pay for the doubt."""
    if not statistics.missing.estimated:
        return score.prepare(statistics)
    # Draws follow straight lines, so they would flatten a curve.
    by_moments = score.needs_only_moments and (not statistics.discrete.any() or score.curves(statistics))
    estimate = with_categories_drawn(statistics) if by_moments else completed(statistics)
    binding = score.prepare(estimate)
    prices = edge_prices(statistics, statistics if estimate is statistics else completed(statistics))
    return replace(binding, edge_prices=score.scale * prices)


def _as_list(parents: Any) -> list[Any]:
    if parents is None:
        raise PyscoreError(f"Give a list here, such as ['a', 'b'] or [], not {parents!r}.")
    return [parents] if is_label(parents, ()) else list(parents)


@kernel
def _one(method: int, record: int, scale: float, node: int, parents: np.ndarray) -> tuple[float, bool]:
    """Plain numbers cross from Python faster than a `Callee` does."""
    terms = _calls.terms(Callee(method, record), scale, node, parents)
    return terms[SCORE], terms[SINGULAR] > 0


@kernel
def _many(
    callee: Callee, scale: float, members: np.ndarray, stops: np.ndarray, out: np.ndarray, stop: np.ndarray
) -> None:
    for row in range(len(out)):
        node, parents = members[stops[row]], members[stops[row] + 1 : stops[row + 1]]
        sort(parents)
        valid = True
        for position in range(len(parents)):
            valid &= parents[position] != node and (
                position == 0 or parents[position - 1] != parents[position]
            )
        out[row, SCORE] = np.nan
        if valid and not stop[0]:
            for column, value in enumerate(_calls.terms(callee, scale, node, parents)):
                out[row, column] = value


_toggles = kernel(_calls.toggles)
