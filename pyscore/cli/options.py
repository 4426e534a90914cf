"""The options that several commands share, and the objects that they make."""

import json
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from pyscore.cli.paths import Input
from pyscore.cli.wording import in_shell_terms
from pyscore.errors import PyscoreError
from pyscore.graph import Graph, read_graph
from pyscore.learning.default import choose_score
from pyscore.learning.unnamed import adjusted
from pyscore.scores import SCORES, Score, make_score
from pyscore.scores.parameters import Columns, Parameter
from pyscore.search.methods import METHODS
from pyscore.table import Table
from pyscore.table.options import OPTIONS, Options

_WORDS = {"true": True, "false": False, "none": None}


def add_data(parser: ArgumentParser, only: Iterable[str] = OPTIONS) -> None:
    parser.add_argument(
        "data",
        type=Input,
        metavar="DATA",
        help="a table (CSV, TSV, text, xlsx, Parquet, Arrow) or a covariance file",
    )
    group = parser.add_argument_group("reading the table")
    for name in only:
        text, takes = OPTIONS[name]
        form: dict[str, Any] = (
            {"choices": takes} if isinstance(takes, tuple) else {"metavar": takes.removesuffix("s").upper()}
        )
        if takes in ("names", "marks"):
            form |= {"nargs": "+", "action": "extend"}
        if default := Options._field_defaults[name]:
            text += f" (default: {default})"
        group.add_argument(f"--{name.replace('_', '-')}", help=text, **form)


def add_graph(parser: ArgumentParser, without: str = "") -> None:
    text = (
        "a graph file: Tetrad's text, a bnlearn model string, CSV, DOT or dagitty; or a .json or .bif model"
    )
    text += f" (default: {without})" if without else ""
    parser.add_argument("graph", type=Input, metavar="GRAPH", nargs="?" if without else None, help=text)


def graph_of(path: str) -> Graph:
    """Of a graph file or a model file."""
    try:
        return read_graph(path)
    except PyscoreError:
        if not path.lower().removesuffix(".gz").endswith((".json", ".bif")):
            raise
    from pyscore.network import read_model

    return read_model(path).graph


def table_of(arguments: Namespace) -> Table:
    return Table(arguments.data, **{name: getattr(arguments, name, None) for name in OPTIONS})


def add_score(parser: ArgumentParser, nargs: str | None = None) -> None:
    """`--score`, and an option for every parameter of every score."""
    group = parser.add_argument_group("the score")
    group.add_argument(
        "--score", metavar="NAME", help=f"{', '.join(sorted(SCORES))} (default: chosen from the table)"
    )
    for name, owners in _parameters().items():
        tetrad = dict.fromkeys(f"--{one.tetrad}" for one in owners.values() if one.tetrad)
        first = next(iter(owners.values()))
        if isinstance(first, Columns):
            form: dict[str, Any] = {"nargs": "*", "action": "extend", "metavar": "NAME"}
            text = f"{first.help} With no name, none. For {', '.join(owners)}."
        else:
            form = {"nargs": nargs, "type": _value, "metavar": "X"}
            defaults = ", ".join(f"{score} {one.default}" for score, one in owners.items())
            text = f"{first.help} Default: {defaults}."
        option = f"--{name.replace('_', '-')}"
        group.add_argument(option, *tetrad, dest=name, default=SUPPRESS, help=text.replace("%", "%%"), **form)


def settings_of(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in _parameters() if hasattr(arguments, name)}


def score_of(
    arguments: Namespace,
    table: Table,
    columns: Sequence[str] | None = None,
    settings: dict[str, Any] | None = None,
) -> Score | None:
    """The score asked for. Parameters without `--score` apply to the one that the table gets by default."""
    settings = settings_of(arguments) if settings is None else settings
    if arguments.score is not None:
        return make_score(arguments.score, **settings)
    equivalent = getattr(arguments, "method", "").casefold() == "fges"
    return adjusted(choose_score(table, columns, None, equivalent).score, settings) if settings else None


def add_search(parser: ArgumentParser, method: str | None = "auto") -> None:
    group = parser.add_argument_group("the search")
    group.add_argument(
        "--method", default=method, metavar="NAME", help=f"{', '.join(METHODS)} (default: {method or 'auto'})"
    )
    group.add_argument("--knowledge", type=Input, metavar="FILE", help="a Tetrad knowledge file")
    group.add_argument("--max-parents", type=int, metavar="K", help="the most parents of any node")
    group.add_argument(
        "--seed", type=int, default=0, metavar="N", help="the seed of all random choices (default: 0)"
    )


def search_of(arguments: Namespace, *others: str) -> dict[str, Any]:
    """The search's keyword arguments, and these others."""
    return {
        name: getattr(arguments, name) for name in ("method", "knowledge", "max_parents", "seed", *others)
    }


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")


def show(result: Any, arguments: Namespace) -> None:
    with suppress(BrokenPipeError):  # A reader that stops early, as `head` does, must not cost the files.
        print(as_json(result.to_dict()) if arguments.json else reworded(result.text(), result.notes))


def as_json(result: dict[str, Any]) -> str:
    notes = {"notes": list(map(in_shell_terms, result["notes"]))} if "notes" in result else {}
    return json.dumps(result | notes, allow_nan=False)


def reworded(text: str, notes: Iterable[str]) -> str:
    """The text, with these notes in the command line's terms. The rest may hold names without quotes."""
    for note in notes:
        if (own := in_shell_terms(note)) != note:
            text = text.replace(note, own)
    return text


def _parameters() -> dict[str, dict[str, Parameter[Any]]]:
    """By parameter name, its declaration in each score that has it."""
    found: dict[str, dict[str, Parameter[Any]]] = {}
    for score in sorted(SCORES, key=lambda score: -len(SCORES[score].parameters)):
        for name, parameter in SCORES[score].parameters.items():
            found.setdefault(name, {})[score] = parameter
    return found


def _value(text: str) -> Any:
    try:
        return float(text)
    except ValueError:
        return _WORDS.get(text.casefold(), text)
