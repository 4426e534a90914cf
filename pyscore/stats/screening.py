"""What pairs of columns show in a few thousand rows: who goes with whom, and in what shape."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from pyscore.stats.curves import Spline
from pyscore.stats.ranks import normal_scores

_TERMS = 3  # A line, a parabola and a cubic show most shapes, and all of a column of four levels.
_SHAPE_TERMS = 4
MISFIT_FREEDOM = _SHAPE_TERMS**2
_BENDS_WITHIN = 2.0  # standard deviations; further out, a polynomial would rest on a few rows
_LEAST_DEPARTURE = 0.01  # Ranks that correlate with the values at r² above 0.99 would change nothing.
_SIGNIFICANCE = 1e-3  # for a whole table
SPLINE_TERMS = 5
LEAST_ROWS = 10
Rows = np.ndarray | slice


class Association(NamedTuple):
    """Twice the log-likelihood that a pair gains over independence, less what chance gains."""

    as_table: float
    as_scores: float
    """With the first column as its normal scores."""
    chance: float


class Bend(NamedTuple):
    """The shares of a column's variance that a line in another explains, and that a spline adds."""

    straight: float
    curved: float
    residuals: np.ndarray


class Screening:
    """`numbers` is a (column, row) array, NaN where missing. `plain` marks the normal-looking columns.

    Whatever is asked of a few columns is answered from the rows that have them all.
    """

    def __init__(self, numbers: np.ndarray, measured: np.ndarray) -> None:
        self.columns, self.rows = numbers.shape
        self._seen = ~np.isnan(numbers)
        self.observed = self._seen.sum(axis=1)
        self._holed = self.observed < self.rows
        self.standard = self._by_column(_standardised, numbers, np.nan)
        rising = np.sort(self.standard)
        self.distinct = 1 + np.count_nonzero(rising[:, 1:] > rising[:, :-1], axis=1)
        self.plain = measured & self._look_normal(rising)
        self._codes: dict[int, np.ndarray] = {}
        self.scores = self.standard.copy()
        """Normal scores, for which a plain column's own values serve."""
        for column in np.flatnonzero(~self.plain & (self.observed > 0)).tolist():
            rows = self.shared(column)
            codes = self.codes(column)[rows]
            self.scores[column, rows] = normal_scores(np.bincount(codes))[codes]
        self._terms = self._by_column(_terms_of, self.scores.astype(np.float32), 0.0)

    def _by_column(
        self, function: Callable[[np.ndarray], np.ndarray], cells: np.ndarray, fill: float
    ) -> np.ndarray:
        """A function of (column, row) arrays, on each column's observed values."""
        found = function(cells)
        for column in np.flatnonzero(self._holed).tolist():
            found[column] = fill
            if (seen := self._seen[column]).any():
                found[column][..., seen] = function(cells[column, seen][None])[0]
        return found

    def shared(self, *columns: int) -> Rows:
        """The rows that have all these columns."""
        holed = [column for column in columns if self._holed[column]]
        return np.flatnonzero(self._seen[holed].all(axis=0)) if holed else slice(None)

    def _look_normal(self, rising: np.ndarray) -> np.ndarray:
        """The Shapiro-Francia test, by Royston's (1993) approximation, where the departure matters."""
        from scipy.special import ndtri

        u = np.log(np.maximum(self.observed, 5))
        v, tail = np.log(u), -ndtri(_SIGNIFICANCE / self.columns)
        critical = np.exp(-1.2725 + 1.0521 * (v - u) + tail * (1.0308 - 0.26758 * (v + 2 / u)))
        departure = np.zeros(self.columns)
        for count in np.unique(self.observed[self.observed > 1]).tolist():
            alike = self.observed == count
            departure[alike] = 1 - (rising[alike, :count] @ _rank_terms(count)[0]) ** 2 / count
        return (departure < np.maximum(critical, _LEAST_DEPARTURE)) | (self.distinct == 1)

    def codes(self, column: int) -> np.ndarray:
        """Each row's place among the column's distinct values. A missing one comes last."""
        if column not in self._codes:
            self._codes[column] = np.unique(self.standard[column], return_inverse=True)[1]
        return self._codes[column]

    @cached_property
    def together(self) -> np.ndarray:
        """By pair: the number of rows that have both."""
        if not self._holed.any():
            return np.full((self.columns, self.columns), self.rows)
        return self._seen.astype(np.float32) @ self._seen.T.astype(np.float32)

    @cached_property
    def strengths(self) -> np.ndarray:
        """By (column, term, column, term): N times the squared correlation. Terms from 1 are the bends."""
        flat = self._terms.reshape(-1, self.rows)
        found = ((flat @ flat.T) ** 2).reshape(self.columns, _TERMS, self.columns, _TERMS)
        # Each term has length 1 over its own column's rows, of which a pair shares only some.
        rows = np.outer(self.observed, self.observed) / np.maximum(self.together, 1)
        found *= (rows * (self.together >= LEAST_ROWS))[:, None, :, None]
        found[np.arange(self.columns), :, np.arange(self.columns)] = 0
        return found

    def chance(self, freedom: int) -> float:
        """The χ² that is beyond chance, however many pairs there are."""
        from scipy.special import chdtri

        return float(chdtri(freedom, _SIGNIFICANCE / self.columns**2))

    @cached_property
    def affinity(self) -> np.ndarray:
        """By pair: how strongly they go together in any shape, or 0 if it may be chance."""
        total, straight = self.strengths.sum(axis=(1, 3)), self.strengths[:, 0, :, 0]
        # A weak pair still tells ratings from codes, so a line needs only what a search would ask of it.
        return total * ((total > self.chance(_TERMS**2)) | (straight > 2 * np.log(self.rows * self.columns)))

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """The spanning forest of the greatest affinity. Its pairs are mostly a graph's own edges."""
        from scipy.sparse.csgraph import minimum_spanning_tree

        first, second = minimum_spanning_tree(-np.triu(self.affinity)).nonzero()
        return sorted(zip(first.tolist(), second.tolist(), strict=True))

    def association(self, column: int, rows: Rows, groups: np.ndarray, terms: int) -> Association:
        """Of a column with some groups of these rows: as a table, and through so many terms of its scores."""
        codes, sizes = self.codes(column)[rows], np.bincount(groups)
        count, levels, freedom = len(codes), int(self.distinct[column]), int(np.count_nonzero(sizes)) - 1

        def table_gain(codes: np.ndarray) -> float:
            cells = np.bincount(codes * len(sizes) + groups)
            return 2 * (_n_log_n(cells) - _n_log_n(np.bincount(codes)) - _n_log_n(sizes) + _n_log_n(count))

        # G² follows χ² only with about ten rows a cell. With fewer, shuffled rows show what chance gains.
        sparse = 10 * levels * len(sizes) > count
        chance = table_gain(codes[_shuffled(count)]) if sparse else (levels - 1) * freedom
        own = self._terms[column] if count == self.rows else _terms_of(self.scores[column, rows][None])[0]
        sums = np.array([np.bincount(groups, term) for term in own[:terms]])
        explained = np.linalg.svd(sums / np.sqrt(np.maximum(sizes, 1)), compute_uv=False) ** 2
        as_scores = -count * np.log(np.maximum(1 - explained, 1 / count)).sum() - terms * freedom
        return Association(table_gain(codes) - chance, as_scores, chance)

    def misfit(self, cause: int, rows: Rows, residuals: np.ndarray) -> float:
        """How far the residuals' level, spread and shape still depend on the cause: χ² if they do not."""
        terms, count = _polynomials(self.scores[cause, rows][None], _SHAPE_TERMS)[0], len(residuals)
        return float(count * ((terms[:, residuals.argsort(kind="stable")] @ _rank_terms(count).T) ** 2).sum())


