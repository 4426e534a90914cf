"""The files that a command names. An argument of type `Input` or `Output` is checked before any work."""

from argparse import Namespace
from pathlib import Path

from pyscore._files import PARQUET_ENDINGS, check_writable, parquet_files, reading
from pyscore.errors import PyscoreError


class Input(str):
    """A file, or a folder of Parquet files, that a command reads."""


class Output(str):
    """A file that a command writes."""


def check(arguments: Namespace) -> None:
    """Refuse an output that cannot be written, or that would destroy an input or another output."""
    taken = [value for value in vars(arguments).values() if isinstance(value, Input)]
    for name, output in vars(arguments).items():
        if not isinstance(output, Output):
            continue
        check_writable(output)
        for other in taken:
            with reading(other):
                if _overwrites(Path(output).expanduser(), Path(other).expanduser()):
                    raise PyscoreError(f"--{name} would overwrite {other}. Choose another name.")
        taken.append(Input(output))


def _overwrites(output: Path, other: Path) -> bool:
    if other.is_dir():
        joins = output.suffix in PARQUET_ENDINGS and output.resolve().is_relative_to(other.resolve())
        return joins or any(_overwrites(output, file) for file in parquet_files(other))
    if output.exists() and other.exists():
        return output.is_file() and output.samefile(other)  # A terminal or /dev/null loses nothing.
    return output.resolve() == other.resolve()
