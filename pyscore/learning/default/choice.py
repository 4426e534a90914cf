"""The score that a table gets when none is named, and the lines that say why."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pyscore.errors import listed
from pyscore.learning.default.findings import Findings, Role, examine
from pyscore.scores import Score
from pyscore.scores.curved_bic import CurvedBic
from pyscore.scores.degenerate_gaussian import DegenerateGaussianBic
from pyscore.scores.discrete_bic import DiscreteBic
from pyscore.scores.grouped_bic import GroupedBic
from pyscore.scores.mixed_bic import MixedBic
from pyscore.scores.rank_bic import RankBic
from pyscore.scores.sem_bic import SemBic
from pyscore.stats.chance import FALSE_EDGES, chance_gain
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
_UNFOLLOWED = (
    "Some relations bend, or differ between groups. FGES cannot follow that, so each was taken as one "
    "straight line. To follow it, use another method."
)


class Default:
    """`score` carries every choice, so naming it repeats the result. `notes` explain them.

    With `equivalent`, it is a score that treats equivalent DAGs alike, as FGES needs.
    """

    def __init__(self, statistics: Statistics, equivalent: bool = False) -> None:
        self.statistics, self._names = statistics, statistics.names
        if statistics.has_rows and not statistics.missing.per_family:
            found = examine(statistics)
            self.findings = replace(found, curved=[], grouped=False) if equivalent else found
            self.score, reason = self._examined_score()
        else:
            kinds = [Role.CATEGORY if discrete else Role.MEASUREMENT for discrete in statistics.discrete]
            self.findings = found = Findings(kinds)
            self.score, reason = self._linear_score()
        chosen = f"{type(self.score).__name__} was chosen because {reason}. Name a score to overrule that."
        self.notes = (chosen, *self._explanations(), *[_UNFOLLOWED] * (found != self.findings))

    def readings(self) -> dict[str, tuple[str, str]]:
        """By column: whether it is read as numbers, ranks or categories, and why if that is not plain."""
        readings, curved, trimmed = {}, set(self.findings.curved), set(self.findings.trimmed)
        for at, (name, role) in enumerate(zip(self._names, self.findings.roles, strict=True)):
            how, why, _ = _EXPLANATIONS[role]
            reasons = (
                why,
                "its effects may bend" * (at in curved),
                "its gross values are errors" * (at in trimmed),
            )
            readings[name] = how, "; ".join(filter(None, reasons))
        return readings

    def _examined_score(self) -> tuple[Score, str]:
        found = self.findings
        counts = Counter(_EXPLANATIONS[role][0] for role in found.roles)
        if not found.curved and counts.keys() == {"ranks"}:
            return RankBic(trimmed=self._named(found.trimmed)), "every column is best read by its ranks"
        if not found.curved and not found.trimmed and counts.keys() == {"numbers"}:
            return self._linear_score()
        settings = {
            "categories": self._named(
                [at for at in found.having(Role.CODES) if not self.statistics.discrete[at]]
            ),
            "trimmed": self._named(found.trimmed),
            "ranked": self._named(found.having(Role.GRADED, Role.SKEWED)),
        }
        if found.grouped:
            return GroupedBic(**settings), "some slopes differ between the levels of a category"
        if found.curved:
            curved = (
                None
                if len(found.curved) == counts["ranks"] + counts["numbers"]
                else self._named(found.curved)
            )
            return CurvedBic(**settings, curved=curved), "some relations bend"
        parts = (f"{count:,} as {how}" for how, count in sorted(counts.items()))
        return MixedBic(**settings), f"it reads the columns as they need: {', '.join(parts)}"

    def _linear_score(self) -> tuple[Score, str]:
        """By the columns' kinds alone. The penalty rises once chance would pass it in so many pairs."""
        discrete, variables, rows = self.statistics.discrete, len(self._names), self.statistics.rows
        reason = "each family has its own rows" if discrete.any() else "every column is continuous"
        if discrete.all():
            return DiscreteBic(), reason
        score = DegenerateGaussianBic() if discrete.any() else SemBic()
        needed = math.ceil(100 * chance_gain(1, variables, FALSE_EDGES) / math.log(max(rows, 2))) / 100
        if needed <= score.penalty_discount:
            return score, reason
        reason += f", with a higher penalty as {variables:,} columns are many for {rows:,.0f} rows"
        return score.replace(penalty_discount=needed), reason

    def _explanations(self) -> Iterator[str]:
        for role, (how, why, remedy) in _EXPLANATIONS.items():
            if why and (columns := self.findings.having(role)):
                yield f"Read as {how}, since {why}: {listed(self._named(columns))}. Overrule with {remedy}."
        if curved := self._named(self.findings.curved):
            yield f"Effects may bend for {listed(curved)}. Overrule with curved=[]."

    def _named(self, columns: list[int]) -> list[str]:
        return [self._names[at] for at in columns]
