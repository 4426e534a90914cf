"""The statistics of a table with other columns or fewer rows. Streams stay streams."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from pyscore.errors import PyscoreError, listed, warn
from pyscore.stats.curves import Curve
from pyscore.stats.outliers import Fences, gross_rows
from pyscore.stats.recoding import Categories, Expansion, Recoding, ranks_of
from pyscore.stats.statistics import MOST_INDICATED_LEVELS, Statistics
from pyscore.stats.survey import SAMPLE_CELLS, sample_rows
from pyscore.table import Dataset
from pyscore.table.coding import MAX_LEVELS

_MOST_NAMED = 3


def recoded(
    statistics: Statistics, ranked: Sequence[int], categories: Sequence[int], trimmed: Sequence[int]
) -> Statistics:
    """Without the rows that have a gross value in a `trimmed` column, and with some columns read anew."""
    categories = [at for at in categories if not statistics.discrete[at]]
    if not (ranked or categories or trimmed):
        return statistics

    def make() -> Statistics:
        fences = {at: statistics.fences[at] for at in trimmed if at in statistics.fences}
        sample, notes = Recoding(fences)(statistics.sample()), []
        # A code such as 999 must not stay behind as a level when its rows have gone.
        coded = [at for at, order in enumerate(statistics.order) if fences and order == "undecided"]
        columns = {at: Categories.of(sample, at) for at in (*categories, *coded)}
        if wide := [statistics.names[at] for at, own in columns.items() if len(own.levels) > MAX_LEVELS]:
            raise PyscoreError(
                f"{listed(wide)} would have more than {MAX_LEVELS:,} levels. Leave categories= out."
            )
        if fences:
            remedy = "To keep them, set trimmed=[]."
            notes = [f"{gross_rows_note(statistics, fences)}. Those rows were left out as errors. {remedy}"]
            warn(notes[0])
        sampled = statistics.length > sample_rows(SAMPLE_CELLS, len(statistics.names))
        ranks = {at: ranks_of(sample, at).coarsened() if sampled else ranks_of(sample, at) for at in ranked}
        recoding = Recoding(fences, {**columns, **ranks})
        derived = statistics.derived(recoding, notes)
        derived.recoding = recoding
        return derived

    return statistics.remembered((recoded, tuple(ranked), tuple(categories), tuple(trimmed)), make)


def pooled(statistics: Statistics) -> Statistics:
    """With each column's rarest levels merged, as far as a regression needs."""
    if not len(wide := np.flatnonzero(statistics.widths >= MOST_INDICATED_LEVELS)):
        return statistics

    def make() -> Statistics:
        columns = {at: Categories.of(statistics.sample(), at, MOST_INDICATED_LEVELS) for at in wide.tolist()}
        return statistics.derived(Recoding(columns=columns))

    return statistics.remembered(pooled, make)


def expanded(statistics: Statistics, curves: Mapping[int, Curve]) -> Statistics:
    return statistics.remembered((expanded, *curves.items()), lambda: statistics.derived(Expansion(curves)))


def selected(statistics: Statistics, wanted: np.ndarray) -> Statistics:
    """Of the columns that are marked."""
    if wanted.all():
        return statistics
    choose = partial(Dataset.select, variables=np.flatnonzero(wanted))
    return statistics.remembered((selected, wanted.tobytes()), lambda: statistics.derived(choose))


def gross_rows_note(statistics: Statistics, fences: Fences) -> str:
    """The start of a sentence that names the rows with gross values."""
    found = statistics.by_chunk(partial(gross_rows, fences=fences))
    places, columns, values = map(np.concatenate, zip(*found, strict=True))
    named = ", ".join(
        f"row {place + 1:,} ({statistics.names[column]!r} is {value:g})"
        for place, column, value in zip(places[:_MOST_NAMED], columns, values, strict=False)
    )
    rest = f" and {len(places) - _MOST_NAMED:,} more rows" if len(places) > _MOST_NAMED else ""
    return f"Some values lie far outside their columns, in {named}{rest}"
