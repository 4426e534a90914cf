"""What the text formats share: which names they hold, and errors that say where."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from pyscore.errors import PyscoreError
from pyscore.graph.edges import NOT_TEXT

QUOTED = r'"(?:[^"\\]|\\.)*"'
# What parts, quotes, points or comments in one format or another; a bullet; half a pair of brackets.
SYNTAX = re.compile(r"""[][{}<>;,:=|~#"`\t→←]|//|^[-*+•] |^'|^[^(]*\)|\([^()]*$""")


def is_plain(name: str) -> bool:
    """Whether a name survives in a format of lines and padded cells."""
    return name == name.strip() and not re.search("[\t\n\r\u2028\u2029\ufeff]", name)


def check_names(names: Iterable[str], fits: Callable[[str], bool], format: str) -> None:
    for name in names:
        if NOT_TEXT.search(name):
            raise PyscoreError(f"No format can hold the control code in the name {name!r}. Rename the node.")
        if not fits(name):
            raise PyscoreError(f"{format} cannot hold the name {name!r}. Use DOT (a .dot file), which can.")


def check_undeclared(names: Iterable[str], remedy: str) -> None:
    """With neither a header nor a list of nodes, the text of another format could pass for names."""
    for name in names:
        if syntax := SYNTAX.search(name):
            raise PyscoreError(
                f"{name!r:.60} is unlike a name, with its {syntax[0]!r:.20}. If it is one, {remedy}."
            )


def unfenced(text: str) -> str:
    """A file that was pasted with the code fence of Markdown, without it. Lines keep their numbers."""
    fenced = re.fullmatch(r"(\s*)```\w*[^\S\n]*(\n.*\n)[^\S\n]*```\s*", text, re.S)
    return fenced[1] + fenced[2] if fenced else text


def numbered(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, stripped, each with its number."""
    return ((number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip())


@contextmanager
def located(where: str) -> Iterator[None]:
    """Start the message of any error with the file or line that caused it."""
    try:
        yield
    except PyscoreError as error:
        raise PyscoreError(f"{where}: {error}") from None
