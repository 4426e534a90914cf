"""Python's messages in R's terms."""

import re

from pyscore.errors import QUOTED
from pyscore.r_wrapper.registry import r_name
from pyscore.scores import SCORES

_LIST = rf"\[(?:{QUOTED}|[-\d.e, ])*\]|(?<==)\(\)"
# Quoted text is matched whole, so that a column named 'None' or 'SemBic' keeps its name.
_PIECES = re.compile(
    rf"Table\(\.\.\., (?P<option>\w+=(?:{_LIST}|{QUOTED}))\)|(?P<list>{_LIST})|(?P<quoted>{QUOTED})"
    r"|(?P<number>\b\d+)\.0\b(?!\.\d)|"
    r"(?P<word>\b(?:[Tt]he knowledge|[A-Za-z_]\w*))(?P<sign>=(?![\s.,]|$)|\()?"
)
_WORDS = {
    "None": "NULL",
    "True": "TRUE",
    "False": "FALSE",
    "nan": "NaN",
    "inf": "Inf",
    "The knowledge": "The whitelist or blacklist",
    "the knowledge": "the whitelist or blacklist",
}


def in_r_terms(message: str) -> str:
    """
    >>> in_r_terms("SemBic needs numbers. Declare it with Table(..., discrete=['None']).")
    'sem_bic() needs numbers. Declare it with discrete = c("None").'
    """
    return _PIECES.sub(_translated, message)


def _translated(piece: re.Match[str]) -> str:
    if piece["option"]:
        return in_r_terms(piece["option"])
    if piece["list"]:
        items = piece["list"][1:-1]
        return f"c({in_r_terms(items)})" if items else "character(0)"  # c() is NULL, and so the default.
    if text := piece["quoted"]:
        return text if '"' in text else f'"{text[1:-1]}"'
    if piece["number"]:
        return piece["number"]
    word, sign = piece["word"], piece["sign"] or ""
    for kind in SCORES.values():
        if kind.__name__ == word:
            return r_name(kind) + (sign or "()")
    return _WORDS.get(word, word) + sign.replace("=", " = ")
