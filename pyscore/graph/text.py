"""What the text formats share: quoted names, and errors that say where."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager

from pyscore.errors import PyscoreError

QUOTED = r'"(?:[^"\\]|\\.)*"'
WORD = rf"{QUOTED}|[^\s,;]+"


def quoted(name: str, force: bool = False) -> str:
    """A name as one word: bare if it can be, else as a JSON string."""
    bare = name.isprintable() and not re.search(r'[\s,;"]|^#|^/', name)
    return name if bare and not force else json.dumps(name, ensure_ascii=not name.isprintable())


def unquoted(word: str) -> str:
    if not word.startswith('"'):
        return word
    try:
        return str(json.loads(word))
    except ValueError:
        raise PyscoreError(
            f"{word!r:.60} is badly quoted. Close the quote, and double any backslash."
        ) from None


@contextmanager
def located(where: str) -> Iterator[None]:
    """Start the message of any error with the file or line that caused it."""
    try:
        yield
    except PyscoreError as error:
        raise PyscoreError(f"{where}: {error}") from None
