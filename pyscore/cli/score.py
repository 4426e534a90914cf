from argparse import ArgumentParser, Namespace

from pyscore.cli import options
from pyscore.graph import read_graph
from pyscore.report import score_graph


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Example: pyscore score cells.csv cells.dot --score sem-bic --penalty-discount 1"
    options.add_data(parser)
    parser.add_argument(
        "graph", metavar="GRAPH", help="Tetrad's graph text, a bnlearn model string, CSV or DOT"
    )
    options.add_score(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    table, graph = options.table_of(arguments), read_graph(arguments.graph)
    options.show(score_graph(table, graph, options.score_of(arguments, table, graph.nodes)), arguments)
