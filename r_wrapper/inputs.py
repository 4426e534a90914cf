"""The data and the score of a call from R, and what bnlearn's objects must record about them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pyscore as ps
from pyscore.errors import PyscoreError, held_back, suggestion
from pyscore.learning.default import bind
from pyscore.r_wrapper.arguments import Plain, arcs_from, as_list, columns_from, graph_from
from pyscore.report import GraphScore
from pyscore.scores.base import NoCounterpart
from pyscore.table import Dataset
from pyscore.table.columns import label_of
from pyscore.table.options import Options


class Inputs:
    """R's dots hold the options of a table, and the parameters of a score that is given by its name.

    With `tuning`, the parameters' values are a `grid` to try instead.
    """

    def __init__(self, data: Plain, score: Plain | None, tuning: bool = False) -> None:
        self.grid = dict(data["options"] or {})
        options = {name: self.grid.pop(name) for name in Options._fields if name in self.grid}
        settings = {} if tuning else self.grid
        self.score = ps.make_score(score["name"], **(score["settings"] or {})) if score else None
        parameters = self.score.parameters.values() if self.score else ()
        known = [*Options._fields, *(spelling for one in parameters for spelling in one.spellings)]
        for name in sorted(settings.keys() - known):
            raise PyscoreError(f"There is no argument {name!r}. {suggestion(name, known)}")
        if score and settings:
            if score["settings"]:
                raise PyscoreError(f"Give {next(iter(settings))} to the score's constructor, with the rest.")
            self.score = ps.make_score(score["name"], **settings)
        names = as_list(data["names"])
        self.table = ps.Table(dict(zip(names, columns_from(data), strict=True)), **options)

        def declared(*kinds: str) -> set[str]:
            return {label_of(name) for kind in kinds for name in as_list(options.get(kind))}

        numbers = {name for name, kind in zip(names, as_list(data["kinds"]), strict=True) if kind == "number"}
        numbers = numbers - declared("discrete", "ordinal") | declared("continuous")
        self.numeric = [name for name in self.table.names if name in numbers]
        """The columns that are continuous to bnlearn, which goes by their type and not by their values."""
        self.factors = [name for name in self.table.names if name not in numbers]

    def table_by_type(self) -> ps.Table:
        """The table with every number a measurement, as in bnlearn."""
        return ps.Table(self.table, continuous=self.numeric)

    def search(self, plain: Plain, learns: bool = True) -> dict[str, Any]:
        """The keyword arguments of a search, with bnlearn's lists and its rule on types as knowledge."""
        options = dict(plain)
        white, black = (arcs_from(options.pop(name, None)) for name in ("whitelist", "blacklist"))
        both_ways = set(white) & {(b, a) for a, b in white if a != b}
        required = [arc for arc in white if arc not in both_ways]
        if "start" in options:
            options["start"] = graph_from(options["start"])
        tiers = []
        if learns and self.score is None and self.numeric and self.factors:
            tiers = [self.factors, self.numeric]
            for tail, head in [*required, *(options["start"].edges if "start" in options else ())]:
                if tail in self.numeric and head in self.factors:
                    raise PyscoreError(
                        f"bnlearn cannot fit a graph in which the numeric {tail!r} is a parent of the factor "
                        f"{head!r}. Reverse the arc, or name a score that allows it, such as "
                        "DegenerateGaussianBic."
                    )
        if white or black or tiers:
            joined = [(a, b) for a, b in sorted(both_ways) if a < b]
            options["knowledge"] = ps.Knowledge(required, black, tiers, joined=joined)
        return options

    def learning(self, score: ps.Score, scorer: ps.Scorer | None = None) -> Plain:
        """For a graph learned with this score: bnlearn's name for it, its arguments and the illegal arcs.

        An arc is illegal if it leads from any of the `tails` to any of the `heads`. bnlearn's `score()` and
        `BIC()` inherit the arguments, so only a score that the user named leaves any.
        """
        usual = "bic-cg" if self.numeric and self.factors else "bic-g" if self.numeric else "bic"
        if self.score is None:
            return {"test": usual, "args": {}, "tails": self.numeric, "heads": self.factors}
        arguments = {"type": usual}
        with held_back(), suppress(NoCounterpart):  # The search has already warned.
            scorer = scorer or bind(self.table, score)
            names = scorer.names
            heads = [name for name, levels in zip(names, scorer.statistics.levels, strict=True) if levels]
            tails = [name for name in names if heads and not scorer.allows(name, heads[0])]
            if heads == self.factors:  # Otherwise bnlearn would refuse that score on this frame.
                arguments = GraphScore(scorer, ps.Graph(nodes=names)).counterpart("bnlearn").arguments
        return {"test": arguments.pop("type"), "args": arguments, "tails": tails, "heads": heads}

    def rows_to_fit(self, nodes: Sequence[str]) -> Dataset:
        """These columns as a named score reads them, or else as bnlearn would."""
        with held_back():
            if self.score is None:
                return self.table_by_type().prepare("mixed", nodes)  # type: ignore[return-value]
            return self.score.statistics(self.table, nodes, None).dataset
