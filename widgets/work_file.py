"""The user's work as the text of a file, and back. Nothing in the file is run."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from pyscore.errors import PyscoreError, listed, suggestion
from pyscore.graph import Graph, Knowledge
from pyscore.graph.formats.text import unfenced
from pyscore.learning import Search
from pyscore.learning.default import choose_score
from pyscore.report import GraphScore
from pyscore.scores import SCORES, Score
from pyscore.widgets import file_schema as schema
from pyscore.widgets.asking import Evidence
from pyscore.widgets.pinned import checked_pin
from pyscore.widgets.scenario import Scenario, columns_for
from pyscore.widgets.snapshot import Snapshot

_DAMAGED = "The file is damaged: use a copy of it, or mend it in an editor."


class Work(NamedTuple):
    scenario: Scenario
    """With the saved graph fixed."""
    evidence: Evidence
    file: schema.File

    def differences(self, total: float) -> Iterator[str]:
        """What the user should know, given the graph's total now."""
        if self.file.score is None:
            yield "The file was saved under a score of your own, which it cannot hold. The score here stays."
        elif self.file.total is not None and not math.isclose(total, self.file.total, rel_tol=1e-9):
            yield (
                f"The graph scored {self.file.total:,.2f} when it was saved, and {total:,.2f} now. "
                "The table's values or options differ, or pyscore's version does."
            )


def write(scenario: Scenario, shown: Snapshot, evidence: Evidence) -> str:
    rules = scenario.search.knowledge
    declared: dict[str, Any] = dict(scenario.declared)
    table = schema.Table(
        list(scenario.table.names),
        float(scenario.origin.rows),
        declared,
        sorted(scenario.left_out),
    )
    file = schema.File(
        format=schema.FORMAT,
        version=schema.VERSION,
        table=table,
        score=_score_record(scenario),
        method=scenario.search.method,
        seed=scenario.search.seed,
        rules=schema.Rules(**{name: list(getattr(rules, name)) for name in schema.Rules.__struct_fields__}),
        learned=scenario.graph is None,
        graph=_graph_record(scenario.graph or shown.graph),
        total=_total_when_fixed(shown) if shown.scenario.problem == scenario.problem else None,
        pins={name: _graph_record(graph) for name, graph in scenario.pins.items()},
        given=dict(evidence.given),
        do=dict(evidence.do),
    )
    return msgspec.json.format(msgspec.json.encode(file), indent=1).decode() + "\n"


def _total_when_fixed(shown: Snapshot) -> float:
    """A curve can make the DAG that a search found score otherwise than one that only fits its graph."""
    result = shown.result
    return GraphScore(result.scorer, shown.graph).total if result.score.partly_equivalent else result.total


def _score_record(scenario: Scenario) -> schema.Score | None:
    score = scenario.score
    if SCORES.get(getattr(score, "name", "")) is not type(score):
        return None
    settings = {name: getattr(score, name) for name in score.parameters}
    return schema.Score(score.name, settings, chosen=scenario.default is not None)


def _graph_record(graph: Graph) -> schema.Graph:
    return schema.Graph(list(graph.nodes), list(graph.edges), list(graph.undirected))


def read(text: str, current: Scenario, strict: bool) -> Work:
    """The work in a file, as one step from the `current` scenario."""
    file, origin = _parsed(unfenced(text)), current.origin
    _check_table(file.table, current, strict)
    names = origin.table.names
    for mentioned in (file.table.declared, file.table.left_out, file.given, file.do):
        if mentioned:
            origin.table.select(list(mentioned))
    table, graph = origin.declaring(file.table.declared), _graph(file.graph)
    left_out = frozenset(file.table.left_out)
    columns = columns_for(table, graph, left_out)
    rules = Knowledge(**msgspec.structs.asdict(file.rules)).among(names)
    equivalent = file.learned and file.method == "fges"
    chosen = file.score is not None and file.score.chosen
    scenario = current.step(
        table=table,
        declared=file.table.declared,
        left_out=left_out,
        columns=columns,
        graph=graph,
        score=current.score if file.score is None else _score(file.score),
        default=choose_score(origin.table, columns, equivalent=equivalent) if chosen else None,
        search=Search(file.method, rules, seed=file.seed),
        pins={name: checked_pin(name, _graph(pin), names) for name, pin in file.pins.items()},
    )
    return Work(replace(scenario, sets_score=True), Evidence(file.given, file.do), file)


def _parsed(text: str) -> schema.File:
    header = _decoded(text, schema.Header) if text.lstrip().startswith("{") else schema.Header()
    if header.format != schema.FORMAT:
        found = "is not a saved explorer" if text.strip() else "is empty"
        raise PyscoreError(f"The file {found}. Give one from the Save button, or from save('name.json').")
    if header.version < 1:
        raise PyscoreError(f"The format's version is missing. {_DAMAGED}")
    if header.version > schema.VERSION:
        raise PyscoreError(
            f"It was saved by a newer pyscore, in format version {header.version}, and this one reads up to "
            f"{schema.VERSION}. Upgrade pyscore."
        )
    return _decoded(text, schema.File)


def _decoded(text: str, kind: type) -> Any:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise PyscoreError(f"{error}. {_DAMAGED}") from None


def _check_table(saved: schema.Table, current: Scenario, strict: bool) -> None:
    here, there, rows = set(current.table.names), set(saved.columns), current.origin.rows
    if lacking := [name for name in saved.columns if name not in here]:
        raise PyscoreError(
            f"It was saved for another table: this one has no column {listed(lacking)}. "
            "Give explore the table that it was saved for."
        )
    further = [name for name in current.table.names if name not in there]
    if strict and (further or rows != saved.rows):
        other = f"without {listed(further)}" if further else f"of {saved.rows:,.0f} rows, and not {rows:,.0f}"
        raise PyscoreError(
            f"It was saved for another table, {other}. To use it anyway, call restore(path, strict=False)."
        )


def _score(record: schema.Score) -> Score:
    if record.name not in SCORES:
        raise PyscoreError(
            f"There is no score {record.name!r}. If it is your own, define it first. "
            f"{suggestion(record.name, SCORES)}"
        )
    kind = SCORES[record.name]
    return kind(**{kind.parameter(name).name: value for name, value in record.settings.items()})


def _graph(record: schema.Graph) -> Graph:
    return Graph(record.edges, record.nodes, record.undirected)
