"""The data and the score of a call from R, and what bnlearn's objects must record about them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pyscore as ps
from pyscore.errors import PyscoreError, held_back, suggestion
from pyscore.learning.default import bind, choose_score
from pyscore.learning.unnamed import adjusted, comparable_score, names_columns
from pyscore.r_wrapper.arguments import Plain, arcs_from, as_list, columns_from, graph_from, plain_score
from pyscore.report import GraphScore
from pyscore.scores.base import NoCounterpart
from pyscore.table import Dataset
from pyscore.table.columns import label_of
from pyscore.table.options import Options


class Inputs:
    """R's dots hold the options of a table, and the parameters of the default or of a score given by name.

    With `tuning`, the parameters' values are a `grid` to try instead, unless they name columns.
    """

    def __init__(self, data: Plain, score: Plain | None, tuning: bool = False) -> None:
        self.grid = dict(data["options"] or {})
        options = {name: self.grid.pop(name) for name in Options._fields if name in self.grid}
        settings = {
            name: self.grid.pop(name) for name in list(self.grid) if not tuning or names_columns(name)
        }
        self._named = ps.make_score(score["name"], **(score["settings"] or {})) if score else None
        self._settings = settings
        self.fittable = not score or bool(score.get("fittable"))
        """Whether graphs must be ones that bn.fit takes. A result's score remembers that, so it repeats."""
        kinds = [type(self._named)] if self._named else ps.SCORES.values()
        parameters = [one for kind in kinds for one in kind.parameters.values()]
        known = dict.fromkeys(
            [*Options._fields, *(spelling for one in parameters for spelling in one.spellings)]
        )
        for name in sorted(settings.keys() - known):
            raise PyscoreError(f"There is no argument {name!r}. {suggestion(name, known)}")
        if score and settings:
            if score["settings"]:
                raise PyscoreError(f"Give {next(iter(settings))} to the score's constructor, with the rest.")
            self._named = ps.make_score(score["name"], **settings)
        names = as_list(data["names"])
        self.table = ps.Table(dict(zip(names, columns_from(data), strict=True)), **options)

        def declared(*kinds: str) -> set[str]:
            return {label_of(name) for kind in kinds for name in as_list(options.get(kind))}

        types = dict(zip(names, as_list(data["kinds"]), strict=True))
        numbers = {name for name in names if types[name] == "number"}
        numbers = numbers - declared("discrete", "ordinal") | declared("continuous")
        self.ordered = [name for name in names if types[name] == "ordered" or name in declared("ordinal")]
        self.numeric = [name for name in self.table.names if name in numbers]
        """The columns that are continuous to bnlearn, which goes by their type and not by their values."""
        self.factors = [name for name in self.table.names if name not in numbers]

    def score(self, columns: Sequence[str] | None = None, method: str | None = None) -> ps.Score | None:
        """The named one, or the default with the parameters given, or None to leave the choice open."""
        if self._named or not self._settings:
            return self._named
        equivalent = str(method).casefold() == "fges"
        return adjusted(choose_score(self.table, columns, None, equivalent).score, self._settings)

    def for_comparison(self, graph: ps.Graph) -> tuple[ps.Table, ps.Score]:
        """The table and the score whose numbers go beside another tool's."""
        if self._named:
            return self.table, self._named
        table = self.table_by_type()
        return table, adjusted(comparable_score(table, graph), self._settings)

    def carried(self, score: ps.Score) -> Plain:
        """The score for a result, with which a search of the same data repeats it."""
        return plain_score(score) | ({"fittable": True} if self._is_tiered else {})

    @property
    def _is_tiered(self) -> bool:
        return self.fittable and bool(self.numeric and self.factors)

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
        if learns and self._is_tiered:
            tiers = [self.factors, self.numeric]
            for tail, head in [*required, *(options["start"].edges if "start" in options else ())]:
                if tail in self.numeric and head in self.factors:
                    raise PyscoreError(
                        f"bnlearn cannot fit a graph in which the numeric {tail!r} is a parent of the factor "
                        f"{head!r}. Reverse the arc, or name a score that allows it, such as MixedBic."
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
        if self.fittable:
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
            if self.fittable or self._named is None:
                return self.table_by_type().prepare("mixed", nodes)  # type: ignore[return-value]
            return self._named.statistics(self.table, nodes, None).dataset
