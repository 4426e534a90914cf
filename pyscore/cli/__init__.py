"""The command line. Each command is a module with `add_arguments(parser)` and `run(arguments)`."""

import argparse
import importlib
import io
import os
import re
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

from pyscore.cli import paths
from pyscore.errors import PyscoreError

COMMANDS = {
    "score": "score a graph on a table",
    "learn": "search for the best graph",
    "fit": "fit the parameters of a graph",
    "query": "give the distribution of a model's variables, given or setting others",
    "predict": "predict one variable of each row with a model",
    "impute": "fill in a table's missing cells with a model",
    "effect": "estimate the total effect of one column on another",
    "cv": "cross-validate a graph, or a way to learn one",
    "bootstrap": "measure how often each edge comes back in resamples",
    "tune": "choose a score's parameters by cross-validation",
    "compare": "count and list the differences between two graphs",
    "describe": "show how each column of a table is read, and which score it gets",
    "demo": "score and learn a small generated example",
    "install-r": "install the R package into the R on PATH",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # argparse takes -1e-3 for an option.

    def print_help(self, file: Any = None) -> None:
        print(self.format_help(), end="", file=file)  # argparse would hide a failure to print.

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"pyscore: error: {message}. See '{self.prog} --help'.\n")


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            return _run(sys.argv[1:] if argv is None else list(argv))
        finally:
            print(end="", flush=True)  # Here, and not at exit, a failure to print can be told in a line.
    except PyscoreError as error:
        _say("error", error)
        return 1
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        _say("stopped", "interrupted")
        os._exit(130)  # A thread may be deep in the compiler, which cannot be asked to stop.
    except BrokenPipeError:
        os._exit(141)
    except OSError as error:
        _say("error", error)
        os._exit(1)  # A usual exit would try again to print what is left.


def _run(argv: list[str]) -> int:
    parser = _Parser(prog="pyscore", description="Score, learn and check Bayesian-network structures.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
        )
        if argv[:1] == [name]:  # Only the command that runs pays for its imports.
            module = importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(argv or ["--help"])
    paths.check(arguments)
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_: _say("warning", message)  # type: ignore[assignment]
        return arguments.run(arguments) or 0


def _say(kind: str, message: object) -> None:
    from pyscore.cli.wording import in_shell_terms

    line = in_shell_terms(" ".join(str(message).splitlines()))
    print(f"pyscore: {kind}: {line}", file=sys.stderr, flush=True)
