import json
from argparse import ArgumentParser, Namespace

from pyscore.cli import options
from pyscore.cli.wording import in_shell_terms
from pyscore.errors import PyscoreError, held_back
from pyscore.learning.default import choose_score
from pyscore.table import Table


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    table = options.table_of(arguments)
    records = table.describe().to_dicts()
    readings, notes = _choice(table, [record["column"] for record in records if record["kind"] != "refused"])
    if arguments.json:
        for record in records:
            record["note"] = in_shell_terms(record["note"])
            record["reading"], record["reason"] = readings.get(record["column"], (None, None))
        print(json.dumps(records))
    else:
        text = repr(table)
        further = "\n".join(note for note in notes if note not in text)
        print(options.reworded(f"{text}\n\n{further}".rstrip(), [*notes, *(one["note"] for one in records)]))


def _choice(table: Table, usable: list[str]) -> tuple[dict[str, tuple[str, str]], list[str]]:
    """How `learn` would read these columns, and the notes of its result; or why it would refuse them."""
    if not usable:
        return {}, []
    try:
        with held_back():  # The notes say the same.
            default = choose_score(table, usable)
            notes = [*default.score.recoded(default.statistics).notes, *default.notes]
    except PyscoreError as error:
        return {}, [f"No score can be chosen. {error}"]
    return default.readings(), ["Without the refused columns:"] * (len(usable) < len(table.names)) + notes
