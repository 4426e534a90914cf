"""What unrelated columns gain by chance, when there are many pairs of them."""

import numpy as np

FALSE_EDGES = 0.3  # Most tables of unrelated columns then give no edge at all.


def chance_gain(freedom: np.ndarray | int, variables: int, false_edges: float) -> np.ndarray:
    """The χ² of these degrees of freedom that unrelated columns pass in `false_edges` of their pairs."""
    from scipy.special import chdtri

    pairs = max(variables * (variables - 1) / 2, 1)
    return chdtri(np.maximum(freedom, 1), min(false_edges / pairs, 1))
