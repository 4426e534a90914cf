"""Which settings of the treatment are compared, and what of the outcome."""

import math
from typing import Any, NamedTuple

import numpy as np

from pyscore.effects.variables import Variable
from pyscore.errors import PyscoreError, is_number, listed, suggestion
from pyscore.graph.edges import as_list
from pyscore.table.column_reader import level_spelled
from pyscore.table.columns import label_of

MOST_LEVELS = 20  # of a treatment or an outcome, for all to be compared
_FEW_VALUES, _MOST_TIED = 10, 0.2
_NUDGE = 1e-3  # standard deviations


class Contrast(NamedTuple):
    label: str
    start: float  # a code or a value of the treatment
    end: float
    per: float = 1.0  # what the difference is divided by
    shifts: bool = False  # whether the two are added to each row's own value


def contrasts_of(treatment: Variable, between: Any) -> tuple[Variable, list[Contrast]]:
    """Also gives the treatment, with the levels that play no part merged if they are many."""
    if treatment.cells.min() == treatment.cells.max():
        raise PyscoreError(f"{treatment.name!r} has one value in all rows, so they cannot show its effect.")
    pair = None if between is None else checked_pair(between)
    if not treatment.levels:
        return treatment, [_per_unit(treatment) if pair is None else _between_values(treatment, pair)]
    compared = list(treatment.levels) if pair is None else [_level(treatment, one) for one in pair]
    treatment = _narrowed(treatment, compared, "Name two with between=")
    first, codes = compared[0], {level: code for code, level in enumerate(treatment.levels or ())}
    return treatment, [Contrast(f"{first} → {level}", codes[first], codes[level]) for level in compared[1:]]


def levels_of(outcome: Variable, level: Any) -> tuple[Variable, list[str | None]]:
    """The levels whose probabilities are wanted, or None for the mean. Of two, the second tells all."""
    if not outcome.levels:
        if level is not None:
            raise PyscoreError(
                f"{outcome.name!r} is read as numbers, so the effect is on its mean. Leave out level=, "
                f"or declare the column with Table(..., discrete=[{outcome.name!r}])."
            )
        return outcome, [None]
    if len(outcome.levels) == 1:
        raise PyscoreError(
            f"{outcome.name!r} has one level in all rows, so they cannot show an effect on it."
        )
    wanted = list(outcome.levels[len(outcome.levels) == 2 :]) if level is None else [_level(outcome, level)]
    return _narrowed(outcome, wanted, "Name one with level="), [*wanted]


def checked_pair(between: Any) -> list[Any]:
    pair = as_list(between, "between", "['placebo', 'drug'] or [10, 20]")
    if len(pair) != 2 or label_of(pair[0]) == label_of(pair[1]):
        raise PyscoreError(f"between= needs two different settings of the treatment, not [{listed(pair)}].")
    return pair


def number_of(treatment: str, value: Any) -> float:
    """Text is taken too, since the command line cannot tell a level from a number."""
    try:
        number = float(value) if is_number(value) or isinstance(value, str) else math.nan
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise PyscoreError(
            f"{treatment!r} is read as numbers, so between= cannot hold {value!r}. Give numbers."
        )
    return number


def _level(variable: Variable, value: Any) -> str:
    levels = variable.levels or ()
    if (label := level_spelled(value, levels)) is None:
        raise PyscoreError(
            f"No row used has the level {value!r} of {variable.name!r}. {suggestion(value, levels)}"
        )
    return label


def _narrowed(variable: Variable, wanted: list[str], remedy: str) -> Variable:
    if len(wanted) > MOST_LEVELS:
        raise PyscoreError(
            f"{variable.name!r} has {len(wanted):,} levels, past the limit of {MOST_LEVELS}. {remedy}."
        )
    return variable.only(wanted) if len(variable.levels or ()) > MOST_LEVELS else variable


def _per_unit(treatment: Variable) -> Contrast:
    """The rows' average slope. With a long tail or many ties, it is that between the quartiles."""
    shares = np.bincount(np.unique(treatment.cells, return_inverse=True)[1], treatment.weights)
    if not treatment.is_tamed and len(shares) > _FEW_VALUES and shares.max() < _MOST_TIED * shares.sum():
        nudge = _NUDGE * treatment.deviation
        return Contrast("+1", -nudge, nudge, 2 * nudge, shifts=True)
    pairs = (treatment.quantiles([share, 1 - share]).tolist() for share in (0.25, 0.1, 0.02, 0))
    start, end = next(pair for pair in pairs if pair[0] < pair[1])
    return Contrast("+1", start, end, end - start)


def _between_values(treatment: Variable, pair: list[Any]) -> Contrast:
    start, end = (number_of(treatment.name, value) for value in pair)
    checked_pair([start, end])
    lowest, highest = treatment.cells.min(), treatment.cells.max()
    if not lowest <= min(start, end) <= max(start, end) <= highest:
        raise PyscoreError(
            f"The rows hold {treatment.name!r} from {lowest:g} to {highest:g}, and cannot show the effect of "
            f"{start:g} → {end:g}. Give between= two values in that range."
        )
    return Contrast(f"{start:g} → {end:g}", start, end)
