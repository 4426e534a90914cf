"""The score that a table gets when none is named, and the lines that say why."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pyscore.errors import listed
from pyscore.learning.default.findings import Findings, Role, examine
from pyscore.scores import Score
from pyscore.scores._location import FALSE_EDGES
from pyscore.scores._prices import chance_gains
from pyscore.scores.curved_bic import CurvedBic
from pyscore.scores.degenerate_gaussian import DegenerateGaussianBic
from pyscore.scores.discrete_bic import DiscreteBic
from pyscore.scores.mixed_bic import MixedBic
from pyscore.scores.rank_bic import RankBic
from pyscore.scores.sem_bic import SemBic
from pyscore.stats.statistics import Statistics

# What each finding makes of a column, the reason, and the options of a Table that overrule it.
_EXPLANATIONS = {
    Role.MEASUREMENT: ("numbers", "", ""),
    Role.CATEGORY: ("categories", "", ""),
    Role.ORDINAL: ("ranks", "the levels are ordered", "discrete="),
    Role.GRADED: (
        "ranks",
        "the values relate to the others as ratings or counts do",
        "discrete= or continuous=",
    ),
    Role.CODES: (
        "categories",
        "the values' order does not describe how they relate to the others",
        "ordinal=",
    ),
    Role.SKEWED: ("ranks", "the values are far from normal", "continuous="),
    Role.STRAIGHT: ("numbers", "the relations are straight, though the values are not normal", "ordinal="),
}


class Default:
    """`score` carries every choice, so naming it repeats the result. `notes` explain them.

    With `equivalent`, it is a score that treats equivalent DAGs alike, as FGES needs.
    """

    def __init__(self, statistics: Statistics, equivalent: bool = False) -> None:
        self.statistics, self._names = statistics, statistics.names
        examined = statistics.has_rows and statistics.missing.complete
        found = statistics.remembered(examine, lambda: examine(statistics)) if examined else None
        self._unused_curves = found.curved if found and equivalent else []
        self.findings = (
            replace(found, curved=[]) if found and equivalent else found or _unexamined(statistics)
        )
        self.score, reason = self._examined_score() if found else self._plain_score()
        chosen = f"{type(self.score).__name__} was chosen because {reason}. Name a score to overrule that."
        self.notes = (chosen, *self._explanations())

    def readings(self) -> dict[str, tuple[str, str]]:
        """By column: whether it is read as numbers, ranks or categories, and why if that is not plain."""
        found, readings = self.findings, {}
        for at, (name, role) in enumerate(zip(self._names, found.roles, strict=True)):
            how, why, _ = _EXPLANATIONS[role]
            more = ["its effects may bend"] * (at in found.curved) + ["its gross values are errors"] * (
                at in found.trimmed
            )
            readings[name] = how, "; ".join(filter(None, [why, *more]))
        return readings

    def _examined_score(self) -> tuple[Score, str]:
        found, levelled = self.findings, self.statistics.discrete
        categories, numbers = (
            found.having(Role.CATEGORY, Role.CODES),
            found.having(Role.MEASUREMENT, Role.STRAIGHT),
        )
        ranked = found.having(Role.ORDINAL, Role.GRADED, Role.SKEWED)
        settings: dict[str, Any] = {"trimmed": self._named(found.trimmed)}
        if len(ranked) == len(self._names) and not found.curved:
            return RankBic(**settings), "every column is best read by its ranks"
        if len(numbers) == len(self._names) and not found.curved and not found.trimmed:
            return self._plain_score()
        settings["categories"] = self._named([at for at in categories if not levelled[at]])
        settings["ranked"] = self._named(found.having(Role.GRADED, Role.SKEWED))
        if found.curved:
            every = len(found.curved) == len(ranked) + len(numbers)
            return CurvedBic(
                **settings, curved=None if every else self._named(found.curved)
            ), "some relations bend"
        counts = {"categories": len(categories), "ranks": len(ranked), "numbers": len(numbers)}
        *first, last = [f"{how} ({count:,})" for how, count in counts.items() if count]
        return MixedBic(
            **settings
        ), f"the columns are read as {', '.join(first)}{' and ' * bool(first)}{last}"

    def _plain_score(self) -> tuple[Score, str]:
        """A linear score, whose penalty rises once the pairs are so many that chance would pass it."""
        discrete, variables, rows = self.statistics.discrete, len(self._names), self.statistics.rows
        needed = math.ceil(100 * chance_gains(variables, FALSE_EDGES)[1] / math.log(max(rows, 2))) / 100
        kind = DiscreteBic if discrete.all() else DegenerateGaussianBic if discrete.any() else SemBic
        usual = kind().settings["penalty_discount"]
        reason = (
            "the table keeps rows with missing values" if discrete.any() else "every column is continuous"
        )
        if needed <= usual or discrete.all():
            return kind(), reason
        return kind(
            needed
        ), f"{reason}, with a higher penalty as {variables:,} columns are many for {rows:,.0f} rows"

    def _explanations(self) -> Iterator[str]:
        found = self.findings
        for role, (how, why, remedy) in _EXPLANATIONS.items():
            if why and (columns := found.having(role)):
                names = listed(self._named(columns))
                yield f"Read as {how}, since {why}: {names}. Overrule with {remedy}."
        if found.curved:
            yield f"Effects may bend for {listed(self._named(found.curved))}. Overrule with curved=[]."
        if self._unused_curves:
            yield (
                f"The effects of {listed(self._named(self._unused_curves))} bend, which FGES cannot follow, "
                "so they were taken as straight. For curves, use another method."
            )

    def _named(self, columns: list[int]) -> list[str]:
        return [self._names[at] for at in columns]


def _unexamined(statistics: Statistics) -> Findings:
    return Findings([Role.CATEGORY if discrete else Role.MEASUREMENT for discrete in statistics.discrete])
