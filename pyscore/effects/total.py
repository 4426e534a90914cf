"""`effect`: from a table and a graph to the rows and the adjustment sets, and from those to a result."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from pyscore._names import name_of
from pyscore._work import Job, serial_blas
from pyscore.effects.completions import Completions
from pyscore.effects.contrasts import checked_pair, contrasts_of, levels_of, number_of
from pyscore.effects.estimation import Estimator, Interval
from pyscore.effects.result import Effect, Estimate
from pyscore.errors import PyscoreError, listed, warn
from pyscore.graph.adjustment import Adjustment, adjustments
from pyscore.graph.convert import as_undecided
from pyscore.stats import standard_errors
from pyscore.stats.regression import regress
from pyscore.stats.statistics import Statistics
from pyscore.table import as_table
from pyscore.validation.learner import score_statistics

_NO_EFFECT = Interval(0.0, 0.0, 0.0, 0.0)


class _Question(NamedTuple):
    treatment: str
    outcome: str
    between: Any
    level: Any


def effect(
    data: Any,
    graph: Any,
    treatment: Any,
    outcome: Any,
    *,
    between: Any = None,
    level: Any = None,
    score: Any = None,
) -> Effect:
    """How much setting the treatment changes the outcome's mean, or its levels' probabilities, on average.

    graph: a DAG, a partly directed graph, or the result of `learn`. Where undirected edges allow several
        effects, all are given.
    between: two levels or values of the treatment, to change it from and to. Without them, each level is
        compared with the first, and a number's effect is per unit.
    level: the one level of a discrete outcome whose probability is wanted.
    score: it says which columns are ranks or categories, and which rows are errors, as in `fit`.

    >>> from pyscore import example
    >>> found = effect(*example(), "rain", "growth")
    >>> found.adjusted_for, found.low < 0.9 * 0.7 < found.high
    (('sunlight', 'warmth', 'fertiliser'), True)
    """
    table, graph = as_table(data), as_undecided(graph)
    question = _Question(name_of(treatment), name_of(outcome), between, level)
    for name in question[:2]:
        graph.parents(name)  # It refuses a name that is no node.
    if question.treatment == question.outcome:
        raise PyscoreError(
            f"{question.treatment!r} is both the treatment and the outcome. Name two variables."
        )
    ways = adjustments(graph, question.treatment, question.outcome)
    # The regression chooses its own form, so doubts about the score's do not bear on it.
    statistics, score, _ = score_statistics(table, score, graph, doubted=False)
    with serial_blas(), Job("Estimating", len(ways), "effect") as job:
        if statistics.has_rows:
            names = [*question[:2], *(name for way in ways for name in way.variables or ())]
            completions = Completions(statistics, score, graph, list(dict.fromkeys(names)))
            estimates, notes = _from_rows(completions, question, ways, job)
            rows, notes = completions.rows, [*completions.notes, *notes]
        else:
            estimates = [_from_covariance(statistics, question, way) for way in ways]
            rows, notes = statistics.rows, [*statistics.notes, "A covariance shows only straight relations."]
    if any(way.variables is None for way in ways):
        where = "The graph has" if len(ways) == 1 else "Where the effect is exactly 0, there is"
        notes.insert(0, f"{where} no directed path from {question.treatment!r} to {question.outcome!r}.")
    return Effect(question.treatment, question.outcome, estimates, rows, list(dict.fromkeys(notes)))


def _from_rows(
    completions: Completions, question: _Question, ways: Sequence[Adjustment], job: Job
) -> tuple[list[Estimate], list[str]]:
    drawn, estimates, notes = completions.drawn, [], []
    treated = [contrasts_of(variables[question.treatment], question.between) for variables in drawn]
    outcomes = [levels_of(variables[question.outcome], question.level) for variables in drawn]
    contrasts, levels = treated[0][1], outcomes[0][1]
    for way in ways:
        job.watch()
        estimators = []
        if way.variables is not None:
            for (treatment, _), (outcome, _), variables in zip(treated, outcomes, drawn, strict=True):
                adjusted = [variables[name] for name in way.variables]
                estimators.append(Estimator(treatment, outcome, adjusted, contrasts, completions.units))
            whose = f"Adjusting for {listed(way.variables) or 'nothing'}: " * (len(ways) > 1)
            notes += [whose + note for note in estimators[0].notes()]
            notes += _warned(estimators[0].doubts(levels))
        for contrast in contrasts:
            for level in levels:
                intervals = [estimator.interval(contrast, level) for estimator in estimators]
                interval = completions.pooled(intervals) if intervals else _NO_EFFECT
                estimates.append(Estimate(contrast.label, level, *interval, way.variables or (), way.assumed))
        job.steps[0] += 1
    return estimates, notes


def _warned(doubts: Iterator[str]) -> Iterator[str]:
    for doubt in doubts:
        warn(doubt)
        yield doubt


def _from_covariance(statistics: Statistics, question: _Question, way: Adjustment) -> Estimate:
    if question.level is not None:
        raise PyscoreError("A covariance has no levels. Leave out level=.")
    change, label = 1.0, "+1"
    if question.between is not None:
        start, end = (number_of(question.treatment, value) for value in checked_pair(question.between))
        change, label = end - start, f"{start:g} → {end:g}"
    if way.variables is None:
        return Estimate(label, None, *_NO_EFFECT, (), way.assumed)
    members = [statistics.names.index(name) for name in (*way.variables, *question[:2])]
    moments = statistics.moments
    found, scatter = regress(moments, members), moments.scatter[np.ix_(members[:-1], members[:-1])]
    error = standard_errors.from_scatter(scatter, found.means[:-1], moments.rows, max(found.variance, 0))[-1]
    if found.variance < 0 or np.isnan(error):
        raise PyscoreError(
            f"This covariance cannot tell the effect of {question.treatment!r} from those of "
            f"[{listed(way.variables)}]: its rows are too few, or those determine it."
        )
    interval = Interval.of(
        change * float(found.slopes[-1]), abs(change) * float(error), moments.rows - len(members)
    )
    return Estimate(label, None, *interval, way.variables, way.assumed)
