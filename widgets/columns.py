"""How each column is read and why, and changes to that."""

from pyscore.errors import PyscoreError, suggestion
from pyscore.graph import Graph
from pyscore.learning.default import choose_score
from pyscore.scores import Score
from pyscore.scores.custom import CustomScore
from pyscore.scores.mixed_bic import MixedBic
from pyscore.stats.ranks import Ranks
from pyscore.stats.statistics import Statistics
from pyscore.table import Table
from pyscore.widgets.edits import graph_to_edit
from pyscore.widgets.scenario import MOST_NODES, Scenario, column_lists, with_settings_of
from pyscore.widgets.snapshot import Snapshot
from pyscore.widgets.view import Plain

READINGS = ("numbers", "ranks", "categories")
_MOST_NEW_LEVELS = 100  # Beyond this, one slip in a menu could cost minutes of scoring.
_PLAIN_REASONS = {"numbers": "it holds measurements", "categories": "it holds labels or few values"}


def readings(shown: Snapshot) -> dict[str, str]:
    """By column: one of `READINGS`, as the score on screen takes it."""
    statistics = shown.result.scorer.statistics
    ranked = {at for at, change in statistics.recoding.columns.items() if isinstance(change, Ranks)}
    return {
        name: "categories" if statistics.discrete[at] else "ranks" if at in ranked else "numbers"
        for at, name in enumerate(statistics.names)
    }


def tiers(scenario: Scenario) -> dict[str, int]:
    """By column, counted from 1."""
    return {name: number for number, tier in enumerate(scenario.search.knowledge.tiers, 1) for name in tier}


def describe(shown: Snapshot) -> Plain:
    scenario = shown.scenario
    if isinstance(scenario.score, CustomScore):
        return {"message": "A CustomScore reads no columns."}
    read, tier = readings(shown), tiers(scenario)
    chosen = scenario.default.readings() if scenario.default else {}
    unused = [name for name in scenario.table.names if name not in read][:MOST_NODES]
    rows = [
        {"name": name, "reading": how, "why": _reason(scenario, name, how, chosen), "tier": tier.get(name)}
        for name, how in read.items()
    ]
    rows += [{"name": name, "why": "it is not in the graph", "tier": tier.get(name)} for name in unused]
    place = {name: at for at, name in enumerate(scenario.table.names)}
    return {
        "columns": sorted(rows, key=lambda row: place[row["name"]]),
        "readings": READINGS,
        "default": scenario.follows_default and not scenario.declared,
    }


def _reason(scenario: Scenario, name: str, how: str, chosen: dict[str, tuple[str, str]]) -> str:
    usual, why = chosen.get(name, (None, ""))
    if usual == how:
        declared = scenario.origin.table._options.declares(name)
        return why or ("the table declares its kind" if declared else _PLAIN_REASONS[how])
    listed = any(name in (column_lists(scenario.score).get(one) or ()) for one in ("ranked", "categories"))
    cause = (
        "it was set so"
        if listed or name in scenario.declared
        else f"{type(scenario.score).__name__} reads it so"
    )
    return f"{cause}; the default is {usual}" if usual else cause


def with_reading(scenario: Scenario, shown: Snapshot, column: str, how: str) -> Scenario:
    """The other columns are read as before. If the score cannot do that, `MixedBic` takes its place."""
    if how not in READINGS:
        raise PyscoreError(f"A column cannot be read as {how!r}. {suggestion(how, READINGS)}")
    [column] = scenario.table.select([column])
    if column not in shown.scenario.columns:
        raise PyscoreError(
            f"The graph on screen leaves out {column!r}. Bring it in on the Columns tab first."
        )
    # What was asked for a moment ago may not be on screen yet.
    current = shown if shown.scenario.problem == scenario.problem else shown.rescored(scenario)
    if (wanted := readings(current) | {column: how}) == readings(current):
        return scenario
    plain = Statistics.of(scenario.origin.table, "mixed", scenario.columns, "the explorer", None)
    score, declared = _reading_score(scenario.score, wanted, column), dict(scenario.declared)
    recoded = column_lists(score)["categories"] or ()
    for name, discrete, order in zip(plain.names, plain.discrete, plain.order, strict=True):
        declared.pop(name, None)
        if wanted[name] == "numbers" and discrete:
            declared[name] = "continuous"
        elif wanted[name] == "categories" and (not discrete or order == "ordinal") and name not in recoded:
            declared[name] = "discrete"
    table = scenario.table if declared == scenario.declared else scenario.origin.declaring(declared)
    if declared.get(column) == "discrete":
        _refuse_many_levels(table, column)
    return scenario.step(table=table, declared=declared, score=score)


def _refuse_many_levels(table: Table, column: str) -> None:
    [levels] = Statistics.of(table, "mixed", [column], "the explorer", None).levels
    if (count := len(levels or ())) > _MOST_NEW_LEVELS:
        raise PyscoreError(
            f"{column!r} has {count:,} different values, and each would be a category. Read it as ranks or, "
            f"if you mean it, explore Table(..., discrete=[{column!r}])."
        )


def _reading_score(score: Score, wanted: dict[str, str], changed: str) -> Score:
    if "ranked" not in score.parameters:
        unset = type(score)() if score.parameters else score
        score = with_settings_of(MixedBic(), score, unless=unset)
    kept = {
        key: [name for name in names if name != changed]
        for key, names in column_lists(score).items()
        if names and (key == "categories" or wanted[changed] == "categories")
    }
    return score.replace(**kept | {"ranked": [name for name, how in wanted.items() if how == "ranks"]})


def with_default_reading(scenario: Scenario) -> Scenario:
    table = scenario.origin.table
    default = choose_score(table, scenario.columns, equivalent=scenario.needs_equivalence)
    return scenario.step(table=table, declared={}, default=default, score=default.score)


def with_use(scenario: Scenario, shown: Snapshot, column: str, used: bool) -> Scenario:
    """A fixed graph gains the node, or loses it with its edges."""
    left_out = scenario.left_out - {column} if used else scenario.left_out | {column}
    if scenario.graph is None:
        return scenario.with_graph(None, left_out=left_out)
    _, dag = graph_to_edit(scenario, shown)
    nodes = [name for name in dag.nodes if name != column] + [column] * used
    edges = [edge for edge in dag.edges if used or column not in edge]
    return scenario.with_graph(Graph(edges, nodes), left_out=left_out)
