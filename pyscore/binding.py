"""All that a score tells a search. Variables are column positions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

_QUICK_FAMILY = 1e-5  # seconds, as for counts of about 50,000 rows

KernelMaker = Callable[[int], Any]
"""Makes one thread's kernel, given the most parents that it will be asked about. A kernel is a
NamedTuple of arrays and numbers, decorated with `with_methods`."""


@dataclass(frozen=True)
class Binding:
    """A score prepared for one table."""

    kernel: KernelMaker
    """Its `terms(node, parents)` gives the log-likelihood, parameter count, penalty and log prior as
    floats, and then whether the family is singular. The order of the parents must not matter."""
    seconds: float
    """Roughly what a family takes. It steers threads and the default search, so it must not be timed."""
    sweeper: KernelMaker | None = None
    """Optional, for speed. Its `toggles(node, parents, wanted, gains)` writes the gain of adding or
    removing each wanted variable and returns the local score. NaN as a gain leaves that one to `kernel`,
    and as the score leaves them all."""
    ranker: KernelMaker | None = None
    """Like `sweeper`, if gains are by definition something other than differences of local scores.
    Only FGES and `Scorer.gain` follow them."""
    widths: np.ndarray | None = None
    """Columns per variable, if a search must keep a family's columns to about half the rows."""
    forbidden_parents: Callable[[int], np.ndarray] | None = None
    """Marks the variables that a node may not have as parents. `kernel` gives such a family -inf."""
    best_prior: float | None = None
    """The highest prior, if the log-likelihood is never positive and the penalty grows with the parents."""
    explain: Callable[[int, Sequence[int]], list[str]] = lambda node, parents: []
    """What is singular about a family."""
    bent: Callable[[int, Sequence[int]], Sequence[int]] = lambda node, parents: parents
    """The parents that act through their curves in a family, if the score gives them any."""
    edge_prices: np.ndarray | None = None
    """By (node, parent): what is added to the penalty of the kernel and of the sweepers."""
    threads: int | None = None
    """The most threads that may run its kernels at once."""
    linear: bool = False
    """Whether it is least squares with one column a variable. Otherwise parents may help only together,
    and BOSS and GRaSP also run the edge-by-edge searches."""

    @property
    def worth_swaps(self) -> bool:
        """Whether order searches should also swap parents, which takes several times as many families."""
        return not self.linear and self.seconds <= _QUICK_FAMILY
