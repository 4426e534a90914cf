"""Files to text and rows of cells, and text to files, for every reader and writer."""

import csv
import gzip
import io
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import numpy as np

from pyscore.errors import PyscoreError

FilePath = str | os.PathLike[str]
Row = tuple[int, list[str]]
"""The number of a line, and its cells."""

PARQUET_ENDINGS = (".parquet", ".parq", ".pq")
_FAILURES: tuple[type[BaseException], ...] = (OSError, EOFError, ValueError)
_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


@contextmanager
def reading(path: FilePath, *failures: type[BaseException]) -> Iterator[None]:
    """Turn a failure to read a file into a message that names it."""
    try:
        yield
    except PyscoreError:
        raise
    except FileNotFoundError:
        raise PyscoreError(f"There is no file {os.fspath(path)!r}. Check the path.") from None
    except _FAILURES + failures as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise PyscoreError(f"Cannot read {os.fspath(path)!r}: {cause.rstrip('.')}.") from error


def read_utf8(path: FilePath) -> bytes:
    """A text file as UTF-8 with plain line ends."""
    from xopen import xopen

    # Each decompressor has its own error. Given no name, xopen goes by the content.
    with (
        reading(path, Exception),
        xopen(io.BytesIO(Path(path).expanduser().read_bytes()), "rb", threads=0) as file,
    ):
        raw = file.read()
    # Valid UTF-8 is never left to a guess. UTF-16 can pass for it, but for its zero bytes.
    plain = np.frombuffer(raw, np.int8).min(initial=1) > 0  # ASCII with no zero, found in one quick pass.
    if not plain and (b"\0" in raw or raw.decode(errors="ignore").encode() != raw):
        from charset_normalizer import from_bytes

        match = from_bytes(raw, cp_isolation=_ENCODINGS, threshold=1.0).best()
        if match is None or "\0" in str(match):
            raise PyscoreError(f"{os.fspath(path)!r} is not text in a known encoding. Save it as UTF-8.")
        raw = str(match).encode()
    if b"\r" in raw:
        raw = raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return raw.removeprefix("\ufeff".encode())


def read_text(path: FilePath) -> str:
    """A file's text, whatever its compression, encoding and line ends."""
    return read_utf8(path).decode()


def parquet_files(folder: Path) -> list[Path]:
    """The files that make up a folder's table. Names that start with . or _ are the writer's own records."""
    return [
        file
        for file in sorted(folder.rglob("*"))
        if file.suffix in PARQUET_ENDINGS
        and file.is_file()
        and not any(part.startswith((".", "_")) for part in file.relative_to(folder).parts)
    ]


def check_writable(path: FilePath) -> None:
    """Refuse a file that cannot be written, so that no long work is lost to it."""
    with _writing(path):
        target = Path(path).expanduser()
        if target.is_dir():
            raise OSError("It is a folder")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError("It is read-only")
        if not _is_device(target):
            tempfile.TemporaryFile(dir=target.resolve().parent).close()


def write_bytes(path: FilePath, content: bytes) -> None:
    """Replace a file's content and keep its mode. A failure leaves the old file as it was."""
    from boltons.fileutils import atomic_save

    check_writable(path)
    target, draft = Path(path).expanduser(), f".{os.urandom(8).hex()}.part"
    with _writing(path):
        saving = target.open("wb") if _is_device(target) else atomic_save(target.resolve(), part_file=draft)
        with saving as file:
            file.write(content)


def write_text(path: FilePath, text: str) -> None:
    """Write UTF-8, gzipped if the name ends in .gz."""
    write_bytes(path, gzip.compress(text.encode(), mtime=0) if Path(path).suffix == ".gz" else text.encode())


def _is_device(path: Path) -> bool:
    """A pipe or a device must be written to, and not replaced."""
    return path.exists() and not path.is_file()


@contextmanager
def _writing(path: FilePath) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:  # The second is for a loop of links, or an unknown ~user.
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise PyscoreError(f"Cannot write {os.fspath(path)!r}: {cause}.") from error


def find_separator(sample: str) -> str:
    """What parts the cells in these lines. A single column has none, and gets a tab."""
    from clevercsv import Sniffer

    dialect = Sniffer().sniff(sample, delimiters=[",", ";", "\t", "|", " "])
    return (dialect and dialect.delimiter) or "\t"


def split_cells(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """Each row that is not empty: the number of its line, and its stripped cells."""
    if separator == " ":
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    # An empty line at the end comes back as an empty row, unless an open quote swallows it.
    rows = csv.reader(chain(lines, [""]), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield line, cells
            start, line = line, rows.line_num + 1
    except csv.Error:  # The cell has outgrown the module's limit of 131,072 characters.
        start, row = line, [""]
    if row:
        raise PyscoreError(f"Line {start} opens a quote that is never closed. Close it or delete it.")
