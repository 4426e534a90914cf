"""Reduce the parts of a stream to statistics, here or on an executor's workers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from pyscore._work import Job, submitted
from pyscore.stats.configurations import discrete_columns, merge_repeats
from pyscore.stats.moments import Moments, merged, moments_of
from pyscore.table import Dataset, Stream
from pyscore.table.stream import Part

Reduced = TypeVar("Reduced")


def stream_moments(stream: Stream, executor: Any) -> tuple[Moments, tuple[str, ...]]:
    """The moments of all rows, and the notes on reading them."""
    total: list[Moments] = []
    kept = dropped = 0
    # Merged in the parts' order, so the rounding is the same wherever they were computed.
    for moments, part_kept, part_dropped in _reduced(_part_moments, stream, executor):
        total = [merged(total + moments)] if moments else total
        kept, dropped = kept + part_kept, dropped + part_dropped
    notes = stream.conclude(kept, dropped)
    return total[0], notes


def stream_counts(stream: Stream, executor: Any) -> Dataset:
    """The rows of a discrete stream, with repeats merged. They serve for counting, and not for folds."""
    chunks = [chunk for part in _reduced(_part_counts, stream, executor) for chunk in part]
    notes = stream.conclude(sum(length for _, length in chunks), sum(chunk.dropped for chunk, _ in chunks))
    parts = [chunk for chunk, _ in chunks]
    whole = replace(parts[0], codes=np.hstack([part.codes for part in parts]), positions=None, notes=notes)
    if all(part.weights is None for part in parts):
        return whole
    weights = [np.ones(part.length) if part.weights is None else part.weights for part in parts]
    return _compacted(replace(whole, weights=np.concatenate(weights)))


def _reduced(reduce: Callable[[Part], Reduced], stream: Stream, executor: Any) -> Iterator[Reduced]:
    with Job("Reading", len(stream.parts), "part") as job:
        if executor is not None:
            yield from submitted(job, executor, reduce, stream.parts)
            return
        for part in stream.parts:
            job.watch()
            yield reduce(part)
            job.steps[0] += 1


def _part_moments(part: Part) -> tuple[list[Moments], int, int]:
    total: list[Moments] = []
    kept = dropped = 0
    for chunk in part.chunks():
        total = [merged([*total, moments_of(chunk)])] if chunk.length else total
        kept, dropped = kept + chunk.length, dropped + chunk.dropped
    return total, kept, dropped


def _part_counts(part: Part) -> list[tuple[Dataset, int]]:
    return [(_compacted(chunk), chunk.length) for chunk in part.chunks()]


def _compacted(dataset: Dataset) -> Dataset:
    """With repeats merged if that halves the rows. Otherwise their weights would cost more than it saves."""
    codes, _, weights = merge_repeats(discrete_columns(dataset))
    halved = 2 * len(weights) <= dataset.length
    return replace(dataset, codes=codes, weights=weights, positions=None) if halved else dataset
