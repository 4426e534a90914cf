"""A BIC for any mix of columns that stays sound on rare levels."""

from pyscore.errors import PyscoreError
from pyscore.scores._location import LocationScore
from pyscore.scores.parameters import Columns
from pyscore.stats.statistics import Statistics


class MixedBic(LocationScore):
    """BIC for categories, numbers and ordinal columns in any mix, which stays sound on rare levels.

        local = 2·(L(node ∪ parents) − L(parents)) − (c/2)·prices + prior(k, V)

    L is the multinomial log-likelihood of a set's categories, plus the Gaussian one of its numbers
    regressed on those. So two categories are tested by G², and not by a correlation. A slope costs 2·ln N,
    a level's mean ln N, and a table its regret as in QNML; and each edge costs at least what chance gains
    in `false_edges` pairs of columns. Ordinal columns count as their normal scores. Olkin and Tate (1961).

    >>> data = {"x": list("aabb"), "y": [1.5, 1.0, 4.5, 3.0]}
    >>> round(MixedBic().bind(data).local("y", ["x"]), 3)
    -11.217
    """

    name = "mixed-bic"

    ranked = Columns((), "Columns to read as their normal scores, as ordinal ones always are.")

    def is_ranked(self, statistics: Statistics, variable: int) -> bool:
        name, levels, order = (
            statistics.names[variable],
            statistics.levels[variable],
            statistics.order[variable],
        )
        if name not in (self.ranked or ()):
            return order == "ordinal" and len(levels or ()) > 2
        if name in (self.categories or ()):
            raise PyscoreError(f"Both ranked= and categories= name {name!r}. Choose one.")
        if levels is not None and order == "none":
            raise PyscoreError(
                f"ranked= names {name!r}, whose levels have no order. Take it out, or give it an order."
            )
        return True
