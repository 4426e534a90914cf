"""Choose the terms of the regression for an effect: main effects, and the curves and products that show.

The outcome on the treatment and the adjustment set is no family of the graph. Mediators stand between them,
so the score's choice of curves says nothing of its form, and the rows are asked afresh.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations
from math import prod
from typing import NamedTuple, Self

import numpy as np

from pyscore._work import check_stopped
from pyscore.effects.variables import Form, Variable
from pyscore.stats.glm import Linear, Multinomial, Regression, independent

Term = frozenset[tuple[Variable, Form]]
"""The product of its factors."""

# The chance that a term gets in by luck. Those of the treatment bear most on the answer, and get in sooner.
_TREATMENT_LEVEL, _OTHER_LEVEL = 0.05, 0.01
_ROWS_A_COEFFICIENT = 5
_MOST_TERMS, _MOST_WIDTH = 20, 200  # that are added, and the coefficients of one
_MOST_PAIRED = 30  # Past so many variables, only products with the treatment are tried.


def line_of(variable: Variable) -> Term:
    return frozenset([(variable, "line")])


def has(term: Term, variable: Variable | None) -> bool:
    return any(own is variable for own, _ in term)


def width_of(term: Term) -> int:
    return prod(own.width(form) for own, form in term)


def ordered(term: Term) -> list[tuple[Variable, Form]]:
    return sorted(term, key=lambda factor: factor[0].name)


def label_of(term: Term) -> str:
    return " × ".join(f"{'a curve of ' * (form != 'line')}{own.name!r}" for own, form in ordered(term))


def columns_of(term: Term, setting: Mapping[Variable, np.ndarray] | None = None) -> np.ndarray:
    """`setting` has other cells for some variables."""
    factors = [own.columns(form, (setting or {}).get(own)) for own, form in ordered(term)]
    return reduce(lambda left, right: (left[:, None] * right).reshape(-1, left.shape[1]), factors)


class Equation(NamedTuple):
    """A regression on an intercept and some terms, each with those of its columns that add something."""

    regression: Regression
    terms: Mapping[Term, np.ndarray]

    @classmethod
    def of(
        cls, family: type[Linear], responses: np.ndarray, weights: np.ndarray, terms: Sequence[Term]
    ) -> Self:
        blocks, ones = [columns_of(term) for term in terms], np.ones((1, len(weights)))
        design = np.vstack([ones, *blocks])
        kept = independent(design, weights)
        by_term = np.split(kept[1:], np.cumsum([len(block) for block in blocks]))
        start = np.zeros((len(responses), kept.sum()))
        regression = Regression(family, design[kept], responses, weights, start).solved()
        return cls(regression, dict(zip(terms, by_term, strict=False)))

    def design_at(self, setting: Mapping[Variable, np.ndarray]) -> np.ndarray:
        blocks = [columns_of(term, setting)[kept] for term, kept in self.terms.items()]
        return np.vstack([self.regression.design[:1], *blocks])

    def with_term(self, term: Term) -> "Equation":
        columns, own = columns_of(term), self.regression
        kept = independent(np.vstack([own.design, columns]), own.weights)[len(own.design) :]
        return Equation(own.extended(columns[kept]), {**self.terms, term: kept})

    def spare_columns(self) -> float:
        """How many more columns the rows can bear. Of a category, its commonest level's rows do not count."""
        own, rows = self.regression, self.regression.weights.sum()
        if own.family is Multinomial:
            counts = own.responses @ own.weights
            rows -= max(counts.max(), rows - counts.sum())
        return min(
            rows / _ROWS_A_COEFFICIENT / len(own.responses) - len(own.design),
            _MOST_WIDTH / len(own.responses),
        )

    def enriched(self, variables: Sequence[Variable], treatment: Variable | None = None) -> "Equation":
        """By forward selection with score tests."""
        equation = self
        for _ in range(_MOST_TERMS):
            if (term := equation._best_term(variables, treatment)) is None:
                break
            equation = equation.with_term(term)
        return equation

    def _best_term(self, variables: Sequence[Variable], treatment: Variable | None) -> Term | None:
        from scipy.special import chdtrc

        spare, tests = self.spare_columns(), dict[Term, tuple[float, int]]()
        for term in dict.fromkeys(self._candidates(variables, treatment)):
            check_stopped()
            if term not in self.terms and 0 < width_of(term) <= spare:
                tests[term] = self.regression.score_test(columns_of(term))
        own = sum(has(term, treatment) for term in tests)
        levels = {True: _TREATMENT_LEVEL / max(own, 1), False: _OTHER_LEVEL / max(len(tests) - own, 1)}
        gains = {
            term: statistic - 2 * freedom
            for term, (statistic, freedom) in tests.items()
            if freedom and chdtrc(freedom, statistic) < levels[has(term, treatment)]
        }
        return max(gains, key=gains.__getitem__, default=None)

    def _candidates(self, variables: Sequence[Variable], treatment: Variable | None) -> Iterator[Term]:
        for variable in variables:
            yield from (frozenset([(variable, form)]) for form in variable.forms)
        for term in self.terms:
            for variable in variables:
                wanted = len(variables) <= _MOST_PAIRED or has(term, treatment) or variable is treatment
                if wanted and not has(term, variable):
                    yield term | line_of(variable)
        # In a table of probabilities, three parents can act together where no two of them do.
        categories = [variable for variable in variables if variable.levels]
        if len(categories) <= _MOST_PAIRED // 5:
            for size in range(3, len(categories) + 1):
                yield from (frozenset().union(*map(line_of, some)) for some in combinations(categories, size))
