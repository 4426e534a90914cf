"""The columns that an effect needs. If they lack values, each of several imputations gives an estimate."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyscore.effects.estimation import Interval
from pyscore.effects.variables import Variable
from pyscore.errors import PyscoreError, listed
from pyscore.graph import Graph
from pyscore.imputation.copies import unmerged
from pyscore.network.columns import ModelledColumns, cleaning, curve_rule
from pyscore.network.em import Structure, fit_network
from pyscore.network.inference.completion import drawn_rows
from pyscore.network.inference.network import Network
from pyscore.scores import Score
from pyscore.stats.ranks import Ranks
from pyscore.stats.statistics import Statistics
from pyscore.table import Dataset
from pyscore.validation.fitting import arcs_to_fit

_IMPUTATIONS = 20  # Fewer say too little of how far the estimates spread.


class Completions:
    """`drawn` has the variables by name, for each complete table."""

    def __init__(self, statistics: Statistics, score: Score, graph: Graph, names: Sequence[str]) -> None:
        recoded, wanted = score.recoded(statistics), np.array(list(map(statistics.names.index, names)))
        recoding, dataset = recoded.recoding, statistics.dataset
        self.notes = list((recoded.dataset if recoding.fences else dataset).notes)
        dataset = (cleaning(dataset, recoding)(dataset) if recoding else dataset).select(wanted)
        ranked = [isinstance(recoding.columns.get(at), Ranks) for at in wanted]
        complete = ~dataset.incomplete
        self._incomplete_share = 1 - np.average(complete, weights=dataset.units)
        if not complete.any():
            raise PyscoreError(f"No row is complete for {listed(names)}. Give some that are.")
        if complete.all():
            tables = [dataset]
        elif statistics.missing.estimated:
            tables = [table.select(wanted) for table in _imputations(statistics, score, graph)]
            self.notes.append(
                f"Missing values were drawn {_IMPUTATIONS} times under the graph. The interval allows for it."
            )
        else:
            tables = [dataset := dataset.where(complete)]
            self.notes.append(f"Only the {dataset.length:,} rows complete for {listed(names)} were used.")
        self.rows, self.units = dataset.rows, tables[0].units
        self.drawn = [
            {name: Variable.of(table, at, ranked[at]) for at, name in enumerate(names)} for table in tables
        ]

    def pooled(self, intervals: Sequence[Interval]) -> Interval:
        """By von Hippel and Bartlett's (2021) rule for draws that all use the fitted parameters."""
        if len(intervals) == 1:
            return intervals[0]
        estimates, lows, highs, errors = np.array(intervals).T
        estimate, within, between = estimates.mean(), (errors**2).mean(), estimates.var(ddof=1)
        if not 0 < within < math.inf:
            return Interval(float(estimate), float(lows.min()), float(highs.max()), float(errors.max()))
        lost = min(between / within, self._incomplete_share)  # the share of the information
        error = math.sqrt(within / (1 - lost) + between / len(intervals))
        low, high = estimate + (np.array([lows.mean(), highs.mean()]) - estimate) * error / errors.mean()
        return Interval(float(estimate), float(low), float(high), error)


def _imputations(statistics: Statistics, score: Score, graph: Graph) -> list[Dataset]:
    columns, size = ModelledColumns(statistics, score.recoded(statistics).recoding), len(statistics.names)
    structure = Structure.of(size, arcs_to_fit(graph, score, statistics), curve_rule(score, statistics), 1.0)
    network, dataset = (
        Network(fit_network(columns, structure), structure.parents),
        unmerged(columns.rows.own.dataset),
    )
    drawn = drawn_rows(network, dataset, _IMPUTATIONS, np.random.default_rng(0))
    for seen, codes in zip(dataset.codes, drawn.codes, strict=True):
        # A level that was only declared must not turn up in some tables, and shift their codes.
        codes[~np.isin(codes, seen)] = seen.min()
    copies = np.arange(drawn.length) // dataset.length
    return [
        replace(drawn.where(copies == at), weights=dataset.weights, copies=1) for at in range(_IMPUTATIONS)
    ]
