"""What weights stand for: frequencies count repeated rows, and sampling weights only their shares."""

from collections.abc import Iterable
from typing import Literal

import numpy as np

from pyscore.errors import PyscoreError

WeightKind = Literal["sampling", "frequency"]
MOST_UNITS = 10**15  # A float holds every whole number only up to 9e15.


def fractional(weights: np.ndarray) -> bool:
    return bool((weights != np.floor(weights)).any())


def row_weight(kind: WeightKind, chunks: Iterable[np.ndarray]) -> tuple[float, str]:
    """The weight that counts as one row, and a note that says how many rows all of them count as.

    For sampling weights it is Σw²/Σw, so that they sum to Kish's effective number of rows, (Σw)²/Σw².
    """
    summaries = []
    for weights in filter(len, chunks):
        shares = weights / weights.max()  # The weights' own squares could overflow.
        summaries.append((len(weights), weights.max(), shares.sum(), np.square(shares).sum()))
    if not summaries:
        return 1.0, ""
    lengths, peaks, sums, squares = np.array(summaries).T
    peak = float(peaks.max())
    total, square = float(sums @ (peaks / peak)), float(squares @ (peaks / peak) ** 2)
    if kind == "sampling":
        return peak * (square / total), (
            f"With sampling weights, the {lengths.sum():,.0f} rows count as {total**2 / square:,.1f} "
            "(Kish's effective number)."
        )
    if total * peak > MOST_UNITS * (1 + 1e-12):
        raise PyscoreError(
            f"The frequencies sum to {total * peak:.3g}, and the limit is {MOST_UNITS:.0e}. "
            "If they are not counts of rows, give weight_kind='sampling'."
        )
    return 1.0, f"With frequency weights, the {lengths.sum():,.0f} rows count as {total * peak:,.0f}."
