from argparse import ArgumentParser, Namespace

from pyscore.cli import options, validating
from pyscore.errors import PyscoreError
from pyscore.validation import SCHEMES, bootstrap
from pyscore.validation.strength import checked_threshold


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Example: pyscore bootstrap cells.csv --resamples 500 --output consensus.svg"
    options.add_data(parser)
    options.add_score(parser)
    options.add_search(parser, "boss")
    parser.add_argument("--resamples", type=int, default=200, metavar="N", help="how many (default: 200)")
    parser.add_argument(
        "--scheme", choices=SCHEMES, default=SCHEMES[0], help=f"how rows are drawn (default: {SCHEMES[0]})"
    )
    parser.add_argument(
        "--threshold",
        type=float,
        metavar="X",
        help="--output has the edges stronger than this (default: from the data)",
    )
    validating.add_outputs(parser, "the consensus graph")


def run(arguments: Namespace) -> None:
    validating.check_outputs(arguments)
    if arguments.threshold is not None:
        checked_threshold(arguments.threshold)
        if arguments.output is None:
            raise PyscoreError("--threshold is about the graph written. Give --output too.")
    table, keywords = options.table_of(arguments), options.search_of(arguments, "resamples", "scheme")
    result = bootstrap(table, options.score_of(arguments, table), **keywords)
    validating.report(result, arguments, result.consensus(arguments.threshold))
