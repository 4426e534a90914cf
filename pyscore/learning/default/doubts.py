"""Where the data plainly contradicts a score that the user named. The score itself is never altered."""

from collections.abc import Iterator

import numpy as np

from pyscore.errors import listed
from pyscore.learning.default.findings import Role, examine
from pyscore.scores._gaussian import MOST_PRECOMPUTED
from pyscore.stats.derived import gross_rows_note, selected
from pyscore.stats.statistics import Statistics

_KURTOSIS = 7  # A row that is gross in two columns gives their edge about the kurtosis that it adds to 3.
_LEAST_LEVELS = 4  # Three lose little as categories.
_AFFORDABLE = 0.1  # the gain per row of a fair relation, with r about 0.3


def doubts(statistics: Statistics) -> Iterator[str]:
    """Of the statistics that the score works on, after any recoding of its own."""
    if not statistics.has_rows or statistics.rows < 2:
        return
    if not statistics.discrete.all() and _may_have_outliers(statistics):
        fences = {at: fence for at, fence in statistics.fences.items() if not statistics.discrete[at]}
        if fences:
            yield (
                f"{gross_rows_note(statistics, fences)}, which can decide the graph alone. "
                "Correct the values, mark them with missing_values=, or name no score."
            )
    # A second parent of as many levels multiplies a table's parameters. With rows enough, that does no harm.
    levels = statistics.widths + 1
    costly = (levels - 1) ** 2 * levels * np.log(statistics.rows) > _AFFORDABLE * statistics.rows
    costly &= levels >= _LEAST_LEVELS
    if (costly & (np.array(statistics.order) != "none")).any():
        graded = examine(statistics).having(Role.GRADED, Role.ORDINAL)
        if names := [statistics.names[at] for at in graded if costly[at]]:
            yield (
                f"This score reads {listed(names)} as unordered categories, though they look like ratings "
                "or counts, so it may miss edges. Use RankBic, or name no score."
            )


def _may_have_outliers(statistics: Statistics) -> bool:
    """The moments, which a Gaussian score takes anyway, clear most tables with no second look at the rows."""
    measured = ~statistics.discrete
    if measured.sum() > MOST_PRECOMPUTED or not statistics.missing.complete:
        return True
    source = statistics if statistics.has_moments else selected(statistics, measured)
    moments, wanted = source.moments, np.repeat(~source.discrete, source.widths)
    with np.errstate(all="ignore"):
        return not (moments.fourth * moments.rows <= _KURTOSIS * moments.scatter.diagonal() ** 2)[
            wanted
        ].all()
