from argparse import ArgumentParser, Namespace

from pyscore.cli import options, validating
from pyscore.learning.unnamed import names_columns
from pyscore.validation import tune
from pyscore.validation.tuning import usual_parameter


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "A parameter with several values is tried at each, and one with a single value is held there, "
        "as is a list of columns. If none has several, the score's usual range is tried. "
        "Example: pyscore tune cells.csv --penalty-discount 1 2 4"
    )
    options.add_data(parser)
    options.add_score(parser, "+")
    options.add_search(parser)
    validating.add_folds(parser)
    validating.add_outputs(parser, "the graph of the best setting")


def run(arguments: Namespace) -> None:
    validating.check_outputs(arguments)
    table, settings = options.table_of(arguments), options.settings_of(arguments)
    columns = {name: settings.pop(name) for name in list(settings) if names_columns(name)}
    grid = {name: values for name, values in settings.items() if len(values) > 1}
    held = {name: values[0] for name, values in settings.items() if name not in grid}
    score = options.score_of(arguments, table, settings=held | columns)
    if score and not grid and usual_parameter(score) in held:
        grid = {name: [value] for name, value in held.items()}
    result = tune(table, score, **options.search_of(arguments, "folds", "prior_size"), **grid)
    validating.report(result, arguments, result.graph)
