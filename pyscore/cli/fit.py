from argparse import ArgumentParser, Namespace

from pyscore.cli import options, validating
from pyscore.cli.paths import Input
from pyscore.graph import read_graph
from pyscore.network import fit


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Example: pyscore fit cells.csv cells.dot --prior-size 0"
    options.add_data(parser)
    parser.add_argument(
        "graph", type=Input, metavar="GRAPH", help="a graph file, in any format that 'score' reads"
    )
    validating.add_prior_size(parser)
    validating.add_outputs(parser)


def run(arguments: Namespace) -> None:
    validating.check_outputs(arguments)
    model = fit(options.table_of(arguments), read_graph(arguments.graph), arguments.prior_size)
    validating.report(model, arguments)
