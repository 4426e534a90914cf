from argparse import ArgumentParser, Namespace

from pyscore.cli import inferring, options
from pyscore.network import read_model


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Example: pyscore predict cells.json new.csv akt --output predicted.csv"
    inferring.add_rows(parser)
    parser.add_argument("target", metavar="TARGET", help="the variable to predict from all the others")


def run(arguments: Namespace) -> None:
    inferring.check_output(arguments)
    model, table = read_model(arguments.model), options.table_of(arguments)
    rows = model.predict(table, arguments.target, samples=arguments.samples, seed=arguments.seed)
    inferring.write_rows(rows, arguments)
