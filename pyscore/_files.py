"""Files to text and rows of cells, and text to files, for every reader and writer."""

import csv
import gzip
import io
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from pyscore.errors import PyscoreError

FilePath = str | os.PathLike[str]

_FAILURES: tuple[type[BaseException], ...] = (OSError, EOFError, ValueError, zlib.error, csv.Error)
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
    with reading(path):
        raw = Path(path).expanduser().read_bytes()
        if raw.startswith(b"\x1f\x8b"):
            raw = gzip.decompress(raw)
    if b"\0" in raw or not (raw.isascii() or raw.decode(errors="ignore").encode() == raw):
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


def write_text(path: FilePath, text: str) -> None:
    """Write UTF-8, gzipped if the name ends in .gz. A failure leaves the old file as it was."""
    target = Path(path).expanduser()
    content = gzip.compress(text.encode(), mtime=0) if target.suffix == ".gz" else text.encode()
    draft = target.resolve().parent / f".{os.urandom(8).hex()}.part"
    try:
        if target.exists() and not target.is_file():  # A pipe or a device must not be replaced.
            target.write_bytes(content)
        else:
            draft.write_bytes(content)
            draft.replace(target.resolve())
    except OSError as error:
        raise PyscoreError(f"Cannot write {os.fspath(path)!r}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def find_separator(sample: str) -> str:
    """What parts the cells in these lines. A single column has none, and gets a tab."""
    from clevercsv import Sniffer

    dialect = Sniffer().sniff(sample, delimiters=[",", ";", "\t", "|", " "])
    return (dialect and dialect.delimiter) or "\t"


def split_cells(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty: the number of its line, and its stripped cells."""
    if separator == " ":
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    # An empty line at the end comes back as an empty row, unless an open quote swallows it.
    rows = csv.reader(chain(lines, [""]), delimiter=separator, skipinitialspace=True)
    line = 1
    for row in rows:
        cells = [cell.strip() for cell in row]
        if any(cells):
            yield line, cells
        start, line = line, rows.line_num + 1
    if row:
        raise PyscoreError(f"Line {start} opens a quote that is never closed. Close it or delete it.")


def read_cells(path: FilePath) -> list[list[str]]:
    """The rows of a small delimited file, with cells stripped and empty rows gone."""
    text = read_text(path)
    with reading(path):
        separator = find_separator("\n".join(text.split("\n", 100)[:100]))
        return [cells for _, cells in split_cells(io.StringIO(text), separator)]
