"""What the graph says about the variables: distributions under evidence, and an edge's effect."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from pyscore._names import name_of
from pyscore.effects import effect
from pyscore.effects.result import directions
from pyscore.errors import PyscoreError, held_back
from pyscore.graph.edges import Edge
from pyscore.network import Model
from pyscore.network.inference.answer import Answer, Answers
from pyscore.scores import Score
from pyscore.scores.custom import CustomScore
from pyscore.table.column_reader import level_spelled
from pyscore.validation import fit
from pyscore.widgets.snapshot import Snapshot
from pyscore.widgets.study import Listener, Study, further_notes
from pyscore.widgets.view import Plain

Value = str | float
_MOST_LEVELS = 12  # The commonest get a bar, and any other can be typed.
_MOST_EFFECTS = 60
_CHOSEN_DIRECTIONS = (
    "Undirected edges were directed as they are scored, and an intervention's answers depend on that. "
    "Direct those that you know."
)


class Evidence(NamedTuple):
    given: Mapping[str, Value] = {}
    do: Mapping[str, Value] = {}

    @classmethod
    def of(cls, model: Model, given: Mapping[Any, Any] | None, do: Mapping[Any, Any] | None) -> "Evidence":
        """Values that the model has accepted, with names and levels spelled as it spells them."""
        levels = dict(zip(model.names, model.levels, strict=True))

        def spelled(name: str, value: Any) -> Value:
            own = levels[name]
            return float(value) if own is None else level_spelled(value, own) or value

        parts = ({name_of(label): value for label, value in (part or {}).items()} for part in (given, do))
        return cls(*({name: spelled(name, value) for name, value in part.items()} for part in parts))

    def setting(self, name: str, value: Value | None, kind: str) -> "Evidence":
        """`kind` is "given" or "do". None lifts the node's value."""
        parts = {key: {n: v for n, v in part.items() if n != name} for key, part in self._asdict().items()}
        if value is not None:
            parts[kind][name] = value
        return Evidence(**parts)

    def among(self, names: tuple[str, ...]) -> "Evidence":
        return Evidence(*({name: part[name] for name in part if name in names} for part in self))


class Fitted(NamedTuple):
    source: tuple[Any, ...]
    model: Model
    usual: Answers
    """With no evidence."""


class Answered(NamedTuple):
    fitted: Fitted
    evidence: Evidence
    answers: Mapping[str, Answer]
    notes: tuple[str, ...] = ()
    refusal: str = ""


def modelling_score(shown: Snapshot) -> Score | None:
    """A user's function says nothing of how to model the columns, so the default does."""
    return None if isinstance(shown.scenario.score, CustomScore) else shown.scenario.score


class AskStudy(Study):
    offer, waiting = "Fit the graph", "Computing distributions"
    about = "Set some variables, and see how the distributions of the others move."

    def __init__(self, listener: Listener) -> None:
        super().__init__(listener)
        self.evidence = Evidence()
        self._fitted: Fitted | None = None

    def question(self, shown: Snapshot) -> Any:
        return self._source(shown), self.evidence.among(shown.scenario.columns)

    @staticmethod
    def _source(shown: Snapshot) -> tuple[Any, ...]:
        return shown.scenario.table, shown.result.dag, modelling_score(shown)

    def fitted(self, shown: Snapshot) -> Fitted:
        """It is kept, so that new evidence costs one query."""
        table, dag, score = source = self._source(shown)
        if (fitted := self._fitted) is None or fitted.source != source:
            model = fit(table, dag, score=score)
            fitted = self._fitted = Fitted(source, model, model.marginals())
        return fitted

    def task(self, shown: Snapshot) -> Callable[[], Any]:
        return partial(self._answer, shown, self.evidence.among(shown.scenario.columns))

    def _answer(self, shown: Snapshot, evidence: Evidence) -> Answered:
        fitted = self.fitted(shown)
        try:
            with held_back() as warned:
                answers = fitted.model.marginals(*evidence) if any(evidence) else fitted.usual
        except PyscoreError as error:
            return Answered(fitted, evidence, {}, refusal=str(error))
        return Answered(fitted, evidence, answers, tuple(warned))

    def describe(self, shown: Snapshot) -> Plain:
        """The last answers stay in sight until the next come, so that the bars move and do not blink."""
        if self.running and isinstance(self._outcome, Answered):
            return self.present(self._outcome, shown)
        return super().describe(shown)

    def present(self, outcome: Any, shown: Snapshot) -> Plain:
        fitted, evidence, answers, notes, refusal = outcome
        if any(answer.error for answer in answers.values()):
            notes += ("Answers marked ≈ are sampled.",)
        if evidence.do and shown.graph.undirected:
            notes += (_CHOSEN_DIRECTIONS,)
        nodes = [_distribution(usual, answers.get(name)) for name, usual in fitted.usual.items()]
        values = [
            (name, value, kind) for kind, part in evidence._asdict().items() for name, value in part.items()
        ]
        return {"nodes": nodes, "evidence": values, "refusal": refusal, "notes": notes}


def _distribution(usual: Answer, now: Answer | None) -> Plain:
    """A node that is given or set has no answer, and neither has any if the evidence was refused."""
    about = {"name": usual.name, "sampled": bool(now and now.error)}
    if (chances := usual.probabilities) is None:
        return about | {"usual": [usual.mean, usual.sd], "now": now and [now.mean, now.sd]}
    common = set(sorted(chances, key=chances.__getitem__, reverse=True)[:_MOST_LEVELS])
    current = (now and now.probabilities) or {}
    levels = [(level, chance, current.get(level)) for level, chance in chances.items() if level in common]
    return about | {"levels": levels, "more": len(chances) - len(levels)}


class EffectStudy(Study):
    """Of the tail of the selected `edge` on its head."""

    offer, waiting = "Estimate the effect", "Estimating the effect"
    edge: Edge | None = None

    def question(self, shown: Snapshot) -> Any:
        return shown.scenario.table, shown.graph, modelling_score(shown), self.edge

    def obstacle(self, shown: Snapshot) -> str:
        return "" if self.edge else "No edge is selected."

    def task(self, shown: Snapshot) -> Callable[[], Any]:
        assert self.edge is not None
        return partial(effect, shown.scenario.table, shown.graph, *self.edge, score=modelling_score(shown))

    def present(self, outcome: Any, shown: Snapshot) -> Plain:
        estimates = [one._asdict() | {"assumed": directions(one)} for one in outcome.possible]
        notes = further_notes(outcome.notes, shown)
        if len(estimates) > _MOST_EFFECTS:
            notes.insert(
                0, f"These are the first {_MOST_EFFECTS} of {len(estimates):,}. ps.effect gives all."
            )
        return {"estimates": estimates[:_MOST_EFFECTS], "notes": notes}
