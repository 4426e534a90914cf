from argparse import ArgumentParser, Namespace

from pyscore.cli import options
from pyscore.cli.paths import Input, Output
from pyscore.errors import PyscoreError
from pyscore.graph import FORMATS, format_of, write_graph
from pyscore.learning import learn


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Example: pyscore learn cells.csv --knowledge tiers.txt --output cells.svg"
    options.add_data(parser)
    options.add_score(parser)
    options.add_search(parser)
    parser.add_argument("--start", type=Input, metavar="GRAPH", help="a graph file to begin from")
    parser.add_argument(
        "--restarts",
        type=int,
        metavar="N",
        help="for boss and grasp: about how many more runs' work to spend",
    )
    parser.add_argument(
        "--time-limit", type=float, metavar="SECONDS", help="stop then, with the best graph so far"
    )
    parser.add_argument(
        "--output",
        type=Output,
        metavar="FILE",
        help="the graph, as .txt (Tetrad), .bn, .csv, .adjacency.csv, .dot, .dagitty, .svg, .png or .pdf",
    )
    parser.add_argument("--format", choices=FORMATS, help="the format of --output, if its name does not say")
    parser.add_argument(
        "--dag",
        action="store_true",
        help="write a DAG and not its CPDAG; a bnlearn model string always is one",
    )
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    if arguments.output is None and (arguments.format or arguments.dag):
        raise PyscoreError("--format and --dag are about the file written. Give --output too.")
    # Checked first, so that a long search is not lost to a misspelt name.
    kind = arguments.output and (arguments.format or format_of(arguments.output))
    table = options.table_of(arguments)
    keywords = options.search_of(arguments, "start", "restarts", "time_limit")
    found = learn(table, options.score_of(arguments, table), **keywords)
    options.show(found, arguments)
    if kind:
        write_graph(found.dag if arguments.dag or kind == "bnlearn" else found.graph, arguments.output, kind)
