from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from pyscore.cli import options
from pyscore.cli.paths import Input
from pyscore.graph import Graph, compare
from pyscore.graph.edges import Edge


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Example: pyscore compare learned.dot expert.dagitty"
    parser.add_argument(
        "found", type=Input, metavar="GRAPH", help="a graph file, in any format that 'score' reads"
    )
    parser.add_argument("truth", type=Input, metavar="TRUTH", help="the graph to measure it against")
    parser.add_argument("--as-given", action="store_true", help="compare the graphs, and not their CPDAGs")
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    found, truth = options.graph_of(arguments.found), options.graph_of(arguments.truth)
    result = compare(found, truth, cpdag=not arguments.as_given)
    if arguments.json:
        print(options.as_json(asdict(result)))
        return
    if result.cpdag:
        found, truth = found.cpdag(), truth.cpdag()
    ours, theirs = _spellings(found), _spellings(truth)
    lines = [f"missing      {theirs[edge]}" for edge in result.missing]
    lines += [f"extra        {ours[edge]}" for edge in result.extra]
    lines += [f"misdirected  {ours[edge]}, where the truth has {theirs[edge]}" for edge in result.misdirected]
    print("\n\n".join(filter(None, [repr(result), "\n".join(lines)])))


def _spellings(graph: Graph) -> dict[Edge, str]:
    """Each edge as text, by its ends in either order."""
    marked = [(edge, "->") for edge in graph.edges] + [(edge, "--") for edge in graph.undirected]
    return {ends: f"{a} {mark} {b}" for (a, b), mark in marked for ends in ((a, b), (b, a))}
