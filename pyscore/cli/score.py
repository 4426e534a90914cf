from argparse import ArgumentParser, Namespace

from pyscore.cli import options
from pyscore.errors import held_back
from pyscore.learning import score_graph
from pyscore.learning.unnamed import adjusted, as_others_read, comparable_score
from pyscore.scores import make_score


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Example: pyscore score cells.csv cells.dot --score sem-bic --penalty-discount 1"
    options.add_data(parser)
    options.add_graph(parser)
    options.add_score(parser)
    parser.add_argument(
        "--crosscheck",
        action="store_true",
        help="compare with live bnlearn, and exit with status 1 unless it agrees (needs R and rpy2)",
    )
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    table, graph = options.table_of(arguments), options.graph_of(arguments.graph)
    if not arguments.crosscheck:
        options.show(score_graph(table, graph, options.score_of(arguments, table, graph.nodes)), arguments)
        return 0
    from pyscore.r_wrapper import crosscheck

    table = as_others_read(table)
    if arguments.score is None:
        score = adjusted(comparable_score(table, graph), options.settings_of(arguments))
    else:
        score = make_score(arguments.score, **options.settings_of(arguments))
    check = crosscheck(table, graph, score)
    with held_back():  # The check has already warned.
        result = score_graph(table, graph, score)
    if arguments.json:
        print(options.as_json(result.to_dict() | {"crosscheck": check.to_dict()}))
    else:
        print(options.reworded(f"{result.text()}\n\n{check.text()}", result.notes))
    return 0 if check.agrees else 1
