"""Choose a score's parameters by held-out loss."""

from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pyscore._display import Displayed, Section, finite, frame, on_rows, records
from pyscore.errors import PyscoreError
from pyscore.graph import Graph
from pyscore.learning import Search, SearchResult
from pyscore.network.fitting import checked_prior
from pyscore.scores import Score
from pyscore.scores.parameters import Number
from pyscore.stats.folds import Folds
from pyscore.stats.statistics import Statistics
from pyscore.table import as_table
from pyscore.validation.folds import DEFAULT_FOLDS, make_folds
from pyscore.validation.held_out import Split, fold_notes
from pyscore.validation.learner import Learner, doubt_notes, score_statistics
from pyscore.validation.losses import Losses
from pyscore.validation.tasks import run_tasks, worker_count

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes

_MEASURES = ("loss", "standard_error", "excess", "excess_error", "edges", "best")


def tune(
    data: Any,
    score: Any = None,
    *,
    method: str = "auto",
    folds: Any = DEFAULT_FOLDS,
    prior_size: float = 1.0,
    knowledge: Any = None,
    max_parents: int | None = None,
    seed: int = 0,
    executor: Any = None,
    **grid: Any,
) -> "Tuning":
    """Cross-validate every combination of some parameters' values, such as `penalty_discount=[1, 2, 4]`.

    With no values, the parameter that sets how dense graphs are is tried over its usual range.
    With no score, the values are set in each fold's own default, and `best` is the whole table's.
    The other arguments are those of `cross_validate`.
    """
    search = Search(method, knowledge, max_parents, seed)
    if not (prior_size := checked_prior(prior_size)):
        raise PyscoreError(
            "With prior_size=0 losses can be infinite, and cannot be ranked. Give one above 0."
        )
    table = as_table(data)
    statistics, whole_score, notes = score_statistics(table, score, search, doubted=False)
    grid = _grid(whole_score, grid)
    settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    scores = [whole_score.replace(**own) for own in settings]
    [repeat] = make_folds(statistics.dataset, table.length, folds, 1, None, search.seed)
    if score is not None:
        notes = doubt_notes(whole_score, repeat.whole())
    if (count := len(repeat.folds)) < 2:
        raise PyscoreError("One fold cannot tell whether a difference in loss is luck. Give at least two.")
    # A fold's settings stay together to share its statistics, unless that would leave workers idle.
    batches = np.array_split(range(len(scores)), min(len(scores), -(-worker_count(executor) // (count + 1))))
    items = [(fold, batch) for fold in (None, *range(count)) for batch in batches]
    plan = _Plan(repeat, search, None if score is None else whole_score, settings, scores, prior_size)
    answers, warned = run_tasks("Tuning", "fold", _tried, items, plan, executor)
    flat = [answer for batch in answers for answer in batch]
    outcomes = flat[len(scores) :]
    losses = [Losses([repeat], outcomes[at :: len(scores)]) for at in range(len(scores))]
    lowest = min(losses, key=lambda own: own.loss)
    if not np.isfinite(lowest.loss):
        raise PyscoreError("The held-out loss overflows under every setting. Look for an extreme value.")
    trials = [
        Trial(tried, statistics.names, found, own, lowest)
        for tried, found, own in zip(scores, flat, losses, strict=False)
    ]
    notes = statistics.dataset.notes + notes + fold_notes(statistics, outcomes, score is not None) + warned
    return Tuning(trials, tuple(grid), whole_score, search.method, statistics.rows, notes)


def usual_parameter(score: Score) -> str | None:
    """The parameter that is tuned when none is named."""
    return next((name for name, one in score.parameters.items() if getattr(one, "grid", ())), None)


def _grid(score: Score, asked: dict[str, Any]) -> dict[str, list[Any]]:
    """The values to try, checked, by each parameter's Python name."""
    if not asked:
        if name := usual_parameter(score):
            usual = score.parameters[name]
            return {name: sorted({*map(usual.checked, vars(usual)["grid"]), getattr(score, name)})}
        hint = (
            f"Give some, such as {next(iter(score.parameters))}=[...]."
            if score.parameters
            else "Choose another score."
        )
        raise PyscoreError(f"{type(score).__name__} has no parameter with usual values to try. {hint}")
    grid: dict[str, list[Any]] = {}
    for spelling, values in asked.items():
        parameter = score.parameter(spelling)
        if parameter.name in grid:
            raise PyscoreError(f"{parameter.name} is given twice, once as {spelling}. Give it once.")
        several = np.iterable(values) and not isinstance(values, str)
        grid[parameter.name] = list(dict.fromkeys(map(parameter.checked, values if several else [values])))
        if not grid[parameter.name]:
            raise PyscoreError(f"{spelling} has no values to try. Give at least one.")
    return grid


class _Plan(NamedTuple):
    folds: Folds
    search: Search
    named: Score | None
    settings: list[dict[str, Any]]
    scores: list[Score]  # the whole table's, under each setting
    prior_size: float


def _tried(item: tuple[int | None, np.ndarray], plan: _Plan) -> list[Any]:
    """Some settings' outcomes on a fold or, for None, their graphs from all rows."""
    fold, batch = item
    if fold is not None:
        split = Split(plan.folds, fold, plan.prior_size)
        return [split.outcome(plan.search, plan.named, plan.settings[at]) for at in batch]
    statistics = Statistics(plan.folds.dataset)
    return [Learner(plan.scores[at], plan.search).found(statistics, 1.0, quiet=at > 0) for at in batch]


class Trial:
    """One setting. `dag` and `graph` are what `learn` finds with it on all rows."""

    def __init__(
        self, score: Score, names: tuple[str, ...], found: SearchResult, own: Losses, lowest: Losses
    ) -> None:
        self.score, self._names, self._found, self.edges = score, names, found, len(found.arcs)
        self.loss, self.standard_error, self.fold_losses = own.loss, own.standard_error, own.by_fold
        self.excess, self.excess_error = own.excess_over(lowest)
        """The loss less the lowest of any setting, and the standard error of that difference."""

    @property
    def dag(self) -> Graph:
        return Graph.from_indices(self._names, self._found.arcs)

    @property
    def graph(self) -> Graph:
        return self._found.graph(self._names)

    def __repr__(self) -> str:
        return f"<Trial of {self.score!r}: loss {self.loss:.4f}, {self.edges:,} edges>"


class Tuning(Displayed):
    """`best` is the score with the fewest edges whose loss is within a standard error of the lowest."""

    def __init__(
        self,
        trials: list[Trial],
        parameters: tuple[str, ...],
        given: Score,
        method: str,
        rows: float,
        notes: tuple[str, ...],
    ) -> None:
        self.trials, self.parameters, self.method, self.rows = trials, parameters, method, rows
        close = [trial for trial in trials if trial.excess <= trial.excess_error < np.inf]
        fewest = min((trial.edges, trial.loss) for trial in close)
        tied = [trial for trial in close if (trial.edges, trial.loss) == fewest]
        # The data cannot choose among these, so the given setting stays, or else the middle one.
        self.best_trial = next((trial for trial in tied if trial.score == given), tied[len(tied) // 2])
        self.best, self.graph = self.best_trial.score, self.best_trial.graph
        self.notes = notes + tuple(
            f"The best {name} is at the end of the grid. A value beyond it may be better."
            for name in parameters
            if len(tied) == 1 and self._at_the_end(name)
        )

    def _at_the_end(self, name: str) -> bool:
        parameter, values = self.best.parameter(name), {getattr(trial.score, name) for trial in self.trials}
        if not isinstance(parameter, Number) or len(values) < 3:
            return False
        return getattr(self.best, name) in {min(values), max(values)} - {parameter.low}

    @property
    def trial_rows(self) -> list[tuple[Any, ...]]:
        """The rows of `table`, without polars."""
        return [
            (
                *(getattr(trial.score, name) for name in self.parameters),
                *(getattr(trial, name) for name in _MEASURES[:-1]),
                trial is self.best_trial,
            )
            for trial in self.trials
        ]

    @property
    def table(self) -> "pl.DataFrame":
        """Per setting: its loss, its excess over the lowest, their standard errors, and its edges."""
        return frame(dict.fromkeys(self.parameters + _MEASURES), self.trial_rows)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        trials = records(self.parameters + _MEASURES, self.trial_rows)
        for record, trial in zip(trials, self.trials, strict=True):
            record["graph"] = {"edges": trial.graph.edges, "undirected": trial.graph.undirected}
        return {
            "best": self.best.to_dict(),
            "loss": finite(self.best_trial.loss),
            "rows": self.rows,
            "method": self.method,
            "trials": trials,
            "notes": list(self.notes),
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the losses against the parameter with most values, on these matplotlib axes or on new ones."""
        from pyscore._plots import Point, plot_curves

        name = max(
            self.parameters, key=lambda name: len({getattr(trial.score, name) for trial in self.trials})
        )
        curves: dict[str, list[Point]] = {}
        for trial in self.trials:
            others = (f"{other}={getattr(trial.score, other)}" for other in self.parameters if other != name)
            value = _shown(getattr(trial.score, name))
            point = Point(value, trial.excess, trial.excess_error, trial.edges, trial is self.best_trial)
            curves.setdefault(", ".join(others), []).append(point)
        return plot_curves(ax, type(self.best).__name__, name, curves)

    def _describe(self) -> tuple[str, list[Section], tuple[str, ...]]:
        count = len(self.parameters)
        rows = [(*map(_shown, row[:count]), *row[count:-1], "best" * row[-1]) for row in self.trial_rows]
        header = [*self.parameters, *(name.replace("_", " ") for name in _MEASURES[:-1]), ""]
        title = (
            f"Best: {self.best!r}, with {self.best_trial.edges:,} edges, by {self.method}{on_rows(self.rows)}"
        )
        return title, [Section(header, rows)], self.notes

    def _picture(self) -> str:
        return self.graph._repr_svg_() or ""


def _shown(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)
