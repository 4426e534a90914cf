"""A score's parameter, declared once for Python, the command line, R, the explorer and the manual."""

import math
from dataclasses import KW_ONLY, dataclass, field
from numbers import Real
from typing import Any, Generic, TypeVar

import numpy as np

from pyscore._names import is_label, name_of
from pyscore.errors import PyscoreError

Value = TypeVar("Value")
_MOST_SHOWN = 4


@dataclass
class Parameter(Generic[Value]):
    default: Value
    help: str
    _: KW_ONLY
    tetrad: str | None = None
    bnlearn: str | None = None
    """bnlearn's name for it, if the values mean the same there."""
    name: str = field(init=False, default="")

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, score: Any, owner: type) -> Value:
        return self if score is None else vars(score)[self.name]  # type: ignore[return-value]

    @property
    def spellings(self) -> list[str]:
        return [name for name in (self.name, self.tetrad, self.bnlearn) if name]

    @property
    def allowed(self) -> str:
        """The allowed values, in words."""
        raise TypeError("Declare a Number, Count, Choice, Switch or Columns.")

    def checked(self, value: Any) -> Value:
        """The value in its one stored form."""
        try:
            return self._convert(value.item() if isinstance(value, np.generic) else value)
        except (KeyError, TypeError, ValueError, OverflowError):
            raise PyscoreError(f"{self.name} cannot be {value!r}. It must be {self.allowed}.") from None

    def shown(self, value: Any) -> str:
        return repr(value)

    def _convert(self, value: Any) -> Value:
        raise TypeError


def _finite(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError
    return float(value)


@dataclass(kw_only=True)
class Number(Parameter[float]):
    low: float = -math.inf
    high: float = math.inf
    slider: tuple[float, float]
    """The usual range. It spans a logarithmic scale if it starts above 0."""
    grid: tuple[float, ...] = ()
    """The values to try when tuning, if this is the parameter that sets how dense graphs are."""

    @property
    def allowed(self) -> str:
        if self.high < math.inf:
            return f"a number from {self.low:.7g} to {self.high:,.0f}"
        return "a finite number" if self.low == -math.inf else f"a number from {self.low:g}"

    def _convert(self, value: Any) -> float:
        if not self.low <= _finite(value) <= self.high:
            raise ValueError
        return float(value)


@dataclass(kw_only=True)
class Count(Parameter[int | None]):
    """A positive whole number, or None for the default, which may be to let the data decide."""

    high: float = math.inf

    @property
    def allowed(self) -> str:
        return f"a whole number from 1{f' to {self.high:g}' * (self.high < math.inf)}, or None"

    def _convert(self, value: Any) -> int | None:
        if value is None or _finite(value) == -1:  # Tetrad's spelling of None
            return self.default
        if not 1 <= value <= self.high or value % 1:
            raise ValueError
        return int(value)


@dataclass(kw_only=True)
class Choice(Parameter[str]):
    """One of some words, which Tetrad numbers from 1."""

    choices: tuple[str, ...]

    @property
    def allowed(self) -> str:
        return " or ".join(f"{word!r} ({number})" for number, word in enumerate(self.choices, 1))

    def _convert(self, value: Any) -> str:
        if isinstance(value, str):
            return self.choices[self.choices.index(value.casefold())]
        return dict[float, str](enumerate(self.choices, 1))[_finite(value)]


class Switch(Parameter[bool | None]):
    """True, False, or None to let the data decide."""

    allowed = "True, False or None"

    def _convert(self, value: Any) -> bool | None:
        if value is not None and not isinstance(value, bool):
            raise TypeError
        return value


class Columns(Parameter[tuple[str, ...] | None]):
    """Names of columns. None, where it is the default, stands for all that apply."""

    allowed = "a list of column names"

    def _convert(self, value: Any) -> tuple[str, ...] | None:
        if value is None:
            return self.default
        names = [value] if isinstance(value, str) else list(value)
        if not all(is_label(name, {name_of(name)}) for name in names):
            raise TypeError
        return tuple(dict.fromkeys(map(name_of, names)))

    def shown(self, value: Any) -> str:
        return repr(value and list(value)) if len(value or ()) <= _MOST_SHOWN else f"<{len(value):,} columns>"


def penalty_discount(default: float) -> Number:
    return Number(
        default,
        "Multiplies the BIC penalty. 1 is the textbook BIC; larger values give sparser graphs.",
        tetrad="penaltyDiscount",
        low=0,
        slider=(0.1, 32),
        grid=(0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8, 16),
    )


def structure_prior(tetrad: str = "structurePrior") -> Number:
    text = "The expected number of parents of a node, under a binomial prior on graphs. 0 means no prior."
    return Number(0.0, text, tetrad=tetrad, low=0, slider=(0, 5))


def prior_sample_size(default: float) -> Number:
    return Number(
        default,
        "The weight of the uniform prior, in rows. Larger values tend to give denser graphs.",
        tetrad="priorEquivalentSampleSize",
        bnlearn="iss",
        low=1,
        slider=(1, 1000),
        grid=(1, 2, 3, 5, 10, 15, 20, 30, 50, 100),
    )
