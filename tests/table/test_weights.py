"""The two kinds of weights, and how an unstated kind is settled."""

import itertools
import json

import numpy as np
import polars as pl
import pytest

import pyscore as ps
from pyscore.cli import main

CHAIN = ps.Graph([("a", "b")])


def survey(seed=0, rows=400):
    """Eight unrelated columns, and weights that stand for thousands of people each."""
    random = np.random.default_rng(seed)
    weights = np.exp(random.normal(9, 1.2, rows)).round()
    return pl.DataFrame(random.normal(size=(rows, 8)), list("abcdefgh")).with_columns(wt=weights)


def cross_table():
    cells = list(itertools.product("xy", "uvw", "pq"))
    return pl.DataFrame(cells, list("abc"), orient="row").with_columns(n=np.arange(12) * 7 % 30)


def kish(weights):
    return weights.sum() ** 2 / (weights**2).sum()


@pytest.mark.parametrize("seed", range(3))
def test_survey_weights_make_no_edges_of_noise(seed):
    data = survey(seed)
    with pytest.raises(ps.PyscoreError, match=r"'wt' are whole.*weight_kind='frequency'.*'sampling'"):
        ps.Table(data, weights="wt")
    stated = ps.learn(ps.Table(data, weights="wt", weight_kind="sampling"))
    fractional = ps.learn(ps.Table(data.with_columns(pl.col("wt") / 7919), weights="wt"))
    assert len(stated.dag.edges) <= 1 and "Kish" in stated.text()
    assert stated.rows == pytest.approx(kish(data["wt"].to_numpy()))
    assert fractional.total == pytest.approx(stated.total)


@pytest.mark.parametrize("weight", [1e-200, 0.1, 3, 1e19, 1e130])
def test_equal_sampling_weights_change_nothing(weight):
    data = survey().drop("wt")
    table = ps.Table(data, weights=np.full(400, weight), weight_kind="sampling")
    assert ps.score_graph(table, CHAIN).total == ps.score_graph(data, CHAIN).total
    assert ps.cross_validate(table, CHAIN).loss == pytest.approx(ps.cross_validate(data, CHAIN).loss)


def test_a_table_of_counts_is_one_whichever_columns_are_used():
    counts = cross_table()
    written_out = counts.drop("n")[np.arange(12).repeat(counts["n"])]
    for table in (
        ps.Table(counts, weights="n"),
        ps.Table(counts.filter(pl.col("n") > 0), weights="n", exclude="c"),
        ps.Table(counts.with_columns(share=pl.col("n") / 7), weights="n", exclude="share"),
        ps.Table(counts.drop("n").lazy(), weights=counts["n"]),
    ):
        assert ps.score_graph(table, CHAIN).total == pytest.approx(ps.score_graph(written_out, CHAIN).total)


@pytest.mark.parametrize(
    "columns",
    [
        {"a": list("xxyyx"), "b": list("uvuvu")},  # a repeat
        {"a": list("xxyyx"), "id": list("12345")},
        {"a": [0.1, 0.2, 0.3, 0.4, 0.5]},
        dict(zip("abcd", map(list, ["xxyyx", "xyxyx", "xxxyy", "yxxxy"]), strict=True)),  # distinct by luck
    ],
)
def test_respondents_are_no_table_of_counts(columns):
    with pytest.raises(ps.PyscoreError, match="not plainly one of counts"):
        ps.Table(columns, weights=[2, 30, 4, 5, 6])


def test_counts_with_rounding_errors_are_not_taken_for_sampling_weights():
    counts = cross_table().with_columns(pl.col("n") * (1 + 2e-16))
    with pytest.raises(ps.PyscoreError, match="whole number"):
        ps.Table(counts, weights="n").prepare()


def test_a_stated_kind_is_inherited_but_not_by_new_weights():
    table = ps.Table(survey(), weights="wt", weight_kind="frequency")
    assert ps.Table(table, columns=["a"]).prepare().rows == survey()["wt"].sum()
    assert ps.Table(table, weight_kind="sampling").prepare().rows < 400
    with pytest.raises(ps.PyscoreError, match="not plainly"):
        ps.Table(table, weights=np.arange(400))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weight_kind": "sampling"}, "no weights="),
        ({"weights": [1, 2], "weight_kind": "frequencies"}, "Did you mean 'frequency'"),
        ({"weights": [1, 2.5], "weight_kind": "frequency"}, "row 2 is 2.5.*whole number"),
        ({"weights": [1e16, 1e16]}, r"sum to 2e\+16, and the limit is 1e\+15"),
        ({"weights": [1e19, 1], "weight_kind": "frequency"}, "limit"),
    ],
)
def test_bad_weights(options, message):
    with pytest.raises(ps.PyscoreError, match=message):
        ps.cross_validate(ps.Table({"a": ["x", "y"]}, **options))


@pytest.mark.parametrize("kind", ["sampling", "frequency"])
def test_every_result_says_how_many_rows_it_counted(kind):
    data = survey().select("a", "b", "wt")
    table, weights = ps.Table(data, weights="wt", weight_kind=kind), data["wt"].to_numpy()
    rows = kish(weights) if kind == "sampling" else weights.sum()
    for result in (
        ps.score_graph(table, CHAIN),
        ps.learn(table),
        ps.fit(table, CHAIN),
        ps.cross_validate(table, CHAIN, folds=2),
        ps.bootstrap(table, None, "hc", 2),
        ps.tune(table, method="hc", folds=2, penalty_discount=[1]),
    ):
        assert result.rows == result.to_dict()["rows"] == pytest.approx(rows)
        assert f"{rows:,.0f} rows" in result.text().splitlines()[0]


def test_folds_split_rows_or_units_by_the_kind_alone():
    for kind, times in ("sampling", 1), ("frequency", 2):
        table = ps.Table(survey(), weights="wt", weight_kind=kind)
        held_out = np.concatenate(ps.cross_validate(table, CHAIN, folds=2).held_out)
        assert (np.bincount(held_out) == times).all()


@pytest.mark.parametrize("scheme", ["subsample", "bnlearn"])
def test_resampled_survey_rows_hold_no_strong_edge(scheme):
    table = ps.Table(survey(), weights="wt", weight_kind="sampling")
    assert (
        not ps.bootstrap(table, None, "hc", 20, scheme=scheme).edges.filter(pl.col("strength") > 0.7).height
    )


def test_the_command_line_takes_the_kind(tmp_path, capsys):
    survey().write_csv(path := tmp_path / "survey.csv")
    assert main(["learn", str(path), "--weights", "wt"]) == 1
    assert "kind" in capsys.readouterr().err
    assert main(["learn", str(path), "--weights", "wt", "--weight-kind", "sampling", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rows"] == pytest.approx(kish(survey()["wt"].to_numpy()))
