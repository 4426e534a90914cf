"""One file a score. Every file here is imported, and so registers its score."""

import importlib
import pkgutil
from typing import Any

from pyscore.errors import PyscoreError, suggestion
from pyscore.scores.base import SCORES, Score

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")


def make_score(name: str, /, **settings: Any) -> Score:
    """A score by its name, such as "sem-bic", with parameters in Python's or Tetrad's spelling."""
    spellings = {
        _plain(spelling): kind for kind in SCORES.values() for spelling in (kind.name, kind.__name__)
    }
    if (kind := spellings.get(_plain(str(name)).removesuffix("score"))) is None:
        raise PyscoreError(f"There is no score {name!r}. {suggestion(name, sorted(SCORES))}")
    return kind(**settings)


def as_score(score: Any) -> Score:
    """A score from a score, its class or its name."""
    if isinstance(score, type) and issubclass(score, Score):
        return score()
    if isinstance(score, Score | str):
        return make_score(score) if isinstance(score, str) else score
    raise PyscoreError(
        f"{score!r} is not a score. Give one such as SemBic(), or wrap a function in CustomScore."
    )


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
