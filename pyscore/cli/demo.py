from argparse import ArgumentParser, Namespace
from pathlib import Path

from pyscore._example import example
from pyscore._files import write_text
from pyscore.errors import PyscoreError
from pyscore.graph import compare, write_graph
from pyscore.learning import learn, score_graph


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--save",
        metavar="FOLDER",
        type=Path,
        help="also write fields.csv and fields.dot there, to try commands on",
    )


def run(arguments: Namespace) -> None:
    data, truth = example()
    if arguments.save:
        table, graph = arguments.save / "fields.csv", arguments.save / "fields.dot"
        if taken := [str(path) for path in (table, graph) if path.expanduser().exists()]:
            raise PyscoreError(f"{taken[0]} exists already. Choose another folder.")
        write_text(table, data.write_csv())
        write_graph(truth, graph)
    result = score_graph(data, truth)
    print(f"The true graph of {len(data):,} simulated field plots\n\n{result}\n")
    print(
        f"Tetrad would print {result.reported_by('tetrad'):.4f}, "
        f"and bnlearn {result.reported_by('bnlearn'):.4f}.\n",
        flush=True,
    )
    found = learn(data)
    print(f"Learned from the data alone\n\n{found}\n\n{compare(found.cpdag, truth)}")
