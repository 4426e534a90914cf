import json
from argparse import ArgumentParser, Namespace

from pyscore.cli import options
from pyscore.cli.paths import Input
from pyscore.graph import read_graph
from pyscore.learning import score_graph


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Example: pyscore score cells.csv cells.dot --score sem-bic --penalty-discount 1"
    options.add_data(parser)
    parser.add_argument(
        "graph", type=Input, metavar="GRAPH", help="Tetrad's graph text, a bnlearn model string, CSV or DOT"
    )
    options.add_score(parser)
    parser.add_argument(
        "--crosscheck",
        action="store_true",
        help="compare with live bnlearn, and exit with status 1 unless it agrees (needs R and rpy2)",
    )
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    table, graph = options.table_of(arguments), read_graph(arguments.graph)
    result = score_graph(table, graph, options.score_of(arguments, table, graph.nodes))
    if not arguments.crosscheck:
        options.show(result, arguments)
        return 0
    from pyscore.r_wrapper import crosscheck

    check = crosscheck(table, graph, result.score)
    both = result.to_dict() | {"crosscheck": check.to_dict()}
    print(json.dumps(both, allow_nan=False) if arguments.json else f"{result.text()}\n\n{check.text()}")
    return 0 if check.agrees else 1
