"""What every score is: an immutable record of parameters that can prepare kernels for a table."""

import inspect
from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from pyscore.binding import Binding
from pyscore.errors import PyscoreError, suggestion
from pyscore.scorer import Scorer
from pyscore.scores.parameters import Columns, Parameter
from pyscore.stats.curves import Curve
from pyscore.stats.statistics import Statistics
from pyscore.table import Table, as_table
from pyscore.table.dataset import Reading
from pyscore.table.options import refuse_unknown

SCORES: dict[str, type["Score"]] = {}
"""Every score class that has a name, by that name."""


class Families(NamedTuple):
    """A graph's nodes, in the table's order, as a conversion to another tool's scale needs them."""

    statistics: Statistics
    parents: list[tuple[int, ...]]
    scores: np.ndarray
    singular: bool

    @property
    def sizes(self) -> np.ndarray:
        return np.array([len(parents) for parents in self.parents])


class Counterpart(NamedTuple):
    """What another tool prints per node, and the arguments that make it do so."""

    values: np.ndarray
    arguments: dict[str, Any]


class NoCounterpart(PyscoreError):
    """Another tool lacks a setting, or departs from the definition under it."""

    def __init__(self, tool: str, lacks: str) -> None:
        super().__init__(tool, lacks)

    def __str__(self) -> str:
        return "{} has no counterpart of {}, so it reports no comparable number.".format(*self.args)


