from argparse import ArgumentParser, Namespace

from pyscore.cli import options, validating
from pyscore.learning.default import choose_score
from pyscore.scores import make_score
from pyscore.validation import tune
from pyscore.validation.tuning import usual_parameter


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "A parameter with several values is tried at each, and one with a single value is held there. "
        "If none has several, the score's usual range is tried. "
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
    grid = {name: values for name, values in settings.items() if len(values) > 1}
    score = arguments.score and make_score(arguments.score)
    if held := {name: values[0] for name, values in settings.items() if name not in grid}:
        score = (score or choose_score(table).score).replace(**held)
        if not grid and usual_parameter(score) in held:
            grid = {name: [value] for name, value in held.items()}
    result = tune(table, score, **options.search_of(arguments, "folds", "prior_size"), **grid)
    validating.report(result, arguments, result.graph)
