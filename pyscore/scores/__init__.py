"""One file a score. Every file here is imported, and so registers its score."""

import importlib
import pkgutil
from typing import Any

from pyscore.errors import PyscoreError, suggestion
from pyscore.scores.base import SCORES, Score, plain_name, spellings

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")


def make_score(name: str, /, **settings: Any) -> Score:
    """A score by its name here, such as "sem-bic", or in Tetrad or bnlearn; likewise its parameters.

    One of bnlearn's names brings bnlearn's defaults with it.

    >>> make_score("bde"), make_score("bde", iss=5) == make_score("bdeu", priorEquivalentSampleSize=5)
    (BDeu(prior_equivalent_sample_size=1.0), True)
    """
    known = []
    for kind in SCORES.values():
        if (implied := spellings(kind).get(plain_name(str(name)))) is not None:
            given = {kind.parameter(key).name for key in settings}
            return kind(**{key: value for key, value in implied.items() if key not in given}, **settings)
        known += [kind.name, *kind.aliases]
    raise PyscoreError(f"There is no score {name!r}. {suggestion(name, sorted(known))}")


def as_score(score: Any) -> Score:
    """A score from a score, its class or its name."""
    if isinstance(score, type) and issubclass(score, Score):
        return score()
    if isinstance(score, Score | str):
        return make_score(score) if isinstance(score, str) else score
    raise PyscoreError(
        f"{score!r} is not a score. Give one such as SemBic(), or wrap a function in CustomScore."
    )
