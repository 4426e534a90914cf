"""Statistics of whole tables and of some of their rows, and the numbering of configurations."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest

import pyscore as ps
from pyscore.scorer import Scorer
from pyscore.stats.configurations import configurations
from pyscore.stats.statistics import Statistics
from pyscore.table import stream
from tests.validation.tables import DAG, KINDS, table


def statistics_of(data, **options):
    return Statistics.of(ps.Table(data, **options), "mixed", None, "a test")


@pytest.mark.parametrize("width", [0, 2, 30])
def test_configurations_are_the_distinct_complete_rows(width):
    random = np.random.default_rng(0)
    codes = random.choice(4, (width, 50), p=[0.33, 0.33, 0.33, 0.01]).astype(np.uint8).repeat(2, axis=1)
    distinct, positions = configurations(codes, np.full(width, 3))
    complete = (codes < 3).all(axis=0)
    assert list(map(tuple, distinct.T)) == list(dict.fromkeys(map(tuple, codes.T[complete])))
    assert (distinct[:, positions[complete]] == codes[:, complete]).all() and (
        positions[~complete] == -1
    ).all()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("weight_kind", ["frequency", "sampling"])
def test_a_subset_scores_as_a_table_of_its_rows(kind, weight_kind):
    data, weights, rows = table(kind), np.arange(300) % 4 + 1, np.arange(0, 300, 3)
    subset = statistics_of(data, weights=weights, weight_kind=weight_kind).subset(rows)
    alone = ps.Table(data[rows], weights=weights[rows], weight_kind=weight_kind)
    score = ps.ConditionalGaussianBic()
    assert Scorer(score, subset).local("e", ["a", "d"]) == pytest.approx(
        score.bind(alone).local("e", ["a", "d"])
    )


@pytest.mark.parametrize("missing", ["drop", "available"])
def test_standard_rows_have_weighted_mean_0_and_variance_1(missing):
    data, weights = table("gaussian", missing=0 if missing == "drop" else 0.2) + 1e6, np.arange(300) / 7 + 1
    for column in statistics_of(data, missing=missing, weights=weights).standard_rows[1]:
        seen = ~np.isnan(column)
        assert np.average([column[seen], column[seen] ** 2], 1, weights[seen]) == pytest.approx([0, 1])


@pytest.mark.filterwarnings("ignore::pyscore.PyscoreWarning")
def test_notes_do_not_depend_on_what_was_read_before(tmp_path, monkeypatch):
    monkeypatch.setattr(stream, "CHUNK_CELLS", 100)
    table("gaussian", missing=0.02).write_parquet(tmp_path / "a.parquet")
    for statistics, word in (
        (statistics_of(table("gaussian", 9, missing=0.1), missing="em"), "Missing values"),
        (statistics_of(tmp_path / "a.parquet"), "Missing values"),
        (statistics_of(tmp_path / "a.parquet", missing="drop"), "Dropped"),
    ):
        [note] = statistics.notes
        assert statistics.correlations and statistics.dataset
        assert word in note and statistics.notes == (note,)


def test_rows_merged_on_an_executor_are_not_taken_for_the_users(tmp_path, monkeypatch):
    monkeypatch.setattr(stream, "CHUNK_CELLS", 5000)
    pl.concat([table("discrete")] * 10).write_parquet(tmp_path / "a.parquet")
    streamed = ps.Table(tmp_path / "a.parquet")
    with ThreadPoolExecutor(1) as executor:
        ps.learn(streamed, executor=executor)
    assert ps.cross_validate(streamed, DAG, folds=[range(2000, 3000)]).held_out[0][-1] == 2999
