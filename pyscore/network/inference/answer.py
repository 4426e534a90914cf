"""The distribution of one variable, given what is known and what is done."""

from typing import Any

from pyscore._display import Displayed, Section
from pyscore._names import ByName


class Answer(Displayed):
    """A discrete variable has `probabilities` by level. A continuous one has a `mean` and an `sd`.

    `error` is the standard error from sampling, of the mean or of the least certain probability. It is 0
    where the answer is exact.
    """

    def __init__(
        self,
        name: str,
        probabilities: dict[str, float] | None,
        mean: float | None = None,
        sd: float | None = None,
        error: float = 0.0,
    ) -> None:
        self.name = name
        self.probabilities = probabilities
        self.mean = mean
        self.sd = sd
        self.error = error

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        found = (
            {"probabilities": self.probabilities}
            if self.probabilities
            else {"mean": self.mean, "sd": self.sd}
        )
        return {"name": self.name, **found, "error": self.error}

    def _describe(self) -> tuple[str, list[Section], tuple[str, ...]]:
        how = f"sampled, with a standard error of {self.error:.2g}" if self.error else "exact"
        section = Section(["mean", "sd"], [(self.mean, self.sd)])
        if self.probabilities:
            section = Section(["level", "probability"], list(self.probabilities.items()))
        return f"The distribution of {self.name} ({how})", [section], ()


class Answers(Displayed, ByName):
    """A dict of answers by name, which prints as a table."""

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {"answers": [answer.to_dict() for answer in self.values()]}

    def _describe(self) -> tuple[str, list[Section], tuple[str, ...]]:
        levels, moments, sampled = [], [], any(answer.error for answer in self.values())
        for answer in self.values():
            error = [answer.error] * sampled
            levels += [(answer.name, *pair, *error) for pair in (answer.probabilities or {}).items()]
            moments += [] if answer.probabilities else [(answer.name, answer.mean, answer.sd, *error)]
        sections = [
            Section(["node", "level", "probability"] + ["error"] * sampled, levels),
            Section(["node", "mean", "sd"] + ["error"] * sampled, moments),
        ]
        how = "sampled where there is an error" if sampled else "exact"
        return f"The distributions of {len(self):,} variable{'s' * (len(self) != 1)} ({how})", sections, ()
