"""Where the data plainly contradicts a score that the user named. The score itself is never altered."""

from collections.abc import Iterator

import numpy as np

from pyscore.errors import listed
from pyscore.learning.default.findings import Role, examine, undecided
from pyscore.stats.derived import gross_rows_note
from pyscore.stats.outliers import fences_of
from pyscore.stats.statistics import Statistics
from pyscore.stats.survey import thinned

_GLANCE_ROWS = 200  # Enough to clear most tables at once.
_LEAST_LEVELS = 4  # Three lose little as categories.
_AFFORDABLE = 0.1  # the gain per row of a fair relation, with r about 0.3


def doubts(statistics: Statistics) -> Iterator[str]:
    """Of the statistics that the score works on, after any recoding of its own."""
    if not statistics.has_rows or not statistics.missing.complete or statistics.rows < 2:
        return
    measured = ~statistics.discrete
    if measured.any():
        glance = thinned(statistics.sample(0), _GLANCE_ROWS / statistics.length)
        if fences_of(glance, statistics.ranges) and (
            fences := {at: fence for at, fence in statistics.fences.items() if measured[at]}
        ):
            yield (
                f"{gross_rows_note(statistics, fences)}, which can decide the graph alone. "
                "Correct the values, mark them with missing_values=, or name no score."
            )
    # A second parent of as many levels multiplies a table's parameters. With rows enough, that does no harm.
    levels = statistics.widths + 1
    costly = (levels - 1) ** 2 * levels * np.log(statistics.rows) > _AFFORDABLE * statistics.rows
    costly &= levels >= _LEAST_LEVELS
    if (costly & undecided(statistics)).any() or (costly & (np.array(statistics.order) == "ordinal")).any():
        graded = [at for at in examine(statistics).having(Role.GRADED, Role.ORDINAL) if costly[at]]
        if graded:
            yield (
                f"This score reads {listed(statistics.names[at] for at in graded)} as unordered categories, "
                "though they look like ratings or counts, so it may miss edges. "
                "Use RankBic, or name no score."
            )
