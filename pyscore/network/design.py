"""From a node's parents to the columns that it is regressed on. Every regression goes through here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from pyscore.network.families import Parents
from pyscore.stats.curves import Curve


@dataclass(frozen=True, eq=False)
class Design:
    """The continuous parents, their curves' terms, and an indicator for each level that occurs but the first.

    shares: per discrete parent, how often each level occurs. Without any, those parents get no columns.
    curves: by position among the continuous parents, of which ranked ones count as their normal scores.
    """

    shares: Sequence[np.ndarray] = ()
    curves: Mapping[int, Curve] = field(default_factory=dict)

    def continuous_columns(self, parents: Parents) -> np.ndarray:
        terms = [curve(parents.values[at]) for at, curve in self.curves.items()]
        return np.vstack([parents.values, *terms]) if terms else parents.values

    def columns(self, parents: Parents) -> np.ndarray:
        blocks = [self.continuous_columns(parents)]
        for codes, shares in zip(parents.codes, self.shares, strict=False):
            indicated, occurs = _indicated(shares), np.append(shares, 0) > 0
            # A level that never occurred gets the average effect, and not the first level's.
            by_level = np.where(occurs, np.arange(len(occurs)) == indicated[:, None], shares[indicated, None])
            blocks.append(by_level.take(codes, axis=1, mode="clip"))
        return np.vstack(blocks)

    def labels(self, continuous: Sequence[str], levels: Sequence[Sequence[str]] = ()) -> list[str]:
        """A name for each column, from those of the continuous parents and of the discrete ones' levels."""
        pairs = zip(levels, self.shares, strict=False)
        terms = [
            f"curve{term + 1}({continuous[at]})"
            for at, curve in self.curves.items()
            for term in range(curve.width)
        ]
        return [*continuous, *terms, *(names[code] for names, shares in pairs for code in _indicated(shares))]


def _indicated(shares: np.ndarray) -> np.ndarray:
    return np.flatnonzero(shares)[1:]
