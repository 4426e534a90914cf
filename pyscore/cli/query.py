from argparse import ArgumentParser, Namespace
from contextlib import suppress
from typing import Any

from pyscore.cli import inferring, options
from pyscore.errors import PyscoreError
from pyscore.network import Model, read_model
from pyscore.network.inference.sampling import QUERY_SAMPLES


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Example: pyscore query alarm.bif HR --given BP=LOW CVP=HIGH --do CATECHOL=NORMAL"
    inferring.add_model(parser, QUERY_SAMPLES)
    parser.add_argument(
        "target", metavar="TARGET", nargs="?", help="the variable to ask about (default: all)"
    )
    for option, text in ("--given", "values that are observed"), ("--do", "values that are set from outside"):
        parser.add_argument(option, nargs="+", action="extend", default=[], metavar="NAME=VALUE", help=text)
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    model = read_model(arguments.model)
    asked = {option: _values(model, option, getattr(arguments, option)) for option in ("given", "do")}
    keywords: dict[str, Any] = {**asked, "samples": arguments.samples, "seed": arguments.seed}
    found = (
        model.marginals(**keywords) if arguments.target is None else model.query(arguments.target, **keywords)
    )
    print(options.as_json(found.to_dict()) if arguments.json else found.text())


def _values(model: Model, option: str, pairs: list[str]) -> dict[str, str | float]:
    levels, values = dict(zip(model.names, model.levels, strict=True)), dict[str, str | float]()
    for pair in pairs:
        if "=" not in pair:
            raise PyscoreError(
                f"--{option} takes NAME=VALUE, not {pair!r}. Put the target before the options."
            )
        # Both a name and a level may hold an equals sign.
        name = max(
            (own for own in levels if pair.startswith(f"{own}=")), key=len, default=pair.partition("=")[0]
        )
        if name in values:
            raise PyscoreError(f"--{option} names {name!r} twice. Keep one.")
        values[name] = pair[len(name) + 1 :]
        if levels.get(name) is None:
            with suppress(ValueError):
                values[name] = float(values[name])
    return values
