"""Reduce the parts of a stream to statistics, here or on an executor's workers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, reduce
from typing import Any, NamedTuple, TypeVar

import numpy as np

from pyscore._work import Job, submitted
from pyscore.stats.configurations import discrete_columns, merge_repeats
from pyscore.stats.moments import Moments, merged, moments_of
from pyscore.stats.survey import SAMPLE_CELLS, ranges_of, sample_rows, thinned
from pyscore.table import Dataset, Stream
from pyscore.table.stream import Part

Reduced = TypeVar("Reduced")


class Summary(NamedTuple):
    """What one pass shows of some rows."""

    kept: int
    dropped: int
    absent: np.ndarray  # per column: its missing values
    rows: float
    sample: list[Dataset]
    ranges: np.ndarray
    moments: Moments | None

    def plus(self, other: "Summary") -> "Summary":
        moments = [one.moments for one in (self, other) if one.moments]
        return Summary(
            self.kept + other.kept,
            self.dropped + other.dropped,
            self.absent + other.absent,
            self.rows + other.rows,
            self.sample + other.sample,
            np.array([np.fmin(self.ranges[0], other.ranges[0]), np.fmax(self.ranges[1], other.ranges[1])]),
            merged(moments) if moments else None,
        )


def summarise(stream: Stream, executor: Any, with_moments: bool) -> Summary:
    share = sample_rows(SAMPLE_CELLS, len(stream.names)) / stream.length
    # Merged in the parts' order, so the rounding is the same wherever they were computed.
    return reduce(Summary.plus, _reduced(partial(_summary, share, with_moments), stream, executor))


def by_chunk(function: Callable[[Dataset], Reduced], stream: Stream, executor: Any) -> list[Reduced]:
    return [found for part in _reduced(partial(_each_chunk, function), stream, executor) for found in part]


def stream_counts(stream: Stream, executor: Any) -> Dataset:
    """The rows of a discrete stream, with repeats merged. They serve for counting, and not for folds."""
    parts, lengths = zip(*by_chunk(_compacted_with_length, stream, executor), strict=True)
    if not all(part.missing.complete for part in parts):
        return stream.collect()  # Merged rows would get other draws for the missing values.
    notes = stream.conclude(sum(lengths), sum(part.dropped for part in parts), parts[0].absent)
    whole = replace(parts[0], codes=np.hstack([part.codes for part in parts]), positions=None, notes=notes)
    if all(part.weights is None for part in parts):
        return whole
    weights = [np.ones(part.length) if part.weights is None else part.weights for part in parts]
    return _compacted(replace(whole, weights=np.concatenate(weights)))


def _reduced(function: Callable[[Part], Reduced], stream: Stream, executor: Any) -> Iterator[Reduced]:
    with Job("Reading", len(stream.parts), "part") as job:
        if executor is not None:
            yield from submitted(job, executor, function, stream.parts)
            return
        for part in stream.parts:
            job.watch()
            yield function(part)
            job.steps[0] += 1


def _summary(share: float, with_moments: bool, part: Part) -> Summary:
    def of_chunk(chunk: Dataset) -> Summary:
        moments = moments_of(chunk) if with_moments and chunk.length and chunk.missing.complete else None
        sample, ranges = thinned(chunk, share), ranges_of(chunk)
        return Summary(chunk.length, chunk.dropped, chunk.absent, chunk.rows, [sample], ranges, moments)

    return reduce(Summary.plus, map(of_chunk, part.chunks()))


def _each_chunk(function: Callable[[Dataset], Reduced], part: Part) -> list[Reduced]:
    return list(map(function, part.chunks()))


def _compacted_with_length(chunk: Dataset) -> tuple[Dataset, int]:
    return _compacted(chunk), chunk.length


def _compacted(dataset: Dataset) -> Dataset:
    """With repeats merged if that halves the rows. Otherwise their weights would cost more than it saves."""
    if not dataset.missing.complete:
        return dataset
    codes, _, weights = merge_repeats(discrete_columns(dataset))
    halved = 2 * len(weights) <= dataset.length
    return replace(dataset, codes=codes, weights=weights, positions=None) if halved else dataset
