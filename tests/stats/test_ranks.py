import numpy as np

from pyscore.stats.ranks import Ranks


def test_coarse_ranks_are_few_and_keep_the_scores_of_tails_and_ties():
    cells = np.exp(3 * np.random.default_rng(0).normal(size=50_000))
    cells[:5000] = 1.0
    exact = Ranks.of(cells, np.ones(len(cells)))
    coarse = exact.coarsened()
    assert len(coarse.values) < 1500
    assert np.abs(coarse(cells) - exact(cells)).max() < 1 / 64
    assert np.allclose(coarse(cells[:1]), exact(cells[:1]))
