"""Background knowledge: what a search must, and must not, put in a graph."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property, singledispatch
from numbers import Integral
from os import PathLike
from typing import Any

import numpy as np

from pyscore._names import name_of
from pyscore.errors import PyscoreError, listed, suggestion, warn
from pyscore.graph.edges import Edge, as_edges, as_list, as_names, ends_of, spelled, topological
from pyscore.graph.rules import Rules, make_rules


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Knowledge:
    """Required and forbidden edges, and tiers: no edge runs from a later tier to an earlier one.

    `forbid_within` holds the positions, from 0, of the tiers whose variables have no edges among
    themselves. A `*` in a name stands for any text, unless a variable has that very name.
    Each pair in `joined` must have an edge, in either direction.
    `source` is the file that the knowledge came from, which may name variables that the data lacks.

    >>> Knowledge(tiers=[["age", "sex"], ["dose"]]).allows("dose", "age")
    False
    """

    required: tuple[Edge, ...]
    forbidden: tuple[Edge, ...]
    tiers: tuple[tuple[str, ...], ...]
    forbid_within: tuple[int, ...]
    joined: tuple[Edge, ...]
    source: str | None

    def __init__(
        self,
        required: Iterable[Sequence[str]] = (),
        forbidden: Iterable[Sequence[str]] = (),
        tiers: Iterable[Iterable[str]] = (),
        forbid_within: Iterable[int] = (),
        *,
        joined: Iterable[Sequence[str]] = (),
        source: str | None = None,
    ) -> None:
        groups = as_list(tiers, "tiers", "[['a'], ['b', 'c']]")
        closed = as_list(forbid_within, "forbid_within", "[0]")
        for position in closed:
            if (
                isinstance(position, bool)
                or not isinstance(position, Integral)
                or position not in range(len(groups))
            ):
                raise PyscoreError(
                    f"forbid_within holds {position!r}, which is not the position of one of the "
                    f"{len(groups)} tiers. Count them from 0."
                )
        vars(self).update(
            required=as_edges(required, "required"),
            forbidden=as_edges(forbidden, "forbidden"),
            tiers=tuple(tuple(dict.fromkeys(as_names(group, "Each tier"))) for group in groups),
            forbid_within=tuple(sorted(set(map(int, closed)))),
            joined=as_edges(joined, "joined"),
            source=source,
        )
        self._check()

    def _check(self) -> None:
        for position, tier in enumerate(self.tiers):
            if twice := [name for name in tier if self._tier[name] != position]:
                raise PyscoreError(f"The knowledge puts {listed(twice)} in two tiers. Keep each in one.")
        if both := [edge for edge in self.required if edge in self._forbidden]:
            raise PyscoreError(f"Both required and forbidden: {spelled(both)}. Drop one of the two rules.")
        topological(ends_of(self.required), self.required, "The required edges")
        if against := [edge for edge in self.required if not self._tiers_allow(*edge)]:
            raise PyscoreError(
                f"Required, but against the tiers: {spelled(against)}. No edge may run to an earlier tier, "
                "or within one that forbids it. Drop the requirement or change the tiers."
            )
        if apart := [
            (a, b) for a, b in self.joined if a == b or not (self.allows(a, b) or self.allows(b, a))
        ]:
            raise PyscoreError(
                f"To be joined, but ruled out in both directions: {spelled(apart, '--')}. Drop a rule."
            )
        settled = [(a, b) for a, b in self._demanded() if not self.allows(b, a)]
        topological(
            ends_of(settled), settled, "The required edges and the joined pairs with one direction left"
        )

    def _demanded(self) -> list[Edge]:
        """The required edges, and each joined pair in every direction that is left to it."""
        either = (arc for a, b in self.joined for arc in ((a, b), (b, a)) if self.allows(*arc))
        return [*self.required, *either]

    @cached_property
    def _tier(self) -> dict[str, int]:
        return {name: position for position, tier in enumerate(self.tiers) for name in tier}

    @cached_property
    def _required(self) -> frozenset[Edge]:
        return frozenset(self.required)

    @cached_property
    def _forbidden(self) -> frozenset[Edge]:
        return frozenset(self.forbidden)

    def _tiers_allow(self, tail: str, head: str) -> bool:
        start, end = self._tier.get(tail), self._tier.get(head)
        return (
            start is None or end is None or start < end or (start == end and start not in self.forbid_within)
        )

    def allows(self, tail: str, head: str) -> bool:
        """Whether no rule excludes tail -> head. Call `among` first if there are wildcards."""
        tail, head = name_of(tail), name_of(head)
        excluded = (tail, head) in self._forbidden or (head, tail) in self._required
        return not excluded and self._tiers_allow(tail, head)

    def among(self, names: Sequence[str]) -> Knowledge:
        """This knowledge about these variables only, with wildcards filled in."""
        names = [name_of(name) for name in names]
        known = set(names)
        mentioned = (*ends_of(self.required + self.forbidden + self.joined), *self._tier)
        matches = {name: [name] if name in known else matching(name, names) for name in mentioned}
        if unknown := [name for name, found in matches.items() if not found]:
            lacking = f"names {listed(unknown)}, which the data lacks"
            if self.source is None:
                raise PyscoreError(f"The knowledge {lacking}. {suggestion(unknown[0], names)}")
            warn(f"{self.source} {lacking}. The rules about {'them' if unknown[1:] else 'it'} are left out.")

        def filled(edges: Iterable[Edge]) -> list[Edge]:
            return [(a, b) for tail, head in edges for a in matches[tail] for b in matches[head] if a != b]

        # A variable that a tier lists by name stays there, whatever wildcards match it.
        tiers = [
            [found for name in tier for found in matches[name] if found == name or found not in self._tier]
            for tier in self.tiers
        ]
        return Knowledge(
            filled(self.required),
            filled(self.forbidden),
            tiers,
            self.forbid_within,
            joined=filled(self.joined),
        )

    def rules(self, names: Sequence[str]) -> Rules:
        """This knowledge as a search sees it, with each variable as its position in `names`."""
        if not self:
            return make_rules(len(names))
        known = self.among(names)
        position = {name: index for index, name in enumerate(names)}
        tiers = np.array([known._tier.get(name, -1) for name in names], np.int64)
        return make_rules(
            len(names),
            required=[(position[tail], position[head]) for tail, head in known._demanded()],
            forbidden=[(position[tail], position[head]) for tail, head in known.forbidden],
            tiers=tiers,
            closed=np.isin(tiers, known.forbid_within),
        )

    def _key(self) -> tuple[Any, ...]:
        tiers, joined = tuple(map(frozenset, self.tiers)), frozenset(map(frozenset, self.joined))
        return self._required, self._forbidden, tiers, self.forbid_within, joined

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Knowledge) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __bool__(self) -> bool:
        return bool(self.required or self.forbidden or self.joined or self._tier)

    def __repr__(self) -> str:
        parts: dict[str, list[Any]] = {
            "required": list(self.required),
            "forbidden": list(self.forbidden),
            "tiers": [list(tier) for tier in self.tiers],
            "forbid_within": list(self.forbid_within),
            "joined": list(self.joined),
        }
        return f"Knowledge({', '.join(f'{name}={value}' for name, value in parts.items() if value)})"


KnowledgeLike = Knowledge | str | PathLike[str] | None


@singledispatch
def as_knowledge(knowledge: KnowledgeLike) -> Knowledge:
    """Knowledge from None (there is none), a `Knowledge`, or a path, which `formats` registers."""
    if knowledge is None or isinstance(knowledge, Knowledge):
        return Knowledge() if knowledge is None else knowledge
    raise PyscoreError(
        f"Knowledge cannot be made of {knowledge!r:.60}. Pass the path of a Tetrad knowledge file, "
        "or Knowledge(required=..., forbidden=..., tiers=...)."
    )


def matching(pattern: str, names: Iterable[str]) -> list[str]:
    """The names that a wildcard stands for."""
    if "*" not in pattern:
        return []
    # Only * is special; ? and [ are common in column names.
    glob = re.sub(r"[?\[]", r"[\g<0>]", pattern)
    return [name for name in names if fnmatchcase(name, glob)]
