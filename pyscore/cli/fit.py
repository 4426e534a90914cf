from argparse import ArgumentParser, Namespace

from pyscore.cli import options, validating
from pyscore.cli.paths import Output
from pyscore.network.formats.files import write_model, writer_of
from pyscore.validation import fit


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Example: pyscore fit cells.csv cells.dot --output cells.json"
    options.add_data(parser)
    options.add_graph(parser)
    options.add_score(parser)
    validating.add_prior_size(parser)
    parser.add_argument(
        "--output", type=Output, metavar="FILE", help="save the model as .json or, if it is discrete, as .bif"
    )
    validating.add_outputs(parser)


def run(arguments: Namespace) -> None:
    validating.check_outputs(arguments, writer_of)
    table, graph = options.table_of(arguments), options.graph_of(arguments.graph)
    model = fit(table, graph, arguments.prior_size, score=options.score_of(arguments, table, graph.nodes))
    if arguments.output:
        write_model(model, arguments.output)
    validating.report(model, arguments)
