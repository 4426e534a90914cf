import json
from argparse import ArgumentParser, Namespace

from pyscore.cli import options


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    table = options.table_of(arguments)
    print(json.dumps(table.describe().to_dicts()) if arguments.json else repr(table))
