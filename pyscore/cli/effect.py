from argparse import ArgumentParser, Namespace

from pyscore.cli import options
from pyscore.effects import effect


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Example: pyscore effect trial.csv trial.dot drug recovery --between placebo high"
    options.add_data(parser)
    options.add_graph(parser)
    parser.add_argument("treatment", metavar="TREATMENT", help="the column that is set")
    parser.add_argument("outcome", metavar="OUTCOME", help="the column that responds")
    parser.add_argument(
        "--between",
        nargs=2,
        metavar=("FROM", "TO"),
        help="two levels or values of the treatment (default: each against the first, or one more unit)",
    )
    parser.add_argument("--level", metavar="LEVEL", help="the one level of the outcome to report")
    options.add_score(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    table, graph = options.table_of(arguments), options.graph_of(arguments.graph)
    found = effect(
        table,
        graph,
        arguments.treatment,
        arguments.outcome,
        between=arguments.between,
        level=arguments.level,
        score=options.score_of(arguments, table, graph.nodes),
    )
    options.show(found, arguments)