@lru_cache(4)
def _rank_terms(rows: int) -> np.ndarray:
    return _polynomials(normal_scores(np.ones(rows))[None], _SHAPE_TERMS)[0]


@lru_cache(4)
def _shuffled(rows: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(rows)


def _terms_of(scores: np.ndarray) -> np.ndarray:
    return _polynomials(scores, _TERMS, _BENDS_WITHIN)


def within(groups: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """A column less the mean of each row's group."""
    return cells - (np.bincount(groups, cells) / np.maximum(np.bincount(groups), 1))[groups]


def off_the_line(cause: np.ndarray, effect: np.ndarray) -> np.ndarray:
    """The residuals, but for a constant."""
    cause = cause - cause.mean()
    return effect - cause * (cause @ effect) / (cause @ cause + 1e-9)


def bend(cause: np.ndarray, effect: np.ndarray, groups: np.ndarray) -> Bend:
    """Within some groups of rows, whose different means could otherwise pass for a curve."""
    spline = Spline.of(cause, np.ones(len(cause)), SPLINE_TERMS)
    terms = _orthonormal(np.array([[within(groups, term) for term in (cause, *spline(cause))]]))[0]
    effect = _orthonormal(within(groups, effect)[None, None])[0, 0]
    loadings = terms @ effect
    return Bend(loadings[0] ** 2, (loadings[1:] ** 2).sum(), effect - loadings @ terms)


def interaction(cause: np.ndarray, effect: np.ndarray, groups: np.ndarray) -> float:
    """The share of the variance within groups that a slope for each explains, and one slope does not."""
    cause, effect = within(groups, cause), within(groups, effect)
    products, squares = np.bincount(groups, cause * effect), np.bincount(groups, cause * cause) + 1e-9
    return float(
        ((products**2 / squares).sum() - products.sum() ** 2 / squares.sum()) / (effect @ effect + 1e-9)
    )


def _standardised(numbers: np.ndarray) -> np.ndarray:
    centred = numbers - numbers[:, :1]  # A constant less its own value is exactly 0.
    return _orthonormal(centred[:, None])[:, 0] * np.sqrt(numbers.shape[1])


def _polynomials(scores: np.ndarray, count: int, limit: float = np.inf) -> np.ndarray:
    """By (column, term, row). The terms after the line run straight beyond the limit."""
    terms, inner = np.empty((len(scores), count, scores.shape[1]), scores.dtype), scores.clip(-limit, limit)
    terms[:, 0] = scores
    for degree in range(1, count):
        np.multiply(inner if degree == 1 else terms[:, degree - 1], inner, out=terms[:, degree])
    return _orthonormal(terms)


def _orthonormal(terms: np.ndarray) -> np.ndarray:
    """Gram-Schmidt in place, on each column's centred terms. One that adds nothing becomes zeros."""
    for position in range(terms.shape[1]):
        term = terms[:, position]
        term -= term.mean(axis=1, keepdims=True)
        before = np.vecdot(term, term)
        for earlier in range(position):
            term -= np.vecdot(term, terms[:, earlier])[:, None] * terms[:, earlier]
        after = np.vecdot(term, term)
        term /= np.sqrt(np.where(after > np.finfo(terms.dtype).eps * before, after, np.inf))[:, None]
    return terms


def _n_log_n(counts: np.ndarray | int) -> float:
    return float((counts * np.log(np.maximum(counts, 1))).sum())
