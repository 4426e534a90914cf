"""Which measurements to rank, whose effects bend, and whether slopes differ between groups.

The right reading is the one under which, in one direction or the other, a pair's residuals no longer depend
on the cause. A better fit is no guide: ranks and curves both fit skewed noise better, and invent edges.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from pyscore.stats.screening import (
    LEAST_ROWS,
    MISFIT_FREEDOM,
    SPLINE_TERMS,
    Screening,
    bend,
    interaction,
    off_the_line,
    within,
)

_MOST_TIED = 0.1  # With a larger share on one value, residuals lie on a lattice and tell nothing.
# In standard deviations of the misfit. Ranks are the safer reading, so they win a tie.
_TABLE_MARGIN, _COLUMN_MARGIN = 1.0, 3.0
_HIDDEN = 4  # A curve that gains this many times what the line does would be missed without it.
_LEAST_BEND = 0.1  # of the line's gain; a slighter bend changes no edge
_LEFT_BY_A_CURVE = 0.2  # of a pair's misfit
_LEFT_BY_CURVES = 0.7  # of the table's
_CURVED_TABLE = 0.25  # With this share of its pairs bent, others will be too, however slightly.
_LEAST_INTERACTION = 0.05  # of the variance; a category that both measurements cause makes less
_PARTNERS = 3
_MOST_KURTOSIS = 12  # More, in a table of ranked columns, is stray values, to which the misfit is blind.
_LEAST_GROUP = 20  # rows outside a column's commonest level, for a curve to be told from a coincidence


class _Curve(NamedTuple):
    cause: int
    hidden: bool  # A line would miss the relation.
    clean: bool  # It leaves residuals that do not depend on the cause, and a line does not.
    before: float  # the misfit of the line
    after: float


class Shapes:
    """`categorical` marks the columns read as categories, and `graded` the ranked ones with levels."""

    def __init__(self, screening: Screening, categorical: np.ndarray, graded: np.ndarray) -> None:
        self._screening, self._categorical, self._levelled = screening, categorical, categorical | graded
        commonest = np.zeros(screening.columns)
        for column in np.flatnonzero(~screening.plain).tolist():
            commonest[column] = np.bincount(
                screening.codes(column)[screening.shared(column)], minlength=1
            ).max()
        self._lattice = self._levelled | (commonest > np.maximum(_MOST_TIED * screening.observed, 1))
        self._varied = screening.observed - commonest >= _LEAST_GROUP
        self._straight_misfit = cache(self._straight_misfit_of)

    def ranked(self, optional: np.ndarray, settled: np.ndarray) -> np.ndarray:
        """The `settled` columns, and those `optional` ones whose relations are not straight as they are."""
        pairs, ranked = self._screening.pairs if optional.any() else [], optional | settled
        linked = np.isin(np.arange(len(ranked)), pairs)
        doubtful = optional & linked & ~self._lattice

        def total(ranked: np.ndarray, pairs: list[tuple[int, int]]) -> float:
            return sum(np.sqrt(2 * self._misfit(a, b, ranked)) for a, b in pairs)

        pairs = [pair for pair in pairs if doubtful[list(pair)].any()]
        if total(ranked & ~doubtful, pairs) < total(ranked, pairs) - _TABLE_MARGIN:
            ranked &= ~doubtful
        elif doubtful.any():
            doubtful &= (
                np.nansum(self._screening.standard**4, axis=1) < _MOST_KURTOSIS * self._screening.observed
            )
        for column in 2 * np.flatnonzero(doubtful).tolist():  # The second round sees the first one's changes.
            own, other = [pair for pair in pairs if column in pair], ranked.copy()
            other[column] ^= True
            if total(other, own) < total(ranked, own) - _COLUMN_MARGIN * np.sqrt(len(own)):
                ranked = other
        return ranked

    def curved(self, ranked: np.ndarray) -> np.ndarray:
        """The columns whose effects bend."""
        screening, categorical = self._screening, self._categorical
        found = np.zeros(screening.columns, bool)
        if categorical.all():
            return found
        # By (cause, effect). A category's codes have no shape, so each of its terms counts.
        bends = screening.strengths[:, 1:].sum(axis=1)
        bends = np.where(categorical, bends.sum(axis=2), bends[..., 0]) * ~categorical[:, None]
        if bends.max() < screening.chance(2):
            return found
        for a, b in screening.pairs:
            if categorical[a] != categorical[b]:
                cause, effect = (b, a) if categorical[a] else (a, b)
                found[cause] |= self._hides_category(cause, effect)
        pairs = [(a, b) for a, b in screening.pairs if not (categorical[a] or categorical[b])]
        likely = np.maximum(bends, bends.T) > screening.chance(2) / 2
        curves = [curve for pair in pairs if likely[pair] and (curve := self._curve(*pair, ranked))]
        # Skewed noise bends every pair when it is read backwards, so one clean curve among them is luck.
        before, after = np.sqrt([(curve.before, curve.after) for curve in curves]).reshape(-1, 2).sum(axis=0)
        causes = [
            curve.cause
            for curve in curves
            if curve.hidden or (curve.clean and after < _LEFT_BY_CURVES * before)
        ]
        found[causes] = True
        return ~categorical if len(causes) >= max(_CURVED_TABLE * len(pairs), 2) else found

    def grouped(self) -> int:
        """How many pairs of measurements have a slope that differs between the levels of a category."""
        if self._lattice.all() or not self._categorical.any():
            return 0
        affinity = self._screening.affinity * np.outer(~self._lattice, ~self._lattice)
        partners = np.argsort(-affinity)[:, :_PARTNERS].tolist()
        pairs = {(min(a, b), max(a, b)) for a, own in enumerate(partners) for b in own if affinity[a, b]}
        return sum(self._interacts(a, b) for a, b in pairs)

    def _interacts(self, a: int, b: int) -> bool:
        screening = self._screening
        ties = (screening.affinity[a] + screening.affinity[b]) * self._categorical
        for category in filter(ties.__getitem__, np.argsort(-ties)[:2].tolist()):
            rows = screening.shared(a, b, category)
            groups = screening.codes(category)[rows]
            if len(groups) < LEAST_ROWS:
                continue
            # On both scales, since a shift on the one stretches the slope on the other.
            scales = screening.standard, screening.scores
            share = min(interaction(cells[a, rows], cells[b, rows], groups) for cells in scales)
            notable = share > max(_LEAST_INTERACTION, 2 * screening.chance(groups.max()) / len(groups))
            # Groups that lie along one curve have different slopes too.
            first, second = screening.scores[a, rows], screening.scores[b, rows]
            if notable and share > max(
                bend(first, second, groups).curved, bend(second, first, groups).curved
            ):
                return True
        return False

    def _hides_category(self, cause: int, effect: int) -> bool:
        line, *bends = self._screening.strengths[cause, :, effect].sum(axis=1)
        return self._varied[effect] and sum(bends) > max(_HIDDEN * line, self._screening.chance(6))

    def _curve(self, a: int, b: int, ranked: np.ndarray) -> _Curve | None:
        """The pair's curve in the direction in which it gains more, unless that may be chance."""
        screening = self._screening
        common = np.minimum(screening.affinity[a], screening.affinity[b]) * self._categorical
        category = [int(common.argmax())] if common.any() else []
        rows = screening.shared(a, b, *category)
        first, second = self._cells(a, ranked[a])[rows], self._cells(b, ranked[b])[rows]
        if len(first) < LEAST_ROWS:
            return None
        groups = screening.codes(*category)[rows] if category else np.zeros(len(first), int)
        tried = (a, b, bend(first, second, groups)), (b, a, bend(second, first, groups))
        cause, effect, (line, curve, residuals) = max(tried, key=lambda one: one[2].curved)
        if len(first) * curve <= screening.chance(SPLINE_TERMS) * (1 - line - curve):
            return None
        hidden = self._varied[effect] and curve > _HIDDEN * line
        if self._lattice[effect]:
            return _Curve(cause, hidden, False, 0.0, 0.0)
        before, after = self._misfit(a, b, ranked), screening.misfit(cause, rows, residuals)
        mended = after - MISFIT_FREEDOM < _LEFT_BY_A_CURVE * (before - MISFIT_FREEDOM)
        return _Curve(cause, hidden and after < before, mended and curve > _LEAST_BEND * line, before, after)

    def _cells(self, column: int, ranked: bool) -> np.ndarray:
        return (self._screening.scores if ranked else self._screening.standard)[column]

    def _misfit(self, a: int, b: int, ranked: np.ndarray) -> float:
        """Of a straight relation, in the better direction."""
        directions = [(cause, effect) for cause, effect in ((a, b), (b, a)) if not self._lattice[effect]]
        return min(
            (self._straight_misfit(*pair, *ranked[list(pair)].tolist()) for pair in directions), default=0.0
        )

    def _straight_misfit_of(self, cause: int, effect: int, cause_ranked: bool, effect_ranked: bool) -> float:
        screening, rows = self._screening, self._screening.shared(cause, effect)
        cells = self._cells(effect, effect_ranked)[rows]
        if self._levelled[cause]:
            return screening.misfit(cause, rows, within(screening.codes(cause)[rows], cells))
        return screening.misfit(cause, rows, off_the_line(self._cells(cause, cause_ranked)[rows], cells))
