"""From the folds' outcomes to losses per row and their standard errors."""

import math
from collections.abc import Sequence

import numpy as np

from pyscore.errors import PyscoreError
from pyscore.stats.folds import Folds
from pyscore.validation.held_out import Outcome


class Losses:
    """Of one graph or setting, over every fold of every repeat."""

    def __init__(self, repeats: Sequence[Folds], outcomes: Sequence[Outcome]) -> None:
        dataset = repeats[0].dataset
        sums, rows = np.array([one.losses for one in outcomes]), np.array([one.rows for one in outcomes])
        self.sizes = np.array([one.size for one in outcomes])
        if not self.sizes.any():
            raise PyscoreError(
                "Every held-out row was left out as an error. Hold out others, or name a score."
            )
        if not (seen := rows.sum(axis=0)).all():
            raise PyscoreError(
                f"No held-out row is complete for {dataset.names[seen.argmin()]!r} and its parents. "
                "Leave the emptiest columns out, or lower max_parents."
            )
        # A fold with no complete row for a family borrows the family's loss from the other folds.
        borrowed = np.tile(sums.sum(axis=0) / seen, (len(rows), 1))
        by_fold_and_node = np.divide(sums, rows, out=borrowed, where=rows > 0)
        self.by_fold = by_fold_and_node.sum(axis=1)
        self.by_node = np.average(by_fold_and_node, 0, self.sizes)
        self.loss = float(np.average(self.by_fold, weights=self.sizes))
        self._repeats = len(repeats)
        if len(outcomes) > len(repeats):
            self.standard_error = self._error(self.by_fold)
        else:
            # Further hold-outs draw on the same rows, so they can only remove the luck of the split.
            share, variance = self.sizes[0] / dataset.rows, np.mean([one.variance for one in outcomes])
            self.standard_error = math.sqrt(variance * (share + (1 - share) / len(repeats)))

    def excess_over(self, other: "Losses") -> tuple[float, float]:
        """How much higher this loss is, and the standard error of that, paired fold by fold."""
        shares = (self.by_fold - other.by_fold) * self.sizes / self.sizes.mean()
        excess, error = float(shares.mean()), self._error(shares)
        # If just one fold differs, the two are equal, and rounding must not say which is larger.
        return excess, excess if math.isclose(excess, error) else error

    def _error(self, by_fold: np.ndarray) -> float:
        """The standard error of a mean over folds. Repeats reuse the rows, so they do not shrink it."""
        if not np.isfinite(by_fold).all():
            return math.inf
        folds = by_fold.reshape(self._repeats, -1)
        with np.errstate(over="ignore"):
            return math.sqrt(folds.var(axis=1, ddof=1).mean() / folds.shape[1])
