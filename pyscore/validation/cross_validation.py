"""The held-out loss of a fixed graph, or of a way to learn one."""

from collections.abc import Sequence
from typing import Any

from pyscore.errors import PyscoreError, listed
from pyscore.graph import Graph, as_graph
from pyscore.learning import Search
from pyscore.network.fitting import checked_prior
from pyscore.scores import Score
from pyscore.stats.folds import Folds
from pyscore.table import Table, as_table
from pyscore.validation.fitting import graph_notes
from pyscore.validation.folds import DEFAULT_FOLDS, make_folds
from pyscore.validation.held_out import Outcome, Split, fold_notes
from pyscore.validation.learner import doubt_notes, score_statistics
from pyscore.validation.prediction import Target
from pyscore.validation.results import CrossValidation, PredictionLoss
from pyscore.validation.tasks import run_tasks


def cross_validate(
    data: Any,
    graph: Any = None,
    score: Any = None,
    *,
    target: Any = None,
    method: str = "auto",
    folds: Any = DEFAULT_FOLDS,
    repeats: int = 1,
    holdout: float | None = None,
    prior_size: float = 1.0,
    knowledge: Any = None,
    max_parents: int | None = None,
    seed: int = 0,
    executor: Any = None,
) -> CrossValidation:
    """The loss on held-out rows of `graph` or, without one, of a graph learned again inside each fold.

    score: it learns the graphs, and says how columns are modelled, as in `fit`. Without one, each fold
        chooses the default from its training rows.
    target: a column. The loss is then that of predicting it from the others, and not the likelihood's.
    folds: how many, or a list of arrays of held-out row positions, counted from 0.
    repeats: how many times to split the rows afresh.
    holdout: instead of folds, hold out this share or number of the rows.
    prior_size: as in `fit`.
    executor: a Dask client or a `concurrent.futures` executor.
    """
    search, prior_size = Search(method, knowledge, max_parents, seed), checked_prior(prior_size)
    if graph is not None:
        given = {"knowledge": knowledge, "max_parents": max_parents}
        given["method"] = None if search.method == "auto" else method
        if idle := [name for name, value in given.items() if value is not None]:
            raise PyscoreError(
                f"A fixed graph is not learned, so {listed(idle)} would play no part. "
                "Leave that out, or leave the graph out to learn one in each fold."
            )
    table, subject = as_table(data), search if graph is None else as_graph(graph)
    statistics, whole_score, notes = score_statistics(table, score, subject, doubted=False)
    named = None if score is None else whole_score
    aim = None if target is None else Target(_position(target, statistics.names, table), search.seed)
    plan = make_folds(statistics.dataset, table.length, folds, repeats, holdout, search.seed)
    if named:
        notes = doubt_notes(named, plan[0].whole())
    items = [(repeat, fold) for repeat, own in enumerate(plan) for fold in range(len(own.folds))]
    shared = plan, subject, named, prior_size, aim
    outcomes, warned = run_tasks("Cross-validating", "fold", _outcome, items, shared, executor)
    notes = statistics.dataset.notes + notes + fold_notes(statistics, outcomes, named is not None)
    if isinstance(subject, Graph):
        notes += graph_notes(table, subject)
    shown_score, shown_method = (named, None) if isinstance(subject, Graph) else (whole_score, search.method)
    if aim is None:
        return CrossValidation(plan, outcomes, shown_score, shown_method, notes + warned)
    name = statistics.names[aim.node]
    return PredictionLoss(name, plan, outcomes, shown_score, shown_method, notes + warned)


def _position(target: Any, names: Sequence[str], table: Table) -> int:
    (name,) = table.select([target])
    if name not in names:
        raise PyscoreError(f"The target {name!r} is not in the graph. Add it, or choose another.")
    return names.index(name)


def _outcome(
    item: tuple[int, int], shared: tuple[list[Folds], Graph | Search, Score | None, float, Target | None]
) -> Outcome:
    (repeat, fold), (plan, subject, named, prior_size, target) = item, shared
    return Split(plan[repeat], fold, prior_size).outcome(subject, named, quiet=item != (0, 0), target=target)
