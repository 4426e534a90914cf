from argparse import ArgumentParser, Namespace

from pyscore.cli import inferring, options
from pyscore.network import read_model


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Example: pyscore impute cells.json rows.csv --output filled.csv"
    inferring.add_rows(parser)


def run(arguments: Namespace) -> None:
    inferring.check_output(arguments)
    model, table = read_model(arguments.model), options.table_of(arguments)
    inferring.write_rows(model.impute(table, samples=arguments.samples, seed=arguments.seed), arguments)
