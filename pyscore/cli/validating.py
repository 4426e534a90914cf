"""What the commands fit, cv, bootstrap and tune share."""

import io
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from pyscore._files import write_bytes
from pyscore.cli import options
from pyscore.cli.paths import Output
from pyscore.errors import PyscoreError
from pyscore.graph import Graph, format_of, write_graph
from pyscore.graph.formats.write import PICTURES
from pyscore.network import Model
from pyscore.validation import Bootstrap, CrossValidation, Tuning
from pyscore.validation.folds import DEFAULT_FOLDS

_PICTURES = tuple(f".{kind}" for kind in PICTURES)


def add_prior_size(parser: ArgumentParser) -> None:
    text = "the rows' worth of prior that smooths a discrete node; 0 is maximum likelihood (default: 1)"
    parser.add_argument("--prior-size", type=float, default=1.0, metavar="X", help=text)


def add_folds(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--folds", type=int, default=DEFAULT_FOLDS, metavar="K", help=f"how many (default: {DEFAULT_FOLDS})"
    )
    add_prior_size(parser)


def add_outputs(parser: ArgumentParser, graph: str | None = None) -> None:
    parser.set_defaults(output=None)
    if graph:
        parser.add_argument(
            "--output", type=Output, metavar="FILE", help=f"write {graph}, in any format that 'learn' writes"
        )
    parser.add_argument(
        "--plot", metavar="FILE", type=Output, help=f"draw the result as {', '.join(_PICTURES)}"
    )
    options.add_json(parser)


def check_outputs(arguments: Namespace, check_name: Callable[[str], object] = format_of) -> None:
    """Called first, so that long work is not lost to a misspelt name."""
    if arguments.output:
        check_name(arguments.output)
    if arguments.plot and Path(arguments.plot).suffix.lower() not in _PICTURES:
        raise PyscoreError(f"--plot cannot write {arguments.plot!r}. End the name in {', '.join(_PICTURES)}.")


def report(
    result: Model | CrossValidation | Bootstrap | Tuning, arguments: Namespace, graph: Graph | None = None
) -> None:
    options.show(result, arguments)
    if graph is not None and arguments.output:
        kind = format_of(arguments.output)
        widths = result if kind in PICTURES and isinstance(result, Bootstrap) else None
        write_graph(graph.dag() if kind == "bnlearn" else graph, arguments.output, widths=widths)
    if arguments.plot:
        from matplotlib import pyplot

        pyplot.switch_backend("agg")
        result.plot()
        picture = io.BytesIO()
        pyplot.savefig(picture, format=Path(arguments.plot).suffix[1:].lower(), dpi=150)
        pyplot.close()
        write_bytes(arguments.plot, picture.getvalue())
