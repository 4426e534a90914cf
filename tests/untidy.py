"""A table on which the default score has every kind of choice to make, for the tests of the interfaces."""

import numpy as np
import pandas as pd


def untidy(curved=True, rows=600):
    """Ratings, skewed values and a row with an error. Some names look like other things."""
    random = np.random.default_rng(0)
    noise = random.normal(size=(8, rows))
    mood = noise[0]
    data = {
        name: np.digitize(mood + 0.6 * own, [-1.5, -0.9, -0.3, 0.3, 0.9, 1.5]) + 1
        for name, own in zip(["007", "true", "a b"], noise[1:4], strict=True)
    }
    data["income"] = np.exp(1.5 * (mood + 0.6 * noise[4]))
    data["dose"] = noise[5]
    data["effect"] = (noise[5] ** 2 if curved else noise[5]) + 0.5 * noise[6]
    data["height"] = noise[7] + noise[5]
    data["height"][17] = 9999
    data["group"] = np.where(random.random(rows) < 0.5, "x", "y")
    return pd.DataFrame(data).round(4)
