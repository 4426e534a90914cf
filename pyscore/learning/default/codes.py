"""Whether whole numbers are graded, as ratings and counts are, or are codes for categories.

If a column is graded, its normal scores explain as much of its strongest relations as a full table does.
If it holds codes, they miss by any amount. One column seldom proves either, so the table's others weigh in.
"""

import numpy as np

from pyscore.stats.screening import Screening

_MISSES = (np.arange(40) + 0.5) / 40  # the shares of a relation that the scores might miss
_USUAL_MISS = 0.03  # for simulated ratings, and for those of real surveys with few rows, about this
_MOST_MISS = 0.4  # Real ratings miss up to this much, as people repeat their answers; codes mostly miss more.
_LEAST_LEVELS = 5  # Codes of fewer levels often look graded by chance, and cost little as categories.
_PARTNERS = 2
_BINS = (-1.2, -0.6, 0, 0.6, 1.2)  # of a measurement's normal scores: six groups of about equal size
_MANY_VALUED_ODDS = 2.0  # A column of many whole numbers is e² times as likely to be graded.
_ROUNDS = 30
_PRIOR_COLUMNS = 0.1  # So little that a table of plain codes leaves a chance resemblance no say.


def find_codes(screening: Screening, undecided: np.ndarray, levelled: np.ndarray) -> np.ndarray:
    """Which of the undecided columns hold codes. `levelled` marks the columns that have few values."""
    evidence, cheaper = np.zeros(screening.columns), np.zeros(screening.columns, bool)
    for column in np.flatnonzero(undecided).tolist():
        evidence[column], cheaper[column] = _evidence(screening, column, levelled, levelled | undecided)
    voters, odds = evidence[undecided & levelled], 0.0
    for _ in range(_ROUNDS):  # Expectation-maximisation, for the share of the columns that are graded.
        graded = ((1 + np.tanh((voters + odds) / 2)) / 2).sum()
        odds = np.log((graded + _PRIOR_COLUMNS) / (len(voters) - graded + _PRIOR_COLUMNS))
    return undecided & ~cheaper & (evidence + np.where(levelled, odds, _MANY_VALUED_ODDS) <= 0)


def _evidence(
    screening: Screening, column: int, levelled: np.ndarray, grouped: np.ndarray
) -> tuple[float, bool]:
    """The log Bayes factor for a graded column, and whether levels cost more than the little they add."""
    affinity = screening.affinity[column]
    partners = {a + b - column for a, b in screening.pairs if column in (a, b)}
    partners |= {other for other in np.argsort(-affinity)[:_PARTNERS].tolist() if affinity[other]}
    if not partners:
        return 0.0, False
    log_likelihood, gained, missed, parameters = np.zeros(len(_MISSES)), 0.0, 0.0, 0
    for other in sorted(partners):
        rows = screening.shared(column, other)
        groups = screening.codes(other) if grouped[other] else np.digitize(screening.scores[other], _BINS)
        # Many values may well act through a curve, which would be no reason to give each its own level.
        table, scores, chance = screening.association(
            column, rows, groups[rows], 1 if levelled[column] else 3
        )
        table = max(table, 1)
        # Scores that gain more than the table are wrong too: nearly exact relations are not Gaussian.
        miss = min(abs(table - scores) if levelled[column] else max(table - scores, 0), table)
        gained, missed = gained + table, missed + miss
        parameters += (screening.distinct[column] - 2) * groups[rows].max()
        expected = _MISSES * table
        # The sampling error of two noncentral χ², and half as much again between one partner and the next.
        variance = 4 * (chance + expected) + (expected / 2) ** 2 + (_USUAL_MISS * table) ** 2 / 2
        log_likelihood -= ((miss - expected) ** 2 / variance + np.log(variance)) / 2
    likelihood = np.exp(log_likelihood - log_likelihood.max()) + 1e-300
    factor = np.average(likelihood, weights=np.exp(-_MISSES / _USUAL_MISS)) / likelihood.mean()
    affordable = min(parameters * np.log(screening.rows) / 2, _MOST_MISS * gained)
    return float(np.log(factor)), screening.distinct[column] >= _LEAST_LEVELS and missed < affordable
