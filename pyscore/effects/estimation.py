"""An effect by standardisation: predict every row at two settings of the treatment, and average the change.

The variance is that of the rows' influences, so it assumes no even or normal noise, and counts the
sampling of the adjustment set too.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyscore.effects.contrasts import Contrast
from pyscore.effects.terms import Equation, Term, has, label_of, line_of, width_of
from pyscore.effects.variables import Variable
from pyscore.errors import PyscoreError, listed
from pyscore.stats.glm import Linear, LogLinear, Multinomial

CONFIDENCE = 0.95
_MOST_COEFFICIENTS = 2000
_FEW_ROWS = 5
_NOT_NORMAL = 6.0  # Chi-squared on two degrees of freedom passes it one time in twenty.
_ROWS_TO_TELL_NORMAL = 300  # In fewer, that test misses light tails.
_NO_CHANCE, _MOST_WITHOUT = 0.01, 0.1  # a chance of a treatment, and the share of rows that may have less


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float
    error: float

    @classmethod
    def of(
        cls, estimate: float, error: float, freedom: float, limit: float = math.inf, shift: float = 0.0
    ) -> "Interval":
        from scipy.special import stdtrit

        reach = float(stdtrit(freedom, (1 + CONFIDENCE) / 2)) * error
        middle = estimate + shift
        return cls(estimate, max(middle - reach, -limit), min(middle + reach, limit), error)


class _Mean(NamedTuple):
    """Of the outcome, or of each level's indicator, were the treatment set in all rows."""

    values: np.ndarray
    influences: np.ndarray  # (value, row), per unit of weight


