"""Monte Carlo EM (Wei and Tanner 1990) in the location model, with its network of categories learned too.

Given the categories, the numbers are jointly normal with no zeros assumed. So no graph among numbers, or
between numbers and categories, is favoured.
"""

import numpy as np

from pyscore._work import Job, check_stopped, serial_blas
from pyscore.imputation.copies import MUCH_MISSING, copies_for, filled_at_random, steps_for
from pyscore.imputation.tables import Tables, generous_arcs
from pyscore.imputation.tree import tree_arcs
from pyscore.stats.configurations import discrete_columns
from pyscore.stats.em import Holes, Normal, check_width
from pyscore.stats.moments import design, moments_of, widths_of
from pyscore.stats.statistics import MOST_INDICATED_LEVELS
from pyscore.table import Dataset

_SWEEPS_A_STEP = 3  # A sweep draws one column at a time, so it does less than a step of exact EM.
_MOST_SWEEPS = 32
_SEARCHES = 4
_MOST_ROWS_FOR_BOSS = 60_000  # More rows can pay for the further edges that a worse order needs.
_TRACE = 1e-3  # of a row's weight, which keeps possible a level that only such rows have


def completed_rows(dataset: Dataset) -> Dataset:
    """Several copies of the rows, each with its own draws for the missing values."""
    sweeps = min(_SWEEPS_A_STEP * steps_for(dataset), _MOST_SWEEPS)
    few_holes = sweeps == _SWEEPS_A_STEP  # Their first draws, at random, cannot mislead a search.
    searches = {0} if few_holes else {sweeps * number // _SEARCHES for number in range(_SEARCHES)}
    with serial_blas(), Job("Estimating missing values", sweeps) as job:

        def run() -> Dataset:
            chain = _Chain(dataset)
            later_method = "boss" if chain.filled.length <= _MOST_ROWS_FOR_BOSS else "tabu"
            for sweep in range(sweeps):
                if sweep in searches:
                    chain.learn_network(later_method if sweep else "hc")
                chain.sweep()
                job.steps[0] += 1
            return chain.filled

        return job.run(run)


class _Residuals:
    """Of the numbers given the categories, scaled to be independent and standard normal."""

    def __init__(self, normal: Normal, standard: np.ndarray, numeric: np.ndarray) -> None:
        root = np.linalg.cholesky(normal.precision[np.ix_(numeric, numeric)])
        whitening = np.linalg.solve(root, normal.precision[numeric]).T
        self._residuals = standard @ whitening
        self._per_unit = whitening / normal.unit[:, None]

    def log_odds(self, indicators: np.ndarray, rows: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """By (level, row), for the category that has these indicators and now has these codes."""
        shifts = self._shifts(indicators)
        at_first_level = self._residuals[rows] - shifts[codes]
        return -shifts @ at_first_level.T - (shifts**2).sum(axis=1, keepdims=True) / 2

    def move(self, indicators: np.ndarray, rows: np.ndarray, before: np.ndarray, after: np.ndarray) -> None:
        shifts = self._shifts(indicators)
        self._residuals[rows] += shifts[after] - shifts[before]

    def _shifts(self, indicators: np.ndarray) -> np.ndarray:
        """By (level, residual). The first level has no indicator."""
        return np.vstack([np.zeros(self._per_unit.shape[1]), self._per_unit[indicators]])


class _Chain:
    """A Gibbs sampler of the missing values, which fits its parameters afresh before each sweep."""

    def __init__(self, dataset: Dataset) -> None:
        self._random, variables = np.random.default_rng(0), np.arange(len(dataset.names))
        self.filled = filled_at_random(dataset, copies_for(dataset), self._random)
        missing = np.tile([dataset.is_missing(at) for at in variables.tolist()], self.filled.copies)
        self._rows = [np.flatnonzero(own) for own in missing]
        self._observed = np.array([self.filled.weights_or_ones[~own].sum() for own in missing])
        discrete, widths = np.array([own is not None for own in dataset.levels]), widths_of(dataset.levels)
        self._discrete, self._continuous = variables[discrete], variables[~discrete]
        self._drawn = [at for at in self._discrete if len(self._rows[at])]
        self._arcs = np.empty((0, 2), np.int64)
        self._tables: Tables | None = None
        self._regressed = variables[(widths < MOST_INDICATED_LEVELS) & ~discrete.all()]
        self._owners = np.repeat(self._regressed, widths[self._regressed])  # per design column
        check_width(len(self._owners))
        self._numeric = ~discrete[self._owners]
        self._holes = Holes(missing[self._owners].T & self._numeric)
        if self._observed[self._discrete].min(initial=np.inf) < (1 - MUCH_MISSING) * dataset.rows:
            self._start_from_tree(tree_arcs(dataset.select(self._discrete)), ~missing[self._discrete])

    def _start_from_tree(self, arcs: np.ndarray, seen: np.ndarray) -> None:
        """Left as filled at random, a sparse column would seem unrelated, and later draws would agree."""
        tables = Tables(self.filled.codes, discrete_columns(self.filled).levels, arcs)
        seen[arcs[:, 1]] &= seen[arcs[:, 0]]
        tables.fit(np.where(own, 1, _TRACE) * self.filled.weights_or_ones for own in seen)
        for variable in self._drawn * _SWEEPS_A_STEP:
            self._draw_levels(variable, tables, None)
        self._arcs = arcs

    def learn_network(self, method: str) -> None:
        if self._drawn:
            shares = self._observed[self._discrete] / self.filled.rows
            self._arcs = generous_arcs(self.filled.select(self._discrete), shares, self._arcs, method)
            self._tables = Tables(self.filled.codes, discrete_columns(self.filled).levels, self._arcs)

    def sweep(self) -> None:
        residuals = self._draw_numbers() if len(self._continuous) else None
        if self._tables:
            self._tables.fit([self.filled.weights] * len(self._discrete))
            for variable in self._drawn:
                self._draw_levels(variable, self._tables, residuals)

    def _draw_numbers(self) -> _Residuals:
        regressed = self.filled.select(self._regressed)
        normal = Normal.of(moments_of(regressed), self._observed[self._owners])
        standard = normal.standardised(design(regressed, slice(None)))
        self._holes.draw(standard, normal.precision, self._random)
        for variable, column in zip(self._continuous, np.flatnonzero(self._numeric), strict=True):
            rows = self._rows[variable]
            drawn = normal.moments.offset[column] + normal.deviation[column] * standard[rows, column]
            self.filled.column(variable)[rows] = normal.moments.origin[column] + drawn
        return _Residuals(normal, standard, self._numeric)

    def _draw_levels(self, variable: int, tables: Tables, residuals: _Residuals | None) -> None:
        check_stopped()
        slot, rows, indicators = self.filled.slots[variable], self._rows[variable], self._owners == variable
        log_odds, before = tables.log_odds(slot, rows), self.filled.codes[slot, rows]
        if residuals and indicators.any():
            log_odds += residuals.log_odds(indicators, rows, before)
        odds = np.exp(log_odds - log_odds.max(axis=0)).cumsum(axis=0)
        after = (odds <= self._random.random(len(rows)) * odds[-1]).sum(axis=0)
        tables.put(slot, rows, after)
        if residuals and indicators.any():
            residuals.move(indicators, rows, before, after)
