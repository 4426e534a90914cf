"""Look at a table, and find how each column is best read."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from pyscore._work import serial_blas
from pyscore.learning.default.codes import find_codes
from pyscore.learning.default.shapes import Shapes
from pyscore.stats.outliers import is_gross
from pyscore.stats.screening import LEAST_ROWS, Screening
from pyscore.stats.statistics import Statistics
from pyscore.stats.survey import SCREENING_CELLS, numbers, sample_rows

_BLOCK = 500  # columns that are screened together, so that time grows with their number and not its square
_MOST_CODES, _ROWS_A_CODE = 100, 20  # More values, or rarer ones, could not pay for their levels.
_MOST_ERRORS = 0.1  # of the rows; more than that are no accident, and ranks tame them instead
_LEAST_CATEGORY = 3


class Role(StrEnum):
    """How a column is read, and why."""

    MEASUREMENT = "measurement"
    CATEGORY = "category"
    ORDINAL = "ordinal"
    """Ranked, as the user said."""
    GRADED = "graded"
    """Whole numbers or an Enum, ranked because their order describes their relations."""
    CODES = "codes"
    """The same, read as categories because it does not."""
    SKEWED = "skewed"
    """A measurement that is far from normal, and so is ranked."""
    STRAIGHT = "straight"
    """Far from normal too, but kept as it is because its relations are straight."""


@dataclass(frozen=True)
class Findings:
    """By column position."""

    roles: list[Role]
    curved: list[int] = field(default_factory=list)
    trimmed: list[int] = field(default_factory=list)
    grouped: bool = False
    """Whether slopes differ between groups. A table is then taken to have no curves."""

    def having(self, *roles: Role) -> list[int]:
        return [at for at, role in enumerate(self.roles) if role in roles]


def declared_roles(statistics: Statistics) -> np.ndarray:
    """What the columns' types say, before any row is looked at."""
    ordinal = (np.array(statistics.order) == "ordinal") & (statistics.widths > 1)
    roles = np.full(len(ordinal), Role.MEASUREMENT, object)
    roles[statistics.discrete], roles[ordinal] = Role.CATEGORY, Role.ORDINAL
    return roles


def undecided(statistics: Statistics) -> np.ndarray:
    """The columns of three or more levels whose order may or may not mean something."""
    return (np.array(statistics.order) == "undecided") & (statistics.widths > 1)


def examine(statistics: Statistics) -> Findings:
    roles = declared_roles(statistics)
    if statistics.discrete.all() and not (undecided(statistics) | (roles == Role.ORDINAL)).any():
        return Findings(roles.tolist())
    return statistics.screened.remembered(
        (examine, *statistics.fences.items()), lambda: _examined(statistics)
    )


def _examined(statistics: Statistics) -> Findings:
    """Of the rows, it sees only the screened ones and the fences."""
    roles, levelled, open_ = declared_roles(statistics), statistics.discrete, undecided(statistics)
    sample, fences = statistics.screened.dataset, statistics.fences
    rows = sample.unit_rows(max(sample_rows(SCREENING_CELLS, len(roles)), sample.length))
    if len(rows) < LEAST_ROWS:
        return Findings(roles.tolist())
    cells = np.array([numbers(sample, at) for at in range(len(roles))]).take(rows, axis=1)
    gross = dict(zip(fences, is_gross(sample, fences)[:, rows], strict=True))
    suspect = np.any([np.zeros(len(rows), bool), *gross.values()], axis=0)
    sound = cells[:, ~suspect] if 0 < suspect.mean() < 0.5 else cells
    inferred, curved = ~levelled & ~np.array(statistics.declared), np.zeros(len(roles), bool)
    grouped = 0
    with serial_blas():
        for block in np.array_split(np.arange(len(roles)), -(-len(roles) // _BLOCK)):
            found = _screened(sound[block], roles[block], open_[block], inferred[block])
            roles[block], curved[block], grouped = *found[:2], grouped + found[2]
    categorical = (roles == Role.CATEGORY) | (roles == Role.CODES)
    gross = {at: marks for at, marks in gross.items() if not categorical[at]}
    trimmed = _errors(gross, cells, np.flatnonzero(categorical))
    for at in gross.keys() - trimmed:
        if inferred[at] and roles[at] in (Role.MEASUREMENT, Role.STRAIGHT):
            roles[at] = Role.SKEWED
    # Such slopes look like curves in places. They need the rows, which a stream does not keep.
    if grouped > (curved.sum() > 1) and not statistics.is_streamed:
        return Findings(roles.tolist(), [], trimmed, grouped=True)
    return Findings(roles.tolist(), np.flatnonzero(curved).tolist(), trimmed)


def _screened(
    cells: np.ndarray, roles: np.ndarray, open_: np.ndarray, inferred: np.ndarray
) -> tuple[np.ndarray, np.ndarray, int]:
    """The columns' roles, which have curved effects, and how many slopes differ between groups.

    `open_` marks the undecided columns, and `inferred` the measurements that were not declared.
    """
    levelled = roles != Role.MEASUREMENT
    screening = Screening(cells, ~levelled)
    few = screening.distinct <= np.minimum(_MOST_CODES, screening.observed / _ROWS_A_CODE)
    whole = inferred & few & (screening.distinct > 2)
    whole[whole] = ~(cells[whole] % 1 > 0).any(axis=1)
    codes = find_codes(screening, open_ | whole, levelled)
    roles[open_] = Role.GRADED
    roles[codes] = Role.CODES
    categorical, graded = codes | (roles == Role.CATEGORY), (roles == Role.GRADED) | (roles == Role.ORDINAL)
    shapes, odd = Shapes(screening, categorical, graded), inferred & ~codes & ~screening.plain
    ranked = shapes.ranked(odd, graded)
    roles[odd] = Role.STRAIGHT
    roles[odd & ranked] = Role.SKEWED
    return roles, shapes.curved(ranked), shapes.grouped()


def _errors(gross: dict[int, np.ndarray], cells: np.ndarray, categorical: np.ndarray) -> list[int]:
    """The columns whose gross values look like errors: they are few, and are not what marks a category."""
    if not gross:
        return []
    groups = {at: np.unique(cells[at], return_inverse=True, return_counts=True)[1:] for at in categorical}

    def marks_a_category(column: int, marks: np.ndarray) -> bool:
        rows = np.flatnonzero(marks)
        for at, (codes, sizes) in groups.items() if len(rows) > 1 else ():
            # A code such as 999 that fills a whole row makes a level of its own, which is no category.
            lost = np.bincount(codes[rows[cells[at, rows] != cells[column, rows]]], minlength=len(sizes))
            if ((2 * lost > sizes) & (sizes >= _LEAST_CATEGORY)).any():
                return True
        return False

    errors = [at for at, marks in gross.items() if not marks_a_category(at, marks)]
    return errors if np.mean(np.any([gross[at] for at in errors], axis=0)) <= _MOST_ERRORS else []