class Estimator:
    """`units` says how many observations each row holds."""

    def __init__(
        self,
        treatment: Variable,
        outcome: Variable,
        adjusted: Sequence[Variable],
        contrasts: Sequence[Contrast],
        units: np.ndarray,
    ) -> None:
        self._treatment, self._outcome, self._adjusted = treatment, outcome, adjusted
        self._contrasts, self._units = contrasts, units
        self._check_size()
        family, responses, self._unit = outcome.responses()
        self._assignment = self._assignment_equation()
        mains = [line_of(variable) for variable in (*adjusted, treatment)]
        equation = Equation.of(family, responses, outcome.weights, mains)
        if not equation.terms[mains[-1]].all():
            raise PyscoreError(
                f"In these rows {listed(own.name for own in adjusted)} determine {treatment.name!r}, or one "
                "of its levels, so their effects cannot be told apart. Give rows in which it varies freely."
            )
        # Some terms bias the answer even where they are too slight for a test of the outcome to find: those
        # that shape the treatment and its own curve. A line has the average slope only if it is normal.
        bends = "curve" in treatment.forms and not (contrasts[0].shifts and self._is_normal())
        curve: list[Term] = [frozenset([(treatment, "curve")])] if bends else []
        for term in [*curve, *self._assignment.terms]:
            if term not in equation.terms and width_of(term) <= equation.spare_columns():
                equation = equation.with_term(term)
        self._equation = equation.enriched([*adjusted, treatment], treatment)
        self._added = [term for term in self._equation.terms if term not in mains]
        self._residuals = self._equation.regression.unshrunk_residuals(units)
        self._means: dict[float, _Mean] = {}

    def _check_size(self) -> None:
        columns = 1 + sum(own.width("line") for own in (self._treatment, *self._adjusted))
        responses = max(self._treatment.width("line"), self._outcome.width("line"))
        names, rows = listed(own.name for own in (self._treatment, *self._adjusted)), self._units.sum()
        if rows <= columns + 1:
            raise PyscoreError(
                f"Too few rows ({rows:,}) are left to regress {self._outcome.name!r} on {names}. Give more."
            )
        if columns * responses > _MOST_COEFFICIENTS:
            raise PyscoreError(
                f"Regressing {self._outcome.name!r} on {names} takes {columns * responses:,} coefficients, "
                f"and the limit is {_MOST_COEFFICIENTS:,}. Merge some levels."
            )

    def _assignment_equation(self) -> Equation:
        """The treatment on the adjustment set."""
        own, mains = self._treatment, list(map(line_of, self._adjusted))
        family = Multinomial if own.levels else Linear
        return Equation.of(family, own.columns("line"), own.weights, mains).enriched(self._adjusted)

    def _is_normal(self) -> bool:
        """Whether the treatment is, given the adjustment set, by the test of Jarque and Bera."""
        residuals, weights = self._assignment.regression.residuals[0], self._treatment.weights
        if weights.sum() < _ROWS_TO_TELL_NORMAL:
            return False
        second, third, fourth = (np.average(residuals**order, weights=weights) for order in (2, 3, 4))
        return weights.sum() * (third**2 / second**3 / 6 + (fourth / second**2 - 3) ** 2 / 24) < _NOT_NORMAL

    def interval(self, contrast: Contrast, level: str | None) -> Interval:
        which = 0 if level is None else (self._outcome.levels or ()).index(level)
        start, end = self._mean(contrast.start), self._mean(contrast.end)
        each = (end.influences[which] - start.influences[which]) * self._outcome.weights / self._units
        variance, rows = float(self._units @ each**2), float(self._units.sum())
        freedom = rows - len(self._equation.regression.design)
        # Satterthwaite's degrees of freedom: where a few rows carry the variance, it is itself unsure.
        if variance and (unevenness := float(self._units @ (each**2 / variance) ** 2) - 1 / rows) > 0:
            freedom = min(freedom, 2 / unevenness)
        shift = 0.0
        if level is not None and self._treatment.levels:
            # After Agresti and Caffo, each group gets one more row with the level and one without.
            # Otherwise a group with no event would seem certain.
            for sign, code, mean in (-1, contrast.start, start), (1, contrast.end, end):
                lean, count = 1 - 2 * mean.values[which], self._rows_at(code) + 2
                shift, variance = shift + sign * lean / count, variance + (lean / count) ** 2
        elif self._treatment.levels:
            # Likewise one more row of the usual spread, since a few rows can agree by luck.
            usual = float(np.average(self._residuals[0] ** 2, weights=self._outcome.weights))
            variance += sum(usual / self._rows_at(code) ** 2 for code in (contrast.start, contrast.end))
        scale, limit = self._unit / contrast.per, math.inf if level is None else 1 / contrast.per
        estimate = float(scale * (end.values[which] - start.values[which]))
        return Interval.of(estimate, float(scale * math.sqrt(variance)), freedom, limit, float(shift))

    def _rows_at(self, code: float) -> float:
        return float(self._treatment.weights @ (self._treatment.cells == code))

    def _mean(self, setting: float) -> _Mean:
        if setting in self._means:
            return self._means[setting]
        own, shares = self._equation.regression, self._outcome.weights / self._outcome.weights.sum()
        cells = setting + self._treatment.cells * self._contrasts[0].shifts
        design = self._equation.design_at({self._treatment: cells})
        predicted, responses = own.family(own.coefficients @ design), range(len(own.responses))
        values = predicted.means @ shares
        influences = (predicted.means - values[:, None]) / self._outcome.weights.sum()
        for mean in responses:
            gradient = np.concatenate([design @ (shares * predicted.slope(mean, at)) for at in responses])
            direction = (own.inverse_information @ gradient).reshape(own.coefficients.shape)
            influences[mean] += (direction @ own.design * self._residuals).sum(axis=0)
        if self._outcome.levels:  # The first level has what the others leave.
            values, influences = (
                np.r_[1 - values.sum(), values],
                np.vstack([-influences.sum(axis=0), influences]),
            )
        return self._means.setdefault(setting, _Mean(values, influences))

    def notes(self) -> Iterator[str]:
        treatment, contrast, family = self._treatment, self._contrasts[0], self._equation.regression.family
        if self._added:
            terms = ", ".join(dict.fromkeys(map(label_of, self._added)))
            yield f"Beside main effects, the regression has {terms}."
        if family is LogLinear:
            yield f"The mean of the skewed {self._outcome.name!r} was modelled on the log scale."
        own = [term for term in self._added if has(term, treatment)]
        if any(len(term) > 1 for term in own) or (contrast.shifts and (own or family is not Linear)):
            yield "The effect may differ from row to row, and this is its average."
        if contrast.label == "+1" and not contrast.shifts:
            yield (
                f"This is the effect per unit as {treatment.name!r} goes from {contrast.start:.4g} to "
                f"{contrast.end:.4g}. Choose other ends with between=."
            )

    def doubts(self, levels: Sequence[str | None]) -> Iterator[str]:
        treatment, outcome, rows = self._treatment, self._outcome, self._units.sum()
        for level in levels if outcome.levels else ():
            count = self._units @ (outcome.cells == (outcome.levels or ()).index(level))
            if min(count, rows - count) < 2 * _FEW_ROWS:
                yield f"{count:,} of {rows:,} rows have {outcome.name!r} = {level!r}. The interval is rough."
        if not treatment.levels:
            return
        others = self._assignment.regression.fitted.means
        chances = np.vstack([1 - others.sum(axis=0), others])
        for code in sorted({int(code) for one in self._contrasts for code in (one.start, one.end)}):
            setting = f"{treatment.name!r} = {treatment.levels[code]!r}"
            # A level that is rare everywhere is no fault of the adjustment set.
            least = _NO_CHANCE * min(2 * self._rows_at(code) / treatment.weights.sum(), 1)
            if (count := self._units @ (treatment.cells == code)) < _FEW_ROWS:
                yield f"{count} of {rows:,} rows have {setting}. The interval is rough."
            elif (share := np.average(chances[code] < least, weights=treatment.weights)) > _MOST_WITHOUT:
                yield (
                    f"For {share:.0%} of the rows, hardly any like them has {setting}. "
                    "Their part of the effect is extrapolated, and the interval does not allow for that."
                )
