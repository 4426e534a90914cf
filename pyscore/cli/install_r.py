from argparse import ArgumentParser, Namespace
from pathlib import Path

from pyscore.r_wrapper.installing import install


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Run it again after upgrading or moving pyscore."
    parser.add_argument(
        "--library",
        type=Path,
        metavar="FOLDER",
        help="the R library to install into (default: R's usual one)",
    )


def run(arguments: Namespace) -> None:
    print(f"Installed the R package in {install(arguments.library)}. In R, run library(pyscore).")
