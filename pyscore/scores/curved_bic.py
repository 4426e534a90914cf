"""The BIC of an additive model, in which each parent's effect is a line or a spline."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyscore._jit import kernel as compiled
from pyscore._jit import with_methods
from pyscore.binding import Binding
from pyscore.errors import PyscoreError
from pyscore.scores._gaussian import bind_expansion
from pyscore.scores._location import Priced, Terms
from pyscore.scores._prices import Prices
from pyscore.scores.mixed_bic import MixedBic
from pyscore.scores.parameters import Columns, Count
from pyscore.stats.curves import Curve, Spline
from pyscore.stats.statistics import Statistics


class CurvedBic(MixedBic):
    """MixedBic in which the effect of a continuous parent may bend, as a natural cubic spline.

        local = MixedBic's + the gain of the parents' splines − (c/2)·(their terms)·ln N

    A parent gets its spline only where that alone gains more than it costs, so straight effects pay nothing
    extra. A curve fits in one direction only, so equivalent DAGs can score differently. It takes skewed
    noise for curves that run backwards, and suits tables whose noise is symmetric.

    >>> data = {"x": [x / 4 for x in range(-20, 21)], "y": [x * x / 16 + x % 3 for x in range(-20, 21)]}
    >>> round(CurvedBic().bind(data).gain("x", "y"), 1)
    154.5
    """

    name = "curved-bic"
    equivalent, partly_equivalent = False, True

    curved = Columns(None, "The columns whose effects may bend. Unset, every continuous or ranked one.")
    spline_terms = Count(
        None,
        "The terms that a spline adds to a line. Unset, the fifth root of N, less 1, from 2 to 8.",
        high=30,
    )

    def curves(self, statistics: Statistics) -> dict[int, Curve]:
        sample, width = (
            statistics.sample(),
            self.spline_terms or min(max(round(statistics.rows**0.2) - 1, 2), 8),
        )
        wanted = [at for at, name in enumerate(statistics.names) if name in (self.curved or ())]
        if levelled := [statistics.names[at] for at in wanted if statistics.discrete[at]]:
            raise PyscoreError(
                f"curved= names {levelled[0]!r}, which is read as categories. Take it out, or rank it."
            )
        wanted = np.flatnonzero(~statistics.discrete).tolist() if self.curved is None else wanted
        return {at: Spline.of(sample.column(at), sample.weights_or_ones, width) for at in wanted}

    def bind_regressions(self, statistics: Statistics, prices: Prices, prior: np.ndarray) -> Binding:
        plain, starts = bind_expansion(self, statistics, 0.0)
        widest = 1 + int(np.diff(starts).max())

        def kernel(most_parents: int) -> Additive:
            members = np.empty((2, most_parents * widest), np.int64)
            return Additive(Priced(plain.kernel(most_parents * widest), prices), starts, prior, members)

        def bent(node: int, parents: Sequence[int]) -> list[int]:
            members, paying = np.array(parents, np.int64), np.empty(len(parents), bool)
            _mark_paying(kernel(len(parents) + 1), node, members, paying)
            return members[paying].tolist()

        return replace(plain, kernel=kernel, seconds=4 * widest * plain.seconds, bent=bent)


@with_methods
class Additive(NamedTuple):
    straight: Priced
    starts: np.ndarray  # per variable: where its basis functions stand among the regression's variables
    prior: np.ndarray
    members: np.ndarray  # the parents, and then the basis functions of one of them; and those that are kept

    def terms(self, node: int, parents: np.ndarray) -> Terms:
        fit, count, penalty, _, singular = self.straight.terms(node, parents)
        kept, size = self.members[1], len(parents)
        for position in range(size):
            kept[position] = parents[position]
        for parent in parents:
            if self.pays(node, parents, parent, fit):
                width = self.starts[parent + 1] - self.starts[parent]
                for term in range(width):
                    kept[size + term] = self.starts[parent] + term
                size, penalty = size + width, penalty + self.straight.prices.curve(node, width)
        if size > len(parents):
            fit, count, _, _, singular = self.straight.free.terms(node, kept[:size])
        return fit, count, penalty, self.prior[len(parents)], singular

    def pays(self, node: int, parents: np.ndarray, parent: int, straight_fit: float) -> bool:
        """Whether this parent's spline, alone, gains more than it costs."""
        trial, size, width = self.members[0], len(parents), self.starts[parent + 1] - self.starts[parent]
        if not width:
            return False
        for position in range(size):
            trial[position] = parents[position]
        for term in range(width):
            trial[size + term] = self.starts[parent] + term
        gain = 2 * (self.straight.free.terms(node, trial[: size + width])[0] - straight_fit)
        return gain > self.straight.prices.curve(node, width)


@compiled
def _mark_paying(additive: Additive, node: int, parents: np.ndarray, paying: np.ndarray) -> None:
    fit = additive.straight.terms(node, parents)[0]
    for position in range(len(parents)):
        paying[position] = additive.pays(node, parents, parents[position], fit)
