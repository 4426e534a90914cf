"""Python's advice as options that can be typed."""

import re
import shlex
from ast import literal_eval

from pyscore.errors import QUOTED
from pyscore.scores import SCORES
from pyscore.table.options import OPTIONS

_QUESTIONS = ("given", "do", "samples", "between", "level")
_SETTING = rf"(\w+)=(\[(?:{QUOTED}|, )*\]|{QUOTED}|(?=[\s.,]|$))"
# Quoted text and a score's own description are matched whole, so that nothing in them is changed.
_PIECES = re.compile(
    rf"{QUOTED}|Table\(\.\.\., {_SETTING}\)|\w\((?:{QUOTED}|[^()])*\)|\b{_SETTING}|cpdag=False"
)


def in_shell_terms(message: str) -> str:
    """
    >>> in_shell_terms("Overrule with ordinal= or curved=[]. Use Table(..., exclude=['a b', 'ordinal=']).")
    "Overrule with --ordinal or an empty --curved. Use --exclude 'a b' ordinal=."
    """
    return _PIECES.sub(_translated, message)


def _translated(piece: re.Match[str]) -> str:
    name, value = piece[1] or piece[3], piece[2] or piece[4]
    if piece[0].startswith("cpdag="):
        return "--as-given"
    if name not in (*OPTIONS, *_QUESTIONS) and not any(name in kind.parameters for kind in SCORES.values()):
        return piece[0]
    option = f"--{name.replace('_', '-')}"
    if value == "[]":
        return f"an empty {option}"
    words = literal_eval(value) if value else []
    return shlex.join([option, *([words] if isinstance(words, str) else words)])