class Score:
    """Subclass it with a `name`, some parameters and `prepare`, and the score works everywhere."""

    name: ClassVar[str]
    aliases: ClassVar[dict[str, dict[str, Any]]] = {}
    """Other tools' names for it, each with the settings that the name implies. They are not inherited."""
    reading: ClassVar[Reading]
    scale: ClassVar[float] = 1.0
    """The multiple of the log-likelihood in the score: local = scale·logL − penalty + prior."""
    equivalent: ClassVar[bool] = True
    """Whether equivalent DAGs score the same."""
    partly_equivalent: ClassVar[bool] = False
    """For one that is not: whether many edges still score the same both ways, and so stay undirected."""
    needs_only_moments: bool = False
    """Whether numbers enter through their moments alone, which EM estimates with no values drawn."""
    parameters: ClassVar[dict[str, Parameter[Any]]] = {}

    def __init_subclass__(cls) -> None:
        own = {name: value for name, value in vars(cls).items() if isinstance(value, Parameter)}
        cls.parameters = {**cls.parameters, **own}
        if "name" in vars(cls):
            _register(cls)
            kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
            cls.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
                [inspect.Parameter(name, kind, default=one.default) for name, one in cls.parameters.items()]
            )

    def __init__(self, *values: Any, **settings: Any) -> None:
        if len(values) > len(self.parameters):
            raise PyscoreError(
                f"{type(self).__name__} takes {len(self.parameters)} parameters, not {len(values)}."
            )
        given = dict(zip(self.parameters, values, strict=False))
        for spelling, value in settings.items():
            if (name := self.parameter(spelling).name) in given:
                raise PyscoreError(f"{name} is given twice, once as {spelling}. Give it once.")
            given[name] = value
        vars(self).update(
            {name: one.checked(given.get(name, one.default)) for name, one in self.parameters.items()}
        )

    @classmethod
    def parameter(cls, spelling: str) -> Parameter[Any]:
        """A parameter by its name in Python, Tetrad or bnlearn."""
        known = {name: one for one in cls.parameters.values() for name in one.spellings}
        if spelling not in known:
            hint = suggestion(spelling, known) if known else "It has none."
            raise PyscoreError(f"{cls.__name__} has no parameter {spelling!r}. {hint}")
        return known[spelling]

    @property
    def settings(self) -> dict[str, Any]:
        return dict(vars(self))

    def to_dict(self) -> dict[str, Any]:
        """The name and parameters as plain values, ready for JSON."""
        return {"name": getattr(self, "name", "custom")} | {
            name: getattr(self, name) for name in self.parameters
        }

    def replace(self, **settings: Any) -> Self:
        """The same score with some parameters changed."""
        return type(self)(
            **self.settings | {self.parameter(name).name: value for name, value in settings.items()}
        )

    def for_sample(self, share: float) -> Self:
        """The score to use on this share of the rows, as in a fold."""
        return self

    def bind(self, data: Any, *, executor: Any = None) -> Scorer:
        """A scorer of families on every column of the data."""
        return Scorer(self, self.statistics(as_table(data), None, executor))

    def statistics(self, table: Table, columns: Sequence[str] | None, executor: Any) -> Statistics:
        for name, one in self.parameters.items():
            if isinstance(one, Columns) and getattr(self, name):
                refuse_unknown(getattr(self, name), dict.fromkeys(table.names), f", which {name}= names")
        return Statistics.of(table, self.reading, columns, type(self).__name__, executor)

    def recoded(self, statistics: Statistics) -> Statistics:
        """The table as the score reads it, which is what `prepare` and `curves` get, and what is fitted."""
        return statistics

    def curves(self, statistics: Statistics) -> dict[int, Curve]:
        """By continuous variable: the basis functions through which it may act, beside its own values."""
        return {}

    def prepare(self, statistics: Statistics) -> Binding:
        raise TypeError(f"{type(self).__name__} must define prepare().")

    def in_tetrad(self, families: Families) -> Counterpart:
        raise NoCounterpart("Tetrad", type(self).__name__)

    def in_bnlearn(self, families: Families) -> Counterpart:
        raise NoCounterpart("bnlearn", type(self).__name__)

    def require_defaults(self, tool: str, *names: str) -> None:
        """Refuse a conversion unless these parameters, which the tool lacks, are at their defaults."""
        for name in names:
            if getattr(self, name) != self.parameters[name].default:
                raise NoCounterpart(tool, f"{type(self).__name__}'s {name}={getattr(self, name)!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"A score cannot change. Use score.replace({name}=...).")

    def __delattr__(self, name: str) -> None:
        raise AttributeError("A score cannot change.")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash((type(self), *vars(self).values()))

    def __repr__(self) -> str:
        shown = [
            f"{name}={self.parameters[name].shown(value)}"
            for position, (name, value) in enumerate(vars(self).items())
            if position == 0 or value != self.parameters[name].default
        ]
        return f"{type(self).__name__}({', '.join(shown)})"


@cache  # R names its score at every call.
def plain_name(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def spellings(kind: type[Score]) -> dict[str, dict[str, Any]]:
    """The plain names that a score answers to, each with the settings that it implies."""
    own: dict[str, dict[str, Any]] = {kind.name: {}, kind.__name__: {}, f"{kind.name}-score": {}}
    return {plain_name(name): implied for name, implied in (own | vars(kind).get("aliases", {})).items()}


def _register(kind: type[Score]) -> None:
    """Users may define their own score again, as in a notebook, but may not displace one of ours."""
    for other in SCORES.values():
        built_in = other.__module__.startswith("pyscore.") and repr(other) != repr(kind)
        if built_in and plain_name(kind.name) in spellings(other):
            raise PyscoreError(
                f"The name {kind.name!r} belongs to the built-in score {other.__name__}. "
                f"Give {kind.__name__} another name."
            )
    SCORES[kind.name] = kind


def binomial_prior(expected: float, candidates: int, variables: int) -> np.ndarray:
    """The log prior of each number of parents, if each candidate is one with chance expected/candidates."""
    if expected == 0:
        return np.zeros(variables + 1)
    if expected >= candidates:
        raise PyscoreError(
            f"structure_prior is {expected:g}, but with {variables} variables it must be below {candidates}. "
            "It is the expected number of parents."
        )
    parents, chance = np.arange(variables + 1), expected / candidates
    return parents * (np.log(expected) - np.log(candidates)) + (candidates - parents) * np.log1p(-chance)


def bnlearn_penalty(discount: float, families: Families) -> float:
    """bnlearn's `k` for a penalty discount."""
    if discount == 0:
        raise NoCounterpart("bnlearn", "penalty_discount=0")
    return float(discount * np.log(families.statistics.rows) / 2)
