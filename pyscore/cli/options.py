"""The options that several commands share, and the objects that they make."""

import json
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from pyscore.cli.paths import Input
from pyscore.learning.default import choose_score
from pyscore.scores import SCORES, Score, make_score
from pyscore.scores.parameters import Parameter
from pyscore.search.methods import METHODS
from pyscore.table import Table
from pyscore.table.options import OPTIONS, Options

_WORDS = {"true": True, "false": False, "none": None}


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data",
        type=Input,
        metavar="DATA",
        help="a table (CSV, TSV, text, xlsx, Parquet, Arrow) or a covariance file",
    )
    group = parser.add_argument_group("reading the table")
    for name, (text, takes) in OPTIONS.items():
        form: dict[str, Any] = (
            {"choices": takes} if isinstance(takes, tuple) else {"metavar": takes.removesuffix("s").upper()}
        )
        if takes in ("names", "marks"):
            form |= {"nargs": "+", "action": "extend"}
        if default := Options._field_defaults[name]:
            text += f" (default: {default})"
        group.add_argument(f"--{name.replace('_', '-')}", help=text, **form)


def table_of(arguments: Namespace) -> Table:
    return Table(arguments.data, **{name: getattr(arguments, name) for name in OPTIONS})


def add_score(parser: ArgumentParser, nargs: str | None = None) -> None:
    """`--score`, and an option for every parameter of every score."""
    group = parser.add_argument_group("the score")
    group.add_argument(
        "--score", metavar="NAME", help=f"{', '.join(sorted(SCORES))} (default: the columns decide)"
    )
    for name, owners in _parameters().items():
        tetrad = dict.fromkeys(f"--{one.tetrad}" for one in owners.values() if one.tetrad)
        defaults = ", ".join(f"{score} {one.default}" for score, one in owners.items())
        text = f"{next(iter(owners.values())).help} Default: {defaults}.".replace("%", "%%")
        common: dict[str, Any] = {
            "dest": name,
            "type": _value,
            "nargs": nargs,
            "default": SUPPRESS,
            "metavar": "X",
        }
        group.add_argument(f"--{name.replace('_', '-')}", *tetrad, help=text, **common)


def settings_of(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in _parameters() if hasattr(arguments, name)}


def score_of(arguments: Namespace, table: Table, columns: Sequence[str] | None = None) -> Score | None:
    """The score asked for. Parameters without `--score` apply to the one that the columns choose."""
    settings = settings_of(arguments)
    if arguments.score is not None:
        return make_score(arguments.score, **settings)
    return choose_score(table, columns).score.replace(**settings) if settings else None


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
    print(json.dumps(result.to_dict(), allow_nan=False) if arguments.json else result.text())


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
