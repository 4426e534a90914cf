"""What the commands query, predict and impute share."""

import io
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from pyscore._files import write_bytes, write_text
from pyscore.cli import options
from pyscore.cli.paths import Input, Output
from pyscore.errors import PyscoreError
from pyscore.network.inference.sampling import ROW_SAMPLES

if TYPE_CHECKING:
    import polars as pl

_ENDINGS = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".parquet")


def add_model(parser: ArgumentParser, samples: int) -> None:
    parser.add_argument(
        "model", type=Input, metavar="MODEL", help="a model from 'fit --output', or a BIF file"
    )
    group = parser.add_argument_group("where no exact answer is known")
    group.add_argument(
        "--samples", type=int, default=samples, metavar="N", help=f"how many to draw (default: {samples})"
    )
    group.add_argument("--seed", type=int, default=0, metavar="N", help="their seed (default: 0)")


def add_rows(parser: ArgumentParser) -> None:
    add_model(parser, ROW_SAMPLES)
    # The model says what kind each column is, and every row gets an answer.
    options.add_data(parser, only=("columns", "exclude", "missing_values"))
    parser.add_argument(
        "--output", type=Output, metavar="FILE", help=f"write {', '.join(_ENDINGS)} (default: print CSV)"
    )


def check_output(arguments: Namespace) -> None:
    if arguments.output and not arguments.output.lower().endswith(_ENDINGS):
        raise PyscoreError(
            f"--output cannot write {arguments.output!r}. End the name in {', '.join(_ENDINGS)}."
        )


def write_rows(rows: "pl.DataFrame", arguments: Namespace) -> None:
    if not arguments.output:
        print(rows.write_csv(), end="")
    elif Path(arguments.output).suffix.lower() == ".parquet":
        rows.write_parquet(content := io.BytesIO())
        write_bytes(arguments.output, content.getvalue())
    else:
        tabs = arguments.output.lower().removesuffix(".gz").endswith(".tsv")
        write_text(arguments.output, rows.write_csv(separator="\t" if tabs else ","))
