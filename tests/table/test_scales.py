import numpy as np
import polars as pl
import pytest

import pyscore as ps
from pyscore.table import stream
from pyscore.table.scales import in_scale_order
from tests.regimes import make

AGREEMENT = [
    "Strongly disagree",
    "Disagree",
    "Somewhat disagree",
    "Neither agree nor disagree",
    "Somewhat agree",
    "Agree",
    "Strongly agree",
]


@pytest.mark.parametrize(
    "scale",
    [
        AGREEMENT,
        ["VERY_DISSATISFIED", "DISSATISFIED", "NEUTRAL", "SATISFIED"],
        ["Never", "Rarely", "Sometimes", "Often", "Always"],
        ["poor", "fair", "good", "very good", "excellent"],
        ["0-39g/day", "40-79", "80-119", "120+"],
        ["Under 18", "18–24", "25 to 64", "65 or older"],
        ["Less than $9,000", "$9,000 - $49,999", "$50,000 - $100,000", "Over $100,000"],
        ["1 - Not at all", "2", "3", "10 - Fully"],
    ],
)
def test_a_scale_is_put_in_order(scale):
    assert in_scale_order(sorted(scale)) == scale


@pytest.mark.parametrize(
    "labels",
    [
        ["low", "medium", "high"],
        [*AGREEMENT, "Don't know"],
        ["agree", "Agree", "neutral", "disagree"],
        ["never", "agree", "poor", "good"],
        ["1a", "2a", "3b", "4b"],
        ["1-a", "1-b", "2-a", "3-a"],
    ],
)
def test_other_text_has_no_order(labels):
    assert in_scale_order(labels) is None


def ratings():
    numbers = pl.from_pandas(make("ratings", 0)[0])
    return numbers, numbers.select(pl.all().replace_strict(range(1, 8), AGREEMENT))


def test_ratings_in_words_give_the_graph_of_their_numbers():
    numbers, words = ratings()
    found, expected = ps.learn(words, method="hc"), ps.learn(numbers, method="hc")
    assert (found.score, found.dag, found.total) == (ps.RankBic(), expected.dag, expected.total)
    assert ps.learn(ps.Table(words, ordinal=words.columns), method="hc").total == expected.total


def test_a_column_declared_discrete_keeps_sorted_levels():
    table = ps.Table({"a": AGREEMENT, "b": AGREEMENT}, discrete=["a"]).prepare()
    assert table.levels == (tuple(sorted(AGREEMENT)), tuple(AGREEMENT))
    assert table.order == ("none", "undecided")


def test_a_stream_orders_a_scale_alike(tmp_path, monkeypatch):
    words = ratings()[1].sort("v0")
    words.write_parquet(tmp_path / "rows.parquet", row_group_size=50)
    expected = ps.learn(words, method="hc").total
    monkeypatch.setattr(stream, "CHUNK_CELLS", 750)
    assert np.isclose(ps.learn(tmp_path / "rows.parquet", method="hc").total, expected)
