"""The BIC of a Gaussian copula."""

from pyscore.scores._location import LocationScore
from pyscore.stats.statistics import Statistics


class RankBic(LocationScore):
    """BIC for columns whose order is all that counts: ratings, counts, and skewed measurements.

        local = MixedBic's, with every column of numbers or of ordered levels as its normal scores

    A value's normal score is the mean of a standard normal over the share of the ranks that the value
    takes. No rising transformation of a column changes the score.

    >>> round(RankBic().bind({"x": [1, 2, 40, 3], "y": [1.5, 1.0, 4.5, 3.0]}).local("y", ["x"]), 3)
    -13.126
    """

    name = "rank-bic"

    def is_ranked(self, statistics: Statistics, variable: int) -> bool:
        return statistics.levels[variable] is None or statistics.order[variable] != "none"
