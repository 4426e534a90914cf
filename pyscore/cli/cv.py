from argparse import ArgumentParser, Namespace

from pyscore.cli import options, validating
from pyscore.validation import cross_validate


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Examples: pyscore cv cells.csv cells.dot; pyscore cv cells.csv --method hc --repeats 5"
    options.add_data(parser)
    options.add_graph(parser, without="learn one inside each fold")
    options.add_score(parser)
    options.add_search(parser)
    validating.add_folds(parser)
    parser.add_argument(
        "--repeats", type=int, default=1, metavar="N", help="how many times to split the rows (default: 1)"
    )
    parser.add_argument(
        "--holdout",
        type=float,
        metavar="X",
        help="instead of folds, hold out this share or number of the rows",
    )
    parser.add_argument(
        "--target", metavar="NAME", help="give the error of predicting this column from the others"
    )
    validating.add_outputs(parser)


def run(arguments: Namespace) -> None:
    validating.check_outputs(arguments)
    table, graph = options.table_of(arguments), arguments.graph and options.graph_of(arguments.graph)
    keywords = options.search_of(arguments, "folds", "repeats", "holdout", "prior_size", "target")
    score = options.score_of(arguments, table, None if graph is None else graph.nodes)
    validating.report(cross_validate(table, graph, score, **keywords), arguments)
